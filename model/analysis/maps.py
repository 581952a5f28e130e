"""Heatmaps: the attention rows along a path, stacked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..run import Choice, Floats, Step

Kind = Literal["self", "cross", "encoder"]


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

    def __str__(self) -> str:
        layer = "mean of layers" if self.layer is None else f"layer {self.layer}"
        return f"{layer}, " + ("mean of heads" if self.head is None else f"head {self.head}")


def rows_of(step: Step, kind: Kind) -> Floats:
    """The step's row in every head: (layers, heads, keys)."""
    return step.record.self_attention if kind == "self" else step.record.cross_attention


def stack_rows(path: Sequence[Choice], kind: Kind, head: Head | None = None) -> Floats:
    """(T, keys) for one map, or (layers, heads, T, keys) for all. The future of self-attention is 0."""
    rows = [rows_of(choice.step, kind) for choice in path]
    if head is not None:
        rows = [head.pick(row) for row in rows]
    matrix = np.zeros((*rows[-1].shape[:-1], len(rows), rows[-1].shape[-1]), np.float32)
    for index, row in enumerate(rows):
        matrix[..., index, : row.shape[-1]] = row
    return matrix


def shrink(matrix: Floats, rows: int, columns: int) -> Floats:
    """Fit the last two axes into rows × columns by keeping each block's maximum, so that no peak is lost."""
    for axis, size in [(-2, rows), (-1, columns)]:
        if matrix.shape[axis] > size:
            matrix = np.maximum.reduceat(matrix, np.arange(size) * matrix.shape[axis] // size, axis=axis)
    return matrix
