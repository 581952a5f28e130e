"""Playing a lesson in the live app."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.downloads import needs_download
from ..control.session import Session
from ..control.trust import is_code, opens_unasked
from ..state import navigation
from ..state.intents import PlayLesson
from ..state.request import Moment
from ..state.scene import Hover, Scene
from ..style.translation import current_language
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
        session.feed.changed.connect(self._follow)
        session.runs.settled.connect(self._follow)
        session.feed.asked.connect(self._carry_out)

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
            self._session.feed.failed.emit(
                AttnscopeError(
                    tr("A lesson can't open an adapter or a network path. Open it yourself if you trust it.")
                )
            )
        self.changed.emit()

    def move_on(self, by: int) -> None:
        if self.lesson and 0 <= self.index + by < len(self.lesson.cards):
            self.play(self.lesson, self.index + by)

    def come_back(self, may_download: bool = False) -> None:
        if self.lesson:
            self.play(self.lesson, self.index, may_download=may_download)

    def stop(self) -> None:
        self.lesson = self.card = self.scene = None
        self._session.feed.point_at(Hover(), rest=True)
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
        return bool(self.card and not (self.scene or self._session.runs.awaiting))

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
        card = self.card
        self._session.feed.move(navigation.to_operation, card.operation)
        self._session.feed.set_display(attention=card.attention)
        self.scene = self._session.scene
        self.view_wanted.emit(card.view)
        self._session.feed.point_at(_pointed(card, scene), rest=True)
        self.changed.emit()

    def _carry_out(self, intent: object) -> None:
        if isinstance(intent, PlayLesson):
            self.play(intent.lesson, intent.index)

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
