"""Runs the head survey and the health check on the worker, with progress, and keeps their results."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import ref

from PySide6.QtCore import QObject, Signal

from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.inspection.fitting import settings_for
from ...model.analysis.inspection.health import check_health
from ...model.analysis.inspection.survey import HeadReport, survey_heads
from ...model.checkpoint.network import NoWeightsError
from ...model.support.errors import AttnscopeError
from ...model.support.language import mark, tr
from ...model.support.progress import Job
from ...model.support.remark import Remark
from ...model.training.pairs.reader import read_pairs_or_sentences
from ..state import navigation
from ..state.intents import FollowLink, InspectHead
from ..state.readiness import NotReady
from ..state.request import Moment
from .session import Session
from .worker import Priority

JOBS = {"survey": survey_heads, "health": check_health}


class Inspection(QObject):
    changed = Signal()
    opened = Signal(str)  # a link has been followed, and this view shows it
    file_read = Signal(list, list)  # the notes on it, and some of its text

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
        session.runs.settled.connect(self._follow)
        session.feed.asked.connect(self._carry_out)
        self.changed.connect(session.feed.touched)

    def copy_from(self, other: Inspection) -> None:
        """For an export, which shows the results that there are and starts no job."""
        self.corpus, self.file, self.selected = other.corpus, other.file, other.selected
        self._results, self._frozen = dict(other._results), True

    @property
    def running(self) -> bool:
        return self.session.worker.is_busy("inspection") and not self._frozen

    def use_file(self, path: Path) -> None:
        def done(read: tuple[list[Any], list[Remark]]) -> None:
            self.file, self.corpus = (path.name, read[0]), "file"
            self._follow()
            self.file_read.emit(read[1], [])

        self.session.worker.submit(
            "sentences", partial(read_pairs_or_sentences, path), done, self.session.feed.failed.emit
        )

    def _wanted(self) -> tuple[Any, dict[str, Any], Any]:
        """The checkpoint, the user's options that apply to any sentence, and the lines."""
        scene, request = self.session.scene, self.session.runs.shown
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
                self.session.feed.failed.emit(error)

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

    def cancel(self) -> None:
        self.session.worker.cancel("inspection")
        self._results[self._running] = mark("Cancelled.")
        self.changed.emit()

    def result(self, job: str) -> Any:
        result = self._results.get(job, mark("Measuring…"))
        if isinstance(result, str):
            raise NotReady(tr(result))
        return result

    def report_of_selected(self) -> HeadReport:
        survey = self.result("survey")
        head = self.selected or (Head("cross", *survey.alignment_head) if survey.alignment_head else Head("self", 0, 0))
        return next(each for each in survey.heads if Head(each.kind, each.layer, each.head) == head)

    def _carry_out(self, intent: object) -> None:
        match intent:
            case InspectHead(head):
                self.selected = head
                self.changed.emit()
            case FollowLink(link, settings) if scene := self.session.scene:
                options = scene.run.checkpoint.options_in(replace(settings, target=link.target))
                request = replace(self.session.runs.request, text=link.source, options=options)
                heads = navigation.with_head(scene, link.head).heads if link.head else scene.heads
                moment = Moment(request.with_options(**settings.reading), link.step, heads=heads)
                view = "encoder" if link.head and link.head.kind == "encoder" else "decode"
                self.session.ask(moment, then=partial(self.opened.emit, view))

    def _progress(self, progress: tuple[int, int]) -> None:
        if (share := progress[0] / progress[1]) > self.share + 0.01:
            self.share = share
            self.changed.emit()
