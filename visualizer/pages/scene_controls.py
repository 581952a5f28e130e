"""Controls that show a part of the scene, and change it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QMenu, QWidget

from ...model.analysis.hypothesis.maps import Head
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..control.session import Session
from ..state.intents import ShowHead
from ..state.scene import Scene
from ..style import wording
from ..style.models import STRATEGIES
from ..widgets.controls import Picker, Segments, add_choices, field, label
from ..widgets.layouts import row


class Follower(QWidget):
    """Controls that show the scene's state, and catch up with it only while they are in sight."""

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__()
        self.feed = feed
        feed.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.isVisible() and self.feed.scene:
            self.refresh(self.feed.scene)

    def refresh(self, scene: Scene) -> None:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._follow()
        return super().event(event)


class HeadPicker(Follower):
    """Layer and head, of whichever map `current` names."""

    def __init__(
        self,
        feed: SceneFeed,
        current: Callable[[Scene], Head | None],
        *,
        means: bool = True,
        parts: tuple[str, ...] = ("layer", "head"),
    ) -> None:
        super().__init__(feed)
        self._current, self._means = current, means
        names = {"layer": tr("Layer"), "head": tr("Head")}
        self.pickers = {part: Picker(names[part], lambda menu, part=part: self._fill(menu, part)) for part in parts}
        self.setLayout(row(*self.pickers.values(), spacing=0))

    def refresh(self, scene: Scene) -> None:
        head = self._current(scene)
        for part, picker in self.pickers.items():
            picker.setVisible(head is not None)
            if head:
                picker.say(_name(part, getattr(head, part)))

    def _fill(self, menu: QMenu, part: str) -> None:
        if (scene := self.feed.scene) and (head := self._current(scene)):
            count = scene.run.checkpoint.traits.heads[head.kind][part == "head"]
            choices = [(index, _name(part, index)) for index in [*range(count), *([None] if self._means else [])]]
            add_choices(
                menu,
                choices,
                getattr(head, part),
                lambda index: self.feed.asked.emit(ShowHead(replace(head, **{part: index}))),
            )


class AttentionPicker(Follower):
    def __init__(
        self, session: Session, current: Callable[[Scene], Head], setting: str = "attention", **picking: Any
    ) -> None:
        super().__init__(session.feed)
        self._setting = setting  # the field of Display that holds the kind
        self._session, self._current, self._kind = session, current, Picker(tr("Kind"), self._fill)
        self.setLayout(row(self._kind, HeadPicker(session.feed, current, **picking), spacing=0))

    def refresh(self, scene: Scene) -> None:
        self._kind.say(tr(wording.KINDS[self._current(scene).kind]))

    def _fill(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            choices = [(kind, tr(wording.KINDS[kind])) for kind in ("self", "cross") if kind in scene.heads]
            add_choices(
                menu,
                choices,
                self._current(scene).kind,
                lambda kind: self._session.feed.set_display(**{self._setting: kind}),
            )


class TargetField(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session.feed)
        self.edit = field(
            tr("Target"),
            lambda text: session.set_options(target=text.strip() or None),
            tr("type, then Enter"),
        )
        self.setLayout(row(label(tr("Target"), "muted"), (self.edit, 1), margins=(2, 2, 2, 2)))

    def refresh(self, scene: Scene) -> None:
        if not self.edit.hasFocus() and self.edit.text() != (text := scene.run.settings.target or ""):
            self.edit.setText(text)


def _name(part: str, index: int | None) -> str:
    return wording.layer_name(index) if part == "layer" else wording.head_name(index)


def strategy_switch(role: str) -> Segments:
    return Segments({key: tr(name) for key, name in STRATEGIES.items()}, role)
