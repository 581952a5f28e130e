"""Each view draws a scene, and emits what the user asks for. registry.py names them."""
