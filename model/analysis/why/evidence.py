"""Which words? For a step, a number for each token of the source and of the output so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...decoding.run import Choice, Floats, Run
from ...support.progress import Job, within
from .flow import flow
from .gradient import gradient
from .methods import Method
from .occlusion import occlusion
from .readings import readings


@dataclass(frozen=True)
class Evidence:
    value: float  # the token's log-probability, less that of `versus`
    scores: Floats  # the source's or the prompt's tokens, and then each later position that the decoder has read
    sources: int
    # Occlusion's passes give the likeliest other tokens' numbers for nothing: by token, its own evidence.
    rivals: dict[int, Evidence] = field(default_factory=dict)

    def against(self, token: int) -> Evidence:
        rival = self.rivals[token]
        return Evidence(self.value - rival.value, self.scores - rival.scores, self.sources)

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
        job = {"occlusion": occlusion, "gradient": gradient, "flow": flow}[method](reading)
        values, scores = yield from within(job, index / len(passes), (index + 1) / len(passes))
        for row, rivals, value, each in zip(reading.rows, reading.rivals, values.tolist(), scores.cpu().numpy()):
            each, sources = each[..., : len(reading.source) + row + 1 if run.causal else None], len(run.source.ids)
            if method == "occlusion":
                own, *others = (Evidence(*numbers, sources) for numbers in zip(value, each))
                own.rivals.update(zip(rivals, others))
                found.append(own if versus is None else own.against(versus))
            else:
                found.append(Evidence(value, each, sources))
    return found
