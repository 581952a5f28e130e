"""Playing a lesson in the live app."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...model.checkpoint.typed_token import token_for
from ...model.formats.trust import is_code, needs_download, opens_unasked
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.workspace import Workspace
from ..state import navigation
from ..state.intents import BackToCard
from ..state.request import Moment
from ..state.scene import Display, Hover, Scene
from ..state.selection import opening_heads
from ..style.translation import current_language
from .lesson import CardDisplay, Lesson, LessonCard, Text, bundled_lessons, filled, in_language


@dataclass(frozen=True)
class PlayLesson:
    """An intent. It is here, and not with the others, since the state knows no lessons."""

    lesson: Lesson
    index: int


class LessonPlayer(QObject):
    """A card takes one click or several. Each click has a card of its own, made from the one that was written."""

    changed = Signal()
    view_wanted = Signal(str)

    def __init__(self, work: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._work, self._session = work, work.session
        self.lesson: Lesson | None = None
        self.index = self.click = 0
        self.card: LessonCard | None = None  # the one in force, which may be another's offline stand-in
        self.scene: Scene | None = None  # as the card set it up; its words stay about this, wherever the student goes
        self.download = ""  # what the card would like to have downloaded
        self._clicks: list[LessonCard] = []
        self._elsewhere = False  # the student has changed the view
        # Where the student was, since a card's settings mustn't outlast the lesson.
        self._before: Moment | None = None
        self._own: dict[str, Any] = {}  # the user's values of the display's fields that the card has set
        self.editing = False  # then a card shows as it will to others, whatever the user's own display is
        self._session.feed.changed.connect(self._follow)
        self._session.runs.settled.connect(self._follow)
        self._session.feed.asked.connect(self._carry_out)

    def copy_from(self, other: LessonPlayer) -> None:
        self.lesson, self.index, self.card, self.scene = other.lesson, other.index, other.card, other.scene

    def course(self) -> list[Lesson]:
        return bundled_lessons(current_language())

    def play(self, lesson: Lesson, index: int = 0, click: int = 0, *, may_download: bool = False) -> None:
        card = lesson.cards[index]
        self._before = self._before if self.lesson else self._session.moment()
        self._leave_card()
        self.lesson, self.index, self.click, self.scene, self.download = lesson, index, click, None, ""
        self._clicks = []
        missing = [name for name in card.checkpoints() if needs_download(name)]
        if not _may_open(card, may_download):
            self.download, card = next(iter(missing), ""), card.offline
        self.card = card if card and _may_open(card, may_download) else None
        if self.card:
            self._session.ask(self.card.moment(), then=partial(self._arrive, self.card))
        elif not self.download:
            self._session.feed.failed.emit(
                AttnscopeError(
                    tr("A lesson can't open an adapter or a network path. Open it yourself if you trust it.")
                )
            )
        self.changed.emit()

    def reword(self, lesson: Lesson) -> None:
        """The same lesson but for its words, so the app stays as it is."""
        self.lesson = lesson
        if self.card and self.scene and not self.download:
            self._clicks = lesson.cards[self.index].clicks(self._clicks[0].step, len(self.scene.hypothesis))
            self.card = self._clicks[self.click]
        self.changed.emit()

    @property
    def click_count(self) -> int:
        return len(self._clicks)

    @property
    def then_index(self) -> int | None:
        """Which of the card's `then` is in force."""
        then = self.lesson.cards[self.index].then if self.lesson and not self.download else ()
        index = self.click - (len(self._clicks) - len(then))
        return index if self._clicks and then and index >= 0 else None

    @property
    def plays_on(self) -> bool:
        """Whether the next click only takes a step, with the same words."""
        return self.click + 1 < len(self._clicks) - len(self._clicks[0].then)

    @property
    def written(self) -> Text:
        """The present click's words, with their placeholders."""
        card = self.lesson.cards[self.index] if self.lesson else LessonCard(say="")
        clicks = card.then[: 0 if self.then_index is None else self.then_index + 1]
        return next(each.say for each in reversed([card, *clicks]) if each.say is not None)

    @property
    def own_display(self) -> Display:
        return replace(self._session.feed.display, **self._own)

    def move_on(self, by: int) -> None:
        """To the next or previous click, card or bundled lesson. Going back from elsewhere leads to the card first."""
        if by < 0 and self.wandered:
            self.come_back()
        elif self.lesson and self.scene and 0 <= self.click + by < len(self._clicks):
            self.click += by
            self._set_up(self.scene) if self.on_its_run else self.come_back()
        elif onward := self.neighbour(by):
            self.play(*onward, 0 if by > 0 else -1)

    def neighbour(self, by: int) -> tuple[Lesson, int] | None:
        """The card before or after this one."""
        if self.lesson and 0 <= self.index + by < len(self.lesson.cards):
            return self.lesson, self.index + by
        course = self.course()
        if self.lesson in course and 0 <= (number := course.index(self.lesson) + by) < len(course):
            return course[number], 0 if by > 0 else len(course[number].cards) - 1
        return None

    def can_move(self, by: int) -> bool:
        return bool(self.neighbour(by) or (self.scene and 0 <= self.click + by < len(self._clicks)))

    def come_back(self, may_download: bool = False) -> None:
        if self.lesson:
            self.play(self.lesson, self.index, self.click, may_download=may_download)

    def translate_from(self, course: list[Lesson]) -> None:
        """After a change of language: the same card of the other course."""
        if self.lesson in course and (lesson := self.course()[course.index(self.lesson)]) is not self.lesson:
            self.play(lesson, min(self.index, len(lesson.cards) - 1))

    def note_view(self, name: str) -> None:
        self._elsewhere = bool(self.card and name != self.card.view)
        self._follow()

    def stop(self, go_back: bool = True) -> None:
        self._leave_card()
        self.lesson = self.card = self.scene = None
        feed = self._session.feed
        feed.set_display(stage="", **self._own)
        self._own, self._clicks = {}, []
        feed.move(navigation.with_spotlight, ())
        feed.point_at(Hover(), rest=True)
        if self._before and go_back:
            self._session.ask(self._before)
        self._before = None
        self.changed.emit()

    @property
    def wandered(self) -> bool:
        here, there = self._session.scene, self.scene
        return bool(here and there and (self._elsewhere or _place(here, self.editing) != _place(there, self.editing)))

    @property
    def refused(self) -> bool:
        """Whether the card's run failed, or was cancelled."""
        return bool(self.card and not (self.scene or self._session.runs.awaiting))

    @property
    def on_its_run(self) -> bool:
        return bool(self.scene and self._session.scene and self.scene.run is self._session.scene.run)

    def heading(self) -> str:
        if not (lesson := self.lesson):
            return ""
        number = f"{self.course().index(lesson) + 1}. " if lesson in self.course() else ""
        return f"{number}{in_language(lesson.title, current_language())}  ·  {self.index + 1} / {len(lesson.cards)}"

    def words(self) -> str:
        if self.card and self.scene and (here := self._session.scene):
            scene = self.scene if self.wandered else replace(self.scene, display=here.display, revealed=here.revealed)
            return filled(in_language(self.card.say, current_language()), scene)
        if self.refused:
            return tr("This card could not be set up. Try it again, or go on to the next.")
        return tr("This card needs {name}.").format(name=self.download) if self.download and not self.card else "…"

    def _leave_card(self) -> None:
        if self.card and self.card.train and self._work.training.for_lesson:
            self._work.training.pause()

    def _arrive(self, card: LessonCard) -> None:
        if not (self.lesson and (scene := self._session.scene)):
            return
        card = card if self.download else self.lesson.cards[self.index]  # it may have been reworded meanwhile
        self._session.worker.cancel("heads")  # a later pick would count as wandering off the card
        self._clicks = card.clicks(scene.step.number, len(scene.hypothesis))
        self.click = min(self.click, len(self._clicks) - 1) % len(self._clicks)
        if card.compare:
            self._work.comparer.chosen = card.compare.differences()
        if card.train:
            self._work.training.demonstrate(card.train.task, card.train.steps, card.train.mistake)
        self._set_up(scene)

    def _set_up(self, scene: Scene) -> None:
        self.card, self.scene, self._elsewhere = self._clicks[self.click], None, False
        card, feed = self.card, self._session.feed
        shown = {
            "attention": card.attention,
            "stage": card.stage,
            "source_token": card.source_token,
            "whole_tree": False,
            "cell": None,
            "method": card.method,
        }
        changes = card.display.changes() | ({"glosses": True} if card.glosses else {})
        if self.editing:
            changes = {name: getattr(Display(), name) for name in ("glosses", *CardDisplay.__struct_fields__)} | changes
        own = self.own_display
        self._own = {name: getattr(own, name) for name in changes}
        scene = replace(scene, display=replace(own, **shown | changes))
        scene = navigation.to_operation(navigation.to_step(scene, card.step), card.operation)
        scene = replace(scene, heads=opening_heads(scene.run, card.moment().heads), spotlight=card.spotlight)
        scene = navigation.with_versus(scene, _versus(card, scene))
        self.view_wanted.emit(card.view)
        feed.show(scene)
        self.scene = scene
        feed.point_at(_pointed(card, scene), rest=True)
        self.changed.emit()

    def _carry_out(self, intent: object) -> None:
        if isinstance(intent, PlayLesson):
            self.play(intent.lesson, intent.index)
        elif isinstance(intent, BackToCard):
            self.come_back()

    def _follow(self) -> None:
        if self.wandered:
            self._session.feed.move(navigation.with_spotlight, ())
        if self.lesson:
            self.changed.emit()


