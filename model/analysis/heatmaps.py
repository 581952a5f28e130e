"""Attention as it is shown: one labelled map, or every head at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..run import Floats
from ..tokens import CONTINUES, SPACE
from .compare import Side
from .line import Line
from .maps import Head, shrink

HIDDEN_LABEL = "?"


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of a map. Each stands for one position, or for several if words are merged."""

    starts: tuple[int, ...]
    stops: tuple[int, ...]
    labels: tuple[str, ...]
    room: int  # cells to leave room for
    over_source: bool

    def index(self, position: int | None) -> int | None:
        if position is None or not self.starts:
            return None
        index = int(np.searchsorted(self.starts, position, side="right")) - 1
        return index if index >= 0 and position < self.stops[index] else None


@dataclass(frozen=True)
class Heatmap:
    head: Head
    values: Floats  # (rows so far, columns.room)
    masked: NDArray[np.bool_]  # the same shape
    rows: Axis  # labelled with the token predicted; for the encoder, with the token itself
    reads: tuple[str, ...]  # for each row, the token read; none for the encoder
    columns: Axis
    prompt_rows: int  # computed in the prefill, and not by decoding
    all_labels: tuple[str, ...]  # those that the rows will ever have, so that margins can stay put
    leaks: bool  # some weight lies on the future


def heatmap(
    line: Line,
    index: int,
    head: Head,
    matrix: Floats,
    *,
    merge_words: bool = False,
    hide_special: bool = False,
    concealed: bool = False,
) -> Heatmap:
    """The map of `matrix` (positions, keys) after step `index + 1`. `concealed` hides that step's outcome."""
    run, encoder = line.run, head.kind == "encoder"
    source, over_source = run.source.labels, line.over_source(head.kind)
    count = len(source) if encoder else line.prompt + index + 1
    capacity = len(source) if encoder else line.capacity(index, concealed)
    labels = (*line.labels[:count], HIDDEN_LABEL) if concealed else line.labels
    # Columns are the tokens read so far. Under a given target, a leaking model has read them all.
    seen = count if run.causal else max(count, matrix.shape[1])
    keys = source if over_source else (*labels, *[HIDDEN_LABEL] * seen)[:seen]
    width = len(source) if over_source else max(capacity, seen)

    values: Floats = np.zeros((count, width), np.float32)
    values[:, : len(keys)] = matrix[:count, : len(keys)]
    masked = _mask(line, head, count, width)
    leaks = not over_source and not run.causal and bool(np.triu(values, 1).any())

    rows = _axis(source if encoder else labels[1 : count + 1], capacity, encoder, merge_words, False)
    columns = _axis(keys, width, over_source, merge_words, hide_special)
    reads = () if encoder else tuple(labels[start] for start in rows.starts) if merge_words else labels[:count]
    if len(columns.starts) < len(keys):  # a word's weight is the sum of its pieces'
        spare = slice(len(keys), None)
        merged = np.add.reduceat(values[:, : len(keys)], _edges(columns, len(keys)), axis=1)[
            :, _kept(columns, len(keys))
        ]
        values = np.concatenate([merged, values[:, spare]], axis=1)
        masked = np.concatenate([masked[:, list(columns.starts)], masked[:, spare]], axis=1) & (values == 0)
    if len(rows.starts) < count:  # and a word's row is the mean of its pieces' rows
        sizes = np.subtract(rows.stops, rows.starts, dtype=np.float32)[:, None]
        values = (np.add.reduceat(values, rows.starts, axis=0) / sizes).astype(np.float32)
        masked = np.logical_and.reduceat(masked, rows.starts, axis=0)
    prompt_rows = 0 if encoder else int(np.searchsorted(rows.starts, line.prompt))
    everything = source if encoder else labels
    if merge_words:
        everything = _axis(everything, 0, encoder, True, False).labels
    return Heatmap(head, values, masked, rows, reads, columns, prompt_rows, everything, leaks)


