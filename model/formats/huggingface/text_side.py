"""All that a Hugging Face folder says about text: its vocabularies, and its own generation settings."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...checkpoint.languages import language_of
from ...checkpoint.tokens import NO_TOKEN, Vocabulary
from ...support.errors import AttnscopeError
from ...support.language import tr
from .chat_template import rendered
from .generation import SpecialIds, read_generation
from .languages import read_languages
from .quiet import quietly
from .tokenizer_files import open_tokenizer, overruled
from .vocabulary import TransformersVocabulary


class TextSide(NamedTuple):
    source_vocabulary: Vocabulary
    vocabulary: Vocabulary
    defaults: dict[str, Any]  # fields of Settings
    source_language: str | None


def read_text_side(name: str, folder: Path, tokenizer_folder: Path, config: Any, rows: tuple[int, int]) -> TextSide:
    """`config` is transformers' own for `folder`. `rows` are those of the source's embedding, and of the logits."""
    with quietly():
        special, defaults = read_generation(name, folder, config, rows[1])
        tokenizer = open_tokenizer(name, tokenizer_folder, config, own_config=tokenizer_folder == folder)
        if config.is_encoder_decoder:
            source, target = _both_sides(tokenizer, special, rows)
        else:
            source = target = TransformersVocabulary(tokenizer, "decoder-only", special, rows[1], tokenizer.get_vocab())
        source.caveats = tuple(overruled(tokenizer, tokenizer_folder))
    if tokenizer.chat_template:
        source.chat_template = partial(rendered, name, tokenizer)
    language = getattr(tokenizer, "source_lang", None)
    if config.is_encoder_decoder and (languages := read_languages(tokenizer, min(rows))):
        source.take_languages(languages)
        target.take_languages(languages)
        own = languages.code_of(special.start if languages.starts else defaults.get("forced_first"))
        named = {"source_language": languages.source, "target_language": own}
        defaults |= {field: code for field, code in named.items() if code}
        language = language_of(languages.source) or None
    for vocabulary, count in zip((source, target), rows):
        if len(vocabulary) > count:
            text = tr("The tokenizer of {name} has tokens beyond the model's {rows} embeddings.")
            raise AttnscopeError(text.format(name=name, rows=count))
    return TextSide(source, target, defaults, language)


def _both_sides(tokenizer: Any, special: SpecialIds, rows: tuple[int, int]) -> tuple[TransformersVocabulary, ...]:
    read = written = tokenizer.get_vocab()
    if getattr(tokenizer, "separate_vocabs", False):  # Marian
        written = tokenizer.target_encoder
    elif hasattr(tokenizer, "tgt_vocab_file"):  # FSMT
        written = {piece: token for token, piece in tokenizer.decoder.items()}
    of_source = special
    if written is not read:
        of_source = SpecialIds(NO_TOKEN, (read.get(tokenizer.eos_token, NO_TOKEN),), read[tokenizer.pad_token])
    return (
        TransformersVocabulary(tokenizer, "source", of_source, rows[0], read),
        TransformersVocabulary(tokenizer, "target", special, rows[1], written),
    )
