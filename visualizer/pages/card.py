"""A view in a frame, with its title and its own controls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QMenu, QPushButton, QWidget

from ...model.analysis.hypothesis.maps import Head
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..control.session import Session
from ..state.scene import Scene
from ..style import wording
from ..views.view import View
from ..widgets.controls import Caption, Picker, add_choices, button, field, label
from ..widgets.layouts import column, restyle, row, show_only


class Card(QFrame):
    enlarged = Signal()  # or back again
    exported = Signal(object, bool)  # the view, and whether to the clipboard

    def __init__(
        self,
        view: View,
        *controls: QWidget,
        links: Sequence[QWidget] = (),
        below: QLayout | None = None,
        subtitle: bool = True,
    ) -> None:
        super().__init__()
        self.view = view
        self.setObjectName("card")
        self._title, self._subtitle = label(view.title(), "title"), Caption()
        restyle(self._title, "tone", view.tone())
        self._subtitled, self.note = subtitle, ""
        self.toggle = button("↗", self.enlarged.emit, "quiet", tr("Enlarge this card"))
        self._links = [link for link in links if isinstance(link, QPushButton)]
        self._more = Picker(tr("more"), lambda menu: [menu.addAction(link.text(), link.click) for link in self._links])
        self._more.hide()
        heading = row(self._title, *controls, (self._subtitle, 1), *links, self._more, self.toggle, spacing=5)
        self._heading = heading
        self.setLayout(column(heading, *filter(None, [below]), (view, 1), spacing=3, margins=(12, 7, 9, 7)))
        view.feed.changed.connect(self.refresh)
        view.feed.touched.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible() and (scene := self.view.feed.scene or not self.view.needs_scene):
            subtitle = self.view.subtitle(scene) if self._subtitled else ""  # pyright: ignore[reportArgumentType]
            self._subtitle.say(self.note or subtitle, " ")  # half a hint is worse than none

    def set_enlarged(self, enlarged: bool) -> None:
        self.toggle.setText(tr("✕ Back") if enlarged else "↗")
        self.toggle.setToolTip(tr("Show the other cards again (Esc)") if enlarged else tr("Enlarge this card"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Links that don't fit fold into a menu."""
        parts = (self._heading.itemAt(index) for index in range(self._heading.count()))
        widgets = [
            widget
            for part in parts
            if part and (widget := part.widget()) and widget not in (self._more, self._subtitle)
        ]
        folded = bool(self._links) and sum(each.sizeHint().width() + 8 for each in widgets) + 24 > self.width()
        show_only([self._more, *self._links], [self._more] if folded else self._links)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Copy as an image"), lambda: self.exported.emit(self.view, True))
        menu.addAction(tr("Export…"), lambda: self.exported.emit(self.view, False))
        menu.popup(event.globalPos())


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
            choices = [(index, _name(part, index)) for index in [*range(count), *[None] * self._means]]
            add_choices(
                menu, choices, getattr(head, part), lambda index: self.feed.set_head(replace(head, **{part: index}))
            )


class AttentionPicker(Follower):
    def __init__(
        self, session: Session, current: Callable[[Scene], Head], setting: str = "attention", **picking: Any
    ) -> None:
        super().__init__(session)
        self._setting = setting  # the field of Display that holds the kind
        self._session, self._current, self._kind = session, current, Picker(tr("Kind"), self._fill)
        self.setLayout(row(self._kind, HeadPicker(session, current, **picking), spacing=0))

    def refresh(self, scene: Scene) -> None:
        self._kind.say(tr(wording.KINDS[self._current(scene).kind]))

    def _fill(self, menu: QMenu) -> None:
        if scene := self.feed.scene:
            choices = [(kind, tr(wording.KINDS[kind])) for kind in ("self", "cross") if kind in scene.heads]
            add_choices(
                menu,
                choices,
                self._current(scene).kind,
                lambda kind: self._session.set_display(**{self._setting: kind}),
            )


class TargetField(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.edit = field(
            tr("Target"),
            lambda text: session.set_options(target=text.strip() or None),
            tr("Type a target, and press Enter"),
        )
        self.setLayout(row(label(tr("Target"), "muted"), (self.edit, 1), margins=(2, 2, 2, 2)))

    def refresh(self, scene: Scene) -> None:
        if not self.edit.hasFocus() and self.edit.text() != (text := scene.run.settings.target or ""):
            self.edit.setText(text)


def _name(part: str, index: int | None) -> str:
    return wording.layer_name(index) if part == "layer" else wording.head_name(index)
