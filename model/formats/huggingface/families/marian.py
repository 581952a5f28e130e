"""Marian (opus-mt): BART's layers, with sinusoids, no embedding norm, and perhaps a vocabulary for each language."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor

from ....transformer.positions import sinusoids
from .bart import Bart


class Marian(Bart):
    TITLE = "Marian"
    UNUSED = r"(en|de)coder\.embed_positions\.weight"
    POSITION_OFFSET = 0

    def shape(self) -> dict[str, Any]:
        config, shape = self.config, super().shape() | {"embedding_norm": False, "positions": "sinusoidal-halves"}
        if config.share_encoder_decoder_embeddings:
            return shape
        return shape | {"vocabulary": config.decoder_vocab_size, "source_vocabulary": config.vocab_size}

    def shape_from(self, stored: Mapping[str, Tensor]) -> dict[str, Any]:
        # transformers reads a stored table, which rounding or training may have moved off the formula.
        tables = [stored[name].float() for name in stored if name.endswith("embed_positions.weight")]
        formula = sinusoids(self.config.max_position_embeddings, self.config.d_model, halves=True)
        exact = all(table.shape == formula.shape and table.allclose(formula, atol=1e-6) for table in tables)
        return super().shape_from(stored) | ({} if exact else {"positions": "learned"})
