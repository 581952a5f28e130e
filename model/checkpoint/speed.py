"""Faster stand-ins for the Transformer's modules, put in place when a checkpoint is opened.

Each is a subclass that reads the same parameters and gives the same results, so the model stays an ordinary torch
module. Outside inference mode they behave as the stock ones do.
"""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..transformer.attention import CrossAttention, SelfAttention
from ..transformer.positions import RelativePositions
from ..transformer.transformer import FeedForward, Layer, LayerStack, Residual, Transformer

BLOCKS_HELP = torch.backends.mkl.is_available()  # other libraries multiply a plain matrix faster
_GLOBAL_HOOKS, _GLOBAL_PRE_HOOKS = nn.modules.module._global_forward_hooks, nn.modules.module._global_forward_pre_hooks
BLOCK, SMALL_BLOCK = 64, 16  # rows of a matrix that are multiplied at a time: few enough to stay in a core's cache
MANY_ROWS = 64  # of an input: a text so long that one plain product is as fast


def speed_up(model: Transformer) -> None:
    for module in model.modules():
        module.__class__ = _FASTER.get(type(module), type(module))
        vars(module).update(module.named_children())  # found at once, and not by way of a failed lookup
        if isinstance(module, FastLinear | FastTransformer):
            module.product = _Product()


def speed_up_products(model: nn.Module, leave: Iterable[nn.Module]) -> None:
    """For somebody else's model: its plain linear layers, but for those inside the modules to `leave`."""
    left = {each for module in leave for each in module.modules()}
    for module in model.modules():
        if type(module) is nn.Linear and module not in left:
            module.__class__ = ContiguousLinear
            vars(module)["product"] = _Product()


class _Product:
    """x Wᵀ + b. A decoding step has only a few rows of x, so its time goes into reading W.

    Asked plainly, MKL does that on one core, or copies all of W first. Given W in blocks, each core reads its share
    once. The blocks are a view, so they cost no memory and follow any change to W.
    """

    def __init__(self) -> None:
        self._weight = torch.empty(0)
        self._blocks: dict[int, Tensor] = {}  # by their size; kept, since a view costs as much as a small product

    def __reduce__(self) -> Any:
        return _Product, ()  # a copy of the model must not drag the views along

    def of(self, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        if not (BLOCKS_HELP and torch.is_inference_mode_enabled() and x.is_cpu and x.ndim == 3):
            return F.linear(x, weight, bias)
        batch, length, inputs = x.shape
        rows = batch * length
        size = SMALL_BLOCK if 2 < rows <= 8 and inputs >= 512 else BLOCK  # as measured for beams on wide models
        count, left_over = divmod(weight.shape[0], size)
        if not (count and 0 < rows < MANY_ROWS):
            return F.linear(x, weight, bias)
        if not self._weight.is_set_to(weight):
            self._weight, self._blocks = weight.detach(), {}
        if size not in self._blocks:
            self._blocks[size] = self._weight[: count * size].unflatten(0, (count, size)).mT  # (count, inputs, size)
        repeated = x.contiguous().as_strided((count, rows, inputs), (0, inputs, 1))
        y = torch.bmm(repeated, self._blocks[size])  # (count, rows, size)
        y = (y if rows == 1 else y.transpose(0, 1)).reshape(batch, length, -1)
        if left_over:
            y = torch.cat([y, F.linear(x, weight[-left_over:])], dim=-1)
        return y if bias is None else y.add_(bias)


class _DirectCall(nn.Module):
    """Skips torch's bookkeeping for a call, a tenth of a small model's step, while no hook could need it."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        # torch has no public way to ask for hooks.
        hooked = self._forward_hooks or self._forward_pre_hooks or _GLOBAL_HOOKS or _GLOBAL_PRE_HOOKS
        if hooked or not torch.is_inference_mode_enabled():
            return super().__call__(*arguments, **keywords)
        return self.forward(*arguments, **keywords)


class FastLinear(_DirectCall, nn.Linear):
    product: _Product

    def forward(self, input: Tensor) -> Tensor:
        return self.product.of(input, self.weight, self.bias)


class ContiguousLinear(nn.Linear):
    product: _Product

    def forward(self, input: Tensor) -> Tensor:
        return self.product.of(input, self.weight, self.bias).contiguous()  # other people's code may `view` it


class FastTransformer(Transformer):
    product: _Product

    def match_embeddings(self, x: Tensor) -> Tensor:
        return self.product.of(x, self.embedding.weight)


class FastRMSNorm(_DirectCall, nn.RMSNorm):
    """On a CPU torch makes it of six operations. With √(mean(x²) + ε) = hypot(|x|, √(ε · width)) / √width, fewer do."""

    def forward(self, x: Tensor) -> Tensor:
        if not (torch.is_inference_mode_enabled() and x.is_cpu and x.dtype is torch.float32):
            return super().forward(x)
        width = x.shape[-1]
        root, floor = math.sqrt(width), math.sqrt((self.eps or 0) * width)
        if x.numel() == width:
            length = math.hypot(torch.linalg.vector_norm(x).item(), floor)
            return torch.addcmul(_constant(0), x, self.weight, value=root / length)
        lengths = torch.linalg.vector_norm(x, dim=-1, keepdim=True).hypot_(_constant(floor))
        return torch.addcmul(_constant(0), x / lengths, self.weight, value=root)


@cache
def _constant(value: float) -> Tensor:
    return torch.tensor(float(value))


class FastRelativePositions(_DirectCall, RelativePositions):
    def forward(self, start: int, stop: int) -> Tensor:
        if stop - start != 1 or start > self.reach:
            return super().forward(start, stop)
        # One query's offsets lie side by side already.
        return self.table.index_select(0, self.buckets[self.reach - start : self.reach + 1]).T.unsqueeze(1)


class FastEmbedding(_DirectCall, nn.Embedding): ...


class FastLayerStack(_DirectCall, LayerStack): ...


class FastLayerNorm(_DirectCall, nn.LayerNorm): ...


class FastLayer(_DirectCall, Layer): ...


class FastResidual(_DirectCall, Residual): ...


class FastSelfAttention(_DirectCall, SelfAttention): ...


class FastCrossAttention(_DirectCall, CrossAttention): ...


class FastFeedForward(_DirectCall, FeedForward): ...


_FASTER: dict[type, type] = {each.__bases__[-1]: each for each in [FastTransformer, *_DirectCall.__subclasses__()]}
