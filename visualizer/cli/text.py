"""The text that a command is given, and the languages that it is taken to be in."""

import io
import sys
from argparse import ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from .messages import say

if TYPE_CHECKING:
    from ...model.checkpoint.checkpoint import Checkpoint

MOST_BYTES = 2**20  # more than any model takes


def text_or_input(given: str) -> str:
    """`-` is standard input, less its last line break."""
    if given != "-":
        return given
    data = sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
    if len(data) > MOST_BYTES:
        raise ArgumentTypeError("standard input holds more text than a model takes")
    try:
        return io.StringIO(data.decode("utf-8-sig"), newline=None).read().removesuffix("\n")
    except UnicodeDecodeError:
        raise ArgumentTypeError("standard input is not UTF-8 text") from None


def say_languages(checkpoint: Checkpoint, arguments: Namespace) -> None:
    """Tells a model's default languages, since with the wrong one its output is wrong and nothing else shows it."""
    if not (languages := checkpoint.vocabulary.languages):
        return
    own = checkpoint.settings()
    if own.source_language and not arguments.source_language:
        say(f"The source is read as {own.source_language}. --source-language chooses another.")
    if own.target_language and not arguments.target_language:
        say(f"The output is in {own.target_language}. --target-language chooses another.")
    elif not arguments.target_language:
        example = languages.likely_target(own.source_language)
        say(f"This model is told which language to write, as in --target-language {example}, and none was given.")
