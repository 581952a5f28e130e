"""Attention alone can't tell the order of its tokens. These are the ways of telling it."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .architecture import Architecture


def sinusoids(length: int, width: int, halves: bool = False) -> Tensor:
    """PE(p, 2i) = sin(p / 10000^(2i / width)), and PE(p, 2i + 1) is the cosine: (length, width).

    With `halves`, as in Marian, all the sines come first and then all the cosines.
    """
    frequencies = 10_000.0 ** (-torch.arange(0, width, 2, dtype=torch.float64, device="cpu") / width)
    angles = torch.arange(length, device="cpu")[:, None] * frequencies
    return torch.stack([angles.sin(), angles.cos()], dim=1 if halves else 2).flatten(1)[:, :width].float()


def make_positions(config: Architecture, both_ways: bool) -> nn.Module:
    """Called with (start, stop), each gives what it has to say about those positions."""
    if config.positions == "relative":
        return RelativePositions(config, both_ways)
    return RotaryPositions(config) if config.positions == "rotary" else AbsolutePositions(config)


class AbsolutePositions(nn.Module):
    """A vector for each position, added to the token's embedding."""

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        if config.positions == "learned":
            self.table = nn.Parameter(torch.zeros(config.max_positions, config.width))
        else:
            halves = config.positions == "sinusoidal-halves"
            self.table = nn.Buffer(sinusoids(config.max_positions, config.width, halves), persistent=False)

    def forward(self, start: int, stop: int) -> Tensor:
        return self.table[start:stop]  # (positions, width)


class RotaryPositions(nn.Module):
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
        self.speeds = nn.Buffer(torch.cat([-speeds, speeds]), persistent=False)  # the sign is that of `rotate`'s sines

    def forward(self, start: int, stop: int) -> Tensor:
        return torch.arange(start, stop, device=self.speeds.device)[:, None] * self.speeds  # (positions, d_k)


def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Turn each pair (a, b) = (x[i], x[i + d_k / 2]) of x (..., positions, d_k) to (a cos − b sin, b cos + a sin)."""
    partners = x.roll(x.shape[-1] // 2, dims=-1)
    return torch.addcmul(x * cos, partners, sin)


class RelativePositions(nn.Module):
    """T5's way: each head adds to each score a learned number for the distance from query to key."""

    def __init__(self, config: Architecture, both_ways: bool) -> None:
        super().__init__()
        self.reach = config.relative_max_distance
        self.table = nn.Parameter(torch.zeros(config.relative_buckets, config.heads))
        offsets = torch.arange(-self.reach, self.reach + 1, device="cpu")
        self.buckets = nn.Buffer(_buckets(offsets, config.relative_buckets, self.reach, both_ways), persistent=False)

    def forward(self, start: int, stop: int) -> Tensor:
        keys = torch.arange(stop, device=self.table.device)
        offsets = (keys - keys[start:].unsqueeze(1)).clamp(-self.reach, self.reach)  # (queries, keys)
        buckets = self.buckets.take(offsets + self.reach)
        return F.embedding(buckets, self.table).permute(2, 0, 1)  # (heads, queries, keys)


def _buckets(offsets: Tensor, count: int, reach: int, both_ways: bool) -> Tensor:
    """Near distances get a bucket each; far ones share buckets that widen logarithmically."""
    if both_ways:
        half = count // 2
        return _buckets(-offsets.abs(), half, reach, False) + half * (offsets > 0)
    distance = (-offsets).clamp(min=0)
    near = count // 2
    far = near + ((distance.clamp(min=1) / near).log() / math.log(reach / near) * (count - near)).long()
    return torch.where(distance < near, distance, far.clamp(max=count - 1))
