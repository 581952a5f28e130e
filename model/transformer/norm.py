"""Bringing each position's vector to a standard size, and then scaling each entry by a learned amount."""

from torch import nn

from .architecture import Architecture


def make_norm(config: Architecture, width: int | None = None) -> nn.Module:
    width = width or config.width
    if config.norm == "rms":
        return nn.RMSNorm(width, config.norm_epsilon)  # x / √mean(x²) · γ
    return nn.LayerNorm(width, config.norm_epsilon, bias=config.bias)  # (x − mean(x)) / std(x) · γ + β
