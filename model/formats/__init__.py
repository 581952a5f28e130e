"""Readers and writers of checkpoints, one file a family."""
