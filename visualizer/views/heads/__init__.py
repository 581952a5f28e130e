"""The views of the Heads page."""
