"""Heatmaps: the attention rows along a path, stacked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ...checkpoint.settings import parse_head
from ...decoding.run import Bools, Choice, Floats, Run
from ...transformer.tap import Kind


@dataclass(frozen=True)
class Head:
    """One attention map. None for the layer or the head is the mean over all of them."""

    kind: Kind
    layer: int | None
    head: int | None

    def pick(self, weights: Floats) -> Floats:
        """(layers, heads, ...) -> (...)."""
        heads = weights if self.layer is None else weights[self.layer, None]
        heads = heads if self.head is None else heads[:, self.head, None]
        return heads[0, 0] if heads.shape[:2] == (1, 1) else heads.mean(axis=(0, 1))

    def pick_mask(self, masked: Bools) -> Bools:
        """(layers, ...) -> (...). A mean over layers is masked only where all of them are."""
        return masked.all(axis=0) if self.layer is None else masked[self.layer]

    def fits(self, sizes: dict[Kind, tuple[int, int]]) -> bool:
        layers, heads = sizes.get(self.kind, (0, 0))
        return 0 <= (self.layer or 0) < layers and 0 <= (self.head or 0) < heads

    def is_among(self, *names: str) -> bool:
        """Whether any of these, written as for --ablate, takes in this head."""
        return any(
            kind == self.kind and layer in (None, self.layer) and head in (None, self.head)
            for kind, layer, head in map(parse_head, names)
        )


def rows_along(run: Run, path: Sequence[Choice], kind: Kind) -> list[Floats]:
    """The recorded rows of a hypothesis, a prompt's included: each (layers, heads, keys)."""
    if kind == "cross":
        return [choice.step.record.cross_attention for choice in path]
    return [*(run.prefill.self_attention if run.prefill else []), *(each.step.record.self_attention for each in path)]


def masks_along(run: Run, path: Sequence[Choice], kind: Kind) -> list[Bools | None]:
    """For each of those rows, what was masked in it: (layers, keys)."""
    prompt = run.prefill.masked if run.prefill and kind == "self" else []
    return [*prompt, *(choice.step.record.masked.get(kind) for choice in path)]


def stack(rows: Sequence[Floats]) -> Floats:
    """Rows (..., keys) of growing length -> (..., T, keys), with 0 for the keys that a row didn't have yet."""
    matrix = np.zeros((*rows[-1].shape[:-1], len(rows), max(row.shape[-1] for row in rows)), np.float32)
    for index, row in enumerate(rows):
        matrix[..., index, : row.shape[-1]] = row
    return matrix


def shrink[Number: np.number | np.bool_](matrix: NDArray[Number], rows: int, columns: int) -> NDArray[Number]:
    """Fit the last two axes into rows × columns by keeping each block's maximum, so that no peak is lost."""
    for axis, size in [(-2, rows), (-1, columns)]:
        if (length := matrix.shape[axis]) > size:
            edges = np.arange(size + 1) * length // size
            if length > 8 * size:
                matrix = np.maximum.reduceat(matrix, edges[:-1], axis=axis)
            else:  # reduceat is slow over many small blocks
                members = (np.minimum(edges[:-1] + offset, edges[1:] - 1) for offset in range(-(-length // size)))
                matrix = reduce(np.maximum, [matrix.take(each, axis=axis) for each in members])
    return matrix


def reach(values: Floats) -> float:
    """The largest finite magnitude, which a colour scale has to cover."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))
