"""Marian (opus-mt): BART's layers, with sinusoids, no embedding norm, and a tokenizer for each language."""

from typing import Any, ClassVar

from .bart import Bart
from .family import SENTENCES

EXAMPLES = {  # by source language; these four have three-letter codes that begin the same way
    "de": ("Ich habe das Buch gelesen, das du mir gegeben hast.", "Das Haus ist wunderbar."),
    "fr": ("J'ai lu le livre que tu m'as donné.", "La maison est magnifique."),
    "ru": ("Я прочитал книгу, которую ты мне дал.", "Этот дом прекрасен."),
    "zh": ("我读了你给我的那本书。", "这是一句中文。"),
}


class Marian(Bart, kw_only=True):
    TITLE = "Marian"
    UNUSED = r"(en|de)coder\.embed_positions\.weight"
    FIXED: ClassVar = Bart.FIXED | {"normalize_embedding": False, "static_position_embeddings": True}
    POSITION_OFFSET = 0
    TOKENIZERS: ClassVar = [("source.spm", "target.spm", "vocab.json")]
    TOKENIZER_EXTRAS = ("tokenizer_config.json", "target_vocab.json")

    vocab_size: int = 58101
    decoder_vocab_size: int | None = None
    share_encoder_decoder_embeddings: bool = True
    decoder_start_token_id: int | None = 58100
    eos_token_id: int | list[int] | None = 0
    pad_token_id: int | None = 58100

    def shape(self) -> dict[str, Any]:
        shape = super().shape() | {"embedding_norm": False, "positions": "sinusoidal-halves"}
        if self.share_encoder_decoder_embeddings:
            return shape
        return shape | {"vocabulary": self.decoder_vocab_size or self.vocab_size, "source_vocabulary": self.vocab_size}

    def shape_from(self, stored: Any) -> dict[str, Any]:
        from ....transformer.positions import sinusoids

        # transformers reads a stored table, which rounding or training may have moved off the formula.
        tables = [stored[name].float() for name in stored if name.endswith("embed_positions.weight")]
        formula = sinusoids(self.max_position_embeddings, self.d_model, halves=True)
        exact = all(table.shape == formula.shape and table.allclose(formula, atol=1e-6) for table in tables)
        return super().shape_from(stored) | ({} if exact else {"positions": "learned"})

    def examples(self, language: str | None) -> tuple[str, ...]:
        return EXAMPLES.get((language or "")[:2], SENTENCES)
