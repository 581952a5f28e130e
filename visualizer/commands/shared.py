"""What more than one subcommand does with its arguments."""

from argparse import Namespace
from pathlib import Path

from ...model.analysis.caveats import caveats
from ...model.checkpoint import Checkpoint
from ...model.decoding import decode
from ...model.loading import load
from ...model.pairs import Pair, read_pairs
from ...model.run import Run
from ...model.settings import OF_STRATEGY, RANGES
from ...model.training.tasks import TASKS
from ..cli import given_settings, say


def checkpoint_of(arguments: Namespace) -> Checkpoint:
    return load("en-de" if arguments.checkpoint is None else arguments.checkpoint, arguments.device, arguments.weights)


def run_of(arguments: Namespace) -> Run:
    run = decode(checkpoint_of(arguments), arguments.text, **given_settings(arguments))
    for caveat in [*caveats(run), *idle_options(arguments)]:
        say(caveat)
    if run.hit_limit:
        say(f"Stopped at the limit of {run.settings.max_steps} steps, before the end token. --max-steps raises it.")
    return run


def idle_options(arguments: Namespace) -> list[str]:
    """Says which of the given options can have no effect."""
    given, strategy = given_settings(arguments), arguments.strategy or "greedy"
    if "target" in given:
        idle, why = [name for name in given if name == "strategy" or name in RANGES], "with --target"
    else:
        idle = [name for other, names in OF_STRATEGY.items() if other != strategy for name in names if name in given]
        why = f"with the {strategy} strategy"
    return [f"--{name.replace('_', '-')} has no effect {why}." for name in idle]


def pairs_of(arguments: Namespace, *, unseen: bool) -> list[Pair]:
    if arguments.pairs in TASKS and not Path(arguments.pairs).is_file():
        return TASKS[arguments.pairs].pairs(2000, unseen=True) if unseen else TASKS[arguments.pairs].pairs()
    return pairs_in(Path(arguments.pairs), arguments.targets)


def pairs_in(path: Path, targets: Path | None = None) -> list[Pair]:
    file = read_pairs(path, targets)
    for note in file.notes:
        say(note)
    return file.pairs
