"""Shows a tap the attention inside one of transformers' modules, as it happens.

Their eager attention always goes: a product of queries and keys, a softmax, a product with values.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ..checkpoint.network import MASKED_BELOW
from ..transformer.tap import Site, Tap, show

_PRODUCTS = {"matmul": 0, "__matmul__": 0, "bmm": 0, "baddbmm": 1}  # and where the first operand stands
_MASKINGS = {"add", "add_", "__add__", "__iadd__", "masked_fill", "masked_fill_", "where"}


class Ear(TorchFunctionMode):
    """For one call of one attention module. The tap may add a mask, and may change what the heads give."""

    def __init__(self, tap: Tap, site: Site, batch: int) -> None:
        super().__init__()
        self._tap, self._site, self._batch = tap, site, batch
        self._scored: tuple[Tensor, Tensor] | None = None  # the operands of the last product
        self._unmasked: Tensor | None = None  # the scores as they would be with no mask
        self._awaited: torch.Size | None = None  # (queries, keys), between the softmax and the values

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        if name == "softmax" and self._scored and args and args[0].ndim > 2:
            return func(self._before_softmax(args[0], *self._scored), *args[1:], **kwargs)
        if name in _MASKINGS and self._scored and self._unmasked is None and len(args) > 1:
            scores, mask = args[1::-1] if name == "where" else args[:2]
            self._note_masking(scores, mask, self._scored[1].shape[-1])
        result = func(*args, **kwargs)
        if name in _PRODUCTS:
            left, right = (kwargs["batch1"], kwargs["batch2"]) if "batch1" in kwargs else args[_PRODUCTS[name] :][:2]
            if left.shape[-2:] == self._awaited:
                return self._after_values(left, right, result)
            if min(left.ndim, right.ndim) > 2:  # a matrix is a layer's weights
                self._scored, self._unmasked = (left, right), None
        return result

    def _note_masking(self, scores: Any, mask: Any, keys: int) -> None:
        if isinstance(scores, Tensor) and isinstance(mask, Tensor) and scores.ndim > 2 and scores.shape[-1] == keys:
            if mask.dtype == torch.bool:
                self._unmasked = scores.clone()  # it may be filled in place
            elif (hidden := mask < MASKED_BELOW).any():
                self._unmasked = scores + mask.masked_fill(hidden, 0)

    def _by_head(self, x: Tensor) -> Tensor:
        """Heads may be folded into the batch, or stand in groups: (..., rows, columns) -> (B, H, rows, columns)."""
        return x.reshape(self._batch, -1, *x.shape[-2:])

    def _before_softmax(self, scores: Tensor, queries: Tensor, turned_keys: Tensor) -> Tensor:
        count = turned_keys.shape[-1]  # a column beyond these is a sink, which takes weight and has no value
        self._scored, self._awaited = None, torch.Size([queries.shape[-2], count])
        masked, product = self._by_head(scores), self._by_head(queries @ turned_keys)
        scaled = masked[..., :count] if self._unmasked is None else self._by_head(self._unmasked)
        queries, keys = self._by_head(queries), self._by_head(turned_keys.mT)
        show(self._tap, self._site, queries=queries, keys=keys, scores=product, scaled=scaled)
        if (mask := self._tap(self._site, "mask", None)) is not None:
            masked = torch.cat([masked[..., :count].masked_fill(mask, -torch.inf), masked[..., count:]], dim=-1)
            scores = masked.view(scores.shape)
        self._tap(self._site, "masked", masked[..., :count])
        return scores

    def _after_values(self, weights: Tensor, values: Tensor, result: Tensor) -> Tensor:
        self._awaited = None
        show(self._tap, self._site, values=self._by_head(values), weights=self._by_head(weights))
        heads = self._by_head(result)
        return result if (changed := self._tap(self._site, "heads", heads)) is heads else changed.reshape(result.shape)
