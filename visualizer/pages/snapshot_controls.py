"""Moving along a training's timeline, and choosing what its validation curve shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from ...model.checkpoint.timeline import Timeline
from ...model.support.language import tr
from ..control.scorer import Scorer
from ..control.session import Session
from ..state.scene import Scene
from ..state.scoring import Scoring, best_of, scoring_of
from ..style.snapshots import MEASURE_NAMES, first_name, snapshot_name, snapshot_words
from ..widgets.controls import Caption, Picker, Slider, add_choices, button, label
from ..widgets.file_dialogs import FileDialogs
from ..widgets.layouts import column, panel, row, wide
from .scene_controls import Follower


def fill_snapshots(menu: QMenu, timeline: Timeline, scoring: Scoring | None, choose: Callable[[str], object]) -> None:
    best, choices = best_of(timeline, scoring), []
    for index, snapshot in enumerate(timeline.snapshots):
        words = snapshot_words(timeline, snapshot)
        choices.append((snapshot.name, tr("{name}: the best").format(name=words) if index == best else words))
    add_choices(menu, choices, choices[timeline.current][0] if choices else None, choose)


def pick_pairs(files: FileDialogs, scorer: Scorer, then: Callable[[], object] | None = None) -> None:
    files.pick(tr("Open"), "(*)", partial(scorer.use_file, then=then))


class SnapshotPicker(Follower):
    """Of the user's own run. Hidden if it has no snapshots."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self._session = session
        self.picker, self._name = Picker(tr("Snapshot"), self._fill, "small"), label("A:", "title")
        self.setLayout(row(self._name, self.picker))

    def refresh(self, scene: Scene) -> None:
        timeline = scene.run.checkpoint.timeline
        for each in (self._name, self.picker):
            each.setVisible(bool(timeline.snapshots))
        self.picker.say(snapshot_name(timeline) if timeline.snapshots else "", 24)

    def _fill(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            fill_snapshots(menu, scene.run.checkpoint.timeline, self.feed.scoring, self._session.set_snapshot)


class SnapshotControls(Follower):
    """The slider from the first snapshot to the last."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self._session, self._gesture = session, object()
        self.slider, self.words = Slider(tr("Training stage")), Caption("")
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(self._slide)
        self.first, self.last = Caption(), Caption(align=Qt.AlignmentFlag.AlignRight)
        self.to_best = button(tr("Open the best"), self._open_best, "quiet")
        body = column(
            row(label(tr("Stage of training"), "title"), None, self.to_best),
            None,
            self.words,
            self.slider,
            row((self.first, 1), (self.last, 1)),
            None,
            spacing=4,
            margins=(12, 7, 12, 7),
        )
        self.setLayout(row(panel(body, "card")))
        wide(self, 330)
        session.feed.touched.connect(self._follow)
        session.runs.settled.connect(self._follow)

    def _slide(self, index: int) -> None:
        if scene := self._session.scene:
            self._session.set_snapshot(scene.run.checkpoint.timeline.snapshots[index].name, self._gesture)

    def _open_best(self) -> None:
        timeline = (scene := self._session.scene) and scene.run.checkpoint.timeline
        if timeline and (best := best_of(timeline, self.feed.scoring)) is not None:
            self._session.set_snapshot(timeline.snapshots[best].name)

    def refresh(self, scene: Scene) -> None:
        if snapshots := (timeline := scene.run.checkpoint.timeline).snapshots:
            current = snapshots[timeline.current]
            if not self._session.runs.awaiting:  # or it would jump back under the hand
                self.slider.show_value(timeline.current, len(snapshots) - 1)
            words = snapshot_words(timeline, current)
            self.words.say(" · ".join(filter(None, dict.fromkeys([words, current.file]))), words)
            self.first.say(first_name(timeline))
            self.last.say(snapshot_name(timeline, snapshots[-1]))
            self.to_best.setVisible(best_of(timeline, self.feed.scoring) not in (None, timeline.current))


class CurvePicker(Picker):
    def __init__(self, scorer: Scorer, files: FileDialogs) -> None:
        super().__init__(tr("Score on my pairs"), self._fill)
        self._scorer, self._files = scorer, files

    def _fill(self, menu: QMenu) -> None:
        scorer, feed = self._scorer, self._scorer.session.feed
        if not (feed.scene and (timeline := feed.scene.run.checkpoint.timeline).snapshots):
            return
        own = scoring_of(timeline, feed.scoring)
        if scorer.file:
            measures = ["loss"] if isinstance(scorer.file.lines[0], str) else MEASURE_NAMES
            text = tr("{measure} on {file}")
            choices = [(each, text.format(measure=tr(MEASURE_NAMES[each]), file=scorer.file.name)) for each in measures]
            add_choices(menu, choices, own and own.validation.measure, scorer.score)
        menu.addAction(tr("My file of pairs…"), partial(pick_pairs, self._files, scorer, scorer.score))
        if scorer.running:
            menu.addAction(tr("Stop scoring"), scorer.stop)
        if own:
            menu.addAction(tr("Only what the training logged"), scorer.hide)
