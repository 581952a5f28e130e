"""Bringing each position's vector to a standard size, and then scaling each entry by a learned amount."""

import torch
from torch import Tensor, nn

from .architecture import Architecture
from .part import Part


class Norm(Part):
    """LayerNorm is (x − mean(x)) / std(x) · γ + β. RMSNorm is x / √mean(x²) · γ."""

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.centres, self.shape, self.epsilon = config.norm == "layer", (config.width,), config.norm_epsilon
        self.weight = nn.Parameter(torch.empty(config.width))
        self.bias = nn.Parameter(torch.empty(config.width)) if self.centres and config.bias else None

    def forward(self, x: Tensor) -> Tensor:
        if self.centres:
            return torch.layer_norm(x, self.shape, self.weight, self.bias, self.epsilon)
        return torch.rms_norm(x, self.shape, self.weight, self.epsilon)
