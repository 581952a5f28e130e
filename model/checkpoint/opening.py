"""How the window first puts a text to a model, where the user hasn't said."""

from contextlib import suppress
from typing import Any

from ..support.errors import AttnscopeError
from .chat import question
from .checkpoint import Checkpoint
from .languages import language_of
from .settings import Settings


def opening_options(checkpoint: Checkpoint, options: dict[str, Any]) -> dict[str, Any]:
    """`options`, and where they are silent, chat on and a target language."""
    chosen: dict[str, Any] = {}
    if checkpoint.source_vocabulary.chat_template and "chat" not in options:
        with suppress(AttnscopeError):  # a broken template shouldn't keep the model from opening
            question(checkpoint.source_vocabulary, "?")
            chosen["chat"] = True
    if (languages := checkpoint.vocabulary.languages) and not (own := checkpoint.settings(**options)).target_language:
        chosen["target_language"] = languages.likely_target(own.source_language)
    return chosen | options


def options_like(checkpoint: Checkpoint, other: Settings) -> dict[str, Any]:
    """Of the chat and the languages that another model was asked with, those that this one can take too."""
    like: dict[str, Any] = {"chat": True} if other.chat and checkpoint.source_vocabulary.chat_template else {}
    if languages := checkpoint.vocabulary.languages:
        for name in ("source_language", "target_language"):
            code = getattr(other, name)
            if found := languages.matching(code) or languages.matching(language_of(code)):
                like[name] = found[0]
    return like
