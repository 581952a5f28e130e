"""Filling a Transformer with weights, from a file or from a seed."""

import math
import os
from collections.abc import Set
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..support.errors import AttnscopeError
from ..support.files import reading
from ..support.language import tr
from ..transformer.architecture import Architecture
from ..transformer.transformer import Transformer
from .memory import check_fits

Weights = dict[str, Tensor]
MAX_SEEDED_PARAMETERS = 1_000_000_000


def read_weights(path: Path) -> Weights:
    # Copied out of the mapped file, which training may replace while the model is open.
    with reading(path), safe_open(path, "pt") as file:
        return {name: file.get_tensor(name).clone() for name in file.offset_keys()}


class _SkipInitialisation(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__module__", None) == nn.init.__name__:
            return kwargs["tensor"]
        return func(*args, **kwargs or {})


def unfilled(config: Architecture) -> Transformer:
    """A model whose weights take no memory and no time, since they are about to be replaced."""
    with torch.device("meta"), _SkipInitialisation():
        return Transformer(config)


def shapes(config: Architecture) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in unfilled(config).state_dict().items()}


def build(config: Architecture, weights: Weights, device: torch.device, origin: str | os.PathLike[str]) -> Transformer:
    """A model with exactly these weights, in float32. Empties `weights`, so that each is held only once."""
    model = unfilled(config)
    expected = model.state_dict()
    check_names(origin, expected.keys(), weights.keys())
    for name, weight in expected.items():
        check_shape(origin, name, weights[name], weight.shape)
    model.load_state_dict({name: weights.pop(name).float() for name in expected}, assign=True)
    return model.to(device)


def check_names(origin: str | os.PathLike[str], expected: Set[str], found: Set[str]) -> None:
    if missing := expected - found:
        raise AttnscopeError(
            tr("{origin} lacks the tensor {tensor}, which its config calls for.").format(
                origin=origin, tensor=min(missing)
            )
        )
    if extra := found - expected:
        raise AttnscopeError(
            tr("{origin} holds the tensor {tensor}, which its config doesn't explain.").format(
                origin=origin, tensor=min(extra)
            )
        )


def check_shape(origin: str | os.PathLike[str], name: str, weight: Tensor, shape: tuple[int, ...]) -> None:
    if weight.shape != shape or not weight.is_floating_point():
        found = f"{weight.dtype} {tuple(weight.shape)}"
        raise AttnscopeError(
            tr("In {origin}, {name} is {found}, but the config calls for floats {shape}.").format(
                origin=origin, name=name, found=found, shape=tuple(shape)
            )
        )


def check_fits_on(device: torch.device, name: str, parameters: int) -> None:
    check_fits(name, parameters, torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else None)


def seeded_weights(config: Architecture, seed: int) -> Weights:
    """The weights before any training.

    Checkpoints store their untrained snapshot as just this seed, so the numbers must never change:
    RandomState is the one generator whose stream numpy promises to keep.
    """
    expected = shapes(config)
    if (count := sum(shape.numel() for shape in expected.values())) > MAX_SEEDED_PARAMETERS:
        raise AttnscopeError(
            tr("That model would have {count:,} parameters; the limit is {limit:,}.").format(
                count=count, limit=MAX_SEEDED_PARAMETERS
            )
        )
    random, weights = np.random.RandomState(seed), {}
    for name, shape in sorted(expected.items()):
        if len(shape) == 1:  # a norm's gain, or a bias
            weights[name] = torch.full(shape, float(name.endswith("weight")))
        else:
            deviation = config.width**-0.5 if "embedding" in name else math.sqrt(1 / sum(shape))
            reach = deviation * math.sqrt(3)
            weights[name] = torch.from_numpy(random.uniform(-reach, reach, tuple(shape))).float()
    return weights
