"""Attention as it is shown: one labelled map, or every head at once."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...decoding.run import Bools, Floats, Run
from .hypothesis import Hypothesis
from .maps import Head
from .words import Folds, groups_of, is_start_or_end

HIDDEN_LABEL = "?"


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of a map. Each stands for one position, or for several if words are merged."""

    starts: tuple[int, ...]
    stops: tuple[int, ...]
    labels: tuple[str, ...]
    room: int  # cells to leave room for
    over_source: bool
    folded: int = 0  # how many of a chat template's tokens are folded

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

    def row_name(self, row: int) -> str:
        return f"{self.reads[row]} → {self.rows.labels[row]}" if self.reads else self.rows.labels[row]


def template_folds(run: Run) -> Folds:
    """The stretches of the source that a chat template wrote. A prompt's last token stays, since step 1 reads it."""
    last = len(run.source.ids) - run.checkpoint.traits.decoder_only
    return tuple((start, min(stop, last)) for start, stop in run.source.template if min(stop, last) - start > 1)


def heatmap(
    hypothesis: Hypothesis,
    index: int,
    head: Head,
    matrix: Floats,
    encoder_mask: Bools | None = None,  # (layers, queries, keys); the decoder's masks are in its steps
    *,
    merge_words: bool = False,
    hide_special: bool = False,
    fold_template: bool = False,
    concealed: bool = False,
) -> Heatmap:
    """The map of `matrix` (positions, keys) after step `index + 1`. `concealed` hides that step's outcome."""
    run, encoder = hypothesis.run, head.kind == "encoder"
    source, over_source = run.source.labels, hypothesis.over_source(head.kind)
    count = len(source) if encoder else hypothesis.prompt + index + 1
    capacity = len(source) if encoder else hypothesis.capacity(index, concealed)
    labels = (*hypothesis.labels[:count], HIDDEN_LABEL) if concealed else hypothesis.labels
    # Columns are the tokens read so far. Under a given target, a leaking model has read them all.
    seen = count if run.causal else max(count, matrix.shape[1])
    keys = source if over_source else (*labels, *[HIDDEN_LABEL] * seen)[:seen]
    width = len(source) if over_source else max(capacity, seen)

    values: Floats = np.zeros((count, width), np.float32)
    values[:, : len(keys)] = matrix[:count, : len(keys)]
    masked = mask_of(hypothesis, head, count, width)
    if encoder_mask is not None:
        masked |= head.pick_mask(encoder_mask)
    leaks = not over_source and not run.causal and bool(np.triu(values, 1).any())

    checkpoint = run.checkpoint
    letters = (checkpoint.source_vocabulary if over_source else checkpoint.vocabulary).in_letters
    folds = template_folds(run) if fold_template and (over_source or checkpoint.traits.decoder_only) else ()
    columns = axis_of(keys, width, over_source, merge_words, hide_special, letters, folds)
    row_folds = () if over_source else folds
    if encoder:
        rows, reads = axis_of(source, capacity, True, merge_words, False, letters, folds), ()
        everything = rows.labels
    elif merge_words or row_folds:
        letters = checkpoint.vocabulary.in_letters
        rows, reads = _merged_rows(labels[: count + 1], capacity, over_source, merge_words, letters, row_folds)
        everything = axis_of(labels, 0, False, merge_words, False, letters, row_folds).labels
    else:
        rows, reads, everything = axis_of(labels[1 : count + 1], capacity, False), labels[:count], labels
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
    prompt_rows = 0 if encoder else int(np.searchsorted(rows.stops, hypothesis.prompt, side="right"))
    return Heatmap(head, values, masked, rows, reads, columns, prompt_rows, everything, leaks)


@lru_cache(32)
def _merged_rows(
    labels: tuple[str, ...], room: int, over_source: bool, merge_words: bool, letters: bool, folds: Folds
) -> tuple[Axis, tuple[str, ...]]:
    """The rows, and the word that each reads. `labels` are the tokens read so far, and the one predicted last.

    Over the source, a row is the positions that write a word. Over the decoder's own tokens it is those that read
    one, as the columns are: the positions that write a word have read its first pieces, which would look like a leak.
    """
    words, count = groups_of(labels, folds, merge_words, letters), len(labels) - 1
    word_at = [word.label for word in words for _ in range(word.start, word.stop)]
    if over_source:
        starts = sorted({max(0, word.start - 1) for word in words if word.stop > 1})
        stops = [*starts[1:], count]
        reads, predicts = [word_at[start] for start in starts], [word_at[stop] for stop in stops]
    else:
        starts, stops, reads = zip(*groups_of(labels[:-1], folds, merge_words, letters))
        predicts = [*reads[1:], labels[-1] if words[-1].start < count else words[-1].label]
    return Axis(tuple(starts), tuple(stops), tuple(predicts), room - count + len(starts), False), tuple(reads)


def mask_of(hypothesis: Hypothesis, head: Head, count: int, width: int) -> NDArray[np.bool_]:
    masked = np.zeros((count, width), np.bool_)
    if head.kind != "encoder" and (hidden := hypothesis.mask(head)) is not None:
        masked[:, : hidden.shape[1]] = hidden[:count, :width]
    future = not hypothesis.over_source(head.kind) and (head.kind != "self" or hypothesis.run.self_mask == "future")
    return masked | ~np.tri(count, width, dtype=np.bool_) if future else masked  # a row has no keys there


@lru_cache(32)
def axis_of(
    labels: tuple[str, ...],
    room: int,
    over_source: bool,
    merge_words: bool = False,
    hide_special: bool = False,
    letters: bool = False,
    folds: Folds = (),
) -> Axis:
    if not (merge_words or hide_special or folds):
        return Axis(tuple(range(len(labels))), tuple(range(1, len(labels) + 1)), labels, room, over_source)
    words = groups_of(labels, folds, merge_words, letters)
    words = [word for word in words if not (hide_special and is_start_or_end(word.label))] or words
    starts, stops, merged = zip(*words)
    return Axis(starts, stops, merged, room - len(labels) + len(words), over_source, sum(b - a for a, b in folds))


def _edges(axis: Axis, length: int) -> list[int]:
    return sorted({*axis.starts, *axis.stops} - {length})


def _kept(axis: Axis, length: int) -> NDArray[np.bool_]:
    return np.isin(_edges(axis, length), axis.starts)
