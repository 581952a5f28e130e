"""Following a matrix of scores or weights through whatever the module does to it: scaling, masking, reshaping."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import torch
from torch import Tensor

from ..checkpoint.network import MASKED_BELOW
from .layout import Layout
from .products import Product

_PERMUTES = {"permute", "transpose", "swapaxes", "swapdims", "movedim", "moveaxis", "t", "T", "mT", "mH", "adjoint"}
_RESHAPES = {"view", "view_as", "reshape", "reshape_as", "flatten", "unflatten", "ravel", "squeeze", "unsqueeze"}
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
    softmax_over: Literal["keys", "queries", "heads", "batch"] = "keys"  # any other is a mistake


@dataclass(frozen=True)
class Trail:
    """Where a tensor came from, and how its matrices lie in it."""

    layout: Layout
    product: Product | None = None  # before the softmax: the product that made it
    unmasked: Tensor | None = None  # before the softmax: what it would be if no mask had been applied
    exponentiated: bool = False
    softmax: int | None = None  # after the softmax: which one of the pass


def without_mask(added: Tensor) -> Tensor:
    """The bias in a tensor that is added to scores."""
    return added.masked_fill(added.abs() > -MASKED_BELOW, 0) if added.is_floating_point() else added


def follow(
    trail: Trail, at: int, name: str, function: Callable[..., Any], args: Sequence[Any], kwargs: Any, result: Tensor
) -> Trail | None:
    """The trail of `result`, given that of `args[at]`. None if it is no longer the same matrices."""
    layout, unmasked = trail.layout, trail.unmasked
    if name.endswith("_like") or name.startswith("new") or (at and name in _TAKES_ONLY_A_SHAPE):
        return None
    if result.numel() != math.prod(layout.shape):
        return None
    if name in _PERMUTES or (name == "einsum" and len(args) == 2):
        # Every axis of this stand-in has its own size, so the shape that comes out tells where each one went.
        stand_in = torch.empty(()).expand(*range(2, len(layout.shape) + 2))
        order = [size - 2 for size in function(*args[:at], stand_in, *args[at + 1 :], **kwargs).shape]
        if not layout.axes or len(order) != len(layout.shape):
            return None
        return replace(
            trail, layout=layout.permuted(order), unmasked=None if unmasked is None else unmasked.permute(order)
        )
    if name not in _RESHAPES and _squeezed(result.shape) != _squeezed(layout.shape):
        return None

    if unmasked is not None and (name in _MASKS or name in _RESHAPES):
        unmasked = unmasked.reshape(result.shape)
    elif unmasked is not None and (result is kwargs.get("out") or (at and result is args[0])):
        unmasked = result.clone()  # written into another tensor, which doing it again would spoil
    elif unmasked is not None:
        others = [without_mask(each) if name in _SUMS and isinstance(each, Tensor) else each for each in args]
        unmasked = function(*others[:at], unmasked.clone(), *others[at + 1 :], **kwargs)  # which may work in place
    exponentiated = trail.exponentiated or name in ("exp", "exp2")
    return replace(trail, layout=layout.reshaped(result.shape), unmasked=unmasked, exponentiated=exponentiated)


def _squeezed(shape: Sequence[int]) -> list[int]:
    return [size for size in shape if size != 1]
