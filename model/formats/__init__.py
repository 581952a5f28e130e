"""From files to a checkpoint."""
