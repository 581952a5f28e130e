"""A training that runs on the worker between key presses, and shows how far it has come."""

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from PySide6.QtCore import QObject, Signal

from ..model.decoding import decode
from ..model.devices import choose_device
from ..model.pairs import Pair
from ..model.run import Run
from ..model.training.preview import Preview, preview
from ..model.training.recipe import Recipe
from ..model.training.saving import save_training
from ..model.training.trainer import DivergedError, Training
from .stage import Stage
from .worker import Priority, Worker

NEWS_SHARE = 0.15  # of the time, at most, goes into previews


@dataclass(frozen=True)
class Plan:
    name: str
    pairs: Callable[[], tuple[Sequence[Pair], Sequence[Pair]]]  # to train on, and to show outputs for
    recipe: Recipe


class LiveTraining(QObject):
    """With a mistake in the recipe, a sound twin trains beside the broken model, on the same batches."""

    changed = Signal()

    def __init__(self, worker: Worker, device: str, parent: QObject) -> None:
        super().__init__(parent)
        self.stage = Stage(worker, self)  # shows the chosen sentence
        self.previews: list[Preview] = []  # the planned model's, then its sound twin's
        self.plan: Plan | None = None
        self.sentence = ""
        self.shown = 0  # which of the two the stage shows
        self.head_chosen = False  # until the user picks one, the stage follows the best alignment head
        self._worker, self._device = worker, device
        self._trainings: list[Training] = []
        self._samples: Sequence[Pair] = []
        self._diverged = False

    @property
    def running(self) -> bool:
        return self._worker.is_busy("training")

    @property
    def finished(self) -> bool:
        return self._diverged or bool(self.previews and self.plan and self.previews[0].step >= self.plan.recipe.steps)

    def start(self, plan: Plan) -> None:
        self.plan, self.previews, self._trainings, self._diverged, self.head_chosen, self.shown = (
            plan,
            [],
            [],
            False,
            False,
            0,
        )
        self.stage.show(None)
        self.resume()

    def resume(self) -> None:
        if plan := self.plan:
            trainings = self._trainings
            self._worker.submit(
                "training",
                lambda: self._train(plan, trainings),
                self._receive,
                self._fail,
                self._receive,
                Priority.BACKGROUND,
            )
            self.changed.emit()

    def pause(self) -> None:
        self._worker.cancel("training")
        self.refresh()
        self.changed.emit()

    def refresh(self) -> None:
        """Show the weights as they are now, such as after the sentence has changed."""
        if trainings := self._trainings:
            self._worker.submit("preview", lambda: self._preview(trainings), self._receive, self.stage.failed.emit)

    def save(
        self, folder: Path, replace_existing: bool, done: Callable[[], object], failed: Callable[[Exception], object]
    ) -> None:
        training = self._trainings[self.shown]
        self._worker.submit(
            f"save {folder}",
            lambda: save_training(training, folder, replace=replace_existing),
            lambda _: done(),
            failed,
        )

    def publish(self, done: Callable[[Run], object]) -> None:
        """A run of a copy, which further training leaves alone."""
        training, name = self._trainings[self.shown], self.plan.name if self.plan else ""

        def work() -> Run:
            checkpoint = replace(training.publish(f"{name} #{time.strftime('%H%M%S')}"), about=training.about())
            return decode(checkpoint, self.sentence.strip() or self._samples[0][0])

        self._worker.submit("publish", work, done, self.stage.failed.emit)

    def _train(self, plan: Plan, trainings: list[Training]) -> Generator[list[Preview] | None, None, list[Preview]]:
        if not trainings:
            pairs, self._samples = plan.pairs()
            recipes = [plan.recipe, *[plan.recipe.changed(mistake=None)] * bool(plan.recipe.mistake)]
            trainings += [Training(pairs, recipe, choose_device(self._device)) for recipe in recipes]
        due = 0.0
        while not trainings[-1].finished:
            if (now := time.monotonic()) > due:
                news = self._preview(trainings)
                due = time.monotonic() + min(3.0, max(0.5, (time.monotonic() - now) / NEWS_SHARE))
                yield news
            _advance_leaving_a_core(min(trainings, key=lambda each: each.step))
            yield None
        return self._preview(trainings)

    def _preview(self, trainings: list[Training]) -> list[Preview]:
        return [preview(training, self._samples, self.sentence) for training in trainings]

    def _receive(self, previews: list[Preview]) -> None:
        self.previews = previews
        self.show(self.shown)

    def show(self, which: int) -> None:
        self.shown = min(which, len(self.previews) - 1)
        shown, scene = self.previews[self.shown], self.stage.scene
        heads = scene.heads if scene else {}
        self.stage.show_run(shown.run, heads if self.head_chosen else shown.heads(heads))
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._diverged = isinstance(error, DivergedError)
        self.pause()
        self.stage.failed.emit(error)


def _advance_leaving_a_core(training: Training) -> None:
    """With every core in torch's pool, the window would wait for one, and the pool for the window."""
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads - 1))
    try:
        training.advance()
    finally:
        torch.set_num_threads(threads)
