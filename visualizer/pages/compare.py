"""The Compare page: two checkpoints, snapshots, strategies or sentences on one timeline."""

from PySide6.QtWidgets import QMenu

from ...model.catalog import split_stage
from ...model.language import tr
from .. import wording
from ..card import AttentionPicker, Card, Follower, TargetField
from ..documents import Documents
from ..header import strategy_switch
from ..plots.compare import DistributionsView, MapsView, OutputsView, compared_head
from ..rival import Rival
from ..session import Session
from ..state import Scene
from ..widgets import Picker, add_choices, column, field, label, row
from .page import Page


class ComparePage(Page):
    def __init__(self, session: Session, rival: Rival, documents: Documents) -> None:
        super().__init__(session)
        self.controls = _RivalControls(rival, documents)
        outputs = self.add("outputs", Card(OutputsView(rival)))
        maps = self.add("maps", Card(MapsView(rival), AttentionPicker(session, compared_head, "compared")))
        distributions = self.add("distributions", Card(DistributionsView(rival)))
        self.setLayout(
            column(row((self.controls, 3), (TargetField(session), 1)), outputs, (row((maps, 3), (distributions, 1)), 1))
        )


class _RivalControls(Follower):
    def __init__(self, rival: Rival, documents: Documents) -> None:
        super().__init__(rival.session)
        self._rival, self._documents = rival, documents
        self.checkpoint, self.snapshot = (
            Picker(tr("Checkpoint"), self._fill_checkpoints, "small"),
            Picker(tr("Snapshot"), self._fill_stages, "small"),
        )
        self.strategy = strategy_switch("small")
        self.strategy.chosen.connect(lambda name: rival.change(strategy=name))
        self.sentence = field(
            tr("The other sentence"),
            lambda text: rival.change(text=text.strip() or None),
            tr("the same sentence, or type another"),
        )
        self.setLayout(
            row(
                label(tr("Compare with B:"), "title"), self.checkpoint, self.snapshot, self.strategy, (self.sentence, 1)
            )
        )
        self.sentence.setText((rival.chosen and rival.chosen.text) or "")
        rival.session.touched.connect(self._follow)

    def refresh(self, scene: Scene) -> None:
        request, held = self._rival.request(scene), self._rival.checkpoint
        self.checkpoint.say(wording.checkpoint_name(split_stage(request.checkpoint)[0], request.weights), 36)
        self.strategy.choose(request.options.get("strategy", "greedy"))
        step = split_stage(request.checkpoint)[1]
        self.snapshot.setVisible(bool(held and held.timeline.stages))
        self.snapshot.say(tr("final") if step is None else tr("after {steps} training steps").format(steps=f"{step:,}"))

    def _fill_checkpoints(self, menu: QMenu) -> None:
        if scene := self.stage.scene:
            self._documents.checkpoints.fill(menu, self._rival.request(scene), self._rival.choose)

    def _fill_stages(self, menu: QMenu) -> None:
        if held := self._rival.checkpoint:
            choices = [
                (each.name, tr("after {steps} training steps").format(steps=f"{each.step:,}"))
                for each in held.timeline.stages
            ]
            add_choices(menu, choices, held.name, lambda name: self._rival.change(checkpoint=name, weights=None))
