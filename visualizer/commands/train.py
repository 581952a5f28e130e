import signal
import time
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ...model.devices import choose_device
from ...model.errors import AttnscopeError
from ...model.training.recipe import Recipe, read_recipe
from ...model.training.saving import check_free, recover, resume, save_training
from ...model.training.tasks import TASKS
from ...model.training.trainer import DivergedError, Training
from ..cli import say
from .shared import pairs_in, pairs_of


def run(arguments: Namespace) -> None:
    recipe, folder, device = _recipe(arguments), arguments.output, choose_device(arguments.device)
    pairs = pairs_of(arguments, unseen=False)
    for path in recipe.extra_pairs:
        pairs += pairs_in(Path(path)) * recipe.extra_repeats

    recover(folder)
    training = None if arguments.overwrite else resume(folder, pairs, recipe, device)
    if training:
        say(f"Resuming from step {training.step:,}.")
    else:
        check_free(folder, arguments.overwrite)
        training = Training(pairs, recipe, device)
        if not arguments.overwrite:  # finds out now, and not after training, whether the folder can be written
            save_training(training, folder)
    try:
        _train(training, folder, arguments.save_every)
    except DivergedError as error:
        if arguments.overwrite and not training.step:
            raise AttnscopeError(
                f"The loss became NaN at once, so {folder} is as it was. Try a lower learning rate."
            ) from error
        save_training(training, folder, replace=True, resumable=False)
        raise AttnscopeError(f"{error} They are in {folder}.") from error
    save_training(training, folder, replace=True)
    if not training.finished:
        say(
            f"Saved at step {training.step:,}. Run the same command{', without --overwrite,' * arguments.overwrite} "
            "to resume."
        )
        raise KeyboardInterrupt
    say(f"Saved {folder}. Open it with: attnscope -c {folder.absolute() if len(folder.parts) == 1 else folder}")


def _train(training: Training, folder: Path, save_every: float) -> None:
    """Until it is finished, or Ctrl-C. That waits for the step to end, unless it is pressed again."""
    saved, usual = time.monotonic(), signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, usual))
    try:
        with tqdm(total=training.recipe.steps, initial=training.step, unit="step", mininterval=0.5) as bar:
            while not training.finished and signal.getsignal(signal.SIGINT) is not usual:
                training.advance()
                recent = training.losses[-50:]
                bar.set_postfix_str(f"loss {sum(recent) / len(recent):.3f}", refresh=False)
                bar.update()
                if time.monotonic() - saved > save_every:
                    save_training(training, folder, replace=True)
                    saved = time.monotonic()
    finally:
        signal.signal(signal.SIGINT, usual)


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
