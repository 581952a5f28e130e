"""Opening and saving runs, on the worker."""

from collections.abc import Callable, Generator, Sequence
from pathlib import Path

import msgspec

from ...model.export.open_run import Reopened, reopen
from ...model.export.save_run import saving
from ...model.support.progress import Job
from ..state import navigation
from ..state.request import Request
from ..state.scene import Shown
from .folders import kept_models
from .outbox import Delivery, in_worker
from .session import Session


def open_saved_run(
    session: Session, path: Path, recent: Sequence[str], then: Callable[[Reopened, Shown], object]
) -> None:
    def done(reopened: Reopened) -> None:
        then(reopened, show_reopened(session, reopened))

    def work() -> Job[Reopened]:
        checkpoints, known = session.checkpoints, [*recent, *map(str, kept_models())]
        return reopen(path, lambda name: checkpoints.get(Request(name)), checkpoints.at_hand(), known)

    session.worker.submit("open", work, done, session.feed.failed.emit)


def show_reopened(session: Session, reopened: Reopened) -> Shown:
    shown, opened = Shown.read(reopened.opened.shown), reopened.opened
    session.feed.display = shown.display or session.feed.display
    session.open_run(reopened.run, step=opened.step, tip=opened.tip, heads=shown.heads)
    if shown.revealed:
        session.feed.move(navigation.reveal)
    return shown


def saving_run(session: Session, path: Path, shown: Shown) -> Delivery[int]:
    """The run on screen, once it has ended. Gives the number of steps whose maps had to be left out."""
    finishing = session.runs.finishing()

    def work() -> Generator[object, None, int]:
        scene = yield from finishing
        return (yield from saving(scene.run, path, scene.hypothesis.tip, scene.index + 1, msgspec.to_builtins(shown)))

    return in_worker(session.worker, work)