def _may_open(card: LessonCard, may_download: bool) -> bool:
    """A download is the user's to allow, and only that of the card's own model."""
    first, *others = card.checkpoints()
    return (opens_unasked(first) or (may_download and not is_code(first))) and all(map(opens_unasked, others))


def _place(scene: Scene, editing: bool) -> tuple[object, ...]:
    display = scene.display
    return (
        scene.choice,
        scene.heads,
        display if editing else (display.operation, display.walked, display.stage, display.method, display.versus),
    )


def _versus(card: LessonCard, scene: Scene) -> int | None:
    """None for a token that the model doesn't have."""
    with suppress(AttnscopeError):
        return token_for(scene.run.checkpoint, card.versus) if card.versus else None
    return None


def _pointed(card: LessonCard, scene: Scene) -> Hover:
    if card.point == "focus":
        kind = "cross" if "cross" in scene.heads and "self" not in card.view else "self"
        key = int(np.argmax(scene.hypothesis.row(scene.index, scene.heads[kind])))
        return (
            Hover(source=key, query=scene.position)
            if scene.hypothesis.over_source(kind)
            else Hover(key=key, query=scene.position)
        )
    named = {what: int(number) for what, number in (each.split(":") for each in card.point.split())}
    return Hover(named.get("source"), named.get("token"), named.get("row"))
