"""Where each of many heads looks most, at one step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...checkpoint.tokens import is_special
from ...decoding.run import Floats


@dataclass(frozen=True)
class Gazes:
    keys: NDArray[np.int64]  # (layers, heads): the one that each weighs most
    weights: Floats
    resting: NDArray[np.bool_]  # on a start or end token, where heads put the weight that they have no use for
    favourites: list[tuple[int, int]]  # of the other heads: (key, how many), commonest first


def gazes(rows: Sequence[Floats], labels: Sequence[str], first_rests: bool) -> Gazes:
    """By the mean of up to 64 `rows` (layers, heads, keys). A decoder rests on its first token, whatever that is."""
    row = np.mean(rows[:: -(-len(rows) // 64)], axis=0)
    keys = row.argmax(axis=-1)
    ends = [key for key in (0, row.shape[-1] - 1) if key < len(labels) and is_special(labels[key])]
    resting = np.isin(keys, [0, *ends] if first_rests else ends)
    return Gazes(keys, row.max(axis=-1), resting, Counter(keys[~resting].tolist()).most_common(3))
