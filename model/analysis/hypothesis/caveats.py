"""What the user should know before trusting a run's output."""

import re

from ...checkpoint.network import worded_warnings
from ...decoding.run import Fate, Run
from ...support.language import tr

SHOUTED_PIECES = 3  # an abbreviation or two is normal


def caveats(run: Run, *, of_model: bool = True) -> list[str]:
    checkpoint, last = run.checkpoint, run.path[-1]
    found = [*(worded_warnings(checkpoint.traits) if of_model else []), checkpoint.hint(run.source)]
    if (
        checkpoint.about.scripts
        and sum(bool(re.fullmatch("·[A-Z]+", each)) for each in run.source.labels) >= SHOUTED_PIECES
    ):
        found.append(
            tr("Words in capitals fall apart into letters that this model has rarely seen. Try ordinary case.")
        )
    unknown = checkpoint.vocabulary.unknown_id
    if run.settings.target is not None and any(choice.token == unknown for choice in run.path):
        found.append(tr("Part of the target is not in this model's vocabulary, and was read as the unknown token."))
    if last.fate is Fate.NOT_FINITE:
        text = tr(
            "The model gave NaN instead of probabilities at step {step}. Its weights are damaged, or it diverged."
        )
        found.append(text.format(step=last.step.number))
    elif last.step.number == 1 and last.fate is Fate.FINISHED and not last.forced:
        found.append(tr("The model ended at once, so the output is empty. A minimum number of steps makes it go on."))
    return list(filter(None, found))
