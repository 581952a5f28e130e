"""T5, as Hugging Face stores it: its config and a table of weight names."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from msgspec import Struct
from tokenizers import Tokenizer

from ..architecture import Architecture
from ..checkpoint import About, Checkpoint, Index
from ..errors import AttnscopeError
from ..files import reading
from ..tokens import Vocabulary
from .weights import Weights, build, read_weights

ACTIVATIONS = {"relu": "relu", "gelu": "gelu", "gelu_new": "gelu-tanh", "silu": "silu"}
EXAMPLES = (
    "I have read the book that you gave me.",
    "The cat sat.",
    "The house is wonderful.",
    "She did not want to leave before the rain had stopped.",
)
# Copies of shared.weight, and a table that the original release stored but never used.
REDUNDANT = (
    "encoder.embed_tokens.weight",
    "decoder.embed_tokens.weight",
    "decoder.block.0.layer.1.EncDecAttention.relative_attention_bias.weight",
)


class Task(Struct):
    prefix: str = ""


class T5Config(Struct):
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
    tie_word_embeddings: bool = True
    scale_decoder_outputs: bool | None = None
    decoder_start_token_id: Index | None = None
    eos_token_id: Index = 1
    pad_token_id: Index = 0
    task_specific_params: dict[str, Task] | None = None


def read(name: str, folder: Path, raw_config: dict[str, Any], device: torch.device) -> Checkpoint:
    with reading(folder / "config.json"):
        config = msgspec.convert(raw_config, T5Config)
    with reading(folder / "tokenizer.json"):
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    path = folder / "model.safetensors"
    stored = read_weights(path)
    with reading(folder / "config.json"):
        tied = "lm_head.weight" not in stored and config.tie_word_embeddings
        architecture = _architecture(config, tied)
    model = build(architecture, _rename(stored, architecture, path), device, path)
    vocabulary = Vocabulary(
        tokenizer,
        start_id=config.pad_token_id if config.decoder_start_token_id is None else config.decoder_start_token_id,
        end_id=config.eos_token_id,
        pad_id=config.pad_token_id,
        unknown_id=tokenizer.token_to_id("<unk>"),
    )
    prefixes = [task.prefix for task in (config.task_specific_params or {}).values() if task.prefix]
    prefixes.sort(key=lambda prefix: "German" not in prefix)  # the window starts on the first
    about = About(description="T5", examples=EXAMPLES, prefixes=tuple(prefixes))
    return Checkpoint(name, model, vocabulary, vocabulary, about)


def _architecture(config: T5Config, tied: bool) -> Architecture:
    kind = config.feed_forward_proj
    activation = config.dense_act_fn or ("gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-"))
    if activation not in ACTIVATIONS:
        raise AttnscopeError(f"This T5 uses the activation “{activation}”, which attnscope doesn't implement.")
    scaled = config.scale_decoder_outputs
    fields = {
        "vocabulary": config.vocab_size,
        "width": config.d_model,
        "heads": config.num_heads,
        "head_width": config.d_kv,
        "feed_forward": config.d_ff,
        "encoder_layers": config.num_layers,
        "decoder_layers": config.num_decoder_layers or config.num_layers,
        "norm": "rms",
        "norm_first": True,
        "norm_epsilon": config.layer_norm_epsilon,
        "activation": ACTIVATIONS[activation],
        "gated": kind.startswith("gated-"),
        "bias": False,
        "positions": "relative",
        "relative_buckets": config.relative_attention_num_buckets,
        "relative_max_distance": config.relative_attention_max_distance,
        "scale_embedding": False,
        "scale_scores": False,
        "scale_output": config.tie_word_embeddings if scaled is None else scaled,
        "tied_output": tied,
    }
    return msgspec.convert(fields, Architecture)


def _names(config: Architecture) -> dict[str, list[str]]:
    """Each of our weights, and the stored ones that are stacked to make it."""
    table = {"embedding.weight": ["shared"]}
    if not config.tied_output:
        table["unembedding.weight"] = ["lm_head"]
    feed_forward = {"up": ["wi_0"], "gated": ["wi_1"]} if config.gated else {"up": ["wi"]}
    blocks = {
        "self_attention": ("SelfAttention", {"query_key_value": ["q", "k", "v"], "output": ["o"]}),
        "cross_attention": ("EncDecAttention", {"query": ["q"], "key_value": ["k", "v"], "output": ["o"]}),
        "feed_forward": ("DenseReluDense", feed_forward | {"down": ["wo"]}),
    }
    for stack, layers in [("encoder", config.encoder_layers), ("decoder", config.decoder_layers)]:
        table[f"{stack}.positions.table"] = [f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"]
        table[f"{stack}.norm.weight"] = [f"{stack}.final_layer_norm"]
        present = [block for block in blocks if stack == "decoder" or block != "cross_attention"]
        for layer in range(layers):
            for place, block in enumerate(present):
                ours, theirs = f"{stack}.layers.{layer}.{block}", f"{stack}.block.{layer}.layer.{place}"
                module, matrices = blocks[block]
                table[f"{ours}.norm.weight"] = [f"{theirs}.layer_norm"]
                for matrix, parts in matrices.items():
                    table[f"{ours}.block.{matrix}.weight"] = [f"{theirs}.{module}.{part}" for part in parts]
    return table


def _rename(stored: Weights, config: Architecture, path: Path) -> Weights:
    renamed = {}
    with reading(path):
        for ours, theirs in _names(config).items():
            if missing := [name for name in theirs if f"{name}.weight" not in stored]:
                raise AttnscopeError(f"{path} lacks the tensor {missing[0]}.weight, which its config calls for.")
            renamed[ours] = torch.cat([stored.pop(f"{name}.weight") for name in theirs])
    # Whatever is left over stays in, for `build` to object to.
    return renamed | {name: weight for name, weight in stored.items() if name not in REDUNDANT}
