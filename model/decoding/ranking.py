"""The likeliest few of all tokens."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor


def largest(scores: Tensor, count: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Each row's values and indices, largest first: (R, N) -> (R, count). The first is the one that argmax takes."""
    values, indices = scores.topk(min(count, scores.shape[1]))
    found = values.numpy()
    if not all(row[0] > row[1] for row in found[:, :2].tolist() if len(row) > 1):  # topk orders equals as it likes
        indices = scores.argsort(descending=True, stable=True)[:, :count].clone()
    return found, indices.numpy()
