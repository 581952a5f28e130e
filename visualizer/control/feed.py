"""All that a view is given: the scene, what has been computed for it, and a way to say what the user asked for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Concatenate

from PySide6.QtCore import QObject, Signal

from ..state import navigation
from ..state.intents import AskWhy, GoInto, GoTo, PointAt, Select, SetDisplay, ShowHead, ShowView
from ..state.scene import Display, Hover, Scene
from ..state.scoring import Scoring
from .answers import Answers
from .computations import Computations
from .worker import Worker


class SceneFeed(QObject):
    changed = Signal()  # the scene
    touched = Signal()  # anything else that views draw: the hover, or an answer that has arrived
    moved = Signal()  # an animation has gone on
    asked = Signal(object)  # one of state/intents.py
    failed = Signal(object)  # an exception to tell the user about

    def __init__(self, worker: Worker, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene: Scene | None = None
        self.display = Display()  # the scene's, and the next one's
        self.scoring: Scoring | None = None  # of a training's snapshots, so it outlives the run
        self.hover = self._resting = Hover()
        self.motion = 1.0  # how far the transition into this step has come
        self.journey = 1.0  # and the token on its way through the model, which takes longer
        self.answers = Answers(worker, self)
        self.computed = Computations(self.answers)
        self.answers.arrived.connect(self.touched)
        self.answers.failed.connect(self.failed)
        self.asked.connect(self._carry_out)
        self.changed.connect(worker.give_way)
        self.touched.connect(worker.give_way)

    def show(self, scene: Scene | None) -> None:
        same_run = scene and self.scene and scene.run is self.scene.run
        if not same_run:
            self.answers.forget()
        if not same_run or (
            self._resting != Hover() and scene and self.scene and scene.choice is not self.scene.choice
        ):
            self.hover = self._resting = Hover()
        self.scene = self.answers.scene = scene
        self.display = scene.display if scene else self.display
        self.changed.emit()

    def move[**P](self, move: Callable[Concatenate[Scene, P], Scene], *arguments: P.args, **keywords: P.kwargs) -> None:
        """Apply a function of state/navigation.py."""
        if self.scene and (moved := move(self.scene, *arguments, **keywords)) is not self.scene:
            self.show(moved)

    def set_display(self, **changes: Any) -> None:
        self.display = replace(self.display, **changes)
        if self.scene:
            self.show(replace(self.scene, display=self.display))

    def point_at(self, hover: Hover, rest: bool = False) -> None:
        """With `rest`, this is also what stays lit whenever the pointer is on nothing, until the step changes."""
        if rest:
            self._resting = hover
        hover = self._resting if hover == Hover() else hover
        if hover != self.hover:
            self.hover = hover
            self.touched.emit()

    def _carry_out(self, intent: object) -> None:
        match intent:
            case GoTo(index):
                self.move(navigation.go, index)
            case Select(choice):
                self.move(navigation.select, choice)
            case ShowHead(head):
                self.move(navigation.with_head, head)
            case SetDisplay(changes):
                self.set_display(**changes)
            case GoInto(thing, part, layer) if self.scene:
                view, scene = navigation.go_into(self.scene, thing, part, layer)
                self.show(scene)
                self.asked.emit(ShowView(view))
            case AskWhy(index, versus) if self.scene:
                self.show(navigation.with_versus(navigation.reveal(navigation.go(self.scene, index)), versus))
                self.asked.emit(ShowView("why"))
            case PointAt(hover):
                self.point_at(hover)
