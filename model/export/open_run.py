"""Opening a saved run, with the checkpoint that made it, wherever that now is."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..checkpoint.catalog import split_snapshot
from ..checkpoint.checkpoint import Checkpoint
from ..decoding.run import Run
from ..formats import native
from ..formats.trust import opens_unasked
from ..loading import load
from ..support.devices import choose_device
from ..support.errors import AttnscopeError
from ..support.language import tr
from ..support.progress import Job, finish
from .origins import origin_of, travelling_name
from .read_run import Opened, read_run, revive
from .run_file import fingerprint


@dataclass(frozen=True)
class Reopened:
    opened: Opened
    run: Run  # live, if its checkpoint was found
    namesake: bool  # a checkpoint of its name is here, with other weights


def open_run(path: str | os.PathLike[str], checkpoint: Checkpoint | None = None, device: str = "auto") -> Run:
    """A saved run. It is live if its checkpoint is given, or is on this machine and is no adapter."""
    return open_saved(Path(path).expanduser(), checkpoint, device).run


def open_saved(path: Path, checkpoint: Checkpoint | None, device: str) -> Reopened:
    if checkpoint is None:
        choose_device(device)  # or a mistyped one would pass for a missing checkpoint
        return finish(reopen(path, partial(load, device=device)))
    opened = read_run(path)
    if not (live := revive(opened.run, checkpoint)):
        raise AttnscopeError(
            tr("{name} is not the checkpoint that made {path}.").format(name=checkpoint.name, path=path)
        )
    return Reopened(opened, live, False)


def reopen(
    path: Path, get: Callable[[str], Checkpoint], at_hand: Sequence[Checkpoint] = (), known: Sequence[str] = ()
) -> Job[Reopened]:
    """`get` opens a checkpoint by name, and `known` are folders that the user has had open."""
    opened = read_run(path)
    run, namesake = opened.run, False
    name = run.checkpoint.name
    names = [origin_of(fingerprint(run.checkpoint)), name, str(path.absolute().parent / name)]
    names += [each.name for each in at_hand if each.timeline.snapshots]
    names += [each for each in known if opens_unasked(each) and native.is_checkpoint(Path(each))]
    for tried, checkpoint in enumerate(_candidates(run, get, at_hand, list(filter(None, names)))):
        with suppress(AttnscopeError):
            if live := revive(run, checkpoint):
                return Reopened(opened, live, False)
        namesake |= travelling_name(checkpoint.name) == travelling_name(name)
        yield tried, tried + 1
    return Reopened(opened, run, namesake)


def _candidates(
    run: Run, get: Callable[[str], Checkpoint], at_hand: Sequence[Checkpoint], names: list[str]
) -> Iterator[Checkpoint]:
    """The cheapest first. A checkpoint may have been moved or renamed, or have been trained further since."""
    yield from at_hand
    tried = set()
    for name in names:  # grows as it goes
        if name not in tried and opens_unasked(name):
            tried.add(name)
            try:
                checkpoint = get(name)
            except AttnscopeError:
                names.append(split_snapshot(name)[0])
                continue
            if checkpoint not in at_hand:
                yield checkpoint
            if checkpoint.traits.same_shape(run.checkpoint.traits):
                names += [snapshot.name for snapshot in checkpoint.timeline.snapshots]
