"""What more than one subcommand does with its arguments."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ...model.analysis.hypothesis.caveats import caveats, reading_notes
from ...model.analysis.inspection.corpus import Example
from ...model.analysis.inspection.fitting import lacks_task, task_hint
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.checkpoint.settings import MOST_STEPS, OPTIONS
from ...model.checkpoint.tokens import Pair
from ...model.decoding.decoder import decode
from ...model.decoding.run import Run
from ...model.loading import load
from ...model.support.progress import WHOLE, Job, finish
from ...model.training.lines import prompted
from ...model.training.pairs.reader import PairFile, read_lines, read_pairs, read_pairs_or_sentences
from ...model.training.tasks import TASKS, Task
from ..style.remarks import worded, worded_warnings
from .arguments import given_settings
from .messages import say
from .text import say_languages


def checkpoint_of(arguments: Namespace) -> Checkpoint:
    name = "en-de" if arguments.checkpoint is None else arguments.checkpoint
    return load(name, arguments.device, arguments.weights, arguments.tokenizer)


def run_of(arguments: Namespace) -> Run:
    run = decode(checkpoint_of(arguments), arguments.text, **given_settings(arguments))
    say_languages(run.checkpoint, arguments)
    remarks = [*caveats(run), *reading_notes(run)]
    for caveat in [*worded_warnings(run.checkpoint.traits), *map(worded, remarks), *idle_options(arguments)]:
        say(caveat)
    if not run.settings.prefix and lacks_task(run.checkpoint, run.typed) and arguments.prefix is None:
        say(worded(task_hint(run.checkpoint)))
    if run.hit_limit:
        advice = limit_advice(len(run.lead) - 1 + run.settings.max_steps, run.checkpoint)
        say(f"Stopped at the limit of {run.settings.max_steps} steps, before the model had ended. {advice}")
    return run


def limit_advice(positions: int, checkpoint: Checkpoint) -> str:
    full = positions >= min(MOST_STEPS, checkpoint.traits.max_positions)
    return "There is no room for more." if full else "--max-steps raises it."


def idle_options(arguments: Namespace) -> list[str]:
    """Says which of the given options can have no effect."""
    given, strategy = given_settings(arguments), arguments.strategy or "greedy"
    if "target" in given:
        idle, why = [name for name in given if name == "strategy" or name in OPTIONS], "with --target"
    else:
        idle = [name for name, option in OPTIONS.items() if name in given and option.strategy not in (None, strategy)]
        why = f"with the {strategy} strategy"
    sinks = (
        ["--cache-sinks has no effect without --cache-window."]
        if given.get("cache_sinks") and not given.get("cache_window")
        else []
    )
    return [*(f"--{name.replace('_', '-')} has no effect {why}." for name in idle), *sinks]


def task_of(arguments: Namespace) -> Task | None:
    return None if Path(arguments.pairs).is_file() else TASKS.get(arguments.pairs)


def pairs_of(arguments: Namespace, *, unseen: bool) -> list[Pair]:
    if task := task_of(arguments):
        return list(map(prompted, task.pairs(2000, unseen=True))) if unseen else task.pairs()
    return pairs_in(Path(arguments.pairs), arguments.targets, arguments.columns)


def examples_of(arguments: Namespace) -> Sequence[Example]:
    """Pairs or sentences, whichever the file holds."""
    if arguments.targets or task_of(arguments):
        return pairs_of(arguments, unseen=True)
    lines, notes = read_pairs_or_sentences(Path(arguments.pairs), arguments.columns)
    for note in notes:
        say(worded(note))
    return lines


def with_progress[T](job: Job[T], name: str) -> T:
    with tqdm(desc=name, total=WHOLE, leave=False, delay=1, disable=None, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        return finish(job, lambda done, _: bar.update(done - bar.n))


def lines_in(path: Path) -> list[Pair]:
    return _told(read_lines(path))


def pairs_in(path: Path, targets: Path | None = None, columns: list[str] | None = None) -> list[Pair]:
    return _told(read_pairs(path, targets, columns))


def _told(file: PairFile) -> list[Pair]:
    for note in file.notes:
        say(worded(note))
    return file.pairs
