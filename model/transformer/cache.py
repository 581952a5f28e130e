"""The KV cache: keys and values that a decoder would otherwise compute again at every step.

Shapes: L layers, 2 for keys and values, B hypotheses, H key-value heads, T and S positions,
d_k a head's width.
"""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class CrossCache:
    """The fixed part, made once from the encoder's output and shared by all hypotheses of a source."""

    keys_values: list[Tensor]  # for each layer: (2, sources, H, S, d_k)
    padding: Tensor | None  # (sources, 1, 1, S)

    @property
    def nbytes(self) -> int:
        return sum(layer.nbytes for layer in self.keys_values)

    def select(self, sources: Tensor) -> "CrossCache":
        padding = None if self.padding is None else self.padding[sources]
        return CrossCache([layer[:, sources] for layer in self.keys_values], padding)


class SelfCache:
    """The growing part: one more position for each token that the decoder reads."""

    def __init__(self, filled: Tensor) -> None:
        self._store = filled  # (L, 2, B, H, reserved positions, d_k)
        self.length = filled.shape[4]

    @property
    def filled(self) -> Tensor:
        return self._store.narrow(4, 0, self.length)

    @property
    def hypotheses(self) -> int:
        return self._store.shape[2]

    def grow(self, positions: int) -> None:
        """Make room for new positions, which each layer then fills with `extend`."""
        if self.length + positions > self._store.shape[4]:
            old = self.filled
            # Some room to spare keeps this rare, and not too much, since beam search copies it all at each step.
            self._store = old.new_empty(*old.shape[:4], (self.length + positions) * 9 // 8 + 8, old.shape[5])
            self.filled.copy_(old)
        self.length += positions

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> Tensor:
        """Store a layer's newest keys and values, and return all of them: (2, B, H, T, d_k)."""
        everything = self._store[layer].narrow(3, 0, self.length)
        everything.narrow(3, self.length - keys.shape[2], keys.shape[2]).copy_(torch.stack([keys, values]))
        return everything

    def select(self, hypotheses: Tensor) -> None:
        """Keep these rows, in this order. Beam search repeats those that fork and drops those that it prunes."""
        self._store = self._store.index_select(2, hypotheses)
