"""The user's changes to the sentence, checkpoint and settings, each of which can be undone."""

import gc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.settings import READING
from ...model.checkpoint.typed_token import token_for
from ...model.decoding.run import Choice, Run
from ...model.transformer.tap import Kind
from ..state.history import History, Place
from ..state.intents import (
    OpenSentence,
    OpenSnapshot,
    SetOptions,
    Take,
    TakeTyped,
    ToggleEvicted,
    ToggleHead,
    ToggleHidden,
)
from ..state.request import CHECKPOINT_OPTIONS, Moment, Request
from ..state.scene import Scene, moment_of
from .feed import SceneFeed
from .open_checkpoints import OpenCheckpoints
from .run_controller import RunController
from .worker import Guest, Worker

Leave = Callable[[Place | None], object]  # is given the place that is left, as a new run arrives


class Session(QObject):
    reread = Signal()  # weights are to be read from disk again, so what was measured on them may no longer hold

    def __init__(self, device: str = "auto", original: Session | None = None) -> None:
        """With an `original`, a copy for an export to draw, which nothing that the user does from now on can reach."""
        super().__init__()
        self.worker = Guest(original.worker) if original else Worker()
        self.checkpoints = original.checkpoints if original else OpenCheckpoints(device)
        self.feed = SceneFeed(self.worker, self)
        self.runs = RunController(self.worker, self.checkpoints, self.feed)
        self._history = History()
        self.feed.asked.connect(self._carry_out)
        self.runs.arrived.connect(self._let_go)
        if original and (scene := original.scene):
            run = replace(scene.run, searches=list(scene.run.searches))
            self.feed.show(replace(scene, hypothesis=Hypothesis(run, scene.hypothesis.tip)))
            self.feed.scoring = original.feed.scoring
            self.feed.answers.copy_from(original.feed.answers)
            self.runs.copy_from(original.runs)

    @property
    def scene(self) -> Scene | None:
        return self.feed.scene

    def moment(self) -> Moment | None:
        return moment_of(self.scene, self.runs.shown) if self.scene and self.runs.shown else None

    def set_text(self, text: str, gesture: object = None) -> None:
        if text != self.runs.request.text:
            self.ask(self._here(self.runs.request.with_text(text), 1), gesture)

    def set_options(self, gesture: object = None, **changes: Any) -> None:
        request = self.runs.request.with_options(**changes)
        if changes.keys() & set(READING):
            request = request.without("hide", "evict")
        if request != self.runs.request:
            self.ask(self._here(request), gesture)

    def set_checkpoint(self, name: str, weights: str | None = None, tokenizer: str | None = None) -> None:
        request = self.runs.request.without(*CHECKPOINT_OPTIONS)
        request = replace(request, checkpoint=name, weights=weights, tokenizer=tokenizer)
        if self.scene and request.text in self.scene.run.checkpoint.about.examples:
            request = replace(request, text=None)  # only the user's own sentence follows them to another model
        self.checkpoints.forget(request)
        self.reread.emit()
        self.ask(Moment(request), fit_text=True)

    def set_snapshot(self, name: str, gesture: object = None) -> None:
        """Another snapshot of the same training, with all else as it is."""
        at_end = self.scene is not None and self.scene.index == len(self.scene.hypothesis) - 1
        request = self.runs.request
        if self.scene and self.runs.shown:  # another model may be on its way
            timeline = self.scene.run.checkpoint.timeline
            request = replace(request, weights=timeline.weights, tokenizer=timeline.tokenizer)
        self.ask(self._here(replace(request, checkpoint=name), -1 if at_end else None), gesture)

    def set_device(self, name: str) -> None:
        self.checkpoints.device = name
        self.checkpoints.forget()
        self.reload()

    def reload(self) -> None:
        self.checkpoints.forget(self.runs.request)
        self.reread.emit()
        self.ask(self._again(), leave=lambda _: self._history.stay())

    def retry(self) -> None:
        moment = self.runs.refused or self._again()
        self.checkpoints.forget(moment.request)
        self.ask(moment)

    def ask(
        self,
        moment: Moment,
        gesture: object = None,
        *,
        leave: Leave | None = None,
        fit_text: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Decode a request. By default, the place that is left becomes the one that undo goes to."""
        note = leave or partial(self._history.arrive, gesture=gesture)
        self.runs.ask(moment, lambda: note(self._place()), then, fit_text)

    def open_run(
        self, run: Run, *, step: int = 1, tip: Choice | None = None, heads: dict[Kind, Head] | None = None
    ) -> None:
        self._history.arrive(self._place())
        self.runs.adopt(run, step, tip, heads or {})

    def cancel(self) -> None:
        self._history.stay()
        self.runs.cancel()

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(1)

    def close(self) -> bool:
        """False if a thread is still at work."""
        self.runs.downloads.cancel()
        return all([self.worker.stop(), self.runs.downloads.worker.stop(0.2)])

    def _carry_out(self, intent: object) -> None:
        match intent:
            case Take(token, step):
                self.runs.take(token, step)
            case TakeTyped(text) if scene := self.scene:
                find = partial(token_for, scene.run.checkpoint, text)
                self.worker.submit("token", find, partial(self._take_at, scene), self.feed.failed.emit)
            case ToggleHead(head):
                self.set_options(ablate=self.runs.request.ablate_toggling(head))
            case ToggleHidden(position):
                self.set_options(hide=self.runs.request.toggling("hide", position))
            case ToggleEvicted(position):
                self.set_options(evict=self.runs.request.toggling("evict", position))
            case SetOptions(changes, to_end):
                self.ask(self._here(self.runs.request.with_options(**changes), -1 if to_end else None))
            case OpenSnapshot(name):
                self.set_snapshot(name)
            case OpenSentence(text):
                self.set_text(text)

    def _take_at(self, scene: Scene, token: int) -> None:
        if self.scene and self.scene.run is scene.run:
            self.runs.take(token, scene.step)

    def _let_go(self, other_checkpoint: bool) -> None:
        if other_checkpoint:
            self.checkpoints.unpin_all_but({self.runs.request.checkpoint, *self._history.checkpoints()})
            QTimer.singleShot(200, self, gc.collect)  # a run's tree has cycles, and they hold the old weights

    def _again(self) -> Moment:
        """The latest request with the branches that it has, for weights that may now go on from them otherwise."""
        here = self._here(self.runs.request)
        if not (self.scene and self.runs.request == self.runs.shown):
            return here
        last_taken = [choice for choice in self.scene.hypothesis.path if choice.by_user][-1:]
        tokens = tuple(each.token for choice in last_taken for each in choice.path())
        return replace(here, tokens=tokens, branches=self.scene.run.branches)

    def _here(self, request: Request, step: int | None = None) -> Moment:
        """`request`, at the present step and heads."""
        if not (self.scene and self.runs.shown):
            return Moment(request)
        heads = self.scene.heads if request.same_training(self.runs.shown) else {}
        return Moment(request, step or self.scene.index + 1, heads=heads)

    def _place(self) -> Place | None:
        return self.scene if self.scene and not self.scene.run.checkpoint.has_weights else self.moment()

    def _travel(self, by: int) -> None:
        there = self._history.travel(self._place(), by)
        if isinstance(there, Scene):
            self._history.reach(self._place())
            self.runs.adopt(there.run, there.index + 1, there.hypothesis.tip, there.heads)
        elif there:
            self.ask(there, leave=self._history.reach)
