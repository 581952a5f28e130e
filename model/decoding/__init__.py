"""From a checkpoint to a run. Start at decoder.py."""
