"""Bringing a saved run back as it was: how it was shown, and the checkpoint that made it, wherever that now is."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.checkpoint.network import Kind
from ...model.decoding.run import Run
from ...model.export.saved_run import revive
from ...model.formats import native
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..state.scene import Display, Request
from .open_checkpoints import OpenCheckpoints
from .trust import opens_unasked


@dataclass(frozen=True)
class Shown:
    """All but the hypothesis and the step. These names are stored in saved runs."""

    heads: dict[Kind, Head] = field(default_factory=dict)
    display: Display | None = None
    revealed: bool = False
    page: str | None = None
    topic: str | None = None
    enlarged: str | None = None

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Shown":
        try:
            return msgspec.convert(stored, cls)
        except msgspec.ValidationError:  # no reason to withhold the run
            return cls()


def made_live(run: Run, checkpoints: OpenCheckpoints, known: Sequence[str]) -> Generator[None, None, tuple[Run, str]]:
    """The run with its checkpoint, or else as it is, and why. `known` are folders that the user has had open."""
    name = run.checkpoint.name
    named = str(Path(name).expanduser()) if name.startswith(("~/", "~\\")) else name
    note = tr("The checkpoint {name} is not at hand, so the views that need its weights are unavailable.")
    for checkpoint in _candidates(run, checkpoints, named, known):
        with suppress(AttnscopeError):
            if live := revive(run, checkpoint):
                return live, ""
        if checkpoint.name == named:
            note = tr("The checkpoint {name} here is not the one that made this run, so the run is shown without it.")
        yield
    return run, note.format(name=f"{name} ({run.checkpoint.weights})" if run.checkpoint.weights else name)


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
            if checkpoint.traits == run.checkpoint.traits:
                names += [snapshot.name for snapshot in checkpoint.timeline.snapshots]
