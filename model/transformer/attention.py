"""Attention(Q, K, V) = softmax(Q Kᵀ / √d_k + mask) V, and the two places that a decoder uses it.

Shapes: B batch, H heads, T target positions, S source positions, D width, d_k a head's width.
G is the number of key-value heads: H, unless groups of queries share their keys and values.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .architecture import Architecture
from .context import Context, drop
from .norm import make_norm
from .positions import rotate
from .tap import Site, Tap, offer, show


class Attended(NamedTuple):
    """Each stage of the formula. All but the last are (B, H, queries, keys)."""

    scores: Tensor
    scaled: Tensor
    biased: Tensor
    masked: Tensor
    weights: Tensor
    heads: Tensor  # (B, H, queries, d_k)


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None = None,
    scale: float | None = None,
    bias: Tensor | None = None,
    hidden_score: float = -torch.inf,
    dropout: float = 0.0,
) -> Attended:
    """The `mask` is True where a query must not look. The score there is −∞ and not 0, because exp(0) is 1."""
    scores = by_group(q, k.mT)  # how well each key matches each query
    scaled = scores if scale is None else scores * scale  # long dot products would saturate the softmax
    biased = scaled if bias is None else scaled + bias
    masked = biased if mask is None else biased.masked_fill(mask, hidden_score)
    weights = masked.softmax(dim=-1)
    heads = by_group(drop(weights, dropout), v)  # the average of the values, each counted by its weight
    return Attended(scores, scaled, biased, masked, weights, heads)


def by_group(a: Tensor, b: Tensor) -> Tensor:
    """a @ b, where head h of a (B, H, ...) meets head h // (H / G) of b (B, G, ...)."""
    (batch, heads, rows, _), groups = a.shape, b.shape[1]
    if heads == groups:
        return a @ b
    # A group's heads are just more rows for the same keys, so no key or value is ever copied.
    return (a.reshape(batch, groups, rows * heads // groups, -1) @ b).view(batch, heads, rows, -1)


def causal_mask(start: int, stop: int, device: torch.device, window: int | None = None) -> Tensor:
    """Hides from the queries at positions start..stop every later key, and any before the window: (queries, stop)."""
    everything = torch.ones(stop - start, stop, dtype=torch.bool, device=device)
    future = everything.triu(start + 1)
    return future if window is None else future | everything.tril(start - window)


class MultiHeadAttention(nn.Module):
    """Runs `attention` in every head at once, joins the heads, and mixes them with one matrix."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__()
        self.site = site
        self.heads, self.key_heads, self.head_width = config.heads, config.key_heads, config.head_width
        self.scale = config.head_width**-0.5 if config.scale_scores else None
        bias = config.bias if config.join_bias is None else config.join_bias
        self.output = nn.Linear(config.heads * config.head_width, config.width, bias)

    def split_heads(self, x: Tensor) -> Tensor:
        """(B, T, heads * d_k) -> (B, heads, T, d_k)."""
        batch, length, _ = x.shape
        return x.view(batch, length, -1, self.head_width).transpose(1, 2)

    def attend(
        self, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, bias: Tensor | None, context: Context
    ) -> Tensor:
        tap, site = context.tap, self.site
        q, k, v, mask, scale, hidden_score = offer(
            tap, site, queries=q, keys=k, values=v, mask=mask, scale=self.scale, hidden_score=-torch.inf
        )
        stages = attention(q, k, v, mask, scale, bias, hidden_score, context.dropout.inner)
        _show_stages(tap, site, stages)
        heads = tap(site, "heads", stages.heads)
        return self.output(heads.transpose(1, 2).flatten(2))  # (B, queries, D)


class SelfAttention(MultiHeadAttention):
    """Queries, keys and values all come from the same sequence."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__(config, site)
        self.shares = [self.heads, self.key_heads, self.key_heads]  # three projections, computed as one
        self.query_key_value = nn.Linear(config.width, sum(self.shares) * config.head_width, config.bias)
        self.query_norm = make_norm(config, config.head_width) if config.query_key_norm else None
        self.key_norm = make_norm(config, config.head_width) if config.query_key_norm else None

    def forward(self, x: Tensor, context: Context) -> Tensor:
        show(context.tap, self.site, input=x)
        q, k, v = self.split_heads(self.query_key_value(x)).split_with_sizes(self.shares, dim=1)
        if self.query_norm is not None and self.key_norm is not None:
            show(context.tap, self.site, unnormed_queries=q, unnormed_keys=k)
            q, k = self.query_norm(q), self.key_norm(k)
        if context.rotation is not None:
            show(context.tap, self.site, unrotated_queries=q)
            q, k = rotate(q, *context.rotation), rotate(k, *context.rotation)
        if context.cache is not None:  # x holds only the new positions; the keys and values of earlier ones were kept
            k, v = context.cache.extend(self.site.layer, k, v)
        return self.attend(q, k, v, context.mask, context.bias, context)


class CrossAttention(MultiHeadAttention):
    """Queries come from the decoder; keys and values come from the encoder's last layer."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__(config, site)
        self.query = nn.Linear(config.width, self.heads * config.head_width, config.bias)
        self.key_value = nn.Linear(config.width, 2 * self.key_heads * config.head_width, config.bias)

    def keys_values(self, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Each (sources, G, S, d_k). They are the same at every step, so the encoder's pass computes them."""
        k, v = self.split_heads(self.key_value(memory)).chunk(2, dim=1)
        return k.contiguous(), v.contiguous()

    def forward(self, x: Tensor, context: Context) -> Tensor:
        assert context.source is not None, "an encoder-decoder needs a source"
        show(context.tap, self.site, input=x)
        k, v = context.source.keys_values[self.site.layer]
        # With no causal mask here, the beams of one source are just more queries for the same keys.
        q = self.split_heads(self.query(x.reshape(len(k), -1, x.shape[-1])))  # (sources, H, beams * T, d_k)
        return self.attend(q, k, v, context.source.padding, None, context).view_as(x)


def _show_stages(tap: Tap, site: Site, stages: Attended) -> None:
    """Those that this attention has: one that it skips is the very tensor of the stage before."""
    before = None
    for name, stage in zip(stages._fields, stages[:-1]):
        if stage is not before:
            tap(site, name, before := stage)
