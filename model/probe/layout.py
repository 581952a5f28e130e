"""Where the cells of N matrices lie in a tensor, however it has been reshaped and permuted since they were made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from torch import Tensor

Role = Literal["heads", "rows", "columns"]
ROLES: tuple[Role, ...] = ("heads", "rows", "columns")


class Factor(NamedTuple):
    """One digit of a cell's address. An axis of the tensor is one or more of them."""

    role: Role
    size: int
    place: int  # what one step in it adds to the number of the head, row or column


@dataclass(frozen=True)
class Layout:
    shape: tuple[int, ...]
    factors: tuple[Factor, ...]  # slowest first. A reshape leaves them as they are.

    @classmethod
    def of(cls, shape: Sequence[int], rows: int, columns: int) -> Layout:
        """Every other axis counts heads."""
        factors, heads = [], 1
        for axis, size in reversed([*enumerate(shape)]):
            if axis in (rows, columns):
                factors.append(Factor("rows" if axis == rows else "columns", size, 1))
            else:
                factors.append(Factor("heads", size, heads))
                heads *= size
        return cls(tuple(shape), tuple(reversed(factors)))

    @classmethod
    def from_axes(cls, axes: Sequence[Sequence[Factor]]) -> Layout:
        shape = tuple(math.prod(each.size for each in axis) for axis in axes)
        return cls(shape, tuple(each for axis in axes for each in axis))

    @cached_property
    def axes(self) -> list[list[Factor]]:
        """The factors of each axis. Empty if the shape cuts across them, as (2, 3) does across (3, 2)."""
        left, axes = list(self.factors), []
        for size in reversed(self.shape):
            axis = [left.pop() if left and left[-1].size == 1 else Factor("heads", 1, 0)] if size == 1 else []
            while size > 1:
                role, whole, place = left.pop()
                if size % whole and whole % size:
                    return []
                if whole > size:
                    left.append(Factor(role, whole // size, place * size))
                axis.insert(0, Factor(role, min(whole, size), place))
                size //= axis[0].size
            axes.insert(0, axis)
        return [left + axes[0], *axes[1:]] if axes else []

    def size(self, role: Role) -> int:
        return math.prod(each.size for each in self.factors if each.role == role)

    def role(self, axis: int) -> Role:
        """What runs along an axis: all the rows and nothing else, all the columns, or failing those, "heads"."""
        factors, size = self.axes[axis], self.shape[axis]
        roles = {each.role for each in factors if each.size > 1 or size == 1}
        # An axis of size 1 may have been added or dropped on the way, so any such axis can stand for another.
        for role in sorted(ROLES[:0:-1], key=lambda role: role not in roles):
            if self.size(role) == size and (size == 1 or roles == {role}):
                return role
        return "heads"

    def reshaped(self, shape: Sequence[int]) -> Layout:
        return self if tuple(shape) == self.shape else Layout(tuple(shape), self.factors)

    def permuted(self, order: Sequence[int]) -> Layout:
        return Layout.from_axes([self.axes[axis] for axis in order])

    def turned(self) -> Layout:
        """With rows called columns, and columns rows."""
        other: dict[Role, Role] = {"heads": "heads", "rows": "columns", "columns": "rows"}
        return Layout(self.shape, tuple(each._replace(role=other[each.role]) for each in self.factors))

    @cached_property
    def _order(self) -> list[int]:
        ranks = [(ROLES.index(each.role), -each.place) for each in self.factors]
        return sorted(range(len(ranks)), key=ranks.__getitem__)

    def matrices(self, tensor: Tensor) -> Tensor:
        """A tensor that lies this way, as (N, rows, columns). It may be a view."""
        digits = tensor.reshape([each.size for each in self.factors])
        return digits.permute(self._order).reshape([self.size(role) for role in ROLES])

    def laid_out(self, matrices: Tensor) -> Tensor:
        """The reverse."""
        digits = matrices.reshape([self.factors[at].size for at in self._order])
        return digits.permute([self._order.index(at) for at in range(len(self.factors))]).reshape(self.shape)
