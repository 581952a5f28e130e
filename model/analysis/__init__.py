"""Numbers derived from runs and checkpoints."""
