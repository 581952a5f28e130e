import shutil
import tempfile
import threading
import time
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ...model.support.devices import choose_device
from ...model.support.errors import AttnscopeError
from ...model.training.folder import RESUME, NotSwappedError, beside, claimed, stranded_step
from ...model.training.recipe import Recipe, read_recipe
from ...model.training.saving import check_free, fingerprint, resume, save_training
from ...model.training.tasks import TASKS
from ...model.training.trainer import DivergedError, Training
from ..shell.signals import on_stop_signals
from .messages import say
from .shared import pairs_in, pairs_of


def run(arguments: Namespace) -> None:
    recipe, folder, device = _recipe(arguments), arguments.output, choose_device(arguments.device)
    pairs = pairs_of(arguments, unseen=False)
    for path in recipe.extra_pairs:
        pairs += pairs_in(Path(path)) * recipe.extra_repeats

    stranded = stranded_step(folder)
    with claimed(folder):
        if stranded == recipe.steps and not (folder / RESUME).exists():
            say(f"The last training had finished, and is now in {folder}.")
            return
        workplace = folder
        if not (training := resume(folder, pairs, recipe, device)):
            check_free(folder, arguments.overwrite)
            if folder.exists() and any(folder.iterdir()):  # the old model stays until this one is finished
                workplace = beside(folder, f"next-{fingerprint(pairs, recipe)[:8]}")
                training = resume(workplace, pairs, recipe, device)
        if training:
            say(f"Resuming from step {training.step:,}.")
        else:
            training = Training(pairs, recipe, device)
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


def _recipe(arguments: Namespace) -> Recipe:
    if arguments.recipe:
        recipe = read_recipe(arguments.recipe)
    else:
        recipe = TASKS[arguments.pairs].recipe if arguments.pairs in TASKS else Recipe()
    changes = {name: value for name in ("steps", "seed") if (value := getattr(arguments, name)) is not None}
    for change in arguments.set:
        key, equals, value = change.partition("=")
        if not equals:
            raise AttnscopeError(f"--set takes KEY=VALUE, as in --set width=128, not “{change}”.")
        key = key.replace("-", "_")
        changes[key] = (
            list(filter(None, value.strip("[]").replace(", ", ",").split(",")))
            if key in ("snapshots", "examples", "extra_pairs")
            else value
        )
    return recipe.changed(**changes)
