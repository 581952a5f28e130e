"""What heads do, measured from attention alone. Shapes: L layers, H heads, Q queries, K keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...checkpoint.tokens import is_special
from ...decoding.run import Floats, Run
from ...transformer.tap import Kind
from .maps import rows_along, stack


def alignment_rows(cross: Floats, markers: Sequence[int] = (-1,)) -> Floats:
    """How much each row looks like a word alignment: (L, H, T, S) -> (L, H, T), with a mean of at most 1.

    The heads vote on the source token behind each prediction, and a row scores the votes for the token that it
    weighs most. Sharpness alone would mislead: the sharpest heads are early ones, which follow the token just read
    and not the one being predicted. So later layers get more votes. The `markers`, which soak up attention, get none.
    """
    words = np.nan_to_num(np.delete(cross, list(markers), axis=-1))
    if not words.size:
        return np.zeros(cross.shape[:3], np.float32)
    moving = words - words.mean(axis=2, keepdims=True)  # resting on one token is no vote for it
    depth = np.arange(1, len(cross) + 1, dtype=np.float32) ** 2
    votes = np.tensordot(depth, moving.sum(axis=1), axes=1)  # (T, S)
    won = votes[np.arange(len(votes)), words.argmax(axis=-1)] / max(votes.max(axis=-1).mean(), 1e-9)
    # A head that is nearly flat has a favourite too, but shows nothing.
    return won * np.minimum(1, 4 * moving.max(axis=-1).mean(axis=-1, keepdims=True))


def alignment_scores(cross: Floats, markers: Sequence[int] = (-1,)) -> Floats:
    """(L, H, T, S) -> (L, H), from 0 to 1."""
    return alignment_rows(cross, markers).mean(axis=-1).clip(0, 1)


def look_back_scores(own: Floats) -> Floats:
    """How hard a self head looks at each earlier token at some step, leaving out the first: (L, H, T, T) -> (L, H)."""
    return np.tril(own, -1)[..., min(1, own.shape[-1] - 1) :].max(axis=2).mean(axis=-1)


def best_head(scores: Floats) -> tuple[int, int]:
    layer, head = np.unravel_index(np.nan_to_num(scores, nan=-1).argmax(), scores.shape)
    return int(layer), int(head)


def opening_scores(kind: str, weights: Floats, source_labels: Sequence[str]) -> Floats:
    """How well each head would do as the first that the user sees: (L, H)."""
    if kind == "cross":
        return alignment_scores(weights, markers_in(source_labels, weights.shape[-1]))
    return look_back_scores(weights)


def pick_heads(run: Run) -> dict[Kind, tuple[int, int]]:
    """The self and cross heads to open on, from the rows that a run has recorded. Needs no forward pass."""
    kinds: list[Kind] = [kind for kind in ("self", "cross") if kind in run.checkpoint.traits.heads and run.path]
    return {
        kind: best_head(opening_scores(kind, stack(rows_along(run, run.path, kind)), run.source.labels))
        for kind in kinds
    }


def markers_in(labels: Sequence[str], keys: int) -> list[int]:
    """The positions of a source's start and end tokens, if the `keys` really are that source."""
    ends = sorted({0, keys - 1}) if keys == len(labels) else []
    return [place for place in ends if is_special(labels[place]) and "unk" not in labels[place].lower()]


def measure_rows(kind: str, weights: Floats, source_labels: Sequence[str], causal: bool) -> dict[str, Floats]:
    """Each measure that applies to this kind, for every row: (L, H, Q, K) -> (L, H, Q), NaN where it says nothing."""
    queries, keys = weights.shape[-2:]
    position = np.arange(queries)
    visible = position + 1 if kind == "self" and causal else np.full(queries, keys)
    entropy = -(weights * np.log(np.maximum(weights, 1e-30))).sum(axis=-1)
    rows = {"sharpness": _only(visible > 1, (1 - entropy / np.log(np.maximum(visible, 2))).clip(0, 1))}
    markers = [0] if kind == "self" else markers_in(source_labels, keys)
    # In the decoder's first two rows, the start token is also the token itself or the previous one.
    first = 2 if kind == "self" else 0
    if kind == "cross":
        rows["alignment"] = alignment_rows(weights, markers)
    else:
        rows["previous"] = _only(position >= max(first, 1), weights[..., position, position - 1])
        rows["itself"] = _only(position >= first, weights[..., position, position])
    rows["sink"] = _only(position >= first, weights[..., markers].sum(axis=-1))
    return rows


def _only(telling: NDArray[np.bool_], values: NDArray[Any]) -> Floats:
    return np.where(telling, values, np.nan).astype(np.float32)
