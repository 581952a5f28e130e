"""A step's distribution after each rule and filter that is at work, in the order that they apply."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ...checkpoint.settings import OPTIONS, Settings
from ...decoding.filters import FILTERS
from ...decoding.passes import replay
from ...decoding.ranking import largest
from ...decoding.rules import Rules
from ...decoding.run import Floats, Run, Step


@dataclass(frozen=True)
class Filtered:
    name: str  # "model", "rules", or an option's
    probabilities: Floats  # (V)
    left: int  # tokens that are still possible
    removed: int  # by this one
    lost: float  # the probability that those had before it
    first_removed: list[int]  # the likeliest of them


def active_filters(settings: Settings) -> list[str]:
    """The options that reshape every step's distribution."""
    names = ["repetition_penalty", *(each.__name__ for each in FILTERS if settings.strategy == "sample")]
    return [name for name in names if settings.target is None and getattr(settings, name) != OPTIONS[name].default]


@torch.inference_mode()
def filtering(run: Run, step: Step) -> list[Filtered]:
    settings, rules, names = run.settings, Rules(run.checkpoint, run.source, run.settings), active_filters(run.settings)
    logits = replay(run, step)[run.position(step)].cpu()[None]
    own = logits.log_softmax(-1)
    stages: dict[str, Tensor] = {"model": own[0]}
    scores = rules.penalised([step], own, logits.logsumexp(-1).tolist())
    stages["repetition_penalty"] = scores[0]
    stages["rules"] = scores = rules.allowed([step], scores)[0]
    for each in FILTERS:
        stages[each.__name__] = scores = each(scores, settings) if each.__name__ in names else scores
    found: list[Filtered] = []
    possible = np.ones(own.shape[1], np.bool_)
    for name, scores in stages.items():
        gone, possible = possible & (now := scores.isneginf().numpy()), ~now
        if name in ("model", *names) or gone.any():
            lost = float(found[-1].probabilities[gone].sum()) if found else 0.0
            _, (likeliest,) = largest(own.masked_fill(torch.from_numpy(~gone), -torch.inf), 3)
            first = [token for token in likeliest.tolist() if gone[token]]
            found.append(Filtered(name, scores.softmax(-1).numpy(), int(possible.sum()), int(gone.sum()), lost, first))
    return found
