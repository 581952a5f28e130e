"""Views and windows as files."""
