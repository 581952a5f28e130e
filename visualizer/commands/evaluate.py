import json
from argparse import Namespace

from tqdm import tqdm

from ...model.analysis.scores import evaluate
from ...model.errors import AttnscopeError
from ..cli import given_settings, say
from .shared import checkpoint_of, idle_options, pairs_of


def run(arguments: Namespace) -> None:
    if arguments.target is not None:
        raise AttnscopeError("--target is for one sentence. The targets here are those of the pairs.")
    for note in idle_options(arguments):
        say(note)
    pairs, checkpoint = pairs_of(arguments, unseen=True), checkpoint_of(arguments)
    with tqdm(total=len(pairs), unit="pair", leave=False, delay=1) as bar:
        scores = evaluate(checkpoint, pairs, checkpoint.settings(**given_settings(arguments)), bar.update)
    if arguments.json:
        print(json.dumps(scores))
    else:
        print("BLEU {bleu:.1f}  chrF {chrf:.1f}  exact {exact:.1f}%  ({pairs:,} pairs)".format(**scores))
