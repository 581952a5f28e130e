import json
from argparse import Namespace

from tqdm import tqdm

from ...model.analysis.inspection.fitting import settings_for
from ...model.analysis.inspection.scores import cut_note, evaluate
from ...model.support.errors import AttnscopeError
from ..style.remarks import worded
from .arguments import given_settings
from .messages import say
from .shared import checkpoint_of, idle_options, limit_advice, pairs_of


def run(arguments: Namespace) -> None:
    if arguments.target is not None:
        raise AttnscopeError("--target is for one sentence. The targets here are those of the pairs.")
    for note in idle_options(arguments):
        say(note)
    pairs, checkpoint = pairs_of(arguments, unseen=True), checkpoint_of(arguments)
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
