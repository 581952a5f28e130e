"""Training against inference: one pass over a whole target, the same by stepping, and a padded batch."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import torch

from ...decoding.passes import forward
from ...decoding.run import Run
from ...decoding.what_if import what_if_tap
from .work import step_along


@dataclass(frozen=True)
class Forcing:
    probabilities: list[float]  # of each target token
    losses: list[float]
    preferred: list[int]  # the model's own likeliest token at each position
    preferred_probabilities: list[float]
    difference: float  # the largest between the one pass's probabilities and those from stepping

    @property
    def mean_loss(self) -> float:
        return sum(self.losses) / len(self.losses)


def force(run: Run, tokens: Sequence[int]) -> Generator[None, None, Forcing]:
    tap = what_if_tap(run.checkpoint.model, run.settings)
    at_once = (
        forward(run.checkpoint, run.source.ids, [*run.lead, *tokens[:-1]], tap)[-len(tokens) :].log_softmax(-1).cpu()
    )
    differences = []
    for row, stepped in zip(at_once, step_along(run, tokens, run.settings)):
        differences.append((row.exp() - stepped.exp()).abs().max())
        yield
    own, best = at_once[range(len(tokens)), list(tokens)], at_once.max(-1)
    difference = float(torch.stack(differences).max())
    return Forcing(own.exp().tolist(), (-own).tolist(), best.indices.tolist(), best.values.exp().tolist(), difference)
