"""Decodes the user's file on both sides of a comparison. The result outlives the run, since a click changes that."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from ...model.checkpoint.network import NoWeightsError
from ...model.support.errors import AttnscopeError
from ...model.support.language import mark, tr
from ...model.support.progress import Job
from ..state.readiness import NotReady
from ..state.request import SENTENCE_OPTIONS, Request
from ..state.scene import Scene
from .comparer import Comparer
from .scorer import OwnFile, Scorer
from .worker import Priority

if TYPE_CHECKING:
    from ...model.analysis.inspection.changes import Changes

CANCELLED = mark("Cancelled.")


class SentenceChanges(QObject):
    def __init__(self, comparer: Comparer, scorer: Scorer, parent: QObject) -> None:
        super().__init__(parent)
        self._comparer, self._scorer, self._session = comparer, scorer, comparer.session
        self._subject: tuple[Request, Request, OwnFile] | None = None
        self._result: Changes | str | float = 0.0  # or why there is none, or the share that is done
        self._session.reread.connect(self._forget)
        comparer.chose.connect(self._forget)

    def copy_from(self, other: SentenceChanges) -> None:
        if not isinstance(other._result, float):
            self._subject, self._result = other._subject, other._result

    def result(self, scene: Scene) -> Changes:
        """Raises NotReady until it is there."""
        if not (file := self._scorer.file):
            raise NotReady(tr("With a file of pairs, this lists the sentences on which A is better or worse than B."))
        if not scene.run.checkpoint.has_weights:
            raise NoWeightsError
        sides = self._session.runs.shown or self._session.runs.request, self._comparer.request(scene)
        first, second = (replace(each.without(*SENTENCE_OPTIONS), text=None) for each in sides)
        if (first, second, file) != self._subject:
            self._subject, self._result = (first, second, file), 0.0
            work = partial(self._work, scene, first, second, file)
            self._session.worker.submit("changes", work, self._keep, self._fail, self._progress, Priority.BACKGROUND)
        if isinstance(self._result, float | int):
            raise NotReady(tr("Computing…") + f" {self._result:.0%}", offer=(tr("Cancel"), self._cancel))
        if self._result == CANCELLED:
            raise NotReady(tr(CANCELLED), offer=(tr("Compute it"), self._forget))
        if isinstance(self._result, str):
            raise NotReady(self._result)
        return self._result

    def leave_off(self) -> None:
        """It starts again when it is next looked at."""
        if isinstance(self._result, float):
            self._session.worker.cancel("changes")
            self._subject = None

    def _work(self, scene: Scene, first: Request, second: Request, file: OwnFile) -> Job[Changes]:
        from ...model.analysis.inspection.changes import changes  # its libraries are not needed at launch

        other, second = self._comparer.opened(scene.run, second)
        return (yield from changes((scene.run.checkpoint, first.options), (other, second.options), file.lines))

    def _keep(self, result: Any) -> None:
        self._result = result
        self._session.feed.touched.emit()

    def _progress(self, progress: tuple[int, int]) -> None:
        if isinstance(self._result, float) and (share := progress[0] / progress[1]) > self._result + 0.01:
            self._keep(share)

    def _fail(self, error: Exception) -> None:
        self._keep(str(error) if isinstance(error, AttnscopeError) else tr("This could not be computed."))
        if not isinstance(error, AttnscopeError):
            self._session.feed.failed.emit(error)

    def _cancel(self) -> None:
        self._session.worker.cancel("changes")
        self._keep(CANCELLED)

    def _forget(self) -> None:
        self._session.worker.cancel("changes")
        self._subject = None
        self._keep(0.0)
