"""The largest few of many numbers, several times faster than torch.topk finds them on a CPU."""

import numpy as np
from numpy.typing import NDArray


def largest(values: NDArray[np.float32], count: int) -> NDArray[np.int64]:
    """Their indices, largest first: (N) -> (count). Equal ones keep their order, and all NaN gives the first few."""
    count = min(count, len(values))
    places = np.flatnonzero(~(values < np.partition(values, -count)[-count]))
    return places[np.argsort(-values[places], kind="stable")[:count]]
