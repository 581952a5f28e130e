"""Runs the head survey and the health check on the worker, with progress, and keeps their results."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import ref

from PySide6.QtCore import QObject, Signal

from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.inspection.corpus import Link
from ...model.analysis.inspection.fitting import settings_for
from ...model.analysis.inspection.health import check_health
from ...model.analysis.inspection.survey import HeadReport, survey_heads
from ...model.checkpoint.network import NoWeightsError
from ...model.checkpoint.settings import Settings
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.support.progress import Job
from ...model.training.pairs.reader import read_pairs_or_sentences
from ..state.readiness import NotReady
from ..state.scene import Moment
from .session import Session
from .worker import Priority

JOBS = {"survey": survey_heads, "health": check_health}


class Inspection(QObject):
    changed = Signal()
    opened = Signal()  # a link has been followed
    read = Signal(str)  # a file has been chosen, with these notes

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.corpus = "examples"  # or "sentence", or "file"
        self.file: tuple[str, Sequence[Any]] = "", []  # its name and lines
        self.share = 0.0
        self.selected: Head | None = None
        self._results: dict[str, Any] = {}  # or why there is none
        self._subject: object = None
        self._running, self._frozen = "", False
        session.settled.connect(self._follow)

    def copy_from(self, other: "Inspection") -> None:
        """For an export, which shows the results that there are and starts no job."""
        self.corpus, self.file, self.selected = other.corpus, other.file, other.selected
        self._results, self._frozen = dict(other._results), True

    @property
    def running(self) -> bool:
        return self.session.worker.is_busy("inspection") and not self._frozen

    def use_file(self, path: Path) -> None:
        def done(read: tuple[list[Any], list[str]]) -> None:
            self.file, self.corpus = (path.name, read[0]), "file"
            self._follow()
            self.read.emit(" ".join(read[1]))

        self.session.worker.submit("sentences", partial(read_pairs_or_sentences, path), done, self.session.failed.emit)

    def _wanted(self) -> tuple[Any, dict[str, Any], Any]:
        """The checkpoint, the user's options that apply to any sentence, and the lines."""
        scene, request = self.session.scene, self.session.shown
        assert scene and request
        lines = {"examples": None, "sentence": [scene.run.typed], "file": self.file[1]}[self.corpus]
        return scene.run.checkpoint, request.without("target", "hide", "no_cache").options, lines

    def _follow(self) -> None:
        """Drop what is about a model, settings or a corpus that the user has left."""
        if self.session.scene and not self._frozen:
            checkpoint, options, lines = self._wanted()
            if (subject := (ref(checkpoint), options, lines)) != self._subject:
                self.forget()
                self._subject = subject

    def want(self, job: str, again: bool = False) -> None:
        """Have `job`'s result for the present checkpoint, settings and corpus, unless it is there or on its way."""
        if self._frozen or not self.session.scene:
            return
        self._follow()
        checkpoint, options, lines = self._wanted()
        if not again and (job in self._results or (self.running and self._running == job)):
            return

        def work() -> Job[Any]:
            settings, notes = settings_for(checkpoint, lines, options)
            result = yield from JOBS[job](checkpoint, lines, settings)
            return replace(result, notes=(*notes, *result.notes))

        def done(result: Any) -> None:
            self._results[job] = result
            self.changed.emit()

        def failed(error: Exception) -> None:
            done(str(error))
            if not isinstance(error, AttnscopeError):
                self.session.failed.emit(error)

        self._results.pop(job, None)
        if checkpoint.has_weights:
            self._running, self.share = job, 0.0
            self.session.worker.submit("inspection", work, done, failed, self._progress, Priority.BACKGROUND)
            self.changed.emit()
        else:
            failed(NoWeightsError())

    def forget(self) -> None:
        self.session.worker.cancel("inspection")
        self._results, self._subject, self.selected = {}, None, None

    def reword(self) -> None:
        """After a change of language. Findings are worded as they are found, but a file's take too long."""
        stale = [job for job, result in self._results.items() if isinstance(result, str)]
        for job in stale if self.corpus == "file" else [*stale, "health"]:
            self._results.pop(job, None)

    def cancel(self) -> None:
        self.session.worker.cancel("inspection")
        self._results[self._running] = tr("Cancelled.")
        self.changed.emit()

    def result(self, job: str) -> Any:
        result = self._results.get(job, tr("Measuring…"))
        if isinstance(result, str):
            raise NotReady(result)
        return result

    def select(self, head: Head) -> None:
        self.selected = head
        self.changed.emit()

    def report_of_selected(self) -> HeadReport:
        survey = self.result("survey")
        head = self.selected or (Head("cross", *survey.alignment_head) if survey.alignment_head else Head("self", 0, 0))
        return next(each for each in survey.heads if Head(each.kind, each.layer, each.head) == head)

    def opener(self, link: Link, settings: Settings) -> Callable[[], None]:
        def follow() -> None:
            if scene := self.session.scene:
                usual = asdict(scene.run.checkpoint.settings())
                options = {
                    name: value
                    for name, value in asdict(replace(settings, target=link.target)).items()
                    if value != usual[name]
                }
                heads = scene.heads.copy()
                if link.head:
                    heads[link.head.kind] = link.head
                request = replace(self.session.request, text=link.source, options=options | {"prefix": settings.prefix})
                self.session.ask(Moment(request, link.step, heads=heads), then=self.opened.emit)

        return follow

    def _progress(self, progress: tuple[int, int]) -> None:
        if (share := progress[0] / progress[1]) > self.share + 0.01:
            self.share = share
            self.changed.emit()
