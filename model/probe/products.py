"""matmul, bmm and einsum, read as one thing: N matrix products, whatever the layout of their operands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

# The names of each function's two operands, and where the first of them stands.
_MATMULS = {
    "matmul": (0, "input", "other"),
    "linalg_matmul": (0, "input", "other"),
    "bmm": (0, "input", "mat2"),
    "mm": (0, "input", "mat2"),
    "baddbmm": (1, "batch1", "batch2"),
}
PRODUCTS = {*_MATMULS, "einsum"}


@dataclass(frozen=True)
class Labelled:
    """A tensor with a letter for each axis, as in einsum."""

    tensor: Tensor
    axes: str

    def size(self, axis: str) -> int:
        return self.tensor.shape[self.axes.index(axis)]


@dataclass(frozen=True)
class Product:
    left: Labelled
    right: Labelled
    result: Labelled
    summed: str  # the axis that both operands have and the result hasn't

    def own_axis(self, operand: Labelled) -> str | None:
        """The last axis of the result that comes from this operand alone."""
        other = self.right if operand is self.left else self.left
        return next((axis for axis in self.result.axes[::-1] if axis not in other.axes), None)

    @property
    def batch(self) -> list[str]:
        """The axes that count the N products."""
        own = {self.own_axis(self.left), self.own_axis(self.right)}
        return [axis for axis in self.result.axes if axis not in own]

    def matrices(self, operand: Labelled, rows: str, columns: str) -> Tensor:
        """A copy of an operand as (N, rows, columns), repeated for the heads that share it."""
        tensor, axes, batch = operand.tensor, operand.axes, self.batch
        for axis in batch:
            if axis not in axes:
                tensor, axes = tensor[None], axis + axes
        tensor = tensor.permute([axes.index(axis) for axis in (*batch, rows, columns)])
        return copied(tensor.expand(*map(self.result.size, batch), -1, -1).reshape(-1, *tensor.shape[-2:]))

    def matrix_numbers(self) -> Tensor:
        """For each cell of the result, which of the N products gave it."""
        result, batch = self.result, self.batch
        sizes = [result.size(axis) if axis in batch else 1 for axis in result.axes]
        return torch.arange(math.prod(sizes), device=result.tensor.device).view(sizes).expand_as(result.tensor)


def copied(tensor: Tensor) -> Tensor:
    """In float32. A copy, since the module may go on to write in place."""
    return tensor.to(torch.float32, copy=True)


def read_product(name: str, args: Sequence[Any], kwargs: dict[str, Any], result: Tensor) -> Product | None:
    """None unless the call multiplies two stacks of matrices."""
    if name == "einsum":
        operands = args[1] if isinstance(args[1], list | tuple) else args[1:]
        if not isinstance(args[0], str) or len(operands) != 2 or "->" not in args[0]:
            return None
        terms = args[0].replace(" ", "").replace("->", ",").split(",")
    else:
        first, *names = _MATMULS[name]
        operands = [args[at] if at < len(args) else kwargs[key] for at, key in enumerate(names, first)]
        terms = ["...ik", "...kj", "...ij"]
    tensors = [*operands, result]
    if any(tensor.ndim < 2 for tensor in tensors):
        return None
    left, right, out = (Labelled(each, _spelled_out(term, each.ndim)) for each, term in zip(tensors, terms))
    summed = set(left.axes + right.axes) - set(out.axes)
    if len(summed) != 1 or not summed <= set(left.axes) & set(right.axes):
        return None
    product = Product(left, right, out, summed.pop())
    return product if product.own_axis(left) and product.own_axis(right) else None


def _spelled_out(term: str, dimensions: int) -> str:
    """Digits in place of "...", counted from the right because that is how tensors broadcast."""
    return term.replace("...", "9876543210"[10 - (dimensions - len(term) + 3) :])
