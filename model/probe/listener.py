"""Hears every attention in one forward pass of somebody else's module.

An attention is a softmax with a product of queries and keys before it, and a product with values after it.
The softmax over the vocabulary has no such pair of products.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..transformer.attention import causal_mask
from .layout import Factor, Layout, Role
from .products import PRODUCTS, Labelled, Product, copied, read_product
from .trails import Heard, Trail, follow, without_mask

NO_PRODUCT = -1  # the number of a softmax that follows no product

_DROPOUTS = {"dropout", "dropout1d", "dropout2d", "dropout3d", "alpha_dropout", "feature_alpha_dropout"}


@dataclass
class Interventions:
    """What to do to the attention calls of a pass, which are keyed as in `Listener.heard`."""

    masks: dict[int, Tensor] = field(default_factory=dict)  # (N, Tq, Tk), True where a query must not look
    heads: dict[int, Tensor] = field(default_factory=dict)  # (N, Tq, d), in place of weights · values


class _Softmax(NamedTuple):
    """One that followed a product. Which side of that was the keys is known only when the values come."""

    over: Role
    size: int
    left: Tensor  # (N, rows, d)
    right: Tensor  # (N, columns, d)
    matrices: list[Tensor]  # scaled, masked and the result, each (N, rows, columns)


def _opened(function: Any) -> Callable[..., Any]:
    """A copy of a torch function that runs its body under a mode, instead of handing itself to the mode whole.

    torch.overrides.redispatch_function does this too, but torch 2.10 doesn't have it.
    """
    names = function.__globals__ | {"has_torch_function": lambda _: False}
    return FunctionType(function.__code__, names, function.__name__, function.__defaults__, function.__closure__)


_multi_head_attention = _opened(F.multi_head_attention_forward)


class Listener(TorchFunctionMode):
    """While any mode is on, torch keeps off the fused paths of nn.Transformer, which would hide everything."""

    def __init__(
        self, module: nn.Module, changes: Interventions | None = None, heal: bool = False, notes: bool = True
    ) -> None:
        """Without `notes` it only keeps dropout off, so that the pass is the same as one that is listened to."""
        super().__init__()
        self.heard: dict[int, Heard] = {}  # keyed by the number of the softmax, among those that follow a product
        self.oddities: set[str] = set()
        self._changes, self._heal, self._notes = changes or Interventions(), heal, notes
        self._parameters: dict[int, Tensor] = {_storage(each): each for each in module.parameters()} if notes else {}
        # Keyed by id. Each holds its tensor, so that no id is used twice.
        self._trails: dict[int, tuple[Tensor, Trail]] = {}
        self._unscaled: dict[int, tuple[Tensor, Tensor]] = {}
        self._waiting: dict[int, _Softmax] = {}  # those whose values are still to come
        self._softmaxes = 0

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        if func is F.multi_head_attention_forward:
            with self:
                return _multi_head_attention(*args, **kwargs or {})
        return self._call(func, args, kwargs or {})

    def unused_sizes(self) -> set[int]:
        """The lengths of the softmaxes that followed a product, but weighed no values."""
        return {each.size for each in self._waiting.values()}

    def _call(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        called = getattr(function, "__name__", "").partition(".")[0]
        name = (getattr(function.__self__, "__name__", "") if called == "__get__" else called).strip("_")
        if self._heal:
            written = called.endswith("_")  # in place, so the first argument must stay itself
            args = [*args[:written], *map(self._healed, args[written:])]
            kwargs = {key: self._healed(each) for key, each in kwargs.items()}
        if name in _DROPOUTS:
            return self._skip_dropout(*args, **kwargs)
        if name == "scaled_dot_product_attention":
            return self._fused(function, *args, **kwargs)
        if not self._notes:
            return function(*args, **kwargs)
        if name in ("softmax", "special_softmax"):
            return self._softmax(function, *args, **kwargs)

        result = function(*args, **kwargs)
        if not isinstance(result, Tensor) or not result.is_floating_point() or not result.numel():
            return result
        if name in PRODUCTS and (name != "einsum" or "," in str(args[0])):
            if product := read_product(name, args, kwargs, result):
                unmasked = function(without_mask(args[0]), *args[1:], **kwargs) if name == "baddbmm" else result
                self._multiplied(product, unmasked)
            return result
        if name in ("mul", "div", "truediv") and isinstance(args[-1], int | float) and result is not args[0]:
            self._unscaled[id(result)] = result, args[0]
        for at, each in enumerate(args):
            if (trail := self._trail(each)) and (trail := follow(trail, at, name, function, args, kwargs, result)):
                self._trails[id(result)] = result, trail
                break
        return result

    def _trail(self, value: Any) -> Trail | None:
        return self._trails[id(value)][1] if id(value) in self._trails else None

    def _multiplied(self, product: Product, unmasked: Tensor) -> None:
        if self._is_parameter(product.left.tensor) or self._is_parameter(product.right.tensor):
            return
        for weights, values in [(product.left, product.right), (product.right, product.left)]:
            trail = self._trail(weights.tensor)
            if trail and trail.softmax is not None:
                self._weighed(product, weights, values, trail.layout, trail.softmax)
                if trail.softmax != NO_PRODUCT:
                    return
            if trail and trail.exponentiated:
                self.oddities.add("hand-written")
        result = product.result
        rows, columns = (result.axes.index(str(product.own_axis(each))) for each in (product.left, product.right))
        layout = Layout.of(result.tensor.shape, rows, columns)
        self._trails[id(result.tensor)] = result.tensor, Trail(layout, product, unmasked.clone())

    def _softmax(self, function: Any, input: Tensor, dim: int | None = None, *rest: Any, **options: Any) -> Tensor:
        trail = self._trail(input)
        if "axis" in options:
            dim = options.pop("axis")
        axis = (int(input.ndim not in (0, 1, 3)) if dim is None else dim) % max(1, input.ndim)  # as torch chooses
        if not trail or not trail.product or trail.unmasked is None or not trail.layout.axes:
            result = function(input, dim, *rest, **options)
            if result.ndim > 1 and result.numel():
                layout = Layout.of(result.shape, result.ndim - 1 - (axis == result.ndim - 1), axis)
                self._trails[id(result)] = result, Trail(layout, softmax=NO_PRODUCT)
            return result

        product, layout, number = trail.product, trail.layout, self._count()
        over = layout.role(axis)
        if (mask := self._changes.masks.get(number)) is not None:
            input = input.masked_fill(layout.laid_out(mask.mT if over == "rows" else mask), -torch.inf)
        result = function(input, dim, *rest, **options)
        left, right = (self._vectors(product, each) for each in (product.left, product.right))
        matrices = [copied(layout.matrices(each)) for each in (trail.unmasked, input, result)]
        self._waiting[number] = _Softmax(over, input.shape[axis], left, right, matrices)
        self._trails[id(result)] = result, Trail(layout, softmax=number)
        return result

    def _vectors(self, product: Product, operand: Labelled) -> Tensor:
        """Queries or keys. Some modules scale them instead of their product; these are from before that."""
        _, tensor = self._unscaled.get(id(operand.tensor), (None, operand.tensor))
        return product.matrices(Labelled(tensor, operand.axes), str(product.own_axis(operand)), product.summed)

    def _weighed(self, product: Product, weights: Labelled, values: Labelled, layout: Layout, number: int) -> None:
        """The keys are whichever side of the scores this product sums over."""
        summed = layout.role(weights.axes.index(product.summed)) if layout.axes else "heads"
        if number not in self._waiting:
            if number != NO_PRODUCT or summed == "columns":
                self.oddities.add("used twice" if number in self.heard else "not followed")
            return
        over, size, queries, keys, matrices = self._waiting.pop(number)
        if summed == "rows":
            layout, queries, keys, matrices = layout.turned(), keys, queries, [each.mT for each in matrices]
        if summed == "heads" or not (mixed := _layout_of_heads(product, weights, values, layout)):
            self.oddities.add("not followed")
            return
        (scaled, masked, softmax), used = matrices, copied(layout.matrices(weights.tensor))
        if ((used - softmax).abs() > 1e-2).any():  # loose enough for a cast to bfloat16
            self.oddities.add("changed weights")
        shared = product.matrices(values, product.summed, str(product.own_axis(values)))
        own = shared[mixed.matrices(product.matrix_numbers())[:, 0, 0]]  # (N, Tk, d)
        heard = Heard(queries, keys, scaled, masked, used, own, self._heads(number, product.result.tensor, mixed))
        if over != summed:
            heard.softmax_over = "queries" if over != "heads" else "heads" if size > 1 else "batch"
        self.heard[number] = heard

    def _heads(self, number: int, result: Tensor, layout: Layout) -> Tensor:
        if (heads := self._changes.heads.get(number)) is not None:
            result.copy_(layout.laid_out(heads))
        return copied(layout.matrices(result))

    def _fused(
        self,
        function: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        attn_mask: Tensor | None = None,
        dropout_p: float = 0.0,
        is_causal: bool = False,
        *,
        scale: float | None = None,
        enable_gqa: bool = False,
    ) -> Tensor:
        """scaled_dot_product_attention never makes its weights, so they are computed again here."""
        if dropout_p:
            self.oddities.add("dropout")
        result = function(query, key, value, attn_mask, 0.0, is_causal, scale=scale, enable_gqa=enable_gqa)
        if not self._notes:
            return result
        if enable_gqa:
            key, value = (each.repeat_interleave(query.shape[-3] // each.shape[-3], -3) for each in (key, value))
        q, k, v = (each.float().expand(*result.shape[:-2], -1, -1) for each in (query, key, value))
        scaled = masked = q @ k.mT * (q.shape[-1] ** -0.5 if scale is None else scale)
        if attn_mask is not None and attn_mask.dtype == torch.bool:
            masked = masked.masked_fill(~attn_mask, -torch.inf)
        elif attn_mask is not None:
            scaled, masked = scaled + without_mask(attn_mask), masked + attn_mask
        if is_causal:
            size = max(masked.shape[-2:])
            masked = masked.masked_fill(causal_mask(0, size, q.device)[: q.shape[-2], : k.shape[-2]], -torch.inf)
        number = self._count()
        if (mask := self._changes.masks.get(number)) is not None:
            masked = masked.masked_fill(mask.reshape(masked.shape), -torch.inf)
        # Unlike a plain softmax, the fused kernel gives zeros for a row that is all masked.
        weights = masked.softmax(-1).masked_fill(masked.isneginf().all(-1, keepdim=True), 0)
        if mask is not None or number in self._changes.heads:
            result = result.clone()  # the kernel's own is needed for its gradient
        if mask is not None:
            result.copy_(weights @ v)
        q, k, scaled, masked, weights, v = (
            copied(each.reshape(-1, *each.shape[-2:])) for each in (q, k, scaled, masked, weights, v)
        )
        heads = self._heads(number, result, Layout.of(result.shape, result.ndim - 2, result.ndim - 1))
        self.heard[number] = Heard(q, k, scaled, masked, weights, v, heads)
        return result

    def _count(self) -> int:
        self._softmaxes += 1
        return self._softmaxes - 1

    def _skip_dropout(self, input: Tensor, p: float = 0.5, training: bool = True, *_: Any, **options: Any) -> Tensor:
        if p and options.get("train", training):
            self.oddities.add("dropout")
        return input

    def _healed(self, value: Any) -> Any:
        """NaN hides what depends on what. Any fixed numbers in its place show the wiring again."""
        if not isinstance(value, Tensor) or not value.is_floating_point():
            return value
        broken = ~value.isfinite() if self._is_parameter(value) else value.isnan()
        if not broken.any():
            return value
        if self._trail(value):
            return value.masked_fill_(broken, 0)
        filler = torch.randn(value.shape, generator=torch.Generator().manual_seed(0), device="cpu") / 10
        healed = torch.where(broken, filler.to(value), value)
        if self._is_parameter(value):
            self._parameters[_storage(healed)] = healed
        return healed

    def _is_parameter(self, tensor: Tensor) -> bool:
        """Or a view of one."""
        return isinstance(tensor, nn.Parameter) or _storage(tensor) in self._parameters


def _layout_of_heads(product: Product, weights: Labelled, values: Labelled, layout: Layout) -> Layout | None:
    """How weights · values lies, given how the weights do. None unless each head has one matrix of values."""
    result, axes = product.result, []
    for axis in result.axes:
        if axis == product.own_axis(values):
            axes.append([Factor("columns", result.size(axis), 1)])
            continue
        factors = layout.axes[weights.axes.index(axis)] if axis in weights.axes else []
        if math.prod(each.size for each in factors) != result.size(axis):
            return None
        by_row = any(each.role == "rows" and each.size > 1 for each in factors)
        if by_row and axis in values.axes and values.size(axis) > 1:
            return None
        axes.append(factors)
    return Layout.from_axes(axes)


def _storage(tensor: Tensor) -> int:
    return tensor.untyped_storage().data_ptr() if tensor.layout == torch.strided else id(tensor)
