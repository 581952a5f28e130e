"""Colours, fonts, translation and wording."""
