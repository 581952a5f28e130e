"""One forward pass of a user's module, made repeatable and left as it was found."""

import sys
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ..support.errors import AttnscopeError
from ..support.language import tr
from .adapter import Adapter
from .embeddings import Gated
from .endings import Ending
from .user_code import UserCode

Ids = list[int]


@dataclass
class Runner:
    adapter: Adapter
    code: UserCode
    device: torch.device
    seeded: bool = False  # for a module that draws random numbers
    last_only: bool = False  # for a module that scores only its last position
    gated: Gated | None = None

    def __call__(self, source: Ids | None, target: Ids, *modes: Any) -> Tensor:
        """What `forward` gives, under these torch modes: (rows, V) in float32."""
        differentiating = bool(self.gated and self.gated.gates.requires_grad)
        ending = Ending() if self.last_only and len(target) > 1 else None
        # Tensors that a module kept from inference mode would break its training afterwards.
        with torch.inference_mode(False), torch.set_grad_enabled(differentiating):
            output = self.forward(source, target, *modes, ending)
            if ending and is_one_row(output) and (rows := ending.all_rows(output, len(target))) is not None:
                output = rows
        rows = _rows(output, len(target))
        return (rows if differentiating else rows.detach()).float().clone()

    def forward(self, source: Ids | None, target: Ids, *modes: Any) -> Any:
        """Whatever stands for the scores in the module's output, unchecked."""
        training = [module for module in self.adapter.module.modules() if module.training]
        what = (
            tr("Given {source} source and {target} target tokens, the adapter's forward")
            if source
            else tr("Given {target} target tokens, the adapter's forward")
        ).format(source=len(source or ()), target=len(target))
        with ExitStack() as stack:
            if "torch._dynamo" in sys.modules:  # otherwise nothing is compiled, and the import is slow
                stack.enter_context(torch.compiler.set_stance("force_eager"))
            if self.seeded:
                devices = [] if self.device.type == "cpu" else [self.device]
                stack.enter_context(torch.random.fork_rng(devices, device_type=self.device.type))
                torch.manual_seed(0)
            for module in training:
                module.training = False
                stack.callback(setattr, module, "training", True)
            source_ids = None if source is None else torch.tensor([source], device=self.device)
            target_ids = torch.tensor([target], device=self.device)
            stack.enter_context(self.code.doing(what))
            for mode in filter(None, [self.gated, *modes]):
                stack.enter_context(mode)
            output = self.adapter.forward(source_ids, target_ids)
        output = getattr(output, "logits", output)
        return output[0] if isinstance(output, tuple | list) and output else output

    def learn_output(self, source: Ids | None, target: Ids) -> None:
        with torch.inference_mode(False), torch.no_grad():
            self.last_only = is_one_row(self.forward(source, target))


def is_one_row(output: Any) -> bool:
    return isinstance(output, Tensor) and output.ndim > 0 and output.numel() == output.shape[-1]


def _rows(output: Any, length: int) -> Tensor:
    if isinstance(output, Tensor) and output.is_floating_point():
        rows = output.flatten(0, 1) if output.ndim == 3 and 1 in output.shape[:2] else torch.atleast_2d(output)
        if rows.ndim == 2 and len(rows) >= length:
            return rows
    gave = (
        tr("{dtype} of shape {shape}").format(dtype=output.dtype, shape=tuple(output.shape))
        if isinstance(output, Tensor)
        else type(output).__name__
    )
    raise AttnscopeError(
        tr(
            "The adapter's forward must give scores for every target position, (1, {length}, V) here, but gave {gave}."
        ).format(length=length, gave=gave)
    )
