"""Along one path through a run."""
