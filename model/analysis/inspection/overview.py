"""A checkpoint at a glance."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import msgspec
from torch import Tensor, nn

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.network import Traits
from ...hosted.network import Hosted
from ...transformer.tap import Site
from ...transformer.transformer import Transformer
from .corpus import Corpus

# The engine's parts, by the first of these that a weight's name holds.
PARTS = {
    "norm": "norms",
    "unembedding": "output layer",
    "embedding": "embeddings",
    "positions": "positions",
    "cross_attention": "cross-attention",
    "encoder.self_attention": "encoder attention",
    "self_attention": "decoder self-attention",
    "encoder.feed_forward": "encoder feed-forward",
    "feed_forward": "decoder feed-forward",
}


@dataclass(frozen=True)
class Overview:
    name: str
    architecture: dict[str, Any]  # the engine's whole config; empty for any other network
    traits: Traits
    parameters: int
    parameters_by_part: dict[str, int]  # any other network's parts are its own submodules
    source_vocabulary: int | None  # None for a decoder-only model
    vocabulary: int
    self_cache_bytes: int  # for each token that the decoder reads; for an adapter, what a cache would hold
    cross_cache_bytes: int  # for each source token


def _module(checkpoint: Checkpoint) -> nn.Module:
    """The engine is a module, and any other network that has weights holds one."""
    module = getattr(checkpoint.model, "module", checkpoint.model)
    return module if isinstance(module, nn.Module) else nn.Module()


def named_weights(checkpoint: Checkpoint) -> dict[str, Tensor]:
    return dict(_module(checkpoint).named_parameters())


def overview_of(corpus: Corpus) -> Overview:
    checkpoint, cached = corpus.checkpoint, Counter[str]()
    model, traits = checkpoint.model, checkpoint.traits
    per_token: dict[tuple[Site, str], int] = {}

    def weigh(site: Site, name: str, value: Any) -> Any:
        if name in ("keys", "values") and site.stack == "decoder":
            heads = traits.key_value_heads if site.part == "self" else value.shape[1]
            per_token[site, name] = heads * value.shape[-1] * value.element_size()
        return value

    corpus.logits(corpus.items[:1], weigh)
    for (site, _), size in per_token.items():
        cached[site.part] += size
    if isinstance(model, Hosted) and traits.cache_bytes:  # measured on its real cache
        cached = Counter(self=sum(traits.cache_bytes), cross=model.cross_bytes)
    parts = _parameters_by_part(checkpoint)
    return Overview(
        f"{checkpoint.name} ({checkpoint.weights})" if checkpoint.weights else checkpoint.name,
        msgspec.to_builtins(model.config) if isinstance(model, Transformer) else {},
        traits,
        sum(parts.values()),
        parts,
        None if traits.decoder_only else len(checkpoint.source_vocabulary),
        len(checkpoint.vocabulary),
        cached["self"],
        cached["cross"],
    )


def _parameters_by_part(checkpoint: Checkpoint) -> dict[str, int]:
    module, parts = _module(checkpoint), Counter[str]()
    body = f"{module.base_model_prefix}." if checkpoint.traits.hosted else ""  # which holds nearly everything
    for name, weight in module.named_parameters():
        part = name.removeprefix(body).partition(".")[0]
        if checkpoint.traits.engine:
            part = next((title for key, title in PARTS.items() if all(word in name for word in key.split("."))), part)
        parts[part] += weight.numel()
    return dict(parts)
