"""The views of the Decode and Search tree pages."""
