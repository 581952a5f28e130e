"""The Inside a step page: every number of one step, and what happens if you change it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.inside.lens import check_lens
from ...model.analysis.inside.trace import engine_of
from ...model.support.errors import AttnscopeError
from ...model.support.language import mark, tr
from ..control.feed import SceneFeed
from ..control.session import Session
from ..state import navigation
from ..state.scene import Scene
from ..state.selection import (
    attention_shown,
    followed_head,
    head_in,
    operation_in,
    operation_shown,
    second_source,
    stages_of,
    walked_kind,
    walked_position,
    walks_encoder,
)
from ..style import wording
from ..views.decode.heatmap import HeatmapView
from ..views.inside.arithmetic import ArithmeticView
from ..views.inside.effect import EffectView
from ..views.inside.forcing import ForcingView, MasksView
from ..views.inside.inputs import PositionsView, TokensView
from ..views.inside.step_tables import LensView, StepTableView
from ..views.inside.walk import WalkView
from ..views.whole.model import ModelView
from ..widgets.controls import Picker, add_choices, button, field, label
from ..widgets.layouts import column, row
from .card import Card
from .page import TopicPage
from .scene_controls import AttentionPicker, Follower, HeadPicker, TargetField
from .services import Services
from .what_if_controls import WhatIfControls

TOPICS = {
    "model": (mark("The model"), ["model"]),
    "tokens": (mark("Tokens"), ["tokens"]),
    "positions": (mark("Positions"), ["positions"]),
    "inside": (mark("The walk"), ["inside"]),
    "arithmetic": (mark("Arithmetic"), ["arithmetic"]),
    "steps": (mark("Step table"), ["steps"]),
    "lens": (mark("Logit lens"), ["lens"]),
    "forcing": (mark("In training"), ["forcing", "masks"]),
    "what-if": (mark("What if"), ["what-if", "changed self", "changed cross"]),
}

STAGE_NAMES = {
    "": mark("all stages"),
    "vectors": mark("queries and keys"),
    "scores": mark("scores"),
    "scaled": mark("scaled"),
    "biased": mark("+ position bias"),
    "masked": mark("masked"),
    "weights": mark("weights"),
    "values": mark("weighted values"),
}


class InsidePage(TopicPage):
    TOPICS = TOPICS

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        moves = [
            button(
                tr("↑ Previous operation"), lambda: session.feed.move(navigation.walk_on, -1), "small", "↑, Page Up"
            ),
            button(tr("↓ Next operation"), lambda: session.feed.move(navigation.walk_on, 1), "small", "↓, Page Down"),
        ]
        followed = HeadPicker(session.feed, followed_head)
        self.target, self.second_pair = TargetField(session), _SecondPair(session)
        cards = {
            "model": Card(ModelView(session.feed)),
            "tokens": Card(TokensView(session.feed)),
            "positions": Card(PositionsView(session.feed)),
            "inside": Card(WalkView(session.feed), _WalkControls(session), links=moves),
            "arithmetic": Card(
                ArithmeticView(session.feed),
                AttentionPicker(session, attention_shown, means=False),
                _StagePicker(session.feed),
            ),
            "steps": Card(StepTableView(session.feed), followed, subtitle=False),
            "lens": Card(LensView(session.feed)),
            "forcing": Card(ForcingView(session.feed), below=row(self.target)),
            "masks": Card(MasksView(session.feed), below=row(self.second_pair)),
            "what-if": Card(EffectView(session.feed)),
        }
        for kind in ("self", "cross"):
            picker = HeadPicker(session.feed, lambda scene, kind=kind: scene.heads.get(kind))
            cards[f"changed {kind}"] = Card(HeatmapView(session.feed, kind), picker, subtitle=False)
        for name, card in cards.items():
            self.add(name, card)
        self.controls = WhatIfControls(session)
        *plain, effect, own, cross = cards.values()
        changes = column((effect, 6), (row((own, 1), (cross, 1)), 5))
        self.setLayout(
            column(row(self.topics, None), (row(*((each, 1) for each in plain), self.controls, (changes, 1)), 1))
        )
        session.runs.settled.connect(self._grey_out)
        self._grey_out()
        self.arrange()

    def _grey_out(self) -> None:
        if not (scene := self.session.scene):
            return
        for topic, control in self.topics.buttons.items():
            reason = ""
            try:
                recorded = topic in ("model", "tokens", "steps")
                if topic == "lens":
                    check_lens(scene.run)
                elif topic in ("inside", "positions") or not (recorded or scene.run.checkpoint.has_weights):
                    engine_of(scene.run)
            except AttnscopeError as error:
                reason = str(error)
            control.setEnabled(not reason)
            control.setToolTip(reason)

    def arrange(self) -> None:
        self.controls.setVisible(self.topic == "what-if" and not self.enlarged)
        super().arrange()


class _WalkControls(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self.stack = Picker(tr("Encoder or decoder"), self._fill_stacks)
        self.token = Picker(tr("The source token to follow"), self._fill_tokens)
        self._layer = Picker(tr("Layer"), self._fill_layers)
        heads = HeadPicker(session.feed, self._head, means=False, parts=("head",))
        self.setLayout(row(self.stack, self.token, self._layer, heads, spacing=0))

    def _head(self, scene: Scene) -> Head | None:
        head = head_in("inside", scene)
        return head and replace(head, head=head.head or 0)

    def _layers(self, scene: Scene) -> int:
        return scene.run.checkpoint.traits.heads[walked_kind(scene, "self")][0]

    def refresh(self, scene: Scene) -> None:
        operation, encoding = operation_shown(scene), walks_encoder(scene)
        self.stack.setVisible(operation is not None and "encoder" in scene.heads)
        self.stack.say(tr("encoder") if encoding else tr("decoder"))
        self.token.setVisible(operation is not None and encoding)
        self.token.say(f"“{scene.run.source.labels[walked_position(scene)]}”" if encoding else "", 14)
        self._layer.setVisible(operation is not None)
        if operation:
            self._layer.say(
                wording.layer_name(self._layers(scene) - 1 if operation.part == "output" else operation.layer)
            )

    def _fill_stacks(self, menu: QMenu) -> None:
        now = "encoder:" if self.feed.scene and walks_encoder(self.feed.scene) else ""
        add_choices(
            menu,
            [("encoder:", tr("encoder")), ("", tr("decoder"))],
            now,
            partial(self.feed.move, navigation.to_operation),
        )

    def _fill_tokens(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            tokens = enumerate(scene.run.source.labels)
            add_choices(menu, tokens, walked_position(scene), lambda at: self.feed.set_display(source_token=at))

    def _fill_layers(self, menu: QMenu) -> None:
        if (scene := self.feed.scene) and (now := operation_shown(scene)):
            box, part = ("self", "self") if now.part in ("input", "output") else (now.box, now.part)
            choices = [(layer, wording.layer_name(layer)) for layer in range(self._layers(scene))]
            add_choices(
                menu,
                choices,
                now.layer,
                lambda layer: self.feed.set_display(operation=operation_in(scene, box, part, layer)),
            )


class _StagePicker(Follower):
    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self.picker = Picker(tr("Stage"), self._fill)
        self.setLayout(row(self.picker))

    def refresh(self, scene: Scene) -> None:
        self.picker.say(tr(STAGE_NAMES[scene.display.stage]))

    def _fill(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            choices = [(stage, tr(STAGE_NAMES[stage])) for stage in ("", *stages_of(scene))]
            add_choices(menu, choices, scene.display.stage, lambda stage: self.feed.set_display(stage=stage))


class _SecondPair(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self._shown = "", ""
        self.edits = [
            field(
                name,
                lambda _: session.feed.set_display(second_pair=tuple(edit.text() for edit in self.edits)),
                tr("the model's own output"),
            )
            for name in (tr("The second pair's source"), tr("The second pair's target"))
        ]
        self.setLayout(
            row(
                label(tr("Second pair"), "muted"),
                (self.edits[0], 1),
                label("→"),
                (self.edits[1], 1),
                margins=(2, 2, 2, 2),
            )
        )

    def refresh(self, scene: Scene) -> None:
        self.edits[0].setPlaceholderText(second_source(scene))
        if self._shown != scene.display.second_pair:
            self._shown = scene.display.second_pair
            for edit, text in zip(self.edits, self._shown):
                edit.setText(text)
