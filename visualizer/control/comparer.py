"""Decodes the other side of a comparison, and compares the two."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...model.analysis.compare import compare_runs
from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ...model.analysis.why.patching import Patching, patching
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.checkpoint.opening import options_like
from ...model.checkpoint.settings import READING
from ...model.decoding.decoder import Decoder
from ...model.decoding.run import Run, Search
from ...model.support.errors import NeedsTokenizerError
from ...model.support.language import tr
from ..state.comparison import Compared, Differences
from ..state.intents import GoTo
from ..state.readiness import NotReady, whole_output
from ..state.request import CHECKPOINT_OPTIONS, Request
from ..state.scene import Scene
from .downloads import Downloads
from .growth import decoded
from .session import Session
from .worker import Priority


class Comparer(QObject):
    chose = Signal()  # a checkpoint, which is read from disk again
    lacks_tokenizer = Signal(object)  # the error, from the worker

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.downloads = Downloads(self)  # its own, so that neither side's choice cancels the other's
        self.chosen: Differences | None = None
        self.checkpoint: Checkpoint | None = None  # held, so that each new sentence needn't load it again

    def change(self, **changes: Any) -> None:
        # The first change starts from the user's own run, and not from the suggested comparison.
        self.chosen = replace(self.chosen or Differences(), **changes)
        self.session.feed.touched.emit()

    def choose(self, name: str, weights: str | None, tokenizer: str | None = None) -> None:
        def arrived() -> None:
            self.session.checkpoints.forget(Request(name, weights=weights, tokenizer=tokenizer))
            self.session.feed.answers.forget()  # it may have failed before, and been put right since
            self.chose.emit()
            self.change(checkpoint=name, weights=weights, tokenizer=tokenizer)

        self.downloads.ensure(name, arrived, self.session.feed.failed.emit, tokenizer)

    def changes(self, scene: Scene) -> Differences:
        """Until the user chooses: their run without its what-ifs, or the snapshot before, or another strategy."""
        timeline, settings = scene.run.checkpoint.timeline, scene.run.settings
        if self.chosen or settings.what_ifs:
            return self.chosen or Differences()
        if len(timeline.snapshots) > 1:
            before = timeline.snapshots[timeline.current - 1]
            return Differences(before.name, timeline.weights, tokenizer=timeline.tokenizer)
        return Differences(strategy="greedy" if settings.strategy == "beam" else "beam")

    def request(self, scene: Scene) -> Request:
        own, changes = self.session.runs.shown or self.session.runs.request, self.changes(scene)
        same_training = own.same_training(Request(changes.checkpoint or own.checkpoint))
        request = own.without(*(name for name in CHECKPOINT_OPTIONS if name not in READING or not same_training))
        if changes.checkpoint:
            tokenizer = changes.tokenizer or (own.tokenizer if same_training else None)
            request = replace(request, checkpoint=changes.checkpoint, weights=changes.weights, tokenizer=tokenizer)
        request = replace(request, text=changes.text or own.text)
        return request.with_options(strategy=changes.strategy) if changes.strategy else request

    def compared(self, scene: Scene) -> Compared:
        whole_output(scene)
        request, hypothesis = self.request(scene), scene.hypothesis
        return self.session.feed.answers.fetch(
            "compare", (hypothesis.tip, self.changes(scene)), lambda: self._compare(hypothesis, request), slow=True
        )

    def patched(self, scene: Scene) -> Patching:
        compared = self.compared(scene)
        job = partial(patching, scene.run, scene.choice, compared.hypotheses[1].run)
        key = scene.choice, self.changes(scene)
        found = self.session.feed.answers.fetch_long("patching", key, job, 16, Priority.DECODING)
        if not found.restored:
            text, divergence = (
                tr("At this step A and B predict alike, so there is nothing to carry."),
                compared.comparison.divergence,
            )
            if divergence is None or not divergence.max() > 0.01 or (index := int(divergence.argmax())) == scene.index:
                raise NotReady(text)
            offer = tr("Go to step {n}").format(n=index + 1), partial(self.session.feed.asked.emit, GoTo(index))
            raise NotReady(text + " " + tr("They differ most at step {n}.").format(n=index + 1), offer=offer)
        return found

    def opened(self, run: Run, request: Request) -> tuple[Checkpoint, Request]:
        """On the worker: B's checkpoint, and its request with what it must be told to answer as `run` does."""
        try:
            self.checkpoint = checkpoint = self.session.checkpoints.get(request)
        except NeedsTokenizerError as error:
            self.lacks_tokenizer.emit(error)
            raise
        if checkpoint.about.prefixes and "prefix" not in request.options and not run.checkpoint.about.prefixes:
            request = request.with_options(prefix=checkpoint.about.prefixes[0])
        return checkpoint, replace(request, options=options_like(checkpoint, run.settings) | request.options)

    def _compare(self, hypothesis: Hypothesis, request: Request) -> Generator[object, None, Compared]:
        run = hypothesis.run
        second: Run = yield from decoded(self.session.checkpoints.start(self.opened(run, request)[1])[1])
        first, target = replace(run, searches=[Search(None, best=hypothesis.tip, done=True)]), run.settings.target
        if target is not None:  # its own output is then not on screen, and has to be decoded
            first = yield from decoded(Decoder.start(run.checkpoint, run.typed, replace(run.settings, target=None)))
        comparison = yield from compare_runs(first, second, target)
        return Compared(comparison, (Hypothesis(first, first.path[-1]), Hypothesis(second, second.path[-1])))
