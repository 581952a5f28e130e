"""Error messages, in the language that the window has chosen. Without a window they are English."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Translator = Callable[[str], str]

_translator: Translator = str
_override: ContextVar[Translator | None] = ContextVar("translator", default=None)


def set_translator(translator: Translator) -> None:
    global _translator
    _translator = translator


def current_translator() -> Translator:
    return _translator


def tr(text: str) -> str:
    """Translate one whole sentence or `str.format` template. Fill in its fields afterwards."""
    return (_override.get() or _translator)(text)


def mark(text: str) -> str:
    """Marks a string in a module-level table for translation. Pass it to `tr` when it is shown."""
    return text


@contextmanager
def translated_by(translator: Translator) -> Iterator[None]:
    """Other threads keep their language."""
    before = _override.set(translator)
    try:
        yield
    finally:
        _override.reset(before)
