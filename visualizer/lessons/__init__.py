"""Lesson files, and playing them."""
