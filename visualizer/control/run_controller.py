"""From a request to a run on screen, and on to that run's end."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.opening import opening_options
from ...model.decoding.run import Choice, Fate, Run, Step
from ...model.transformer.tap import Kind
from ..state import navigation
from ..state.request import Moment, Request
from ..state.scene import Scene
from .downloads import Downloads
from .feed import SceneFeed
from .growth import Growth, taken
from .open_checkpoints import OpenCheckpoints
from .opening_heads import refine_opening_heads
from .worker import Priority, Worker


class RunState(Enum):
    LOADING = "loading"
    DECODING = "decoding"
    DONE = "done"
    FAILED = "failed"


class _Unanswered(NamedTuple):
    """The latest request, while it is not the one on screen."""

    moment: Moment
    state: RunState


@dataclass(frozen=True)
class _Arrival:
    request: Request  # with its blanks filled in
    growth: Growth
    tip: Choice | None = None


class RunController(QObject):
    waiting = Signal()  # `awaiting`, or the state of what is awaited, has changed
    settled = Signal()  # a request has been answered or refused, so the controls should show `request` again
    arrived = Signal(bool)  # a run is on screen; whether its checkpoint is another than before
    ended = Signal()  # it has nothing left to decode
    branched = Signal()

    def __init__(self, worker: Worker, checkpoints: OpenCheckpoints, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._worker, self._checkpoints, self._feed = worker, checkpoints, feed
        self.downloads = Downloads(self)
        self.shown: Request | None = None  # the one that the scene answers
        self._unanswered: _Unanswered | None = None
        self._growth: Growth | None = None  # of the shown run

    @property
    def state(self) -> RunState:
        """Of the latest request."""
        if self._unanswered or not self._growth:
            return self._unanswered.state if self._unanswered else RunState.LOADING
        if not (run := self._growth.run).done:
            return RunState.DECODING
        return RunState.FAILED if run.path[-1].fate is Fate.FAILED else RunState.DONE

    @property
    def awaiting(self) -> bool:
        return bool(self._unanswered) and self.state is not RunState.FAILED

    @property
    def refused(self) -> Moment | None:
        return self._unanswered.moment if self._unanswered and not self.awaiting else None

    @property
    def request(self) -> Request:
        """What the controls show, and the next change starts from."""
        if self._unanswered and (self.awaiting or not self.shown):
            return self._unanswered.moment.request
        return self.shown or Request()

    def copy_from(self, other: RunController) -> None:
        self.shown, self._growth = other.shown, other._growth

    def ask(
        self, moment: Moment, leave: Callable[[], object], then: Callable[[], object] | None, fit_text: bool
    ) -> None:
        """The present run stays until the new one has something to show. `leave` is called just before that."""
        self._drop_request()
        request, whole = moment.request, bool(moment.tokens or moment.branches or then)
        held = self._checkpoints.has(request)
        self._unanswered = _Unanswered(moment, RunState.DECODING if held else RunState.LOADING)

        def receive(arrival: _Arrival) -> None:
            leave()
            self._begin(arrival, moment)
            if then:
                then()

        def refuse(error: Exception) -> None:
            self.refuse(moment, error)

        def decode() -> None:
            self.waiting.emit()
            work = partial(_first_steps, self._checkpoints, moment, fit_text, whole)
            self._worker.submit("run", work, receive, refuse, priority=Priority.DECODING)

        decode() if held else self.downloads.ensure(request.checkpoint, decode, refuse, request.tokenizer)

    def refuse(self, moment: Moment, error: Exception) -> None:
        self._give_up(_Unanswered(moment, RunState.FAILED))
        self._feed.failed.emit(error)

    def cancel(self) -> None:
        """Stop waiting. The thread may be inside a user's code that never returns, so it is left behind."""
        self._drop_request()
        if self._unanswered and self.awaiting:
            shown_on = self._growth and self._growth.run.checkpoint.device
            if "mps" not in (self._checkpoints.device, shown_on):  # there, two threads at once kill the process
                self._worker.abandon()
            self._give_up(None if self.shown else self._unanswered._replace(state=RunState.FAILED))

    def adopt(self, run: Run, step: int, tip: Choice | None, heads: dict[Kind, Head]) -> None:
        """Show a run that was made elsewhere: by the Python API, by training, or read from a file."""
        self._drop_request()
        request = self._checkpoints.adopt(run)
        self._begin(_Arrival(request, Growth(run), tip), Moment(request, step, heads=heads))

    def take(self, token: int, step: Step) -> None:
        """Take another token at a step. The run branches, and the first path stays."""
        if choice := taken(step, token):
            self._feed.move(navigation.select, choice)
            self.branched.emit()
        elif self._growth:
            self._growth.take(step, token)
            self._grow(self._growth)

    def finishing(self) -> Generator[object, None, Scene]:
        """A job for the worker: the present scene once its run has ended, even if the user has left it by then."""
        scene, growth = self._feed.scene, self._growth
        assert scene and growth

        def job() -> Generator[object, None, Scene]:
            yield from growth.finish()
            return navigation.grown(replace(scene, awaited=None))

        return job()

    def _begin(self, arrival: _Arrival, moment: Moment) -> None:
        run, before = arrival.growth.run, self._growth and self._growth.run.checkpoint
        self._worker.cancel("growth")
        self.shown, self._growth, self._unanswered = arrival.request, arrival.growth, None
        self._feed.show(navigation.opening(run, moment, self._feed.display, arrival.tip))
        self.waiting.emit()
        self.settled.emit()
        self.arrived.emit(before is not run.checkpoint)
        self._tell_errors(arrival.growth)
        if not run.done:
            self._grow(arrival.growth)
        if before is not run.checkpoint:
            refine_opening_heads(self._worker, self._feed, wanted=not moment.heads)

    def _grow(self, growth: Growth) -> None:
        def grown(_news: object) -> None:
            while growth.begun:
                self._feed.move(navigation.select, growth.begun.popleft().origin)  # pyright: ignore[reportArgumentType]
                self.branched.emit()
            self._feed.move(navigation.grown)
            if growth.run.done:
                self.ended.emit()
            self._tell_errors(growth)

        self._worker.submit("growth", growth.finish, grown, self._feed.failed.emit, grown, Priority.GROWING)

    def _tell_errors(self, growth: Growth) -> None:
        while growth.errors:
            self._feed.failed.emit(growth.errors.popleft())

    def _drop_request(self) -> None:
        self._worker.cancel("run")
        self.downloads.cancel()

    def _give_up(self, unanswered: _Unanswered | None) -> None:
        self._unanswered = unanswered
        self.waiting.emit()
        self.settled.emit()


def _first_steps(
    checkpoints: OpenCheckpoints, moment: Moment, fit_text: bool, whole: bool
) -> Generator[None, None, _Arrival]:
    request = moment.request
    checkpoint = checkpoints.get(request)  # held until the run has it, or it would be freed and read again
    if fit_text or moment.launching or request.text is None:
        request = replace(request, options=opening_options(checkpoint, request.options))
    request, decoder = checkpoints.start(request, fit_text)
    growth = Growth(decoder.run, decoder)
    for due in growth.finish():
        # Wait for the step that the user was on, so that the scene doesn't jump back and forth.
        if due and not whole and moment.step <= len(decoder.run.searches[0].rounds):
            break
        yield
    if not decoder.run.path:
        raise growth.errors[0]
    for branch in moment.branches:
        yield from growth.retrace(branch, branch=True)
    return _Arrival(request, growth, (yield from growth.retrace(moment.tokens)) if moment.tokens else None)
