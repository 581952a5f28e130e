"""The snapshots of one training."""

import math
from dataclasses import dataclass
from typing import Literal

Curve = tuple[tuple[float, float], ...]  # (step, value)
Unit = Literal["step", "epoch", "number"]  # what a snapshot's step counts; "number" if the files' names don't say


@dataclass(frozen=True)
class Snapshot:
    step: int  # of training, in the timeline's unit
    name: str  # what `load` takes to open it
    file: str = ""  # its own file or folder, if it has one in a series
    numbered: bool = True  # False for such as best.pt, whose step is unknown: it has the last known one


@dataclass(frozen=True)
class Validation:
    """How well the model did on held-out text as the training went on."""

    measure: str
    rises: bool  # whether more is better
    curve: Curve
    values: tuple[float | None, ...]  # of each snapshot, where it is known
    kept: int | None = None  # the snapshot that the training itself called its best

    @property
    def best(self) -> int | None:
        """The snapshot to keep. Of equals, the earliest."""
        known = {index: each for index, each in enumerate(self.values) if each is not None and math.isfinite(each)}
        if self.kept is not None or not known:
            return self.kept
        return (max if self.rises else min)(known, key=known.__getitem__)


@dataclass(frozen=True)
class Timeline:
    """The snapshots of one training, from first to last, and its loss curve."""

    snapshots: tuple[Snapshot, ...] = ()
    current: int = 0  # the snapshot that is loaded
    losses: Curve = ()
    starts_untrained: bool = False  # known only of attnscope's own trainings
    unit: Unit = "step"
    validation: Validation | None = None  # as the training logged it
    weights: str | None = None  # these two go to `load` beside a snapshot's name
    tokenizer: str | None = None

    def validated(self, measure: str, rises: bool, values: list[float | None]) -> Validation:
        """From a value for each snapshot."""
        known = [(each, value) for each, value in zip(self.snapshots, values) if value is not None]
        return Validation(measure, rises, tuple((each.step, y) for each, y in known if each.numbered), tuple(values))
