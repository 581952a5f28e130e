"""Attention(Q, K, V) = softmax(Q Kᵀ / √d_k + mask) V, and the two places that a decoder uses it.

Shapes: B batch, H heads, T target positions, S source positions, D width, d_k a head's width.
G is the number of key-value heads: H, unless groups of queries share their keys and values.
A mask is True where a query must not look.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from ..checkpoint.packing import Dense
from .architecture import Architecture
from .cache import SelfCache
from .part import Part
from .positions import rotate
from .tap import Site, Tap


def causal_mask(start: int, stop: int, device: torch.device) -> Tensor:
    """Hides from the queries at positions start..stop every later key: (stop - start, stop)."""
    return torch.ones(stop - start, stop, dtype=torch.bool, device=device).triu(start + 1)


def by_group(a: Tensor, b: Tensor) -> Tensor:
    """a @ b, where head h of a (B, H, ...) meets head h // (H / G) of b (B, G, ...)."""
    if a.shape[1] == b.shape[1]:
        return a @ b
    # A group's heads are just more rows for the same keys, so no key or value is ever copied.
    return (a.reshape(*b.shape[:2], -1, a.shape[3]) @ b).view(*a.shape[:3], -1)


class Order(NamedTuple):
    """What self-attention is told about positions, in the models that don't add them to the embeddings."""

    bias: Tensor | None = None  # relative positions, added to the scores: (H, queries, keys)
    rotation: tuple[Tensor, Tensor] | None = None  # rotary positions, as cosines and sines: (T, d_k / 2)


class Attention(Part):
    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__()
        self.site = site
        self.heads, self.key_heads, self.head_width = config.heads, config.key_heads, config.head_width
        self.scale = config.head_width**-0.5 if config.scale_scores else None
        self.output = Dense(config.heads * config.head_width, config.width, config.bias)

    def split_heads(self, x: Tensor) -> Tensor:
        """(B, T, heads * d_k) -> (B, heads, T, d_k)."""
        return x.view(*x.shape[:2], -1, self.head_width).transpose(1, 2)

    def attend(self, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, bias: Tensor | None, tap: Tap) -> Tensor:
        site = self.site
        q, k, v = tap(site, "queries", q), tap(site, "keys", k), tap(site, "values", v)
        scores = tap(site, "scores", by_group(q, k.mT))  # (B, H, queries, keys)
        if self.scale is not None:  # long dot products are large, and would saturate the softmax
            scores = tap(site, "scaled", scores * self.scale)
        if bias is not None:
            scores = tap(site, "biased", scores + bias)
        if (mask := tap(site, "mask", mask)) is not None:  # −∞ and not 0, because exp(0) is 1
            scores = tap(site, "masked", scores.masked_fill(mask, -torch.inf))
        weights = tap(site, "weights", scores.softmax(dim=-1))
        heads = tap(site, "heads", by_group(weights, v))  # (B, H, queries, d_k)
        return self.output(tap(site, "joined", heads.transpose(1, 2).flatten(2)))  # (B, queries, D)


class SelfAttention(Attention):
    """Queries, keys and values all come from the same sequence."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__(config, site)
        self.parts = [self.heads, self.key_heads, self.key_heads]  # three projections, computed as one
        self.query_key_value = Dense(config.width, sum(self.parts) * config.head_width, config.bias)

    def forward(self, x: Tensor, mask: Tensor | None, order: Order, cache: SelfCache | None, tap: Tap) -> Tensor:
        q, k, v = self.split_heads(self.query_key_value(x)).split_with_sizes(self.parts, dim=1)
        if order.rotation is not None:
            q = rotate(tap(self.site, "unrotated_queries", q), *order.rotation)
            k = rotate(tap(self.site, "unrotated_keys", k), *order.rotation)
        if cache is not None:  # x holds only the new positions; the keys and values of earlier ones were kept
            k, v = cache.extend(self.site.layer, k, v).unbind()
        return self.attend(q, k, v, mask, order.bias, tap)


class CrossAttention(Attention):
    """Queries come from the decoder; keys and values come from the encoder's last layer."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__(config, site)
        self.query = Dense(config.width, self.heads * config.head_width, config.bias)
        self.key_value = Dense(config.width, 2 * self.key_heads * config.head_width, config.bias)

    def keys_values(self, memory: Tensor) -> Tensor:
        return torch.stack(self.split_heads(self.key_value(memory)).chunk(2, dim=1))  # (2, sources, G, S, d_k)

    def forward(self, x: Tensor, keys_values: Tensor, padding: Tensor | None, tap: Tap) -> Tensor:
        k, v = keys_values.unbind()
        # With no causal mask here, the beams of one source are just more queries for the same keys.
        q = self.split_heads(self.query(x.reshape(k.shape[0], -1, x.shape[-1])))  # (sources, H, beams * T, d_k)
        return self.attend(q, k, v, padding, None, tap).view_as(x)
