"""Once its divisor is fixed at what it was in the pass, a norm is linear, and can be applied to each term of a sum."""

from typing import Any

from torch import Tensor, nn


class FrozenNorm:
    def __init__(self, norm: Any, x: Tensor) -> None:
        """`x` (rows, D) is what the norm was given."""
        self._centres, self.gain = isinstance(norm, nn.LayerNorm), norm.weight
        self.bias: Tensor | None = getattr(norm, "bias", None)
        self.divisor = (self.centred(x).square().mean(-1, keepdim=True) + norm.eps).sqrt()  # (rows, 1)

    def centred(self, x: Tensor) -> Tensor:
        return x - x.mean(-1, keepdim=True) if self._centres else x
