"""Playing a lesson in the live app, and the bar that shows its present card."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame

from ...model.analysis.inside.operations import operations
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.transformer.transformer import Transformer
from ..control.downloads import needs_download
from ..control.session import Session
from ..control.trust import is_code, opens_unasked
from ..state.scene import Hover, Moment, Scene
from ..style.translation import current_language
from ..widgets.controls import Caption, button, label
from ..widgets.layouts import column, row
from .lesson import Lesson, LessonCard, filled, in_language


class LessonPlayer(QObject):
    changed = Signal()
    view_wanted = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.lesson: Lesson | None = None
        self.index = 0
        self.card: LessonCard | None = None  # the one in force, which may be another's offline stand-in
        self.scene: Scene | None = None  # as the card set it up; its words stay about this, wherever the student goes
        self.download = ""  # what the card would like to have downloaded
        self._before: Moment | None = None  # where the student was, since a card's settings mustn't outlast the lesson
        session.changed.connect(self._follow)
        session.settled.connect(self._follow)

    def copy_from(self, other: "LessonPlayer") -> None:
        self.lesson, self.index, self.card, self.scene = other.lesson, other.index, other.card, other.scene

    def play(self, lesson: Lesson, index: int = 0, *, may_download: bool = False) -> None:
        card = lesson.cards[index]
        self._before = self._before if self.lesson else self._session.moment()
        self.lesson, self.index, self.scene, self.download = lesson, index, None, ""
        if not is_code(card.checkpoint) and needs_download(card.checkpoint) and not may_download:
            self.download, card = card.checkpoint, card.offline
        elif not (may_download or opens_unasked(card.checkpoint)):
            card = card.offline
        self.card = (
            card if card and (may_download or opens_unasked(card.checkpoint)) and not is_code(card.checkpoint) else None
        )
        if self.card:
            self._session.ask(self.card.moment(), then=self._arrive)
        elif not self.download:
            self._session.failed.emit(
                AttnscopeError(
                    tr("A lesson can't open an adapter or a network path. Open it yourself if you trust it.")
                )
            )
        self.changed.emit()

    def move_on(self, by: int) -> bool:
        if not self.lesson:
            return False
        if 0 <= self.index + by < len(self.lesson.cards):
            self.play(self.lesson, self.index + by)
        return True

    def come_back(self, may_download: bool = False) -> None:
        if self.lesson:
            self.play(self.lesson, self.index, may_download=may_download)

    def stop(self) -> None:
        self.lesson = self.card = self.scene = None
        self._session.point_at(Hover(), rest=True)
        if self._before:
            self._session.ask(self._before)
        self.changed.emit()

    @property
    def wandered(self) -> bool:
        here, there = self._session.scene, self.scene
        return bool(here and there and (here.choice is not there.choice or here.heads != there.heads))

    @property
    def refused(self) -> bool:
        """Whether the card's run failed, or was cancelled."""
        return bool(self.card and not (self.scene or self._session.awaiting))

    def heading(self) -> str:
        lesson = self.lesson
        return (
            f"{in_language(lesson.title, current_language())}  ·  {self.index + 1} / {len(lesson.cards)}"
            if lesson
            else ""
        )

    def words(self) -> str:
        if self.card and self.scene and (here := self._session.scene):
            scene = self.scene if self.wandered else replace(self.scene, display=here.display, revealed=here.revealed)
            return filled(in_language(self.card.say, current_language()), scene)
        if self.refused:
            return tr("This card could not be set up. Try it again, or go on to the next.")
        return tr("This card needs {name}.").format(name=self.download) if self.download and not self.card else "…"

    def _arrive(self) -> None:
        if not (self.card and (scene := self._session.scene)):
            return
        card, model, place = self.card, scene.run.checkpoint.model, 0
        if isinstance(model, Transformer):
            names = [each.key for each in operations(model.config)]
            place = names.index(card.operation) if card.operation in names else 0
        self._session.set_display(operation=place, attention=card.attention)
        self.scene = self._session.scene
        self.view_wanted.emit(card.view)
        self._session.point_at(_pointed(card, scene), rest=True)
        self.changed.emit()

    def _follow(self) -> None:
        if self.lesson:
            self.changed.emit()


def _pointed(card: LessonCard, scene: Scene) -> Hover:
    what, _, number = card.point.partition(":")
    if what == "focus":
        kind = "cross" if "cross" in scene.heads and "self" not in card.view else "self"
        key = int(np.argmax(scene.hypothesis.row(scene.index, scene.heads[kind])))
        return (
            Hover(source=key, query=scene.position)
            if scene.hypothesis.over_source(kind)
            else Hover(key=key, query=scene.position)
        )
    return Hover(**{{"source": "source", "token": "key", "row": "query"}[what]: int(number)}) if what else Hover()


class LessonBar(QFrame):
    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self.setObjectName("lesson")
        self._heading, self.words = Caption(), label("", "prose", wrap=True)
        self.download = button(tr("Download the model"), lambda: player.come_back(may_download=True), "small")
        self.come_back = button(tr("Back to the card"), player.come_back, "small")
        self.previous = button("←", lambda: player.move_on(-1), tip=tr("Previous card (Page Up)"))
        self.next = button(tr("Next card"), lambda: player.move_on(1), "primary", "Page Down")
        leave = button("✕", player.stop, "quiet", tr("Leave the lesson"))
        text = column(self._heading, self.words, spacing=1)
        self.setLayout(
            row((text, 1), self.download, self.come_back, self.previous, self.next, leave, margins=(14, 7, 8, 8))
        )
        self.hide()
        player.changed.connect(self.refresh)

    def refresh(self) -> None:
        player = self._player
        self.setVisible(player.lesson is not None)
        if lesson := player.lesson:
            self._heading.say(player.heading())
            if (
                player.scene or player.refused or not player.card
            ):  # until then the last words stay, so that the page doesn't jump
                self.words.setText(player.words())
            self.download.setVisible(bool(player.download))
            self.come_back.setVisible(player.wandered or player.refused)
            self.previous.setEnabled(player.index > 0)
            self.next.setEnabled(player.index + 1 < len(lesson.cards))