def forced_heatmap(line: Line, side: Side, index: int, head: Head, matrix: Floats) -> Heatmap:
    """The map of one side of a comparison, as far as step `index + 1` of the target."""
    labels, over_source = (*side.read_labels, side.target_labels[-1]), line.over_source(head.kind)
    count = min(len(matrix), line.prompt + index + 1)
    keys = side.source_labels if over_source else side.read_labels[: count if line.run.causal else None]
    rows = _axis(labels[1 : count + 1], len(matrix), False, False, False)
    columns = _axis(keys, matrix.shape[1], over_source, False, False)
    masked = _mask(line, head, count, matrix.shape[1]) & (matrix[:count] == 0)
    return Heatmap(head, matrix[:count], masked, rows, labels[:count], columns, line.prompt, labels, False)


def _mask(line: Line, head: Head, count: int, width: int) -> NDArray[np.bool_]:
    run = line.run
    if line.over_source(head.kind):
        masked = np.zeros((count, width), np.bool_)
        masked[:, list(run.settings.hide) if head.kind == "cross" else []] = True
        return masked
    hidden = run.self_mask if head.kind == "self" else "future"
    if hidden == "future":
        return ~np.tri(count, width, dtype=np.bool_)
    return np.tri(count, width, -1, dtype=np.bool_) & (hidden == "past")


@lru_cache(32)
def _axis(labels: tuple[str, ...], room: int, over_source: bool, merge_words: bool, hide_special: bool) -> Axis:
    if not (merge_words or hide_special):
        return Axis(tuple(range(len(labels))), tuple(range(1, len(labels) + 1)), labels, room, over_source)
    words: list[tuple[int, int, str]] = []
    for position, label in enumerate(labels):
        if merge_words and words and _continues(label) and not is_special(words[-1][2]):
            start, _, word = words.pop()
            words.append((start, position + 1, word.removeprefix(SPACE) + label[1:]))
        else:
            words.append((position, position + 1, label))
    words = [word for word in words if not (hide_special and is_special(word[2]))] or words
    starts, stops, merged = zip(*words)
    return Axis(starts, stops, merged, room - len(labels) + len(words), over_source)


def _edges(axis: Axis, length: int) -> list[int]:
    return sorted({*axis.starts, *axis.stops} - {length})


def _kept(axis: Axis, length: int) -> NDArray[np.bool_]:
    return np.isin(_edges(axis, length), axis.starts)


def _continues(label: str) -> bool:
    return len(label) > 1 and label.startswith(CONTINUES)


def is_special(label: str) -> bool:
    """Start, end and the like. An unknown token or a byte stands for real text, so it doesn't count."""
    return label[:1] == "⟨" and label[-1:] == "⟩" and label[1:-1].islower() and not label.startswith("⟨unk")


class Thumbnails:
    """Every head's map at a few pixels each. Rows are shrunk once, so a step costs the same early and late."""

    def __init__(self) -> None:
        self._size: tuple[int, ...] = ()
        self._blocks: dict[tuple[int, int], tuple[Sequence[Floats], Floats]] = {}

    def of(self, rows: Sequence[Floats], room: tuple[int, int], pixels: tuple[int, int]) -> Floats:
        """Rows (L, H, keys), in a map with `room` for (rows, keys) -> (L, H, height, width), within `pixels`."""
        height, width = min(room[0], pixels[0]), min(room[1], pixels[1])
        if self._size != (*room, height, width) or len(self._blocks) > 8 * height:
            self._size, self._blocks = (*room, height, width), {}
        tiles = np.zeros((*rows[0].shape[:2], height, width), np.float32)
        for y in range(height):
            if block := rows[y * room[0] // height : (y + 1) * room[0] // height]:
                # A step has one past, so the last row names the block. Holding the rows keeps their ids unique.
                key = (y, id(block[-1]))
                if key not in self._blocks:
                    self._blocks[key] = block, _peaks(block, room[1], width)
                tiles[:, :, y] = self._blocks[key][1]
        return tiles


def _peaks(rows: Sequence[Floats], keys: int, width: int) -> Floats:
    peaks = np.zeros((*rows[0].shape[:2], 1, keys), np.float32)
    for row in rows:
        filled = peaks[:, :, 0, : row.shape[-1]]
        np.maximum(filled, row[..., :keys], out=filled)
    return shrink(peaks, 1, width)[:, :, 0]
