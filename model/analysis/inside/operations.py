"""The operations of the decoder in one step, or of the encoder on one token, in order."""

from functools import lru_cache
from typing import Any, NamedTuple

import torch
from msgspec.structs import replace

from ...formats.weights import build, shapes
from ...transformer.architecture import Architecture
from ...transformer.tap import Site, Stack

# The operations that a tapped value is the sign of.
SIGNS = {
    "embedding": ("token", "embedding"),
    "unnormed_queries": ("project", "head-norm"),
    "queries": ("project",),
    "scores": ("scores",),
    "weights": ("softmax",),
    "heads": ("mix", "join"),
    "up": ("up",),
    "activated": ("activation", "down"),
    "sum": ("add",),
    "logits": ("logits", "probabilities", "choice", "feed-back"),
}
# The token's own vector goes by these names. An operation lies before one only if it is another tensor than the last.
CHANGES = {"embedding": "", "sum": "", "positioned": "position", "input": "norm", "stream": "norm"}


class Operation(NamedTuple):
    name: str
    part: str  # "input", "self", "cross", "feed-forward" or "output"
    layer: int
    box: str  # of the diagram; with `part`, it names one

    @property
    def key(self) -> str:
        return f"{self.part}:{self.layer}:{self.name}"


class OperationRecorder:
    """A tap that notes what a pass does."""

    def __init__(self) -> None:
        self.found: dict[Stack, list[Operation]] = {"encoder": [], "decoder": []}
        self._vector: Any = None

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        found, names = self.found[site.stack], SIGNS.get(name, ())
        if name in CHANGES:
            if CHANGES[name] and value is not self._vector:
                names = (CHANGES[name],)
            self._vector = value
        if (site.stack, site.part, name) == ("encoder", "output", "stream"):
            names = (*names, "memory")
        for each in names:
            operation = Operation(each, site.part, site.layer, _box(each, site))
            if each == "norm" and found[-1].key == operation._replace(name="add").key:  # those two share a box
                found[-1], operation = found[-1]._replace(box="add-norm"), operation._replace(box="add-norm")
            if operation not in found[-2:]:
                found.append(operation)
        return value


def operations(config: Architecture, stack: Stack = "decoder") -> tuple[Operation, ...]:
    return _recorded(config)[stack]


@lru_cache(8)
@torch.inference_mode()
def _recorded(config: Architecture) -> dict[Stack, tuple[Operation, ...]]:
    """From a pass through the same model in miniature, since a key press needs them before any trace is ready."""
    sizes = {"width": 2, "head_width": 2, "feed_forward": 2, "vocabulary": 1, "source_vocabulary": None}
    small = replace(config, **sizes, heads=1, key_value_heads=None, max_positions=4)
    weights = {name: torch.zeros(shape) for name, shape in shapes(small).items()}
    ids, recorder = torch.zeros(1, 1, dtype=torch.long), OperationRecorder()
    build(small, weights, torch.device("cpu"), "")(ids, ids, tap=recorder)
    return {stack: tuple(found) for stack, found in recorder.found.items()}


def _box(name: str, site: Site) -> str:
    if name == "feed-back":
        return "choice"
    return name if site.part in ("input", "output") or name in ("norm", "add") else site.part
