"""The largest few of many numbers, several times faster than torch.topk finds them on a CPU."""

import numpy as np
from numpy.typing import NDArray


def largest(values: NDArray[np.float32], count: int) -> NDArray[np.int64]:
    """Each row's indices, largest first: (R, N) -> (R, count). Equal ones keep their order, and so do NaNs."""
    rows, length = values.shape
    count = min(count, length)
    # The peaks of some groups are values too, so the least of the largest peaks is a floor for what is wanted.
    groups = min(4 * count, length)
    peaks = values[:, : length // groups * groups].reshape(rows, -1, groups).max(axis=1)
    peaks.sort()
    places = np.flatnonzero(~(values < peaks[:, -count, None]))
    row, column = np.divmod(places, length)
    ranked = column[np.lexsort((-values.ravel()[places], row))]
    return ranked[row.searchsorted(np.arange(rows))[:, None] + np.arange(count)]
