"""Scores a training's snapshots on the user's file, one after another, while the window stays alive."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from ...model.checkpoint.checkpoint import Checkpoint
from ...model.checkpoint.settings import READING
from ...model.checkpoint.timeline import Snapshot, Timeline
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.support.remark import Remark
from ...model.training.pairs.reader import read_pairs_or_sentences
from ..state.request import Request
from ..state.scoring import Scoring
from .session import Session
from .worker import Priority

if TYPE_CHECKING:
    from ...model.analysis.inspection.snapshots import Scored


class OwnFile(NamedTuple):
    name: str
    lines: Sequence[Any]  # pairs, or sentences


class Scorer(QObject):
    file_read = Signal(list, list)  # the notes on it, and some of its text

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.file: OwnFile | None = None  # which the Compare page uses too
        self.measure: str | None = None  # None is the loss, if there can be one
        self._scores: dict[Snapshot, Scored] = {}
        self._subject: tuple[Timeline, dict[str, Any]] | None = None
        session.runs.settled.connect(self._follow)
        session.reread.connect(self.forget)

    @property
    def running(self) -> bool:
        return self.session.worker.is_busy("scoring")

    def use_file(self, path: Path, then: Callable[[], object] | None = None) -> None:
        def done(read: tuple[list[Any], list[Remark]]) -> None:
            self.forget()
            self.file = OwnFile(path.name, read[0])
            self.file_read.emit(read[1], [])
            self.session.feed.touched.emit()
            if then:
                then()

        self.session.worker.submit("pairs", partial(read_pairs_or_sentences, path), done, self.session.feed.failed.emit)

    def score(self, measure: str | None = None) -> None:
        """Whatever has been scored already is kept."""
        from ...model.analysis.inspection.snapshots import check_scorable  # its libraries are not needed at launch

        if not (self.file and (scene := self.session.scene) and scene.run.checkpoint.timeline.snapshots):
            return
        try:
            check_scorable(scene.run.checkpoint, self.file.lines)
        except AttnscopeError as error:
            self.session.feed.failed.emit(error)
            return
        self.measure, self._subject = measure, self._present_subject()
        self._go_on()

    def stop(self) -> None:
        self.session.worker.cancel("scoring")
        if scoring := self.session.feed.scoring:
            self._show(replace(scoring, share=None))

    def hide(self) -> None:
        """Back to the training's own curve."""
        self.session.worker.cancel("scoring")
        self._show(None)

    def forget(self) -> None:
        self._scores, self._subject = {}, None
        self.hide()

    def _present_subject(self) -> tuple[Timeline, dict[str, Any]]:
        """Scores are of the weights, so the strategy and the what-ifs have no part in them."""
        scene, options = self.session.scene, (self.session.runs.shown or Request()).options
        timeline = scene.run.checkpoint.timeline if scene else Timeline()
        return replace(timeline, current=0), {name: options[name] for name in READING if name in options}

    def _follow(self) -> None:
        if self._subject and self._subject != self._present_subject():
            self.forget()

    def _go_on(self) -> None:
        from ...model.analysis.inspection.snapshots import Scoreboard, score_snapshot

        assert self._subject and self.file
        (timeline, options), decoded = self._subject, self.measure not in (None, "loss")
        snapshots, ready = timeline.snapshots, []
        for snapshot in snapshots:
            if not (scored := self._scores.get(snapshot)) or (decoded and scored.chrf is None and not scored.error):
                break
            ready.append(scored)
        validation = Scoreboard(timeline, tuple(ready)).validation(self.measure)
        scoring = Scoring(snapshots, self.file.name, validation, len(ready))
        if scoring.complete:
            self.session.worker.cancel("scoring")
            self._show(scoring)
            return

        def get(snapshot: Snapshot) -> Checkpoint:
            request = Request(snapshot.name, weights=timeline.weights, tokenizer=timeline.tokenizer)
            return self.session.checkpoints.get(request)

        def progressed(progress: tuple[int, int]) -> None:
            share, shown = (len(ready) + progress[0] / progress[1]) / len(snapshots), self.session.feed.scoring
            if shown and share > (shown.share or 0) + 0.01:
                self._show(replace(shown, share=share))

        work = partial(score_snapshot, snapshots[len(ready)], get, self.file.lines, options, decoded)
        self.session.worker.submit("scoring", work, self._note, self._fail, progressed, Priority.BACKGROUND)
        self._show(replace(scoring, share=len(ready) / len(snapshots)))

    def _note(self, scored: Scored) -> None:
        self._scores[scored.snapshot] = scored
        if scored.error:
            text = tr("{name} has no score. {reason}")
            name = scored.snapshot.file or scored.snapshot.name
            self.session.feed.failed.emit(AttnscopeError(text.format(name=name, reason=scored.error)))
        self._go_on()

    def _fail(self, error: Exception) -> None:
        self.stop()
        self.session.feed.failed.emit(error)

    def _show(self, scoring: Scoring | None) -> None:
        if scoring != self.session.feed.scoring:
            self.session.feed.scoring = scoring
            self.session.feed.touched.emit()
