"""Llama and its kin, such as SmolLM2: rotary positions, grouped queries, RMS norm and a gated feed-forward."""

from typing import Any, ClassVar

from msgspec import Struct

from ....support.language import tr
from ....transformer.architecture import head_width
from .family import MAX_POSITIONS, Family, UnimplementedError, activation


class Rope(Struct):
    rope_type: str | None = None
    type: str = "default"  # the older spelling
    rope_theta: float | None = None
    partial_rotary_factor: float = 1.0
    factor: float = 1.0
    low_freq_factor: float = 1.0
    high_freq_factor: float = 4.0
    original_max_position_embeddings: int | None = None


class Llama(Family, kw_only=True):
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
    FIXED: ClassVar = {"rope_interleaved": False, "partial_rotary_factor": 1.0, "sliding_window": None}
    TOKENIZERS: ClassVar = [("tokenizer.json",)]

    vocab_size: int = 32000
    hidden_size: int = 4096
    intermediate_size: int = 11008
    num_hidden_layers: int = 32
    num_attention_heads: int = 32
    num_key_value_heads: int | None = None
    head_dim: int | None = None
    hidden_act: str = "silu"
    max_position_embeddings: int = 2048
    rms_norm_eps: float = 1e-6
    attention_bias: bool = False
    mlp_bias: bool = False
    rope_theta: float = 10_000.0
    rope_scaling: Rope | None = None
    rope_parameters: Rope | None = None  # the newer form of the two above
    tie_word_embeddings: bool = False
    bos_token_id: int | None = 1
    eos_token_id: int | list[int] | None = 2

    def shape(self) -> dict[str, Any]:
        rope = self.rope_scaling or self.rope_parameters or Rope()
        return {
            "vocabulary": self.vocab_size,
            "width": self.hidden_size,
            "heads": self.num_attention_heads,
            "key_value_heads": self.num_key_value_heads,
            "head_width": self.head_dim or head_width(self.hidden_size, self.num_attention_heads),
            "feed_forward": self.intermediate_size,
            "encoder_layers": 0,
            "decoder_layers": self.num_hidden_layers,
            "norm": "rms",
            "norm_first": True,
            "norm_epsilon": self.rms_norm_eps,
            "activation": activation("hidden_act", self.hidden_act),
            "gated": True,
            "bias": self.attention_bias,
            "feed_forward_bias": self.mlp_bias,
            "positions": "rotary",
            "max_positions": min(self.max_position_embeddings, MAX_POSITIONS),
            "rotary_base": rope.rope_theta or self.rope_theta,
            "rotary_stretch": self._stretch(rope),
            "scale_embedding": False,
        }

    def _stretch(self, rope: Rope) -> dict[str, Any] | None:
        if rope.partial_rotary_factor != 1:
            raise UnimplementedError("partial_rotary_factor", rope.partial_rotary_factor)
        match rope.rope_type or rope.type:
            case "default":
                return None
            case "linear":
                return {"factor": rope.factor}
            case "llama3":
                trained = rope.original_max_position_embeddings or self.max_position_embeddings
                between = (trained / rope.high_freq_factor, trained / rope.low_freq_factor)
                return {"factor": rope.factor, "between": between}
            case other:
                raise UnimplementedError(
                    tr("the rope_type of {option}").format(
                        option="rope_scaling" if self.rope_scaling else "rope_parameters"
                    ),
                    other,
                )
