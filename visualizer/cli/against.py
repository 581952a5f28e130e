"""`evaluate --against`: the sentences on which one checkpoint is better or worse than another."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ...model.analysis.inspection.changes import Change, changes
from ...model.analysis.inspection.snapshots import LARGE_BATCH
from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.formats.trust import is_code
from ...model.loading import is_bare_weights, load
from ...model.support.errors import NeedsTokenizerError
from ..style.models import distinct_names
from ..style.snapshots import changes_summary
from .arguments import given_settings
from .shared import examples_of, with_progress


def list_changes(checkpoint: Checkpoint, arguments: Namespace) -> None:
    lines, options = examples_of(arguments), given_settings(arguments)
    other = _other(arguments)
    found = with_progress(changes((checkpoint, options), (other, options), lines, LARGE_BATCH), "A and B")
    if arguments.json:
        print(json.dumps(asdict(found), ensure_ascii=False))
        return
    print("A: {}\nB: {}".format(*distinct_names([checkpoint, other])), changes_summary(found), sep="\n")
    for title, group in [("A is better", found.better), ("A is worse", found.worse), ("Different", found.different)]:
        if group:
            print(f"\n{title} ({len(group):,})", *map(_as_text, group), sep="\n")


def _other(arguments: Namespace) -> Checkpoint:
    """@STEP is a snapshot of A, and weights go to A's adapter."""
    name, own = arguments.against, split_snapshot(arguments.checkpoint or "en-de")[0]
    if name.startswith("@"):
        weights = arguments.weights and split_snapshot(arguments.weights)[0]
        return load(own + name, arguments.device, weights, arguments.tokenizer)
    if is_code(own) and is_bare_weights(Path(split_snapshot(name)[0])):
        return load(own, arguments.device, name)
    try:
        return load(name, arguments.device)
    except NeedsTokenizerError:
        return load(name, arguments.device, tokenizer=arguments.tokenizer)


def _as_text(change: Change) -> str:
    judged = change.reference is not None
    lines = [f"  chrF {change.gain:+6.1f}  {change.source}" if judged else f"{'source':>13}  {change.source}"]
    texts = {"wanted": change.reference, "A": change.output, "B": change.other_output}
    return "\n".join([*lines, *(f"{name:>13}  {text}" for name, text in texts.items() if text is not None)])
