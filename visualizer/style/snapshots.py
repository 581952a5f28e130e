"""A training's snapshots and their scores, in words."""

from typing import TYPE_CHECKING

from ...model.checkpoint.timeline import Snapshot, Timeline, Validation
from ...model.support.language import mark, tr

if TYPE_CHECKING:
    from ...model.analysis.inspection.changes import Changes

MEASURE_NAMES = {"loss": mark("loss"), "bleu": "BLEU", "chrf": "chrF", "exact": mark("exact outputs, %")}
UNITS = {"step": mark("training step"), "epoch": mark("epoch"), "number": mark("file number")}


def snapshot_name(timeline: Timeline, snapshot: Snapshot | None = None) -> str:
    """A word or two. By default, of the one that is loaded."""
    snapshot = snapshot or timeline.snapshots[timeline.current]
    if not snapshot.file and snapshot == timeline.snapshots[-1]:
        return tr("final")
    if not snapshot.numbered or timeline.unit == "number":
        return snapshot.file
    return (tr("epoch {n}") if timeline.unit == "epoch" else tr("step {n}")).format(n=f"{snapshot.step:,}")


def snapshot_words(timeline: Timeline, snapshot: Snapshot) -> str:
    if snapshot.numbered and timeline.unit == "step":
        return tr("after {steps} training steps").format(steps=f"{snapshot.step:,}")
    return snapshot_name(timeline, snapshot) if snapshot.file else tr("the final model")


def first_name(timeline: Timeline) -> str:
    return tr("untrained") if timeline.starts_untrained else snapshot_name(timeline, timeline.snapshots[0])


def measure_name(validation: Validation, file: str | None = None) -> str:
    """A log's measure keeps the name that it has there."""
    if file is None:
        return validation.measure
    return tr("{measure} on {file}").format(measure=tr(MEASURE_NAMES[validation.measure]), file=file)


def score_text(value: float) -> str:
    return f"{value:.4g}"


def best_words(timeline: Timeline, validation: Validation, best: int) -> str:
    name, value = snapshot_name(timeline, timeline.snapshots[best]), validation.values[best]
    measure = tr(MEASURE_NAMES.get(validation.measure, validation.measure))
    words = tr("best: {name}").format(name=name)
    return words if value is None else f"{words} ({measure} {score_text(value)})"


def changes_summary(changes: Changes) -> str:
    counts = {"better": len(changes.better), "worse": len(changes.worse), "different": len(changes.different)}
    if changes.judged:
        text = tr("A is better on {better:,}, worse on {worse:,}, and the same on {same:,}.")
        text += " " + tr("On {different:,} it differs and scores alike.") if changes.different else ""
    else:
        text = tr("A and B differ on {different:,}, and are the same on {same:,}.")
    text += " " + tr("{left_out:,} couldn't be read.") if changes.left_out else ""
    return text.format(**counts, same=changes.same, left_out=changes.left_out)
