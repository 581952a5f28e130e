"""Following a matrix of scores or weights through whatever the module does to it: scaling, masking, reshaping."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from .products import Product

MASKED_BELOW = -5e3  # an added number this low is a mask (−1e4, −1e9, −∞), not a bias

_PERMUTES = {"permute", "transpose", "swapaxes", "swapdims", "movedim", "moveaxis", "t", "T", "mT"}
_RESHAPES = {"view", "view_as", "reshape", "reshape_as", "flatten", "unflatten", "squeeze", "unsqueeze"}
_MASKS = {"masked_fill", "where", "tril", "triu"}
_SUMS = {"add", "radd", "iadd", "sub", "isub"}
_TAKES_ONLY_A_SHAPE = {"type_as", "to", "view_as", "reshape_as", "expand_as"}


@dataclass
class Heard:
    """One attention call, in float32. N counts the heads that it computed at once."""

    queries: Tensor  # (N, Tq, d)
    keys: Tensor  # (N, Tk, d)
    scaled: Tensor  # (N, Tq, Tk), as are the next two
    masked: Tensor
    weights: Tensor
    values: Tensor  # (N, Tk, d)
    heads: Tensor  # (N, Tq, d)


@dataclass(frozen=True)
class Trail:
    """Where a tensor came from, and which of its axes are the rows and columns of its matrices."""

    rows: int
    columns: int
    product: Product | None = None  # before the softmax: the product that made it
    unmasked: Tensor | None = None  # before the softmax: what it would be if no mask had been applied
    exponentiated: bool = False
    softmax: int | None = None  # after the softmax: which one of the pass. Rows are then queries, and columns keys.


def without_mask(added: Tensor) -> Tensor:
    """The bias in a tensor that is added to scores."""
    return added.masked_fill(added.abs() > -MASKED_BELOW, 0) if added.is_floating_point() else added


def follow(
    trail: Trail, at: int, name: str, function: Callable[..., Any], args: Sequence[Any], kwargs: Any, result: Tensor
) -> Trail | None:
    """The trail of `result`, given that of `args[at]`. None if it is no longer the same matrices."""
    before = args[at]
    if name.endswith("_like") or name.startswith("new") or (at and name in _TAKES_ONLY_A_SHAPE):
        return None
    if name in _PERMUTES:
        # Every axis of this stand-in has its own size, so the shape that comes out tells where each one went.
        stand_in = torch.empty(()).expand(*range(2, before.ndim + 2))
        order = [size - 2 for size in function(stand_in, *args[1:], **kwargs).shape]
        heads = [axis for axis in order if axis not in (trail.rows, trail.columns) and before.shape[axis] > 1]
        if heads != sorted(heads):
            return None
        rows, columns = order.index(trail.rows), order.index(trail.columns)
    else:
        if result.numel() != before.numel():
            return None
        if name not in _RESHAPES and result.shape[-before.ndim :] != before.shape:
            return None
        columns = _axis_after(before.shape, result.shape, trail.columns, None)
        rows = _axis_after(before.shape, result.shape, trail.rows, columns)
        if rows is None or columns is None:
            return None

    unmasked = trail.unmasked
    if unmasked is not None and name in _MASKS:
        unmasked = unmasked.reshape(result.shape)
    elif unmasked is not None and (result is kwargs.get("out") or (at and result is args[0])):
        unmasked = result.clone()  # written into another tensor, which doing it again would spoil
    elif unmasked is not None:
        others = [without_mask(each) if name in _SUMS and isinstance(each, Tensor) else each for each in args]
        # Cloned in case the function works in place.
        unmasked = function(
            *others[:at], unmasked.clone().reshape(before.shape).contiguous(), *others[at + 1 :], **kwargs
        )
    exponentiated = trail.exponentiated or name in ("exp", "exp2")
    return replace(trail, rows=rows, columns=columns, unmasked=unmasked, exponentiated=exponentiated)


def _axis_after(old: torch.Size, new: torch.Size, axis: int, taken: int | None) -> int | None:
    """Where an axis is after a reshape. One of size 1 could be in several places, and is taken not to have moved."""
    for place in (axis + len(new) - len(old), axis, *range(len(new))):
        free = 0 <= place < len(new) and place != taken
        if free and new[place] == old[axis] and math.prod(new[:place]) == math.prod(old[:axis]):
            return place
    return None
