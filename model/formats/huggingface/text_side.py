"""All that a Hugging Face folder says about text: its vocabularies, and its own generation settings."""

from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...checkpoint.tokens import Vocabulary
from ...support.files import read_json
from .families.identify import identify
from .generation import read_generation
from .tokenizer_files import read_vocabularies, source_language


class TextSide(NamedTuple):
    source_vocabulary: Vocabulary
    vocabulary: Vocabulary
    defaults: dict[str, Any]  # fields of Settings
    source_language: str | None


def read_text_side(name: str, folder: Path, tokenizer_folder: Path, config: Any, rows: tuple[int, int]) -> TextSide:
    """`config` is transformers' own for `folder`. `rows` are those of the source's embedding, and of the logits."""
    family, shape = identify(name, folder, read_json(folder / "config.json", dict[str, Any]))
    shape = replace(shape, vocabulary=rows[1])
    special, defaults = read_generation(name, folder, family, shape)
    vocabularies = read_vocabularies(name, tokenizer_folder, family, shape, special)
    return TextSide(*vocabularies, defaults, source_language(tokenizer_folder))
