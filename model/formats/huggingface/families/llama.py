"""Llama and its kin: rotary positions, grouped queries, RMS norm and a gated feed-forward."""

from typing import Any, ClassVar

from ....checkpoint.settings import MOST_STEPS
from ....transformer.architecture import head_width
from .family import Family, activation, require


class Llama(Family):
    TITLE = "Llama"
    NAMES: ClassVar = {
        "decoder.layers.#.self_attention.norm": ["layers.#.input_layernorm"],
        "decoder.layers.#.self_attention.block.query_key_value": [f"layers.#.self_attn.{x}_proj" for x in "qkv"],
        "decoder.layers.#.self_attention.block.output": ["layers.#.self_attn.o_proj"],
        "decoder.layers.#.feed_forward.norm": ["layers.#.post_attention_layernorm"],
        "decoder.layers.#.feed_forward.block.up": ["layers.#.mlp.gate_proj"],  # ours is named for what is activated
        "decoder.layers.#.feed_forward.block.gated": ["layers.#.mlp.up_proj"],
        "decoder.layers.#.feed_forward.block.down": ["layers.#.mlp.down_proj"],
        "decoder.norm": ["norm"],
    }
    EMBEDDINGS: ClassVar = ["embed_tokens.weight"]
    UNUSED = r".*rotary_emb\.inv_freq"

    def shape(self) -> dict[str, Any]:
        config, rope = self.config, self.config.rope_parameters
        require(rope.get("partial_rotary_factor", 1) == 1 and getattr(config, "is_causal", True))
        # Recorded attention grows with the square of the length, so models that could read more are held to this.
        positions = min(config.max_position_embeddings, MOST_STEPS)
        window = self._window()
        return self.particulars() | {
            "vocabulary": config.vocab_size,
            "width": config.hidden_size,
            "heads": config.num_attention_heads,
            "key_value_heads": config.num_key_value_heads,
            "head_width": getattr(config, "head_dim", 0) or head_width(config.hidden_size, config.num_attention_heads),
            "feed_forward": config.intermediate_size,
            "encoder_layers": 0,
            "decoder_layers": config.num_hidden_layers,
            "norm": "rms",
            "norm_first": True,
            "norm_epsilon": config.rms_norm_eps,
            "activation": activation(config.hidden_act),
            "gated": True,
            "positions": "rotary",
            "max_positions": positions,
            "window": window if window and window < positions else None,
            "rotary_base": rope["rope_theta"],
            "rotary_stretch": _stretch(rope),
            "scale_embedding": False,
        }

    def particulars(self) -> dict[str, Any]:
        """The fields in which the kin differ."""
        require(not self._window())
        return {"bias": self.config.attention_bias, "feed_forward_bias": self.config.mlp_bias}

    def _window(self) -> int | None:
        """The engine has one for all its layers."""
        kinds = set(getattr(self.config, "layer_types", None) or ["sliding_attention"])
        require(kinds in ({"sliding_attention"}, {"full_attention"}))
        return getattr(self.config, "sliding_window", None) if "sliding_attention" in kinds else None


class Mistral(Llama):
    TITLE = "Mistral"

    def particulars(self) -> dict[str, Any]:
        return {"bias": False}


class Qwen2(Llama):
    TITLE = "Qwen2"

    def particulars(self) -> dict[str, Any]:
        return {"bias": True, "join_bias": False, "feed_forward_bias": False}


class Qwen3(Llama):
    TITLE = "Qwen3"
    NAMES: ClassVar = Llama.NAMES | {
        "decoder.layers.#.self_attention.block.query_norm": ["layers.#.self_attn.q_norm"],
        "decoder.layers.#.self_attention.block.key_norm": ["layers.#.self_attn.k_norm"],
    }

    def particulars(self) -> dict[str, Any]:
        return {"bias": self.config.attention_bias, "feed_forward_bias": False, "query_key_norm": True}


def _stretch(rope: dict[str, Any]) -> dict[str, Any] | None:
    if rope["rope_type"] == "default":
        return None
    if rope["rope_type"] == "linear":
        return {"factor": rope["factor"]}
    require(rope["rope_type"] == "llama3")
    trained = rope["original_max_position_embeddings"]
    return {
        "factor": rope["factor"],
        "between": (trained / rope["high_freq_factor"], trained / rope["low_freq_factor"]),
    }
