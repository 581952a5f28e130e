"""The size of the KV cache along a hypothesis, from the bytes of the tensors that were really filled."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...decoding.eviction import gone_mask
from .hypothesis import Hypothesis


@dataclass(frozen=True)
class CacheSizes:
    a_position: int
    own: NDArray[np.int64]  # one hypothesis's self part, after each step so far
    beams: NDArray[np.int64]  # the hypotheses in the cache at each step
    cross: int

    @property
    def positions(self) -> int:
        """That one hypothesis holds now."""
        return int(self.own[-1] // self.a_position)

    @property
    def total(self) -> int:
        return int(self.own[-1] * self.beams[-1]) + self.cross


def cache_sizes(hypothesis: Hypothesis, index: int) -> CacheSizes:
    a_position = hypothesis.tip.step.record.cache_bytes
    steps, settings = range(hypothesis.prompt, hypothesis.prompt + index + 1), hypothesis.run.settings
    gone = gone_mask(settings, steps, steps.stop).sum(1) if settings.limits_cache else 0
    own = a_position * (np.array(steps) + 1 - gone)
    return CacheSizes(a_position, own, np.array(hypothesis.beams_alive[: index + 1]), hypothesis.run.cross_cache_bytes)
