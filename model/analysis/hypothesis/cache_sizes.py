"""The size of the KV cache along a hypothesis, from the bytes of the tensors that were really filled."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .hypothesis import Hypothesis


@dataclass(frozen=True)
class CacheSizes:
    a_position: int
    own: NDArray[np.int64]  # one hypothesis's self part, after each step so far
    beams: NDArray[np.int64]  # the hypotheses in the cache at each step
    cross: int
    positions: int  # that one hypothesis holds now, in the layer that holds most
    limited: bool  # by the user, or by a window of the model's own that is full by now

    @property
    def total(self) -> int:
        return int(self.own[-1] * self.beams[-1]) + self.cross


def cache_sizes(hypothesis: Hypothesis, index: int) -> CacheSizes:
    a_position, run = hypothesis.tip.step.record.cache_bytes, hypothesis.run
    last = hypothesis.prompt + index
    if run.drops_positions:
        own, held = hypothesis.cache_bytes[: index + 1], len(run.kept_at(last))
    else:
        own, held = a_position * np.arange(hypothesis.prompt + 1, last + 2), last + 1
    limited = run.settings.limits_cache or any(0 < window <= last for window in run.checkpoint.traits.windows)
    beams = np.array(hypothesis.beams_alive[: index + 1])
    return CacheSizes(a_position, own, beams, run.cross_cache_bytes, held, limited)
