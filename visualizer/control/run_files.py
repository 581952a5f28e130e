"""Opening and saving runs, on the worker."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from ...model.export.save_run import saving
from ..state import navigation
from ..state.scene import Shown
from .folders import kept_models
from .outbox import Delivery, in_worker
from .reopening import Reopened, reopen
from .session import Session


def open_saved_run(
    session: Session, path: Path, recent: Sequence[str], then: Callable[[Reopened, Shown], object]
) -> None:
    def done(reopened: Reopened) -> None:
        shown, opened = Shown.read(reopened.opened.shown), reopened.opened
        session.feed.display = shown.display or session.feed.display
        session.open_run(reopened.run, step=opened.step, tip=opened.tip, heads=shown.heads)
        if shown.revealed:
            session.feed.move(navigation.reveal)
        then(reopened, shown)

    work = partial(reopen, path, session.checkpoints, [*recent, *map(str, kept_models())])
    session.worker.submit("open", work, done, session.feed.failed.emit)


def saving_run(session: Session, path: Path, shown: Shown) -> Delivery[int]:
    """The run on screen, once it has ended. Gives the number of steps whose maps had to be left out."""
    finishing = session.runs.finishing()

    def work() -> Generator[object, None, int]:
        scene = yield from finishing
        return (yield from saving(scene.run, path, scene.hypothesis.tip, scene.index + 1, msgspec.to_builtins(shown)))

    return in_worker(session.worker, work)
