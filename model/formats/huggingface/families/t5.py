"""T5, Flan-T5, ByT5 and mT5: relative positions, RMS norm, no biases, and no division by √d_k."""

from typing import Any, ClassVar

from ....checkpoint.settings import MOST_STEPS
from .family import Family, activation


class T5(Family):
    TITLE = "T5"
    NAMES: ClassVar = {
        "*.positions": ["*.block.0.layer.0.SelfAttention.relative_attention_bias"],
        "*.layers.#.self_attention.norm": ["*.block.#.layer.0.layer_norm"],
        "*.layers.#.self_attention.block.query_key_value": [f"*.block.#.layer.0.SelfAttention.{x}" for x in "qkv"],
        "*.layers.#.self_attention.block.output": ["*.block.#.layer.0.SelfAttention.o"],
        "*.layers.#.cross_attention.norm": ["*.block.#.layer.1.layer_norm"],
        "*.layers.#.cross_attention.block.query": ["*.block.#.layer.1.EncDecAttention.q"],
        "*.layers.#.cross_attention.block.key_value": [f"*.block.#.layer.1.EncDecAttention.{x}" for x in "kv"],
        "*.layers.#.cross_attention.block.output": ["*.block.#.layer.1.EncDecAttention.o"],
        "*.layers.#.feed_forward.norm": ["*.block.#.layer.2.layer_norm"],
        "*.layers.#.feed_forward.block.up": ["*.block.#.layer.2.DenseReluDense.wi"],
        "*.layers.#.feed_forward.block.gated": ["*.block.#.layer.2.DenseReluDense.wi_1"],
        "*.layers.#.feed_forward.block.down": ["*.block.#.layer.2.DenseReluDense.wo"],
        "*.norm": ["*.final_layer_norm"],
    }
    UNUSED = r"decoder\.block\.0\.layer\.1\.EncDecAttention\.relative_attention_bias\.weight"

    def shape(self) -> dict[str, Any]:
        config = self.config
        return {
            "vocabulary": config.vocab_size,
            "width": config.d_model,
            "heads": config.num_heads,
            "head_width": config.d_kv,
            "feed_forward": config.d_ff,
            "encoder_layers": config.num_layers,
            "decoder_layers": config.num_decoder_layers,
            "norm": "rms",
            "norm_first": True,
            "norm_epsilon": config.layer_norm_epsilon,
            "activation": activation(config.dense_act_fn),
            "gated": config.is_gated_act,
            "bias": False,
            "positions": "relative",
            "max_positions": MOST_STEPS,
            "relative_buckets": config.relative_attention_num_buckets,
            "relative_max_distance": config.relative_attention_max_distance,
            "scale_embedding": False,
            "scale_scores": False,
            "scale_output": config.model_type == "t5" and config.scale_decoder_outputs,
        }

    def stored_names(self, ours: str) -> list[str]:
        names = super().stored_names(ours)
        if ours.startswith("encoder"):  # with no cross-attention, the feed-forward comes second
            names = [name.replace(".layer.2.", ".layer.1.") for name in names]
        return [name.replace(".wi.", ".wi_0.") for name in names] if self.config.is_gated_act else names


class Mt5(T5):
    TITLE = "mT5"
