"""Sentences for the user, in the language that the window has chosen. Without a window they are English."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from string import Formatter

_translator: Callable[[str], str] | None = None
_english = ContextVar("english", default=False)


def set_translator(translator: Callable[[str], str] | None) -> None:
    global _translator
    _translator = translator


def tr(text: str) -> str:
    """Translate one whole sentence or `str.format` template. Fill in its fields afterwards."""
    return text if _translator is None or _english.get() else _translator(text)


def mark(text: str) -> str:
    """Marks a string in a module-level table for translation. Pass it to `tr` when it is shown."""
    return text


@contextmanager
def in_english() -> Iterator[None]:
    """For text that will be stored or compared. Other threads keep their language."""
    before = _english.set(True)
    try:
        yield
    finally:
        _english.reset(before)


def reworded(english: str, templates: Iterable[str]) -> str:
    """Translate stored English text, which is a marked string or one of `templates` with its fields filled in."""
    for template in templates:
        parts = Formatter().parse(template)
        pattern = "".join(re.escape(words) + (f"(?P<{field}>.+)" if field else "") for words, field, *_ in parts)
        if match := re.fullmatch(pattern, english):
            return tr(template).format(**match.groupdict())
    return tr(english)
