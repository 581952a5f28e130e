"""Which layers still have which positions in their cache."""

import numpy as np

from ...decoding.run import Bools, Run


def kept_by_layer(run: Run, position: int) -> Bools:
    """Once this position has been read: (layers, positions so far)."""
    traits = run.checkpoint.traits
    windows = traits.windows or (0,) * traits.heads["self"][0]
    rows = {each: np.isin(np.arange(position + 1), run.kept_at(position, windows.index(each))) for each in set(windows)}
    return np.array([rows[each] for each in windows])
