"""T5 and Flan-T5: relative positions, RMS norm, no biases, and no division by √d_k."""

from typing import Any, ClassVar

from msgspec import Struct

from .family import MAX_POSITIONS, SENTENCES, Family, activation


class Task(Struct):
    prefix: str | None = None


class T5(Family, kw_only=True):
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
    TOKENIZERS: ClassVar = [("tokenizer.json",), ("spiece.model",)]

    vocab_size: int = 32128
    d_model: int = 512
    d_kv: int = 64
    d_ff: int = 2048
    num_heads: int = 8
    num_layers: int = 6
    num_decoder_layers: int | None = None
    relative_attention_num_buckets: int = 32
    relative_attention_max_distance: int = 128
    layer_norm_epsilon: float = 1e-6
    feed_forward_proj: str = "relu"
    dense_act_fn: str | None = None
    scale_decoder_outputs: bool | None = None
    eos_token_id: int | list[int] | None = 1
    pad_token_id: int | None = 0
    task_specific_params: dict[str, Task] | None = None

    @property
    def gated(self) -> bool:
        return self.feed_forward_proj.startswith("gated-")

    def shape(self) -> dict[str, Any]:
        kind, scaled = self.feed_forward_proj, self.scale_decoder_outputs
        function = self.dense_act_fn or ("gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-"))
        return {
            "vocabulary": self.vocab_size,
            "width": self.d_model,
            "heads": self.num_heads,
            "head_width": self.d_kv,
            "feed_forward": self.d_ff,
            "encoder_layers": self.num_layers,
            "decoder_layers": self.num_decoder_layers or self.num_layers,
            "norm": "rms",
            "norm_first": True,
            "norm_epsilon": self.layer_norm_epsilon,
            "activation": activation("dense_act_fn" if self.dense_act_fn else "feed_forward_proj", function),
            "gated": self.gated,
            "bias": False,
            "positions": "relative",
            "max_positions": MAX_POSITIONS,
            "relative_buckets": self.relative_attention_num_buckets,
            "relative_max_distance": self.relative_attention_max_distance,
            "scale_embedding": False,
            "scale_scores": False,
            "scale_output": self.tie_word_embeddings if scaled is None else scaled,
        }

    def stored_names(self, ours: str) -> list[str]:
        names = super().stored_names(ours)
        if ours.startswith("encoder"):  # with no cross-attention, the feed-forward comes second
            names = [name.replace(".layer.2.", ".layer.1.") for name in names]
        return [name.replace(".wi.", ".wi_0.") for name in names] if self.gated else names

    def examples(self, language: str | None) -> tuple[str, ...]:
        return SENTENCES

    def prefixes(self) -> tuple[str, ...]:
        prefixes = [task.prefix for task in (self.task_specific_params or {}).values() if task.prefix]
        return tuple(sorted(prefixes, key=lambda prefix: "German" not in prefix))  # the window starts on the first
