"""BART: the original post-norm Transformer, with learned positions and a norm after the embedding."""

from collections.abc import Mapping
from typing import Any, ClassVar

from torch import Tensor

from ....transformer.architecture import head_width
from .family import Family, activation, require


class Bart(Family):
    TITLE = "BART"
    NAMES: ClassVar = {
        "*.positions": ["*.embed_positions"],
        "*.embedding_norm": ["*.layernorm_embedding"],
        "*.layers.#.self_attention.block.query_key_value": [f"*.layers.#.self_attn.{x}_proj" for x in "qkv"],
        "*.layers.#.self_attention.block.output": ["*.layers.#.self_attn.out_proj"],
        "*.layers.#.self_attention.norm": ["*.layers.#.self_attn_layer_norm"],
        "*.layers.#.cross_attention.block.query": ["*.layers.#.encoder_attn.q_proj"],
        "*.layers.#.cross_attention.block.key_value": [f"*.layers.#.encoder_attn.{x}_proj" for x in "kv"],
        "*.layers.#.cross_attention.block.output": ["*.layers.#.encoder_attn.out_proj"],
        "*.layers.#.cross_attention.norm": ["*.layers.#.encoder_attn_layer_norm"],
        "*.layers.#.feed_forward.block.up": ["*.layers.#.fc1"],
        "*.layers.#.feed_forward.block.down": ["*.layers.#.fc2"],
        "*.layers.#.feed_forward.norm": ["*.layers.#.final_layer_norm"],
    }
    UNUSED = r"(en|de)coder\.version"
    POSITION_OFFSET: ClassVar[int] = 2  # the first rows of its table of positions are never read

    def shape(self) -> dict[str, Any]:
        config = self.config
        require(config.encoder_attention_heads == config.decoder_attention_heads)
        require(config.encoder_ffn_dim == config.decoder_ffn_dim)
        return {
            "vocabulary": config.vocab_size,
            "width": config.d_model,
            "heads": config.decoder_attention_heads,
            "head_width": head_width(config.d_model, config.decoder_attention_heads),
            "feed_forward": config.decoder_ffn_dim,
            "encoder_layers": config.encoder_layers,
            "decoder_layers": config.decoder_layers,
            "activation": activation(config.activation_function),
            "embedding_norm": True,
            "positions": "learned",
            "max_positions": config.max_position_embeddings,
            "scale_embedding": config.scale_embedding,
        }

    def shape_from(self, stored: Mapping[str, Tensor]) -> dict[str, Any]:
        return {"output_bias": "final_logits_bias" in stored}

    def stored_names(self, ours: str) -> list[str]:
        return ["final_logits_bias"] if ours == "output_bias" else super().stored_names(ours)

    def adapt(self, ours: str, stored: Tensor) -> Tensor:
        if ours == "output_bias":
            return stored.flatten()
        return stored[self.POSITION_OFFSET :] if ours.endswith("positions.table") else stored
