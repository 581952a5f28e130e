"""The Compare page: two checkpoints, snapshots, strategies or sentences on one timeline."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.timeline import Timeline
from ...model.support.language import tr
from ..control.comparer import Comparer
from ..state.request import Request
from ..state.scene import Scene
from ..state.selection import compared_head
from ..style.models import checkpoint_name
from ..style.snapshots import snapshot_name
from ..views.changes import ChangesView
from ..views.compare import DistributionsView, MapsView, OutputsView
from ..views.why.patching import PatchingView
from ..widgets.controls import Picker, Segments, button, escaped, field, label
from ..widgets.layouts import column, row
from .card import Card
from .checkpoint_menu import Choose
from .page import Page
from .scene_controls import AttentionPicker, Follower, TargetField, strategy_switch
from .services import Services
from .snapshot_controls import SnapshotPicker, fill_snapshots, pick_pairs


class ComparePage(Page):
    choices = "enlarged", "topic"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        comparer = services.work.comparer
        self.controls, source = (
            SecondRunControls(comparer, services.checkpoints.fill),
            (session.feed, comparer.compared),
        )
        outputs = self.add("outputs", Card(OutputsView(*source)))
        maps = self.add("maps", Card(MapsView(*source), AttentionPicker(session, compared_head, "compared")))
        distributions = self.add("distributions", Card(DistributionsView(*source)))
        patching = self.add("patching", Card(PatchingView(session.feed, comparer.patched)))
        self.file = button(tr("My file of pairs…"), partial(pick_pairs, services.files, services.work.scorer), "small")
        changes = self.add("changes", Card(ChangesView(session.feed, services.work.changes.result), self.file))
        topics = {"maps": tr("Both heatmaps"), "patching": tr("What carries it?"), "changes": tr("Better or worse?")}
        self.topic, self.topics = "maps", Segments(topics, "small")
        self.topics.chosen.connect(self.bring)
        self.snapshot = SnapshotPicker(session)
        top = row(self.snapshot, (self.controls, 3), (TargetField(session), 1))
        lower = row((maps, 3), (patching, 3), (changes, 3), (distributions, 1))
        self.setLayout(column(top, outputs, row(self.topics, None), (lower, 1)))
        session.feed.touched.connect(self._name_file)
        self._name_file()
        self.arrange()

    def _name_file(self) -> None:
        if file := self.services.work.scorer.file:
            self.file.setText(escaped(file.name, 30) + "…")

    def usual_cards(self) -> list[str]:
        return ["outputs", self.topic, *(["distributions"] if self.topic != "changes" else [])]

    def bring(self, name: str) -> None:
        self.topic = name if name in self.topics.buttons else "maps"
        if self.topic != "changes":
            self.services.work.changes.leave_off()
        self.enlarge(None)

    def arrange(self) -> None:
        self.topics.choose(self.topic)
        self.topics.setVisible(not self.enlarged)
        super().arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.feed.answers.leave_off()
        self.services.work.changes.leave_off()


class SecondRunControls(Follower):
    def __init__(self, comparer: Comparer, fill_checkpoints: Callable[[QMenu, Request, Choose], object]) -> None:
        super().__init__(comparer.session.feed)
        self._comparer, self._fill = comparer, fill_checkpoints
        self.checkpoint, self.snapshot = (
            Picker(tr("Checkpoint"), self._fill_checkpoints, "small"),
            Picker(tr("Snapshot"), self._fill_snapshots, "small"),
        )
        self.strategy = strategy_switch("small")
        self.strategy.chosen.connect(lambda name: comparer.change(strategy=name))
        self.sentence = field(
            tr("The other sentence"),
            lambda text: comparer.change(text=text.strip() or None),
            tr("another sentence"),
        )
        self.setLayout(
            row(
                label(tr("Compare with B:"), "title"), self.checkpoint, self.snapshot, self.strategy, (self.sentence, 1)
            )
        )
        self._text_shown = ""
        comparer.session.feed.touched.connect(self._follow)

    def refresh(self, scene: Scene) -> None:
        request, held = self._comparer.request(scene), self._comparer.checkpoint
        self.checkpoint.say(checkpoint_name(split_snapshot(request.checkpoint)[0], request.weights), 36)
        if (text := self._comparer.changes(scene).text or "") != self._text_shown:
            self._text_shown = text
            self.sentence.setText(text)
        self.strategy.choose(request.options.get("strategy", "greedy"))
        timeline = held.timeline if held else Timeline()
        self.snapshot.setVisible(bool(timeline.snapshots))
        self.snapshot.say(snapshot_name(timeline) if timeline.snapshots else "", 24)

    def _fill_checkpoints(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            self._fill(menu, self._comparer.request(scene), self._comparer.choose)

    def _fill_snapshots(self, menu: QMenu) -> None:
        if held := self._comparer.checkpoint:
            timeline = held.timeline
            choose = partial(self._comparer.change, weights=timeline.weights, tokenizer=timeline.tokenizer)
            fill_snapshots(menu, timeline, self.feed.scoring, lambda name: choose(checkpoint=name))
