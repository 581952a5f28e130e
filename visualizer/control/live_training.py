"""A training that runs on the worker between key presses, and shows how far it has come."""

import itertools
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import torch
from PySide6.QtCore import QObject, Signal

from ...model.checkpoint.settings import ENCODER_MISTAKES
from ...model.checkpoint.tokens import Pair
from ...model.decoding.decoder import decode
from ...model.decoding.run import Run
from ...model.support.devices import choose_device
from ...model.support.language import tr
from ...model.training.lines import prompted
from ...model.training.pairs.reader import PairFile, read_lines, read_pairs
from ...model.training.preview import Preview, preview
from ...model.training.recipe import Recipe
from ...model.training.saving import save_training
from ...model.training.tasks import SMALL_GPT, SMALL_RECIPE, TASKS, hold_out
from ...model.training.trainer import DivergedError, Training
from ..state import navigation
from ..state.intents import ShowHead
from ..state.request import Moment, Request
from .feed import SceneFeed
from .folders import trained_folder
from .outbox import Delivery, Outbox, in_worker
from .session import Session
from .worker import Priority

NEWS_SHARE = 0.15  # of the time, at most, goes into previews
SAMPLES = 6


@dataclass(frozen=True)
class Plan:
    """What the page's controls say."""

    task: str = "dates"  # a generated one, or the path of `file`
    steps: int = TASKS["dates"].recipe.steps
    mistake: str | None = None
    file: PairFile | None = field(default=None, compare=False)
    for_lesson: bool = False

    @property
    def name(self) -> str:
        return Path(self.task).name.partition(".")[0] or "model"

    @property
    def recipe(self) -> Recipe:
        return _usual_recipe(self.task, self.file).changed(steps=self.steps, mistake=self.mistake)

    @property
    def decoder_only(self) -> bool:
        return not _usual_recipe(self.task, self.file).encoder_layers

    def pairs(self) -> tuple[Sequence[Pair], Sequence[Pair]]:
        """To train on, and to show outputs for."""
        if task := TASKS.get(self.task):
            return task.pairs(), [*task.examples.items(), *map(prompted, task.pairs(SAMPLES, unseen=True))][:SAMPLES]
        return hold_out(self.file.pairs if self.file else [], SAMPLES)


@dataclass(eq=False)
class _Model:
    name: str
    training: Training
    saved_step: int = 0  # the untrained weights are not worth keeping
    folder: Path | None = None
    disposable: bool = False  # a lesson made it, and can again

    @property
    def unsaved(self) -> bool:
        return self.training.step != self.saved_step and not (self.disposable and not self.folder)

    def save(self, folder: Path, replace_existing: bool = False) -> Path:
        save_training(self.training, folder, replace=replace_existing)
        self.saved_step, self.folder = self.training.step, folder
        return folder


