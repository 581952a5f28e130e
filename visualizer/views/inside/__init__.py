"""The views of the Inside a step page."""
