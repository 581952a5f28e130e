"""The Compare page: two checkpoints, snapshots, strategies or sentences on one timeline."""

from collections.abc import Callable

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from ...model.checkpoint.catalog import split_snapshot
from ...model.support.language import tr
from ..control.comparer import Comparer
from ..state.request import Request
from ..state.scene import Scene
from ..state.selection import compared_head
from ..style.models import checkpoint_name
from ..views.compare import DistributionsView, MapsView, OutputsView
from ..views.why.patching import PatchingView
from ..widgets.controls import Picker, Segments, field, label
from ..widgets.layouts import column, row
from .card import Card
from .checkpoint_menu import Choose
from .page import Page
from .scene_controls import AttentionPicker, Follower, TargetField, fill_snapshots, strategy_switch
from .services import Services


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
        self.topic, self.topics = (
            "maps",
            Segments({"maps": tr("Both heatmaps"), "patching": tr("What carries it?")}, "small"),
        )
        self.topics.chosen.connect(self.bring)
        lower = row((maps, 3), (patching, 3), (distributions, 1))
        self.setLayout(
            column(row((self.controls, 3), (TargetField(session), 1)), outputs, row(self.topics, None), (lower, 1))
        )
        self.arrange()

    def usual_cards(self) -> list[str]:
        return ["outputs", self.topic, "distributions"]

    def bring(self, name: str) -> None:
        self.topic = "patching" if name == "patching" else "maps"
        self.enlarge(None)

    def arrange(self) -> None:
        self.topics.choose(self.topic)
        self.topics.setVisible(not self.enlarged)
        super().arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.feed.answers.leave_off()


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
        step = split_snapshot(request.checkpoint)[1]
        self.snapshot.setVisible(bool(held and held.timeline.snapshots))
        self.snapshot.say(tr("final") if step is None else tr("step {n}").format(n=f"{step:,}"))

    def _fill_checkpoints(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            self._fill(menu, self._comparer.request(scene), self._comparer.choose)

    def _fill_snapshots(self, menu: QMenu) -> None:
        if held := self._comparer.checkpoint:
            fill_snapshots(menu, held, lambda name: self._comparer.change(checkpoint=name, weights=None))