class LiveTraining(QObject):
    """With a mistake in the recipe, a sound twin trains beside the broken model, on the same batches."""

    changed = Signal()
    file_read = Signal(list, list)  # the notes on it, and some of its text
    kept = Signal(list)  # the folders of models that would otherwise have been lost
    published = Signal()  # the model is now the session's

    def __init__(self, session: Session, outbox: Outbox, parent: QObject) -> None:
        super().__init__(parent)
        self.feed = SceneFeed(session.worker, self)  # shows the chosen sentence
        self.draft = Plan()  # for the next start
        self.files: dict[str, PairFile] = {}
        self.plan: Plan | None = None
        self.previews: list[Preview] = []  # the planned model's, then its sound twin's
        self.sentence = ""
        self.shown = 0  # which of the two the feed shows
        self.head_chosen = False  # until the user picks one, the feed follows the best alignment head
        self.interrupted = False  # by an error that another device might not have
        self._session, self._worker, self._outbox = session, session.worker, outbox
        self._models: list[_Model] = []
        self._earlier: list[_Model] = []  # of the plans before, until they are on disk
        self._samples: Sequence[Pair] = []
        self._diverged = False
        self.changed.connect(self.feed.touched)
        self.feed.asked.connect(self._note_choice)

    def copy_from(self, other: LiveTraining) -> None:
        """For an export."""
        self.draft, self.plan, self.previews = other.draft, other.plan, other.previews
        self.sentence, self.shown = other.sentence, other.shown
        self.feed.show(other.feed.scene)

    @property
    def running(self) -> bool:
        return self._worker.is_busy("training")

    @property
    def finished(self) -> bool:
        return self._diverged or bool(self.previews and self.plan and self.previews[0].step >= self.plan.steps)

    # Before it starts

    def change(self, **changes: object) -> None:
        self.draft = replace(self.draft, for_lesson=False, **changes)
        self.changed.emit()

    def choose_task(self, task: str) -> None:
        file = self.files.get(task)
        recipe = _usual_recipe(task, file)
        fits = recipe.encoder_layers or self.draft.mistake not in ENCODER_MISTAKES
        self.change(task=task, steps=recipe.steps, file=file, mistake=self.draft.mistake if fits else None)

    def use_file(self, path: Path, targets: Path | None = None, *, lines: bool = False) -> None:
        def done(file: PairFile) -> None:
            self.files = {str(path): file}
            self.choose_task(str(path))
            self.file_read.emit(file.notes, list(itertools.chain(*file.pairs[:200])))

        read = partial(read_lines, path) if lines else partial(read_pairs, path, targets)
        self._worker.submit("pairs", read, done, self.feed.failed.emit)

    # Training

    def start(self) -> None:
        """Raises, and changes nothing, if the draft is no valid recipe."""
        _ = self.draft.recipe
        self.keep_unsaved()
        self._earlier += self._models
        self.plan, self.previews, self._models = self.draft, [], []
        self._diverged, self.head_chosen, self.shown = False, False, 0
        self._worker.cancel("preview")
        self.feed.show(None)
        self.resume()

    def demonstrate(self, task: str, steps: int, mistake: str | None) -> None:
        """Train for a lesson's card, or go on with what that card began."""
        if self.plan != (plan := Plan(task, steps, mistake, for_lesson=True)):
            self.draft = plan
            self.start()
        elif not (self.finished or self.running):
            self.resume()

    @property
    def for_lesson(self) -> bool:
        return bool(self.plan and self.plan.for_lesson)

    def resume(self) -> None:
        if self.plan:
            work, self.interrupted = partial(self._train, self.plan, self._models), False
            self._worker.submit(
                "training", work, self._receive, self._fail, self._receive, Priority.BACKGROUND, steady=True
            )
            self.changed.emit()

    def pause(self) -> None:
        self._worker.cancel("training")
        self.refresh()
        self.changed.emit()

    def refresh(self) -> None:
        """Show the weights as they are now, such as after the sentence has changed."""
        if models := self._models:
            work = partial(self._preview, models)
            self._worker.submit("preview", work, self._receive, self.feed.failed.emit, steady=True)

    def show(self, which: int) -> None:
        self.shown = min(which, len(self.previews) - 1)
        shown, scene = self.previews[self.shown], self.feed.scene
        heads = scene.heads if scene else {}
        moment = Moment(Request(), -1, heads=heads if self.head_chosen else shown.heads(heads))
        self.feed.show(navigation.opening(shown.run, moment, self.feed.display))
        self.changed.emit()

    def _note_choice(self, intent: object) -> None:
        self.head_chosen |= isinstance(intent, ShowHead)

    def _train(self, plan: Plan, models: list[_Model]) -> Generator[list[Preview] | None, None, list[Preview]]:
        if not models:
            pairs, self._samples = plan.pairs()
            recipes = [plan.recipe, plan.recipe.changed(mistake=None)] if plan.mistake else [plan.recipe]
            names = ["-".join(filter(None, [plan.name, recipe.mistake])) for recipe in recipes]
            models += [
                _Model(name, Training(pairs, recipe, self._device()), disposable=plan.for_lesson)
                for name, recipe in zip(names, recipes)
            ]
        due, trainings = 0.0, [model.training for model in models]
        while not trainings[-1].finished:
            for training in trainings:
                training.move_to(self._device())
            if (now := time.monotonic()) > due:
                news = self._preview(models)
                due = time.monotonic() + min(3.0, max(0.5, (time.monotonic() - now) / NEWS_SHARE))
                yield news
            _advance_leaving_a_core(min(trainings, key=lambda each: each.step))
            yield None
        return self._preview(models)

    def _device(self) -> torch.device:
        return choose_device(self._session.checkpoints.device)

    def _preview(self, models: list[_Model]) -> list[Preview]:
        return [preview(model.training, self._samples, self.sentence) for model in models]

    def _receive(self, previews: list[Preview]) -> None:
        self.previews = previews
        self.show(self.shown)

    def _fail(self, error: Exception) -> None:
        self._diverged = isinstance(error, DivergedError)
        self.interrupted = not self._diverged
        self.pause()
        self.feed.failed.emit(error)

    # What becomes of the model

    def saving(self, folder: Path, replace_existing: bool) -> Delivery[Path]:
        return in_worker(self._worker, partial(self._models[self.shown].save, folder, replace_existing), steady=True)

    def keep_unsaved(self) -> None:
        """Stop, and write every model whose latest step is not on disk to a folder of its own."""
        stepping = self.running and self._models
        self._worker.cancel("training")
        self._earlier = [model for model in self._earlier if model.unsaved]
        models = [*self._earlier, *self._models]

        def keep() -> list[Path]:
            return [model.save(_free_folder(model.name)) for model in models if model.unsaved]

        if (stepping and not self.for_lesson) or any(model.unsaved for model in models):
            delivery = in_worker(self._worker, keep, steady=True)
            self._outbox.send(tr("Keeping the trained model…"), delivery, self.kept.emit, self.feed.failed.emit)
        self.changed.emit()

    def publish(self) -> None:
        """From its folder if it was saved as it is now, since that has its name and its timeline. Otherwise a copy."""
        model = self._models[self.shown]

        def work() -> Run:
            checkpoint = model.training.publish(f"{model.name} #{time.strftime('%H%M%S')}")
            return decode(
                replace(checkpoint, about=model.training.about()), self.sentence.strip() or self._samples[0][0]
            )

        def done(run: Run) -> None:
            self._session.open_run(run, step=-1)
            self.published.emit()

        if model.folder and not model.unsaved:
            self._session.set_checkpoint(str(model.folder))
            self.published.emit()
        else:
            self._worker.submit("publish", work, done, self.feed.failed.emit, steady=True)


def _usual_recipe(task: str, file: PairFile | None) -> Recipe:
    return TASKS[task].recipe if task in TASKS else SMALL_GPT if file and not file.pairs[0][0] else SMALL_RECIPE


def _free_folder(name: str) -> Path:
    first = trained_folder() / f"{name} {time.strftime('%Y-%m-%d %H.%M')}"
    others = (first.with_name(f"{first.name} ({number})") for number in itertools.count(2))
    return next(folder for folder in itertools.chain([first], others) if not folder.exists())


def _advance_leaving_a_core(training: Training) -> None:
    """With every core in torch's pool, the window would wait for one, and the pool for the window."""
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads - 1))
    try:
        training.advance()
    finally:
        torch.set_num_threads(threads)
