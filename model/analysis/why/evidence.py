"""Which words? For a step, a number for each token of the source and of the output so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...decoding.run import Choice, Floats, Run
from ...support.progress import Job, within
from .flow import flow
from .gradient import gradient
from .methods import Method
from .occlusion import occlusion
from .readings import readings

_METHODS = {"occlusion": occlusion, "gradient": gradient, "flow": flow}


@dataclass(frozen=True)
class Evidence:
    value: float  # the token's log-probability, less that of `versus`
    scores: Floats  # the source's or the prompt's tokens, and then each later position that the decoder has read
    sources: int

    @property
    def source(self) -> Floats:
        return self.scores[: self.sources]

    @property
    def output(self) -> Floats:
        return self.scores[self.sources :]

    @cached_property
    def shares(self) -> Floats:
        """Each score over the sum of all their sizes, so that steps and methods can be compared."""
        return (self.scores / (np.abs(self.scores).sum() or 1)).astype(np.float32)

    @property
    def source_share(self) -> float:
        return float(np.abs(self.shares[: self.sources]).sum()) if self.output.any() else float(self.source.any())


def evidence_for(run: Run, choices: Sequence[Choice], method: Method, versus: int | None = None) -> Job[list[Evidence]]:
    """`choices` follow one another on one hypothesis."""
    found, passes = [], readings(run, choices, versus)
    for index, reading in enumerate(passes):
        values, scores = yield from within(_METHODS[method](reading), index / len(passes), (index + 1) / len(passes))
        for row, value, each in zip(reading.rows, values.tolist(), scores.cpu().numpy()):
            seen = len(reading.source) + row + 1 if run.causal else None
            found.append(Evidence(value, each[:seen], len(run.source.ids)))
    return found
