"""Within one step."""
