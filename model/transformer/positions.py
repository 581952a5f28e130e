"""Attention alone can't tell the order of its tokens. These are the ways of telling it."""

import math

import torch
from torch import Tensor, nn

from .architecture import Architecture
from .part import Part


def sinusoids(length: int, width: int, halves: bool = False) -> Tensor:
    """PE(p, 2i) = sin(p / 10000^(2i / width)), and PE(p, 2i + 1) is the cosine: (length, width).

    With `halves`, as in Marian, all the sines come first and then all the cosines.
    """
    frequencies = 10_000.0 ** (-torch.arange(0, width, 2, dtype=torch.float64) / width)
    angles = torch.arange(length, dtype=torch.float64)[:, None] * frequencies
    return torch.stack([angles.sin(), angles.cos()], dim=1 if halves else 2).flatten(1)[:, :width].float()


class AbsolutePositions(Part):
    """A vector for each position, added to the token's embedding."""

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        table = torch.empty(config.max_positions, config.width)
        if config.positions == "learned":
            self.table = nn.Parameter(table)
        elif not table.is_meta:  # a model that is built only for its shapes needs no values
            halves = config.positions == "sinusoidal-halves"
            self.table = nn.Buffer(sinusoids(config.max_positions, config.width, halves), persistent=False)

    def forward(self, start: int, stop: int) -> Tensor:
        return self.table[start:stop]  # (positions, width)


class RotaryPositions(Part):
    """Llama's way: read each query and key as pairs of numbers, and turn each pair by an angle that grows with
    the position. A score then depends on how far apart two tokens are, and not on where they are.
    """

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        pairs = torch.arange(0, config.head_width, 2, dtype=torch.float32, device="cpu")
        speeds = 1 / config.rotary_base ** (pairs / config.head_width)  # radians a position
        if stretch := config.rotary_stretch:
            unchanged = 0.0
            if stretch.between:
                fast, slow = (2 * math.pi / wavelength for wavelength in stretch.between)
                unchanged = ((speeds - slow) / (fast - slow)).clamp(0, 1)
            speeds = unchanged * speeds + (1 - unchanged) * speeds / stretch.factor
        self.speeds = nn.Buffer(speeds, persistent=False)

    def forward(self, start: int, stop: int) -> Tensor:
        return torch.arange(start, stop, device=self.speeds.device)[:, None] * self.speeds  # (positions, d_k / 2)


def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Turn each pair (x[i], x[i + d_k / 2]) of x (..., positions, d_k) by its angle."""
    a, b = x.chunk(2, dim=-1)
    return torch.cat([a * cos - b * sin, b * cos + a * sin], dim=-1)


class RelativePositions(Part):
    """T5's way: each head adds to each score a learned number for the distance from query to key."""

    def __init__(self, config: Architecture, both_ways: bool) -> None:
        super().__init__()
        self.reach = config.relative_max_distance
        self.table = nn.Parameter(torch.empty(config.relative_buckets, config.heads))
        offsets = torch.arange(-self.reach, self.reach + 1, device="cpu")
        self.buckets = nn.Buffer(_buckets(offsets, config.relative_buckets, self.reach, both_ways), persistent=False)

    def forward(self, start: int, stop: int) -> Tensor:
        keys = torch.arange(stop, device=self.table.device)
        offsets = (keys - keys[start:, None]).clamp(-self.reach, self.reach)  # (queries, keys)
        return self.table[self.buckets[offsets + self.reach]].permute(2, 0, 1)  # (heads, queries, keys)


def _buckets(offsets: Tensor, count: int, reach: int, both_ways: bool) -> Tensor:
    """Near distances get a bucket each; far ones share buckets that widen logarithmically."""
    if both_ways:
        half = count // 2
        return _buckets(-offsets.abs(), half, reach, False) + half * (offsets > 0)
    distance = (-offsets).clamp(min=0)
    near = count // 2
    far = near + ((distance.clamp(min=1) / near).log() / math.log(reach / near) * (count - near)).long()
    return torch.where(distance < near, distance, far.clamp(max=count - 1))
