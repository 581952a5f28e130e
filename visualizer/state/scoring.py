"""The scores of a training's snapshots on the user's own file."""

from dataclasses import dataclass

from ...model.checkpoint.timeline import Snapshot, Timeline, Validation


@dataclass(frozen=True)
class Scoring:
    snapshots: tuple[Snapshot, ...]
    file: str
    validation: Validation  # as far as it has come
    scored: int  # how many snapshots have had their turn
    share: float | None = None  # of the whole work, while it goes on

    @property
    def complete(self) -> bool:
        return self.scored == len(self.snapshots)


def scoring_of(timeline: Timeline, scoring: Scoring | None) -> Scoring | None:
    return scoring if scoring and scoring.snapshots == timeline.snapshots else None


def validation_of(timeline: Timeline, scoring: Scoring | None) -> Validation | None:
    """The user's own if they have asked for one, and otherwise the training's."""
    return own.validation if (own := scoring_of(timeline, scoring)) else timeline.validation


def best_of(timeline: Timeline, scoring: Scoring | None) -> int | None:
    """None is the best until all have been scored."""
    own, validation = scoring_of(timeline, scoring), validation_of(timeline, scoring)
    return validation.best if validation and (not own or own.complete) else None
