"""A limited cache: which positions are gone by the time that a later one is read."""

import numpy as np
from numpy.typing import NDArray

from ..checkpoint.settings import Settings


def is_gone(settings: Settings, queries: NDArray[np.int_] | int, keys: NDArray[np.int_]) -> NDArray[np.bool_]:
    """They broadcast. A position always sees itself, and keeps its number whatever goes before it."""
    gone = np.isin(keys, settings.evict)
    if settings.cache_window:
        gone = gone | ((queries - keys >= settings.cache_window) & (keys >= settings.cache_sinks))
    return gone & (keys < queries)


def gone_mask(settings: Settings, queries: range, keys: int) -> NDArray[np.bool_]:
    """(queries, keys)."""
    return is_gone(settings, np.array(queries)[:, None], np.arange(keys))


def kept_at(settings: Settings, position: int, window: int = 0) -> NDArray[np.intp]:
    """The positions in the cache once this one has been read. `window` is the model's own."""
    kept = np.flatnonzero(~is_gone(settings, position, np.arange(position + 1)))
    return kept[kept > position - window] if window else kept
