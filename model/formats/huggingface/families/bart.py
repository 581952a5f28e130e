"""BART: the original post-norm Transformer, with learned positions and a norm after the embedding."""

from typing import TYPE_CHECKING, Any, ClassVar

from ....support.language import tr
from ....transformer.architecture import head_width
from .family import Family, UnimplementedError, activation

if TYPE_CHECKING:
    from torch import Tensor

ARTICLES = (
    "The town library will reopen on Monday after two years of repairs. A storm tore off part of its roof and ruined "
    "thousands of books. Residents raised half of the money for the work, and the council paid for the rest. The "
    "building now has a reading room for children and a garden. It will stay open until nine on weekdays.",
    "A baker who has opened her shop at five every morning for forty years is retiring this week. She learned the "
    "trade from her father and still uses his oven. Her two apprentices will take over the business. They say that "
    "they will keep the recipes as they are, but may open an hour later.",
)


class Bart(Family, kw_only=True):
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
    FIXED: ClassVar = {"normalize_before": False, "add_final_layer_norm": False}
    POSITION_OFFSET: ClassVar[int] = 2  # the first rows of its table of positions are never read

    vocab_size: int = 50265
    d_model: int = 1024
    encoder_layers: int = 12
    decoder_layers: int = 12
    encoder_attention_heads: int = 16
    decoder_attention_heads: int = 16
    encoder_ffn_dim: int = 4096
    decoder_ffn_dim: int = 4096
    activation_function: str = "gelu"
    max_position_embeddings: int = 1024
    scale_embedding: bool = False
    decoder_start_token_id: int | None = 2
    eos_token_id: int | list[int] | None = 2
    pad_token_id: int | None = 1

    def shape(self) -> dict[str, Any]:
        for part in ("attention_heads", "ffn_dim"):
            if (own := getattr(self, f"encoder_{part}")) != getattr(self, f"decoder_{part}"):
                raise UnimplementedError(tr("encoder_{part}, unlike decoder_{part},").format(part=part), own)
        return {
            "vocabulary": self.vocab_size,
            "width": self.d_model,
            "heads": self.decoder_attention_heads,
            "head_width": head_width(self.d_model, self.decoder_attention_heads),
            "feed_forward": self.decoder_ffn_dim,
            "encoder_layers": self.encoder_layers,
            "decoder_layers": self.decoder_layers,
            "activation": activation("activation_function", self.activation_function),
            "embedding_norm": True,
            "positions": "learned",
            "max_positions": self.max_position_embeddings,
            "scale_embedding": self.scale_embedding,
        }

    def shape_from(self, stored: Any) -> dict[str, Any]:
        return {"output_bias": "final_logits_bias" in stored}

    def stored_names(self, ours: str) -> list[str]:
        return ["final_logits_bias"] if ours == "output_bias" else super().stored_names(ours)

    def adapt(self, ours: str, stored: "Tensor") -> "Tensor":
        if ours == "output_bias":
            return stored.flatten()
        return stored[self.POSITION_OFFSET :] if ours.endswith("positions.table") else stored

    def examples(self, language: str | None) -> tuple[str, ...]:
        return ARTICLES
