"""Finding heads that are worth looking at, from attention alone."""

import numpy as np

from ..run import Floats


def alignment_scores(cross: Floats) -> Floats:
    """How much each head looks like a word alignment: (layers, heads, T, S) -> (layers, heads).

    An alignment looks hard at each source token at some step. A head that rests on one token covers only
    that one, and a diffuse head covers none. The end token, which soaks up attention, doesn't count.
    """
    return cross[..., : max(1, cross.shape[-1] - 1)].max(axis=2).mean(axis=-1)


def look_back_scores(own: Floats) -> Floats:
    """The same for self-attention (layers, heads, T, T), leaving out the start token and each token itself."""
    return np.tril(own, -1)[..., min(1, own.shape[-1] - 1) :].max(axis=2).mean(axis=-1)


def best_head(scores: Floats) -> tuple[int, int]:
    layer, head = np.unravel_index(scores.argmax(), scores.shape)
    return int(layer), int(head)
