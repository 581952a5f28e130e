"""The checkpoints that `inspect` is given, in order, and the best of them."""

from pathlib import Path
from typing import Any, NamedTuple

from ...model.analysis.inspection.snapshots import usual_measure
from ...model.checkpoint.timeline import Timeline, Validation
from ...model.formats.series import in_numeric_order
from ...model.loading import series_of
from ..style.snapshots import MEASURE_NAMES, score_text
from .messages import say


class Entry(NamedTuple):
    name: str  # these two go to `load`
    weights: str | None
    columns: dict[str, Any]  # by which a report says what it is about

    @property
    def label(self) -> str:
        return self.columns["weights"] or self.columns["checkpoint"]


def entries_of(names: list[str], weights: list[str] | None) -> tuple[list[Entry], Timeline]:
    """A folder of them stands for all that it holds. The timeline is that of a folder that was given alone."""
    given = [(name, file) for name in in_numeric_order(names) for file in in_numeric_order(weights or []) or [None]]
    entries, timeline = [], Timeline()
    for name, file in given:
        if not (timeline := series_of(name, file)).snapshots:
            entries.append(Entry(name, file, {"checkpoint": name, "weights": file}))
        for each in timeline.snapshots:
            own = str(Path(file or name) / each.file)
            columns = {"checkpoint": name if file else own, "weights": file and own}
            entries.append(Entry(each.name, file, columns | {"step": each.step if each.numbered else None}))
    return entries, timeline if len(given) == 1 else Timeline()


def tell_best(entries: list[Entry], rows: list[dict[str, Any]], timeline: Timeline) -> int | None:
    """By the rows' scores, or else by what the training logged."""

    def best_by(measure: str) -> Validation:
        return Validation(measure, measure != "loss", (), tuple(row.get(measure) for row in rows))

    usual = best_by(usual_measure([row.get("loss") for row in rows]))
    chosen = usual if usual.best is not None else timeline.validation
    if not chosen or (best := chosen.best) is None:
        say("With a file of pairs, this also names the best.")
        return None
    say(f"The best is {_words(entries, chosen, best)}" + ("." if chosen is usual else ", as the training logged it."))
    if (other := (bleu := best_by("bleu")).best) is not None and bleu.values[other] != bleu.values[best]:
        say(f"By BLEU it is {_words(entries, bleu, other)}.")
    return best


def _words(entries: list[Entry], validation: Validation, index: int) -> str:
    name, value = MEASURE_NAMES.get(validation.measure, validation.measure), validation.values[index]
    return entries[index].label + ("" if value is None else f" ({name} {score_text(value)})")
