"""Fonts and other files that the window needs."""
