"""The KV cache: keys and values that a decoder would otherwise compute again at every step.

Shapes: L layers, 2 for keys and values, B hypotheses, H key-value heads, T and S positions,
d_k a head's width.
"""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True)
class CrossCache:
    """The fixed part, made once from the encoder's output and shared by all hypotheses of a source."""

    keys_values: list[tuple[Tensor, Tensor]]  # for each layer: (sources, H, S, d_k) each
    padding: Tensor | None  # (sources, 1, 1, S)

    @property
    def nbytes(self) -> int:
        return sum(k.nbytes + v.nbytes for k, v in self.keys_values)

    def select(self, sources: Tensor) -> CrossCache:
        padding = None if self.padding is None else self.padding[sources]
        return CrossCache([(k[sources], v[sources]) for k, v in self.keys_values], padding)


class SelfCache:
    """The growing part: one more position for each token that the decoder reads."""

    def __init__(self, filled: Tensor) -> None:
        self._store = filled  # (L, 2, B, H, reserved positions, d_k)
        self.length = filled.shape[4]
        self.dropped = 0  # positions that were here once

    @property
    def filled(self) -> Tensor:
        return self._store.narrow(4, 0, self.length)

    @property
    def hypotheses(self) -> int:
        return self._store.shape[2]

    @property
    def newest(self) -> Tensor:
        """A copy of the last position's keys and values: (B, L, 2, H, d_k)."""
        return self.filled.select(4, -1).permute(2, 0, 1, 3, 4).clone()

    def grow(self, positions: int) -> int:
        """Make room for new positions, which each layer then fills with `extend`. Returns the first of them."""
        start = self.length
        if start + positions > self._store.shape[4]:
            old = self.filled
            # Some room to spare keeps this rare.
            self._store = old.new_empty(*old.shape[:4], (start + positions) * 9 // 8 + 8, old.shape[5])
            self.filled.copy_(old)
        self.length += positions
        everything = self.filled.flatten(0, 1)  # keys and values of the layers in turn
        self._all, self._new = everything.unbind(), everything[:, :, :, start:].unbind()
        return start + self.dropped

    def keep(self, places: Tensor) -> None:
        """Throw away all positions but those in these places. Later ones go on counting where they would have."""
        self._store = self.filled.index_select(4, places)
        self.length, self.dropped = len(places), self.dropped + self.length - len(places)

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Store a layer's newest keys and values, and return all of them: (B, H, T, d_k) each."""
        self._new[2 * layer].copy_(keys)
        self._new[2 * layer + 1].copy_(values)
        return self._all[2 * layer], self._all[2 * layer + 1]

    def select(self, hypotheses: Tensor, shared: int = 0) -> None:
        """Keep these rows, in this order. Beam search repeats those that fork and drops those that it prunes.

        The first `shared` positions are the same in every row, so they needn't move.
        """
        if len(hypotheses) == self.hypotheses:
            differing = self._store[:, :, :, :, shared : self.length]
            differing.copy_(differing.index_select(2, hypotheses))
        else:
            self._store = self._store.index_select(2, hypotheses)
