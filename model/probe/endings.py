"""Scores for every position, from a module that gives only its last position's, as nanoGPT does.

Such a module computes all positions, picks the last, and takes just that one on to the vocabulary. The few calls
from the pick onwards are noted, and done again for the others. So one pass still serves a whole target, what-ifs and
gradients reach every row, and a leak from later tokens shows.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

_PICKS = {"__getitem__", "select", "narrow", "index_select", "gather", "take_along_dim"}
_LONGEST_ENDING = 40  # calls


class _Call(NamedTuple):
    function: Callable[..., Any]
    args: Sequence[Any]
    kwargs: dict[str, Any]
    result: Any


class Ending(TorchFunctionMode):
    """Notes the last calls of a pass."""

    def __init__(self) -> None:
        super().__init__()
        self._calls: deque[_Call] = deque(maxlen=_LONGEST_ENDING)

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if "dropout" in _name(func) and args:  # left on, it would never give the same row again
            return args[0]
        if isinstance(result, Tensor) or _name(func) == "__setitem__":
            self._calls.append(_Call(func, args, kwargs or {}, result))
        return result

    def all_rows(self, last: Tensor, length: int) -> Tensor | None:
        """(positions, V), given the one row that the pass gave. None if that was not picked from among positions."""
        calls = list(self._calls)
        for first in reversed(range(len(calls))):
            for axis in _picked_axes(calls[first], length):
                with suppress(RuntimeError, KeyError):  # those calls can't be done again, or don't lead to `last`
                    rows = _for_each_position(calls[first:], axis, last)
                    if torch.isclose(rows, last.flatten().to(rows), 0.02, 0.02, equal_nan=True).all(-1).any():
                        return rows
        return None


def _name(function: Any) -> str:
    return getattr(function, "__name__", "")


def _picked_axes(call: _Call, length: int) -> list[int]:
    """Those from which this call may have taken one of `length` or more positions."""
    if _name(call.function) not in _PICKS or not call.args or not (whole := call.args[0]).is_floating_point():
        return []
    sizes = enumerate(whole.shape[:-1])
    return [axis for axis, size in sizes if size >= length and size * call.result.numel() == whole.numel()]


def _for_each_position(calls: list[_Call], axis: int, last: Tensor) -> Tensor:
    pick, whole = calls[0], calls[0].args[0]

    def again(position: Tensor) -> Tensor:
        # With this position in every place, the pick gets it however it chooses.
        picked = pick.function(position.unsqueeze(axis).expand(whole.shape), *pick.args[1:], **pick.kwargs)
        new = {id(pick.result): picked.clone()}

        def renewed(value: Any) -> Any:
            return type(value)(map(renewed, value)) if type(value) in (list, tuple) else new.get(id(value), value)

        def is_new(value: Any) -> bool:
            return any(map(is_new, value)) if type(value) in (list, tuple) else id(value) in new

        for function, args, kwargs, result in calls[1:]:
            if is_new([args, *kwargs.values()]):
                given = function(*renewed(args), **{name: renewed(each) for name, each in kwargs.items()})
                new |= {} if result is None else {id(result): given}
        return new[id(last)].flatten()

    return torch.vmap(again, axis)(whole)
