"""Sentences for the user, in the language that the window has chosen. Without a window they are English."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from string import Formatter

Translator = Callable[[str], str]

_translator: Translator = str
_override: ContextVar[Translator | None] = ContextVar("translator", default=None)


def set_translator(translator: Translator) -> None:
    global _translator
    _translator = translator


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


def in_english() -> AbstractContextManager[None]:
    """For text that will be stored or compared."""
    return translated_by(str)


def reworded(english: str, templates: Iterable[str]) -> str:
    """Translate stored English text, which is a marked string or one of `templates` with its fields filled in."""
    for template in templates:
        parts = Formatter().parse(template)
        pattern = "".join(re.escape(words) + (f"(?P<{field}>.+)" if field else "") for words, field, *_ in parts)
        if match := re.fullmatch(pattern, english):
            return tr(template).format(**match.groupdict())
    return tr(english)
