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
from ..transformer.transformer import FeedForward, Layer, Residual, Transformer

BLOCKS_HELP = torch.backends.mkl.is_available()  # other libraries multiply a plain matrix faster
_GLOBAL_HOOKS, _GLOBAL_PRE_HOOKS = nn.modules.module._global_forward_hooks, nn.modules.module._global_forward_pre_hooks
BLOCKS = torch.get_num_threads()
FEW_ROWS, MANY_ROWS = 8, 64  # of an input: a step's hypotheses, and a text so long that one plain product is as fast


def speed_up(model: Transformer) -> None:
    for module in model.modules():
        module.__class__ = _FASTER.get(type(module), type(module))
        vars(module).update(module.named_children())  # found at once, and not by way of a failed lookup


def speed_up_products(model: nn.Module, leave: Iterable[nn.Module]) -> None:
    """For somebody else's model: its plain linear layers, but for those inside the modules to `leave`."""
    left = {each for module in leave for each in module.modules()}
    for module in model.modules():
        if type(module) is nn.Linear and module not in left:
            module.__class__ = ContiguousLinear


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """x Wᵀ + b. A decoding step has only a few rows of x, so its time goes into reading W.

    Asked plainly, MKL does that on one core, or copies W first. Asked in these ways, all cores read their share once.
    Each view is made in one call, since a call costs as much as a small product.
    """
    if not (BLOCKS_HELP and torch.is_inference_mode_enabled() and x.is_cpu and x.ndim == 3 and weight.is_contiguous()):
        return F.linear(x, weight, bias)
    (batch, length, inputs), outputs = x.shape, weight.shape[0]
    rows, block, x = batch * length, outputs // BLOCKS, x.contiguous()
    if 1 < rows <= FEW_ROWS:
        y = torch.mm(weight, x.as_strided((inputs, rows), (1, inputs)))  # (outputs, rows)
        y = y.as_strided((batch, length, outputs), (length, 1, rows))
    elif 0 < rows < MANY_ROWS and block:
        y = _in_blocks(x, weight, rows, block).reshape(batch, length, -1)
        if outputs % BLOCKS:
            y = torch.cat([y, F.linear(x, weight[BLOCKS * block :])], dim=-1)
    else:
        return F.linear(x, weight, bias)
    return y if bias is None else y.add_(bias)


def _in_blocks(x: Tensor, weight: Tensor, rows: int, block: int) -> Tensor:
    """A block of W's rows for each core, and the same x for all."""
    inputs = weight.shape[1]
    if rows == 1:
        blocks = weight.as_strided((BLOCKS, block, inputs), (block * inputs, inputs, 1))
        return torch.bmm(blocks, x.as_strided((BLOCKS, inputs, 1), (0, 1, inputs)))  # (BLOCKS, block, 1)
    blocks = weight.as_strided((BLOCKS, inputs, block), (block * inputs, 1, inputs))
    repeated = x.as_strided((BLOCKS, rows, inputs), (0, inputs, 1))
    return torch.bmm(repeated, blocks).transpose(0, 1)  # (rows, BLOCKS, block)


class _DirectCall(nn.Module):
    """Skips torch's bookkeeping for a call, a tenth of a small model's step, while no hook could need it."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        # torch has no public way to ask for hooks.
        hooked = self._forward_hooks or self._forward_pre_hooks or _GLOBAL_HOOKS or _GLOBAL_PRE_HOOKS
        if hooked or not torch.is_inference_mode_enabled():
            return super().__call__(*arguments, **keywords)
        return self.forward(*arguments, **keywords)


class FastLinear(_DirectCall, nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return _linear(input, self.weight, self.bias)


class ContiguousLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return _linear(input, self.weight, self.bias).contiguous()  # other people's code may `view` it


class FastTransformer(Transformer):
    def match_embeddings(self, x: Tensor) -> Tensor:
        return _linear(x, self.embedding.weight)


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
        return torch.addcdiv(_constant(0), x * self.weight, lengths, value=root)


@cache
def _constant(value: float) -> Tensor:
    return torch.tensor(float(value))


class FastLayerNorm(_DirectCall, nn.LayerNorm): ...


class FastLayer(_DirectCall, Layer): ...


class FastResidual(_DirectCall, Residual): ...


class FastSelfAttention(_DirectCall, SelfAttention): ...


class FastCrossAttention(_DirectCall, CrossAttention): ...


class FastFeedForward(_DirectCall, FeedForward): ...


_FASTER: dict[type, type] = {each.__bases__[-1]: each for each in [FastTransformer, *_DirectCall.__subclasses__()]}
