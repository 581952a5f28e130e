"""What more than one subcommand does with its arguments."""

from argparse import Namespace
from pathlib import Path

from ...model.checkpoint import Checkpoint
from ...model.decoding import decode
from ...model.loading import load
from ...model.pairs import Pair, read_pairs
from ...model.run import Run
from ...model.training.tasks import TASKS
from ..cli import given_settings, say


def checkpoint_of(arguments: Namespace) -> Checkpoint:
    return load("en-de" if arguments.checkpoint is None else arguments.checkpoint, arguments.device, arguments.weights)


def run_of(arguments: Namespace) -> Run:
    run = decode(checkpoint_of(arguments), arguments.text, **given_settings(arguments))
    if hint := run.checkpoint.hint(run.source):
        say(hint)
    if run.hit_limit:
        say(f"Stopped at the limit of {run.settings.max_steps} steps, before the end token. --max-steps raises it.")
    return run


def pairs_of(arguments: Namespace, *, unseen: bool) -> list[Pair]:
    if arguments.pairs in TASKS and not Path(arguments.pairs).is_file():
        return TASKS[arguments.pairs].pairs(2000, unseen=True) if unseen else TASKS[arguments.pairs].pairs()
    return pairs_in(Path(arguments.pairs), arguments.targets)


def pairs_in(path: Path, targets: Path | None = None) -> list[Pair]:
    file = read_pairs(path, targets)
    for note in file.notes:
        say(note)
    return file.pairs
