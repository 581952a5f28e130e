"""GPT-2: a pre-norm decoder with learned positions, and no encoder."""

from typing import TYPE_CHECKING, Any, ClassVar

from ....transformer.architecture import head_width
from .family import Family, activation

if TYPE_CHECKING:
    from torch import Tensor


class Gpt2(Family, kw_only=True):
    TITLE = "GPT-2"
    NAMES: ClassVar = {
        "decoder.positions": ["wpe"],
        "decoder.layers.#.self_attention.norm": ["h.#.ln_1"],
        "decoder.layers.#.self_attention.block.query_key_value": ["h.#.attn.c_attn"],
        "decoder.layers.#.self_attention.block.output": ["h.#.attn.c_proj"],
        "decoder.layers.#.feed_forward.norm": ["h.#.ln_2"],
        "decoder.layers.#.feed_forward.block.up": ["h.#.mlp.c_fc"],
        "decoder.layers.#.feed_forward.block.down": ["h.#.mlp.c_proj"],
        "decoder.norm": ["ln_f"],
    }
    EMBEDDINGS: ClassVar = ["wte.weight"]
    PREFIX = "transformer."
    UNUSED = r"h\.\d+\.attn\.(masked_)?bias"  # the causal mask, which old versions stored
    FIXED: ClassVar = {"scale_attn_by_inverse_layer_idx": False, "add_cross_attention": False}

    vocab_size: int = 50257
    n_positions: int = 1024
    n_embd: int = 768
    n_layer: int = 12
    n_head: int = 12
    n_inner: int | None = None
    activation_function: str = "gelu_new"
    layer_norm_epsilon: float = 1e-5
    scale_attn_weights: bool = True
    bos_token_id: int | None = 50256
    eos_token_id: int | list[int] | None = 50256

    def shape(self) -> dict[str, Any]:
        return {
            "vocabulary": self.vocab_size,
            "width": self.n_embd,
            "heads": self.n_head,
            "head_width": head_width(self.n_embd, self.n_head),
            "feed_forward": self.n_inner or 4 * self.n_embd,
            "encoder_layers": 0,
            "decoder_layers": self.n_layer,
            "norm_first": True,
            "norm_epsilon": self.layer_norm_epsilon,
            "activation": activation("activation_function", self.activation_function),
            "positions": "learned",
            "max_positions": self.n_positions,
            "scale_embedding": False,
            "scale_scores": self.scale_attn_weights,
        }

    def adapt(self, ours: str, stored: "Tensor") -> "Tensor":
        return stored.T if ".block." in ours and stored.ndim == 2 else stored  # stored as (inputs, outputs)
