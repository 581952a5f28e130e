"""The bundled checkpoints, a folder each."""
