"""The window, its bars and menu, and presenting."""
