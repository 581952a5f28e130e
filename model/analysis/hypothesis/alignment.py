"""Which source word each output word translates, from the recorded cross-attention alone.

A head may look at a word while it predicts its translation, or a step later, when it reads that. So each head gives two
maps. Those that agree with the rest count most, and the result is balanced so that no source word takes everything.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

from ...checkpoint.tokens import START
from ...decoding.run import Floats, Run
from .maps import rows_along, stack
from .words import texts_of

LEAST_SHARE = 0.2  # for a link that only one of its two words prefers
NO_WORD = -1


def word_alignment(run: Run) -> list[tuple[int, int]]:
    """Pairs of a source word and an output word, each counted from 0 among those between spaces. A prefix has none."""
    checkpoint, settings = run.checkpoint, run.settings
    if "cross" not in checkpoint.traits.heads or settings.mistake == "cross-to-decoder":
        return []
    before = len(run.source.text.split()) - len(run.typed.split()) if settings.prefix else 0
    typed = " ".join([*run.source.text.split()[:before], run.typed])
    labels = list(run.source.labels)
    if run.source.template:
        before, typed = len(settings.prefix.split()), settings.with_prefix(run.typed)
        for start, stop in run.source.template:
            labels[start:stop] = [START] * (stop - start)  # like any marker, they belong to no word
    source = _words_at(labels, checkpoint.source_vocabulary.in_letters, typed) - before
    output = _words_at(run.output_tokens, checkpoint.vocabulary.in_letters, settings.target or run.text)
    if source.max() < 0 or output.max() < 0:
        return []
    cross, columns = _by_word(np.nan_to_num(stack(rows_along(run, run.path, "cross"))), source, -1)  # (L, H, T, words)
    read = np.concatenate([cross[:, :, 1:], np.zeros_like(cross[:, :, :1])], axis=2)  # the last token is never read
    maps, rows = _by_word(np.concatenate([cross, read]).reshape(-1, *cross.shape[2:]), output, 1)
    maps /= np.bincount(output[output >= 0])[rows, None]
    return sorted((int(columns[i]), int(rows[j])) for j, i in np.argwhere(_links(_consensus(maps))))


def _consensus(maps: Floats) -> Floats:
    """(2 · heads, output words, source words), the predicting maps first -> one map."""
    moving = (maps - maps.mean(axis=1, keepdims=True)).reshape(len(maps), -1)  # resting on one word is no vote for it
    lengths, votes = np.linalg.norm(moving, axis=1) + 1e-9, (np.arange(len(maps)) < len(maps) / 2).astype(np.float32)
    for _ in range(2 if moving.any() else 0):
        agreed = votes @ moving
        votes = np.maximum(moving @ agreed / lengths / (np.linalg.norm(agreed) + 1e-9), 0) ** 4
    return np.tensordot(votes, maps, 1)


def _links(weights: Floats) -> NDArray[np.bool_]:
    found = weights.astype(np.float64) + 1e-12
    for _ in range(3):
        found /= np.sqrt(found.sum(axis=0))
        found /= found.sum(axis=1, keepdims=True)
    by_column = found / found.sum(axis=0)
    of_output, of_source = (
        np.arange(found.shape[1]) == found.argmax(1)[:, None],
        np.arange(len(found))[:, None] == found.argmax(0),
    )
    either = (of_output | of_source) & (np.sqrt(found * by_column) > LEAST_SHARE)
    return ((of_output & of_source) | either) & (weights > 0)


def _by_word(values: Floats, words: NDArray[np.intp], axis: int) -> tuple[Floats, NDArray[np.intp]]:
    """Sums over each word's tokens, and those words."""
    kept = np.flatnonzero(words >= 0)
    found, starts = np.unique(words[kept], return_index=True)
    return np.add.reduceat(values.take(kept, axis), starts, axis), found


def _words_at(labels: Sequence[str], in_letters: bool, text: str) -> NDArray[np.intp]:
    """Each token's word in `text`. They are matched by their letters, since the model may have read it respelled."""
    texts = [
        label[5:-1] if label.startswith("⟨unk ") else each for label, each in zip(labels, texts_of(labels, in_letters))
    ]
    pieces, words = ["".join(each.strip("\0").lower().split()) for each in texts], text.lower().split()
    word_of = np.repeat(np.arange(len(words)), list(map(len, words)))
    if not words:
        return np.full(len(labels), NO_WORD)
    spelled, written = "".join(pieces), "".join(words)
    edges = [(0, 0), (len(spelled), len(written))]
    if spelled != written:
        blocks = SequenceMatcher(None, spelled, written, autojunk=False).get_matching_blocks()
        edges[1:1] = [(a + offset, b + offset) for a, b, size in blocks for offset in (0, size)]
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    places = (
        np.interp(starts + 0.5, [a for a, _ in edges], [b for _, b in edges]).astype(np.intp).clip(max=len(written) - 1)
    )
    return np.where([each == "\0" for each in texts], NO_WORD, word_of[places])
