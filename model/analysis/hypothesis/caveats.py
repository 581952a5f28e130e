"""What the user should know before trusting a run's output."""

import re

from ...decoding.run import Fate, Run
from ...support.remark import Remark, remark

SHOUTED_PIECES = 3  # an abbreviation or two is normal


def caveats(run: Run) -> list[Remark]:
    checkpoint, last = run.checkpoint, run.path[-1]
    found = [misfit] if (misfit := checkpoint.misfit(run.source)) else []
    shouted = sum(bool(re.fullmatch("·[A-Z]+", each)) for each in run.source.labels)
    if checkpoint.about.scripts and shouted >= SHOUTED_PIECES:
        found.append(remark("capitals"))
    if run.settings.target is not None and any(each.token == checkpoint.vocabulary.unknown_id for each in run.path):
        found.append(remark("unknown target"))
    if last.fate is Fate.NOT_FINITE:
        found.append(remark("not finite", step=last.step.number))
    elif last.step.number == 1 and last.fate is Fate.FINISHED and not last.forced:
        found.append(remark("ended at once"))
    return found
