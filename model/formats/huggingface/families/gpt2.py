"""GPT-2: a pre-norm decoder with learned positions, and no encoder."""

from typing import Any, ClassVar

from torch import Tensor

from ....transformer.architecture import head_width
from .family import Family, activation, require


class Gpt2(Family):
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

    def shape(self) -> dict[str, Any]:
        config = self.config
        require(not config.scale_attn_by_inverse_layer_idx and not config.add_cross_attention)
        return {
            "vocabulary": config.vocab_size,
            "width": config.n_embd,
            "heads": config.n_head,
            "head_width": head_width(config.n_embd, config.n_head),
            "feed_forward": config.n_inner or 4 * config.n_embd,
            "encoder_layers": 0,
            "decoder_layers": config.n_layer,
            "norm_first": True,
            "norm_epsilon": config.layer_norm_epsilon,
            "activation": activation(config.activation_function),
            "positions": "learned",
            "max_positions": config.n_positions,
            "scale_embedding": False,
            "scale_scores": config.scale_attn_weights,
        }

    def adapt(self, ours: str, stored: Tensor) -> Tensor:
        return stored.T if ".block." in ours and stored.ndim == 2 else stored  # stored as (inputs, outputs)
