"""The user's run: what they ask for goes to the worker, and what comes back becomes the scene."""

import gc
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal

from ...model.analysis.hypothesis.caveats import caveats
from ...model.analysis.hypothesis.hypothesis import Hypothesis, best_tip, round_of
from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.inspection.survey import refine_heads
from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.network import Kind
from ...model.checkpoint.settings import WHAT_IFS
from ...model.decoding.run import Choice, Fate, Run, Search, Step
from ...model.support.language import tr
from ..state.history import History, Place
from ..state.scene import CHECKPOINT_OPTIONS, SENTENCE_OPTIONS, Display, Moment, Request, Scene
from ..style.fonts import font_hint
from .downloads import Downloads
from .feed import SceneFeed, opening_heads
from .growth import Growth, taken
from .open_checkpoints import OpenCheckpoints
from .worker import Priority, Worker


@dataclass(frozen=True)
class _Arcomparer:
    request: Request
    growth: Growth
    tip: Choice | None = None


class Session(SceneFeed):
    settled = Signal()  # a request has been answered or refused, so the controls should show `request` again
    waiting = Signal(str)  # what a slow request is doing; "" once it is over
    noticed = Signal(str)  # a hint about the new run, or ""
    branched = Signal()

    def __init__(self, device: str = "auto", worker: Worker | None = None) -> None:
        super().__init__(worker or Worker())
        self.checkpoints = OpenCheckpoints(device)
        self.downloads = Downloads(self)
        self.request = Request()  # the latest, even if it has not been answered yet
        self.shown: Request | None = None  # the one that the scene answers
        self.awaiting = False  # whether the latest request is still unanswered
        self.refused: Moment | None = None  # the latest request, if it failed
        self.display = Display()
        self._growth: Growth | None = None  # of the shown run
        self._following: Search | None = None  # while it grows, the scene keeps to its leading hypothesis
        self._wanted_step: int | None = None  # to go to once it has been decoded
        self._hints: list[str] = []  # those that have been given about the shown run
        self._history = History()

    def frozen(self) -> "Session":
        """A copy for an export to draw, which nothing that the user does from now on can reach."""
        copy = Session(worker=self.worker)
        copy.checkpoints, copy.display, copy.shown = self.checkpoints, self.display, self.shown
        copy.request = self.shown or self.request
        if scene := self.scene:
            run = replace(scene.run, searches=list(scene.run.searches))
            copy.show(replace(scene, hypothesis=Hypothesis(run, scene.hypothesis.tip)))
            copy.copy_answers(self)
            copy._growth, copy._following = self._growth, self._following
        return copy

    def finishing(self) -> Generator[object, None, Scene]:
        """A job for the worker: the present scene once its run has ended, even if the user has left it by then."""
        scene, growth, following = self.scene, self._growth, self._following
        assert scene and growth

        def job() -> Generator[object, None, Scene]:
            yield from growth.finish()
            hypothesis = _grown_hypothesis(scene.hypothesis, following)
            return replace(scene, hypothesis=hypothesis, index=min(scene.index, len(hypothesis) - 1))

        return job()

    # What the user asks for

    def set_text(self, text: str, gesture: object = None) -> None:
        if text != self.request.text:
            self.ask(self._here(replace(self.request.without(*SENTENCE_OPTIONS), text=text), 1), gesture)

    def set_options(self, gesture: object = None, **changes: Any) -> None:
        request = self.request.with_options(**changes)
        if "prefix" in changes:
            request = request.without("hide")
        if request != self.request:
            self.ask(self._here(request), gesture)

    def set_checkpoint(self, name: str, weights: str | None = None) -> None:
        text = self.request.text
        if self.scene and text in self.scene.run.checkpoint.about.examples:
            text = None  # only the user's own sentence follows them to another model
        request = replace(self.request.without(*CHECKPOINT_OPTIONS), checkpoint=name, weights=weights, text=text)
        self.checkpoints.forget(request)
        self.ask(Moment(request), fit_text=True)

    def set_snapshot(self, name: str, gesture: object = None) -> None:
        """Another snapshot of the same training, with all else as it is."""
        at_end = self.scene is not None and self.scene.index == len(self.scene.hypothesis) - 1
        self.ask(self._here(replace(self.request, checkpoint=name), -1 if at_end else None), gesture)

    def reload(self) -> None:
        self.checkpoints.forget(self.request)
        self.ask(self._again(), arrive=lambda _: self._history.stay())

    def set_device(self, name: str) -> None:
        self.checkpoints.device = name
        self.checkpoints.forget()
        self.reload()

    def continue_on_cpu(self) -> None:
        refused = self.refused
        self.set_device("cpu")
        if refused:
            self.ask(refused)

    def retry(self) -> None:
        moment = self.refused or self._again()
        self.checkpoints.forget(moment.request)
        self.ask(moment)

    def report_refusal(self, error: Exception, moment: Moment) -> None:
        self.refused = moment
        self.failed.emit(error)

    def toggle_head(self, head: Head) -> None:
        """Switch a head off, or on again. None for the head stands for the whole layer."""
        name = ":".join("all" if part is None else str(part) for part in (head.kind, head.layer, head.head))
        off = self.request.options.get("ablate", ())
        covering = [each for each in off if head.is_among(each)]
        self.set_options(ablate=tuple(each for each in off if each not in covering) if covering else (*off, name))

    def toggle_hidden(self, position: int) -> None:
        self.set_options(hide=tuple(sorted(set(self.request.options.get("hide", ())) ^ {position})))

    def undo_what_ifs(self) -> None:
        self.set_options(**WHAT_IFS, target=None, no_cache=False)

    def set_display(self, **changes: Any) -> None:
        self.display = replace(self.display, **changes)
        if self.scene:
            self.show(replace(self.scene, display=self.display))

    def ask(
        self,
        moment: Moment,
        gesture: object = None,
        *,
        arrive: Callable[[Place | None], object] | None = None,
        fit_text: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Decode a request. The present run stays on screen until the new one has something to show.

        `arrive` is given the place that is left, and by default makes it the one that undo goes to.
        """
        self._drop_request()
        self.request, request, self.refused, self.awaiting = moment.request, moment.request, None, True

        def work() -> Generator[None, None, _Arcomparer]:
            filled, decoder = self.checkpoints.start(request, fit_text)
            growth, whole = Growth(decoder.run, decoder), moment.tokens or moment.branches or then
            for due in growth.finish():
                # Wait for the step that the user was on, so that the scene doesn't jump back and forth.
                if due and not whole and moment.step <= len(decoder.run.searches[0].rounds):
                    break
                yield
            if not decoder.run.path:
                raise growth.errors[0]
            for branch in moment.branches:
                yield from growth.retrace(branch, branch=True)
            return _Arcomparer(filled, growth, (yield from growth.retrace(moment.tokens)) if moment.tokens else None)

        def receive(arcomparer: _Arcomparer) -> None:
            (arrive or partial(self._history.arrive, gesture=gesture))(self._bookmark())
            self._begin(arcomparer, moment)
            if then:
                then()

        def refuse(error: Exception) -> None:
            self._give_up()
            self.report_refusal(error, moment)

        def decode() -> None:
            loading = not self.checkpoints.has(request)
            self.waiting.emit(tr("Loading {name}…").format(name=request.checkpoint) if loading else tr("Decoding…"))
            self.worker.submit("run", work, receive, refuse, priority=Priority.DECODING)

        if self.checkpoints.has(request):
            decode()
        else:
            self.downloads.ensure(request.checkpoint, decode, refuse)

    def cancel(self) -> None:
        """Stop waiting. The thread may be inside a user's code that never returns, so it is left behind."""
        self._drop_request()
        self._history.stay()
        if self.awaiting:
            shown_on = self.scene.run.checkpoint.device if self.scene else None
            if "mps" not in (self.checkpoints.device, shown_on):  # there, two threads at once kill the process
                self.worker.abandon()
            self._give_up()

    def open_run(
        self,
        run: Run,
        *,
        step: int = 1,
        tip: Choice | None = None,
        heads: dict[Kind, Head] | None = None,
        arrive: Callable[[Place | None], object] | None = None,
    ) -> None:
        """Show a run that was made elsewhere: by the Python API, by training, or read from a file."""
        self._drop_request()
        (arrive or self._history.arrive)(self._bookmark())
        request, self.refused = self.checkpoints.adopt(run), None
        self._begin(_Arcomparer(request, Growth(run), tip), Moment(request, step, heads=heads or {}))

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(1)

    def moment(self) -> Moment | None:
        if not (self.scene and self.shown):
            return None
        hypothesis, run = self.scene.hypothesis, self.scene.run
        follows = hypothesis.tip is run.searches[0].best or (hypothesis.growing and self._following is run.searches[0])
        tokens = () if follows else tuple(each.token for each in hypothesis.path)
        return Moment(self.shown, self.scene.index + 1, tokens, self.scene.heads, run.branches)

    # Moving within the run

    def go(self, index: int) -> None:
        self._wanted_step = None
        super().go(index)

    def advance(self) -> bool:
        """Reveal the step's outcome if it is hidden, or else take the next step. False at the very end."""
        if not (scene := self.scene):
            return False
        if scene.concealed:
            self.show(replace(scene, revealed=True))
            return True
        if scene.index + 1 < len(scene.hypothesis):
            self.go(scene.index + 1)
        elif scene.hypothesis.growing:
            self._wanted_step = scene.index + 2
        return scene.index + 1 < len(scene.hypothesis) or scene.hypothesis.growing

    def back(self) -> None:
        if self.scene:
            self.go(self.scene.index - 1)

    def finish(self) -> None:
        if self.scene:
            self.go(len(self.scene.hypothesis) - 1)
            self._wanted_step = -1 if self.scene.hypothesis.growing else None

    def select(self, choice: Choice, tip: Choice | None = None) -> None:
        """Show the hypothesis that goes through `choice`, at that step."""
        if scene := self.scene:
            on_path = tip is None and choice in scene.hypothesis.path
            hypothesis = scene.hypothesis if on_path else Hypothesis(scene.run, tip or best_tip(scene.run, choice))
            self._wanted_step = None
            self._following = next((each for each in scene.run.searches if each.best is hypothesis.tip), None)
            self.show(replace(scene, hypothesis=hypothesis, index=choice.step.number - 1, revealed=True))

    def alternatives(self) -> list[Choice]:
        """The hypotheses that stand beside the selected one at this step: live beams, and the user's branches."""
        if not (scene := self.scene):
            return []
        own = [each for each in scene.step.choices if not each.by_user]
        peers = round_of(scene.run, own[0] if scene.choice.by_user and own else scene.choice)
        shown = [each for each in peers if each.fate is not Fate.PRUNED or each is scene.choice]
        origins = (search.origin for search in scene.run.searches)
        return shown + [each for each in origins if each and each.step is scene.step and each not in shown]

    def switch_hypothesis(self, by: int) -> None:
        if self.scene and (peers := self.alternatives()):
            self.select(peers[(peers.index(self.scene.choice) + by) % len(peers)])

    def take(self, token: int, step: Step | None = None) -> None:
        """Take another token at the selected step. The run branches, and the first path stays."""
        if not (self.scene and self._growth):
            return
        if choice := taken(step := step or self.scene.step, token):
            self.select(choice)
            self.branched.emit()
        else:
            self._growth.take(step, token)
            self._grow()

    def close(self) -> bool:
        """False if a thread is still at work."""
        self.downloads.cancel()
        return all([self.worker.stop(), self.downloads.worker.stop(0.2)])

    # What comes back

    def _begin(self, arcomparer: _Arcomparer, moment: Moment) -> None:
        run, old = arcomparer.growth.run, self.scene and self.scene.run.checkpoint
        self.worker.cancel("growth")
        self.request = self.shown = arcomparer.request
        self._growth, self.awaiting = arcomparer.growth, False
        self._following = None if arcomparer.tip else run.searches[0]
        hypothesis = Hypothesis(run, best_tip(run, arcomparer.tip) if arcomparer.tip else run.path[-1])
        self._wanted_step = moment.step if hypothesis.growing and not 0 < moment.step <= len(hypothesis) else None
        heads = opening_heads(run, moment.heads)
        self.show(Scene(hypothesis, _index_of(moment.step, hypothesis), heads, self.display))
        self.waiting.emit("")
        self.settled.emit()
        self._hints = _hints(run, of_model=old is not run.checkpoint)
        self.noticed.emit(" ".join(self._hints))
        self._tell_errors()
        if not run.done:
            self._grow()
        if old is not run.checkpoint:
            self.checkpoints.unpin_all_but({arcomparer.request.checkpoint, *self._history.checkpoints()})
            QTimer.singleShot(200, self, gc.collect)  # a run's tree has cycles, and they hold the old weights
            self.worker.cancel("heads")
            if not moment.heads:
                self._refine_heads(run, heads)

    def _refine_heads(self, run: Run, first_guess: dict[Any, Head]) -> None:
        """One sentence is a thin basis for a pick, so the checkpoint's examples improve on it in the background."""
        checkpoint = run.checkpoint

        def receive(picked: dict[Any, tuple[int, int]]) -> None:
            for kind, place in picked.items():
                if (
                    self.scene
                    and self.scene.run.checkpoint is checkpoint
                    and self.scene.heads[kind] == first_guess[kind]
                ):
                    self.set_head(Head(kind, *place))

        if checkpoint.has_weights and checkpoint.about.self_head is None:
            self.worker.submit(
                "heads",
                lambda: refine_heads(checkpoint, checkpoint.settings(prefix=run.settings.prefix)),
                receive,
                lambda _: None,
                priority=Priority.BACKGROUND,
            )

    def _grow(self) -> None:
        if self._growth:
            self.worker.submit(
                "growth", self._growth.finish, self._grown, self.failed.emit, self._grown, Priority.GROWING
            )

    def _grown(self, _news: object = None) -> None:
        while self._growth and self._growth.begun:
            self.select(self._growth.begun.popleft().origin)  # pyright: ignore[reportArgumentType]
            self.branched.emit()
        if not (scene := self.scene):
            return
        hypothesis = _grown_hypothesis(scene.hypothesis, self._following)
        index = _index_of(self._wanted_step or scene.index + 1, hypothesis)
        if not hypothesis.growing or index + 1 == self._wanted_step:
            self._wanted_step = None
        self.show(replace(scene, hypothesis=hypothesis, index=index, revealed=scene.revealed and index == scene.index))
        if scene.run.done and (late := [each for each in _hints(scene.run, False) if each not in self._hints]):
            self._hints += late
            self.noticed.emit(" ".join(late))
        self._tell_errors()

    def _tell_errors(self) -> None:
        while self._growth and self._growth.errors:
            self.failed.emit(self._growth.errors.popleft())

    def _drop_request(self) -> None:
        self.worker.cancel("run")
        self.downloads.cancel()
        self.waiting.emit("")

    def _give_up(self) -> None:
        self.request, self.awaiting = self.shown or self.request, False
        self.waiting.emit("")
        self.settled.emit()

    def _again(self) -> Moment:
        """The latest request with the branches that it has, for weights that may now go on from them otherwise."""
        here = self._here(self.request)
        if not (self.scene and self.request == self.shown):
            return here
        last_taken = [choice for choice in self.scene.hypothesis.path if choice.by_user][-1:]
        tokens = tuple(each.token for choice in last_taken for each in choice.path())
        return replace(here, tokens=tokens, branches=self.scene.run.branches)

    def _here(self, request: Request, step: int | None = None) -> Moment:
        """`request`, at the present step and heads."""
        if not self.scene:
            return Moment(request)
        same_model = self.shown and split_snapshot(self.shown.checkpoint)[0] == split_snapshot(request.checkpoint)[0]
        return Moment(request, step or self.scene.index + 1, heads=self.scene.heads if same_model else {})

    def _bookmark(self) -> Place | None:
        return self.scene if self.scene and not self.scene.run.checkpoint.has_weights else self.moment()

    def _travel(self, by: int) -> None:
        there, arrive = self._history.travel(self._bookmark(), by), self._history.reach
        if isinstance(there, Scene):
            self.open_run(there.run, step=there.index + 1, tip=there.hypothesis.tip, heads=there.heads, arrive=arrive)
        elif there:
            self.ask(there, arrive=arrive)


def _hints(run: Run, of_model: bool) -> list[str]:
    return [*caveats(run, of_model=of_model), *filter(None, [font_hint(run.source.text, run.text)])]


def _grown_hypothesis(hypothesis: Hypothesis, following: Search | None) -> Hypothesis:
    tip = (following and following.best) or hypothesis.tip
    if following is None and tip.fate is Fate.KEPT:
        tip = best_tip(hypothesis.run, tip)
    return hypothesis if tip is hypothesis.tip else Hypothesis(hypothesis.run, tip)


def _index_of(step: int, hypothesis: Hypothesis) -> int:
    return max(0, len(hypothesis) + step) if step < 0 else min(step, len(hypothesis)) - 1
