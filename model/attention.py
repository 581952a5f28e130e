"""Attention(Q, K, V) = softmax(Q Kᵀ / √d_k + mask) V, and the two places that a decoder uses it.

Shapes: B batch, H heads, T target positions, S source positions, D width, d_k a head's width.
A mask is True where a query must not look.
"""

import torch
from torch import Tensor, nn

from .architecture import Architecture
from .cache import SelfCache
from .dense import Dense
from .tap import Site, Tap


def causal_mask(start: int, stop: int, device: torch.device) -> Tensor:
    """Hides from the queries at positions start..stop every later key: (stop - start, stop)."""
    return torch.ones(stop - start, stop, dtype=torch.bool, device=device).triu(start + 1)


class Attention(nn.Module):
    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__()
        self.site = site
        self.heads, self.head_width = config.heads, config.head_width
        self.scale = config.head_width**-0.5 if config.scale_scores else None
        self.output = Dense(config.heads * config.head_width, config.width, config.bias)

    def split_heads(self, x: Tensor) -> Tensor:
        """(B, T, n * H * d_k) -> (n, B, H, T, d_k), for n projections that were computed as one."""
        return x.view(*x.shape[:2], -1, self.heads, self.head_width).permute(2, 0, 3, 1, 4)

    def attend(self, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, bias: Tensor | None, tap: Tap) -> Tensor:
        site = self.site
        q, k, v = tap(site, "queries", q), tap(site, "keys", k), tap(site, "values", v)
        scores = tap(site, "scores", q @ k.mT)  # (B, H, queries, keys)
        if self.scale is not None:  # long dot products are large, and would saturate the softmax
            scores = tap(site, "scaled", scores * self.scale)
        if bias is not None:
            scores = tap(site, "biased", scores + bias)
        if (mask := tap(site, "mask", mask)) is not None:  # −∞ and not 0, because exp(0) is 1
            scores = tap(site, "masked", scores.masked_fill(mask, -torch.inf))
        weights = tap(site, "weights", scores.softmax(dim=-1))
        heads = tap(site, "heads", weights @ v)  # (B, H, queries, d_k)
        return self.output(tap(site, "joined", heads.transpose(1, 2).flatten(2)))  # (B, queries, D)


class SelfAttention(Attention):
    """Queries, keys and values all come from the same sequence."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__(config, site)
        self.query_key_value = Dense(config.width, 3 * config.heads * config.head_width, config.bias)

    def forward(self, x: Tensor, mask: Tensor | None, bias: Tensor | None, cache: SelfCache | None, tap: Tap) -> Tensor:
        projected = self.split_heads(self.query_key_value(x))
        if cache is None:
            q, k, v = projected.unbind()
        else:  # x holds only the new positions; the keys and values of earlier ones were kept
            q, (k, v) = projected[0], cache.extend(self.site.layer, projected[1:]).unbind()
        return self.attend(q, k, v, mask, bias, tap)


class CrossAttention(Attention):
    """Queries come from the decoder; keys and values come from the encoder's last layer."""

    def __init__(self, config: Architecture, site: Site) -> None:
        super().__init__(config, site)
        self.query = Dense(config.width, config.heads * config.head_width, config.bias)
        self.key_value = Dense(config.width, 2 * config.heads * config.head_width, config.bias)

    def keys_values(self, memory: Tensor) -> Tensor:
        return self.split_heads(self.key_value(memory)).contiguous()  # (2, sources, H, S, d_k)

    def forward(self, x: Tensor, keys_values: Tensor, padding: Tensor | None, tap: Tap) -> Tensor:
        k, v = keys_values.unbind()
        # With no causal mask here, the beams of one source are just more queries for the same keys.
        q = self.split_heads(self.query(x.reshape(k.shape[0], -1, x.shape[-1])))[0]  # (sources, H, beams * T, d_k)
        return self.attend(q, k, v, padding, None, tap).view_as(x)
