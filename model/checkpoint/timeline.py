"""The snapshots of one training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Snapshot:
    step: int  # of training
    name: str  # what `load` takes to open it


@dataclass(frozen=True)
class Timeline:
    """The snapshots of one training, from first to last, and its loss curve."""

    snapshots: tuple[Snapshot, ...] = ()
    current: int = 0  # the snapshot that is loaded
    losses: tuple[tuple[int, float], ...] = ()  # (step, loss)
