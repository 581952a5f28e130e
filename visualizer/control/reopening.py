"""Opening a saved run, with the checkpoint that made it, wherever that now is."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.decoding.run import Run
from ...model.export.open_run import Opened, open_run, revive
from ...model.formats import native
from ...model.support.errors import AttnscopeError
from ..state.request import Request
from .open_checkpoints import OpenCheckpoints
from .trust import opens_unasked


@dataclass(frozen=True)
class Reopened:
    opened: Opened
    run: Run  # live, if its checkpoint was found
    namesake: bool  # a checkpoint of its name is here, with other weights


def reopen(path: Path, checkpoints: OpenCheckpoints, known: Sequence[str]) -> Generator[None, None, Reopened]:
    """`known` are folders that the user has had open."""
    opened = open_run(path)
    run, namesake = opened.run, False
    name = run.checkpoint.name
    named = str(Path(name).expanduser()) if name.startswith(("~/", "~\\")) else name
    for checkpoint in _candidates(run, checkpoints, named, known):
        with suppress(AttnscopeError):
            if live := revive(run, checkpoint):
                return Reopened(opened, live, False)
        namesake |= checkpoint.name == named
        yield
    return Reopened(opened, run, namesake)


def _candidates(run: Run, checkpoints: OpenCheckpoints, named: str, known: Sequence[str]) -> Iterator[Checkpoint]:
    """The cheapest first. A checkpoint may have been moved or renamed, or have been trained further since."""
    present = checkpoints.at_hand()
    yield from present
    names = [named, *(each.name for each in present if each.timeline.snapshots)]
    names += [each for each in known if opens_unasked(each) and native.is_checkpoint(Path(each))]
    tried = set()
    for name in names:  # grows as it goes
        if name not in tried and opens_unasked(name):
            tried.add(name)
            try:
                checkpoint = checkpoints.get(Request(name))
            except AttnscopeError:
                names.append(split_snapshot(name)[0])
                continue
            if checkpoint not in present:
                yield checkpoint
            if checkpoint.traits.same_shape(run.checkpoint.traits):
                names += [snapshot.name for snapshot in checkpoint.timeline.snapshots]
