"""The sizes that a state dict's shapes and names imply. The number of heads is never among them."""

import re
from collections import Counter
from dataclasses import dataclass

from .weights import Weights

SOURCE = re.compile(r"(?<![a-z])(src|source|enc|inp)", re.IGNORECASE)
TARGET = re.compile(r"(?<![a-z])(tgt|trg|target|dec|out)", re.IGNORECASE)
_TOKENS = re.compile(r"emb|wte|tok|lut|shared|word", re.IGNORECASE)
_POSITIONS = re.compile(r"(?<![a-z])(pos(?!t|itionwise|_?ff)|wpe|place|pe(?![a-z]))", re.IGNORECASE)
_LAYER = re.compile(r"(.*?)(?<![^.])(\d+)\.(.+)")
LEAST_IN_A_LAYER = 3  # matrices; fewer are a part of an nn.Sequential


@dataclass(frozen=True)
class Sizes:
    """None where the tensors don't say."""

    source_vocabulary: int | None = None
    target_vocabulary: int | None = None
    width: int | None = None
    feed_forward: int | None = None
    encoder_layers: int | None = None
    decoder_layers: int | None = None
    positions: int | None = None


def sizes_of(state: Weights) -> Sizes:
    shapes = {name: [size for size in weight.shape if size > 1] for name, weight in state.items()}
    matrices = {name: (shape[0], shape[1]) for name, shape in shapes.items() if len(shape) == 2}
    stacks = _stacks(matrices)
    layered = {name for stack in stacks.values() for layer in stack.values() for name in layer}
    outside = {name: shape for name, shape in matrices.items() if name not in layered}
    tables = [shape for name, shape in outside.items() if _POSITIONS.search(name)]
    outside = {name: shape for name, shape in outside.items() if not _POSITIONS.search(name)}
    embeddings = {name: shape for name, shape in outside.items() if _TOKENS.search(name)} or outside
    widths = Counter(columns for _, columns in (embeddings or matrices).values())
    width = max(widths, key=widths.__getitem__, default=None)

    rows = {name: shape[0] for name, shape in embeddings.items() if shape[1] == width}
    scored = [shape[0] for shape in outside.values() if shape[1] == width and shape[0] != width]
    inner = {matrices[name] for name in layered}
    counts = {name: len(stack) for name, stack in stacks.items()}
    encoder = _on_side(counts, SOURCE, 0) if len(counts) > 1 else None  # one stack is a decoder, whatever its name
    return Sizes(
        source_vocabulary=_on_side(rows, SOURCE, 0),
        target_vocabulary=_on_side(rows, TARGET, None) or next(iter(scored[-1:]), None) or _on_side(rows, TARGET, -1),
        width=width,
        feed_forward=max((n for w, n in inner if w == width != n and {(n, w), (2 * n, w)} & inner), default=None),
        encoder_layers=encoder,
        decoder_layers=_on_side(counts, TARGET, -1),
        positions=next((shape[0] for shape in tables if shape[1] == width), None),
    )


def _stacks(matrices: dict[str, tuple[int, int]]) -> dict[str, dict[str, list[str]]]:
    """For each list of layers, the names in each layer."""
    stacks: dict[str, dict[str, list[str]]] = {}
    for name in matrices:
        if found := _LAYER.fullmatch(name):
            stacks.setdefault(found[1], {}).setdefault(found[2], []).append(name)
    return {name: stack for name, stack in stacks.items() if min(map(len, stack.values())) >= LEAST_IN_A_LAYER}


def _on_side(values: dict[str, int], side: re.Pattern[str], otherwise: int | None) -> int | None:
    """The value whose name says that side, or else the one at a place."""
    named = [value for name, value in values.items() if side.search(name)]
    return named[0] if named else list(values.values())[otherwise] if values and otherwise is not None else None
