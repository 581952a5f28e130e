"""The user's run: what they ask for goes to the worker, and what comes back becomes the scene."""

import gc
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ..model.analysis.caveats import caveats
from ..model.analysis.line import Line, best_tip, round_of
from ..model.analysis.maps import Head
from ..model.analysis.survey import refine_heads
from ..model.catalog import split_stage
from ..model.decoding import Decoder
from ..model.language import tr
from ..model.run import Choice, Fate, Run, Search, Step
from ..model.settings import WHAT_IFS
from .downloads import Downloads
from .history import History, Place
from .shelf import Shelf, grow, retrace
from .stage import Stage, opening_heads
from .state import CHECKPOINT_OPTIONS, SENTENCE_OPTIONS, Display, Moment, Request, Scene
from .worker import Priority, Worker


@dataclass(frozen=True)
class _News:
    request: Request
    run: Run
    decoder: Decoder | None
    tip: Choice | None = None


class Session(Stage):
    settled = Signal()  # a request has been answered or refused, so the controls should show `request` again
    waiting = Signal(str)  # what a slow request is doing; "" once it is over
    noticed = Signal(str)  # a hint about the new run, or ""

    def __init__(self, device: str = "auto", parent: QObject | None = None) -> None:
        super().__init__(Worker(), parent)
        self.shelf = Shelf(device)
        self.downloads = Downloads(self)
        self.request = Request()  # the latest, even if it has not been answered yet
        self.shown: Request | None = None  # the one that the scene answers
        self.display = Display()
        self._decoders: list[Decoder] = []  # the shown run's, once it has one; a list, so that the worker can fill it
        self._awaiting = False  # whether the latest request is still unanswered
        self._following: Search | None = None  # while it grows, the scene keeps to its leading hypothesis
        self._wanted_step: int | None = None  # to go to once it has been decoded
        self._history = History()
        self.refused: Moment | None = None  # the latest request, if it failed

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
        self.shelf.forget(request)
        self.ask(Moment(request), fit_text=True)

    def set_stage(self, name: str, gesture: object = None) -> None:
        """Another snapshot of the same training, with all else as it is."""
        at_end = self.scene is not None and self.scene.index == len(self.scene.line) - 1
        self.ask(self._here(replace(self.request, checkpoint=name), -1 if at_end else None), gesture)

    def reload(self) -> None:
        self.shelf.forget(self.request)
        self.ask(self._here(self.request), remember=False)

    def continue_on_cpu(self) -> None:
        self.shelf.device = "cpu"
        self.shelf.forget()
        self.retry()

    def retry(self) -> None:
        moment = self.refused or self._here(self.request)
        self.shelf.forget(moment.request)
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
        remember: bool = True,
        fit_text: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Decode a request. The present run stays on screen until the new one has something to show."""
        self.request, request, self.refused = moment.request, moment.request, None
        self.worker.cancel("run")
        self.downloads.cancel()
        answered, self._awaiting = False, True

        def work() -> Generator[_News | None, None, _News]:
            filled, decoder = self.shelf.start(request, fit_text)
            for due in grow(decoder):
                # Wait for the step that the user was on, so that the scene doesn't jump back and forth.
                ready = not (moment.tokens or then) and moment.step <= len(decoder.run.searches[0].rounds)
                yield _News(filled, decoder.run, decoder) if due and ready else None
            tip = (yield from retrace(decoder, moment.tokens)) if moment.tokens else None
            return _News(filled, decoder.run, decoder, tip)

        def receive(news: _News) -> None:
            nonlocal answered
            if answered:
                self._grown()
                return
            answered = True
            self._history.arrive(self._bookmark() if remember else None, gesture)
            self._begin(news, moment)
            if then:
                then()

        def refuse(error: Exception) -> None:
            self._give_up()
            self.report_refusal(error, moment)

        def decode() -> None:
            loading = not self.shelf.has(request)
            self.waiting.emit(tr("Loading {name}…").format(name=request.checkpoint) if loading else tr("Decoding…"))
            self.worker.submit("run", work, receive, refuse, receive, Priority.DECODING)

        if self.shelf.has(request):
            decode()
        else:
            self.downloads.ensure(request.checkpoint, decode, refuse)

    def cancel(self) -> None:
        """Stop waiting. The thread may be inside a user's code that never returns, so it is left behind."""
        self.downloads.cancel()
        self.waiting.emit("")
        if self._awaiting:
            self.worker.cancel("run")
            self.worker.abandon()
            self._give_up()

    def open_run(self, run: Run, *, remember: bool = True, step: int = 1, tip: Choice | None = None) -> None:
        """Show a run that was made elsewhere: by the Python API, by training, or read from a file."""
        self.worker.cancel("run")
        self.downloads.cancel()
        self._history.arrive(self._bookmark() if remember else None)
        request = self.shelf.adopt(run)
        self._begin(_News(request, run, None, tip), Moment(request, step))

    def undo(self) -> None:
        self._travel(forward=False)

    def redo(self) -> None:
        self._travel(forward=True)

    def moment(self) -> Moment | None:
        if not (self.scene and self.shown):
            return None
        line = self.scene.line
        tokens = () if line.tip is self.scene.run.searches[0].best else tuple(each.token for each in line.path)
        return Moment(self.shown, self.scene.index + 1, tokens, self.scene.heads)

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
        if scene.index + 1 < len(scene.line):
            self.go(scene.index + 1)
        elif scene.line.growing:
            self._wanted_step = scene.index + 2
        return scene.index + 1 < len(scene.line) or scene.line.growing

    def back(self) -> None:
        if self.scene:
            self.go(self.scene.index - 1)

    def finish(self) -> None:
        if self.scene:
            self.go(len(self.scene.line) - 1)
            self._wanted_step = -1 if self.scene.line.growing else None

    def select(self, choice: Choice, tip: Choice | None = None) -> None:
        """Show the hypothesis that goes through `choice`, at that step."""
        if scene := self.scene:
            on_line = tip is None and choice in scene.line.path
            line = scene.line if on_line else Line(scene.run, tip or best_tip(scene.run, choice))
            self._wanted_step = None
            self._following = next((each for each in scene.run.searches if each.best is line.tip), None)
            self.show(replace(scene, line=line, index=choice.step.number - 1, revealed=True))

    def alternatives(self) -> list[Choice]:
        """The hypotheses that stand beside the selected one at this step: live beams, and the user's branches."""
        if not (scene := self.scene):
            return []
        own = [each for each in scene.step.choices if not each.by_user]
        peers = round_of(scene.run, own[0] if scene.choice.by_user and own else scene.choice)
        shown = [each for each in peers if each.fate is not Fate.PRUNED or each is scene.choice]
        return shown + [each for each in scene.step.choices if each.by_user and each not in shown]

    def switch_hypothesis(self, by: int) -> None:
        if self.scene and (peers := self.alternatives()):
            self.select(peers[(peers.index(self.scene.choice) + by) % len(peers)])

    def take(self, token: int, step: Step | None = None) -> None:
        """Take another token at the selected step. The run branches, and the first path stays."""
        if not (scene := self.scene):
            return
        run, step = scene.run, step or scene.step
        if taken := [each for each in step.choices if each.token == token and each.fate is not Fate.PRUNED]:
            self.select(taken[0])
            return
        decoders = self._decoders

        def work() -> Generator[Search | None, None, Search]:
            if not decoders:
                decoders.append(Decoder(run))
            search = decoders[0].take(step, token)
            for due in grow(decoders[0]):
                yield search if due else None
            return search

        def receive(search: Search) -> None:
            if self.scene and self.scene.run is run:
                if search not in seen and search.origin:
                    seen.append(search)
                    self.select(search.origin)
                self._grown()

        seen: list[Search] = []
        self.worker.submit("branch", work, receive, self.failed.emit, receive, Priority.DECODING)

    def close(self) -> bool:
        """False if a thread is still at work."""
        self.downloads.cancel()
        return all([self.worker.stop(), self.downloads.worker.stop(0.2)])

    # What comes back

    def _begin(self, news: _News, moment: Moment) -> None:
        run, old = news.run, self.scene and self.scene.run.checkpoint
        self.worker.cancel("branch")
        self.request = self.shown = news.request
        self._decoders, self._awaiting = [news.decoder] if news.decoder else [], False
        self._following = None if news.tip else run.searches[0]
        line = Line(run, best_tip(run, news.tip) if news.tip else run.path[-1])
        self._wanted_step = moment.step if line.growing and not 0 < moment.step <= len(line) else None
        heads = opening_heads(run, moment.heads)
        self.show(Scene(line, _index_of(moment.step, line), heads, self.display))
        self.waiting.emit("")
        self.settled.emit()
        self.noticed.emit(" ".join(caveats(run, of_model=old is not run.checkpoint)))
        if old is not run.checkpoint:
            self.shelf.unpin_all_but({news.request.checkpoint, *self._history.checkpoints()})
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

    def _grown(self, _news: object = None) -> None:
        if not (scene := self.scene):
            return
        tip = (self._following and self._following.best) or scene.line.tip
        if self._following is None and tip.fate is Fate.KEPT:
            tip = best_tip(scene.run, tip)
        line = scene.line if tip is scene.line.tip else Line(scene.run, tip)
        index = _index_of(self._wanted_step or scene.index + 1, line)
        if not line.growing or index + 1 == self._wanted_step:
            self._wanted_step = None
        self.show(replace(scene, line=line, index=index, revealed=scene.revealed and index == scene.index))

    def _give_up(self) -> None:
        self.request = self.shown or self.request
        self.waiting.emit("")
        self.settled.emit()
        self._awaiting = False
        decoder = None if self.worker.is_busy("branch") else next(iter(self._decoders), None)
        if decoder and not all(search.done for search in decoder.run.searches):
            # The request had interrupted the run that now stays.
            self.worker.submit(
                "branch", lambda: grow(decoder), self._grown, self.failed.emit, self._grown, Priority.DECODING
            )

    def _here(self, request: Request, step: int | None = None) -> Moment:
        """`request`, at the present step and heads."""
        if not self.scene:
            return Moment(request)
        same_model = self.shown and split_stage(self.shown.checkpoint)[0] == split_stage(request.checkpoint)[0]
        return Moment(request, step or self.scene.index + 1, heads=self.scene.heads if same_model else {})

    def _bookmark(self) -> Place | None:
        return self.scene.run if self.scene and not self.scene.run.checkpoint.has_weights else self.moment()

    def _travel(self, forward: bool) -> None:
        there = self._history.travel(self._bookmark(), forward)
        if isinstance(there, Run):
            self.open_run(there, remember=False)
        elif there:
            self.ask(there, remember=False)


def _index_of(step: int, line: Line) -> int:
    return max(0, len(line) + step) if step < 0 else min(step, len(line)) - 1
