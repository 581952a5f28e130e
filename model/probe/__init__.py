"""Runs a user's own PyTorch module and listens to its attention. Start at network.py."""
