import shutil
import tempfile
import threading
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...model.checkpoint.tokens import Pair
from ...model.loading import load
from ...model.support.devices import choose_device
from ...model.support.errors import AttnscopeError
from ...model.training.folder import RESUME, NotSwappedError, beside, claimed, stranded_step
from ...model.training.origin import Origin, origin_of
from ...model.training.recipe import Recipe, read_recipe
from ...model.training.saving import check_free, fingerprint, resume, save_training
from ...model.training.trainer import DivergedError, Training
from ..shell.signals import on_stop_signals
from .messages import say
from .shared import lines_in, pairs_in, pairs_of, task_of


def run(arguments: Namespace) -> None:
    folder, device = arguments.output, choose_device(arguments.device)
    pairs, recipe, origin = _plan(arguments)
    stranded = stranded_step(folder)
    with claimed(folder):
        if stranded == (origin.history.step if origin else 0) + recipe.steps and not (folder / RESUME).exists():
            say(f"The last training had finished, and is now in {folder}.")
            return
        workplace = folder
        if not (training := resume(folder, pairs, recipe, device, origin)):
            check_free(folder, arguments.overwrite)
            if folder.exists() and any(folder.iterdir()):  # the old model stays until this one is finished
                workplace = beside(folder, f"next-{fingerprint(pairs, recipe, origin)[:8]}")
                training = resume(workplace, pairs, recipe, device, origin)
        if training:
            say(f"Resuming from step {training.step:,}.")
        else:
            training = Training(pairs, recipe, device, origin=origin)
            save_training(training, workplace, replace=True)  # finds out now, and not after training, if it can
        stopped = threading.Event()
        with on_stop_signals(stopped.set):  # which waits for the step and the save to end
            _train(training, workplace, arguments.save_every, stopped)
            _save_or_rescue(training, folder if training.finished else workplace)
        if not training.finished:
            kept = f" {folder} keeps its old model until this one is finished." if workplace != folder else ""
            say(f"Saved at step {training.step:,}. Run the same command to resume.{kept}")
            raise KeyboardInterrupt
        if workplace != folder:
            shutil.rmtree(workplace, ignore_errors=True)
    say(f"Saved {folder}. Open it with: attnscope -c {folder.absolute() if len(folder.parts) == 1 else folder}")


def _train(training: Training, folder: Path, save_every: float, stopped: threading.Event) -> None:
    saved = time.monotonic()
    with tqdm(total=training.recipe.steps, initial=training.step, unit="step", mininterval=0.5) as bar:
        while not (training.finished or stopped.is_set()):
            try:
                training.advance()
            except DivergedError as error:
                save_training(training, folder, replace=True, resumable=False)
                raise AttnscopeError(f"{error} They are in {folder}.") from error
            recent = training.losses[-50:]
            bar.set_postfix_str(f"loss {sum(recent) / len(recent):.3f}", refresh=False)
            bar.update()
            if time.monotonic() - saved > save_every and not training.finished:
                try:
                    save_training(training, folder, replace=True)
                except AttnscopeError as error:
                    say(f"{error} Training goes on, and will try again.")
                saved = time.monotonic()


def _save_or_rescue(training: Training, folder: Path) -> None:
    """The weights in memory are the only copy, so they go somewhere."""
    try:
        save_training(training, folder, replace=True)
    except NotSwappedError:
        raise
    except AttnscopeError as error:
        rescue = Path(tempfile.mkdtemp(prefix="attnscope-")) / folder.resolve().name
        try:
            save_training(training, rescue)
        except AttnscopeError:
            raise error from None
        raise AttnscopeError(f"{error} Step {training.step:,} was saved to {rescue} instead.") from error


def _plan(arguments: Namespace) -> tuple[list[Pair], Recipe, Origin | None]:
    changes = _changes(arguments)
    if arguments.origin is None:
        task = None if arguments.recipe else task_of(arguments)
        recipe = (task.recipe if task else Recipe()).changed(**changes)
        return _pairs(arguments, recipe), recipe, None

    origin = origin_of(load(arguments.origin, "cpu"))
    recipe = origin.recipe(0).changed(**changes)
    origin = origin.fitted_to(recipe)
    pairs, name = origin.as_it_reads(_pairs(arguments, recipe)), origin.checkpoint.name
    for key in changes.keys() & {"tokens", "vocabulary", "shared_vocabulary"}:
        say(f"“{key}” has no effect with --from: {name} keeps its vocabulary.")
    if lacking := origin.check_can_spell([pair[0] for pair in pairs], [pair[1] for pair in pairs]):
        say(f"{name} has no tokens for {' '.join(lacking[:20])}. It reads and writes those as ⟨unk⟩.")
    return pairs, origin.recipe(len(pairs)).changed(**changes), origin


def _pairs(arguments: Namespace, recipe: Recipe) -> list[Pair]:
    task, read = task_of(arguments), pairs_in if recipe.encoder_layers else lines_in
    if not recipe.encoder_layers and (arguments.targets or arguments.columns or (task and task.recipe.encoder_layers)):
        raise AttnscopeError("A model with no encoder learns from one file of lines, and not from pairs.")
    if recipe.encoder_layers and task and not task.recipe.encoder_layers:
        raise AttnscopeError(f"The task {arguments.pairs} has lines and no pairs, so it needs a model with no encoder.")
    pairs = pairs_of(arguments, unseen=False) if task or recipe.encoder_layers else lines_in(Path(arguments.pairs))
    return pairs + [pair for path in recipe.extra_pairs for pair in read(Path(path)) * recipe.extra_repeats]


def _changes(arguments: Namespace) -> dict[str, Any]:
    """What the recipe's file and the options set."""
    changes = read_recipe(arguments.recipe) if arguments.recipe else {}
    changes |= {name: value for name in ("steps", "seed") if (value := getattr(arguments, name)) is not None}
    for change in arguments.set:
        key, equals, value = change.partition("=")
        if not equals:
            raise AttnscopeError(f"--set takes KEY=VALUE, as in --set width=128, not “{change}”.")
        key = key.replace("-", "_")
        changes[key] = (
            list(filter(None, value.strip("[]").replace(", ", ",").split(",")))
            if key in ("snapshots", "examples", "extra_pairs", "languages")
            else value
        )
    return changes
