"""What the user should know before trusting a run's output."""

from ...checkpoint.lexicon import HAN
from ...decoding.run import Fate, Run
from ...support.remark import Remark, remark
from .unlabelled import unlabelled


def caveats(run: Run) -> list[Remark]:
    checkpoint, last = run.checkpoint, run.path[-1]
    found = [misfit] if (misfit := checkpoint.misfit(run.source)) else []
    found += unlabelled(checkpoint)
    found += () if run.settings.chat else checkpoint.source_vocabulary.caveats
    if run.settings.target is None and run.settings.unheeded:
        found.append(remark("unheeded", settings=", ".join(run.settings.unheeded)))
    if run.settings.target is not None and any(each.token == checkpoint.vocabulary.unknown_id for each in run.path):
        found.append(remark("unknown target"))
    if last.fate is Fate.NOT_FINITE:
        found.append(remark("not finite", step=last.step.number))
    elif last.step.number == 1 and last.fate is Fate.FINISHED and not last.forced:
        found.append(remark("ended at once"))
    return found


def reading_notes(run: Run) -> list[Remark]:
    """How the model took the source. These stay beside the result, since they are common and nothing is wrong."""
    found = []
    if run.checkpoint.misfit(run.source) and not run.source.unknown:
        return found  # in another script every word is rare
    if not run.source.text.endswith(run.typed) and run.checkpoint.about.scripts:
        found.append(remark("simplified" if HAN.search(run.typed) else "recased"))
    if rare := run.checkpoint.lexicon.rare_in(run.source.text):
        found.append(remark("rare words", words=rare))
    return found
