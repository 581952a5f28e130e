"""Naming what a module is, once it has turned out to be no Transformer."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..support.errors import AttnscopeError
from ..support.language import tr
from .products import PRODUCTS
from .runner import Ids, Runner


class NoTransformerError(AttnscopeError):
    """The module's attention is missing, or is not of a kind that can be drawn."""


class _Softmaxes(TorchFunctionMode):
    """Notes the size of each softmax, and whether its scores are additive: tanh's vectors, each cut to a number."""

    def __init__(self) -> None:
        super().__init__()
        self.heard: list[tuple[int, bool]] = []
        # Keyed by id. Each holds its tensor, so that no id is used twice.
        self._vectors: dict[int, Tensor] = {}
        self._scores: dict[int, Tensor] = {}

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        result, name = func(*args, **kwargs or {}), getattr(func, "__name__", "").strip("_")
        if not isinstance(result, Tensor) or not result.ndim:
            return result
        given = [each for arg in args for each in (arg if isinstance(arg, list | tuple) else [arg])]
        vectors = next((each for each in given if id(each) in self._vectors), None)
        scored = any(id(each) in self._scores for each in given)
        multiplies = name in PRODUCTS or name in ("linear", "dot", "mv")
        if name in ("softmax", "log_softmax"):
            self.heard.append((result.shape[-1], scored))
        elif name == "tanh" or (vectors is not None and not multiplies and result.numel() == vectors.numel()):
            self._vectors[id(result)] = result
        elif (vectors is not None and (multiplies or name == "sum") and _one_each(result, vectors)) or (
            scored and not multiplies
        ):
            self._scores[id(result)] = result
        return result


def _one_each(scores: Tensor, vectors: Tensor) -> bool:
    return any(size > 1 and size * scores.numel() == vectors.numel() for size in vectors.shape)


def what_it_is(runner: Runner, source: Ids | None, target: Ids) -> str | None:
    """The refusal for an RNN or for additive attention. None for any other module."""
    labels = runner(source, target, softmaxes := _Softmaxes()).shape[1]
    weighings = [additive for size, additive in softmaxes.heard if size != labels]
    layers = [each for each in runner.adapter.module.modules() if isinstance(each, nn.RNNBase | nn.RNNCellBase)]
    if not layers and not any(weighings):
        return None
    if not layers:
        what = tr("This model has additive (Bahdanau) attention, whose scores come from a small tanh network.")
    elif any(weighings):
        what = tr(
            "This model is a recurrent network, or RNN ({layer}), with additive (Bahdanau) attention, whose scores "
            "come from a small tanh network."
        )
    elif weighings:
        what = tr("This model is a recurrent network, or RNN ({layer}), whose decoder has no self-attention.")
    else:
        what = tr("This model is a recurrent network, or RNN ({layer}), and no attention was heard in it.")
    return tr("{what} attnscope draws Transformers, whose tokens attend by dot products of queries and keys.").format(
        what=what.format(layer=type(layers[-1]).__name__ if layers else "")
    )
