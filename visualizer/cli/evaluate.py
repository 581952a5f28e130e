import json
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ...model.analysis.inspection.fitting import settings_for
from ...model.analysis.inspection.scores import bits_a_character, cut_note, evaluate
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.support.errors import AttnscopeError
from ...model.support.progress import finish
from ...model.training.pairs.reader import read_pairs_or_sentences
from ..style.remarks import worded
from .against import list_changes
from .arguments import given_settings
from .messages import say
from .shared import checkpoint_of, idle_options, limit_advice, pairs_of, task_of
from .text import say_languages


def _score_lines(checkpoint: Checkpoint, lines: list[str], arguments: Namespace) -> None:
    scores, notes = finish(bits_a_character(checkpoint, lines, checkpoint.settings(**given_settings(arguments))))
    for note in notes:
        say(worded(note))
    text = "{bits_per_character:.3f} bits a character, the first word given  ({lines:,} lines)"
    print(json.dumps(scores) if arguments.json else text.format(**scores))


def run(arguments: Namespace) -> None:
    if arguments.target is not None:
        raise AttnscopeError("--target is for one sentence. The targets here are those of the pairs.")
    for note in idle_options(arguments):
        say(note)
    checkpoint = checkpoint_of(arguments)
    say_languages(checkpoint, arguments)
    if arguments.against is not None:
        list_changes(checkpoint, arguments)
        return
    if checkpoint.traits.decoder_only and not (task_of(arguments) or arguments.targets):
        lines, _ = read_pairs_or_sentences(Path(arguments.pairs), arguments.columns)
        if texts := [line for line in lines if isinstance(line, str)]:
            _score_lines(checkpoint, texts, arguments)
            return
    pairs = pairs_of(arguments, unseen=True)
    settings, notes = settings_for(checkpoint, pairs, given_settings(arguments))
    for note in notes:
        say(worded(note))
    with tqdm(total=len(pairs), unit="pair", leave=False, delay=1) as bar:
        scores = evaluate(checkpoint, pairs, settings, bar.update)
    if scores["cut"]:
        note = worded(cut_note(int(scores["cut"]), len(pairs), settings))
        say(f"{note} {limit_advice(settings.max_steps, checkpoint)}")
    if arguments.json:
        print(json.dumps(scores))
    else:
        print("BLEU {bleu:.1f}  chrF {chrf:.1f}  exact {exact:.1f}%  ({pairs:,} pairs)".format(**scores))
