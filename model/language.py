"""Sentences for the user, in the language that the window has chosen. Without a window they are English."""

from collections.abc import Callable

_translator: Callable[[str], str] | None = None


def set_translator(translator: Callable[[str], str] | None) -> None:
    global _translator
    _translator = translator


def tr(text: str) -> str:
    """Translate one whole sentence or `str.format` template. Fill in its fields afterwards."""
    return text if _translator is None else _translator(text)


def mark(text: str) -> str:
    """Marks a string in a module-level table for translation. Pass it to `tr` when it is shown."""
    return text
