"""The other side of a comparison: the user's run, with a few things changed."""

from dataclasses import dataclass

from ...model.analysis.compare import Comparison
from ...model.analysis.hypothesis.hypothesis import Hypothesis


@dataclass(frozen=True)
class Differences:
    """None leaves a thing as it is in the user's own run."""

    checkpoint: str | None = None
    weights: str | None = None
    strategy: str | None = None
    text: str | None = None
    tokenizer: str | None = None


@dataclass(frozen=True)
class Compared:
    comparison: Comparison
    hypotheses: tuple[Hypothesis, Hypothesis]  # each side's own output
