"""The next token's distribution, passing through each active filter in turn."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.candidates import Candidate
from ....model.analysis.inside.filtering import Filtered
from ....model.checkpoint.settings import OPTIONS
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.text import first_that_fits, text_width
from ...state.scene import Scene
from ...style import wording

HEADING = 68


def draw_headings(canvas: Canvas, area: QRectF, scene: Scene, stages: Sequence[Filtered]) -> None:
    """Over each column: the filter, and what it took away."""
    width, colors = area.width() / len(stages), canvas.colors
    for index, stage in enumerate(stages):
        x, room = area.left() + index * width, width - 8
        names = [tr("the model")] if stage.name == "model" else [tr("banned tokens"), tr("bans")]
        if stage.name in OPTIONS:
            value = f"{getattr(scene.run.settings, stage.name):g}"
            brief = {"repetition_penalty": tr("Penalty"), "temperature": "T"}.get(stage.name, "")
            names = [f"{name} {value}".strip() for name in (tr(OPTIONS[stage.name].label), brief)]
        names = [f"→ {name}" for name in names] if index else names
        size = 14 if text_width(names[0], 14, True) <= room else 12
        canvas.text(x, area.top() + 9, first_that_fits(names, size, room, True), None, size, bold=True)
        for line, texts in enumerate(_effect(scene, stage, index)):
            ink = colors.what_if if stage.removed and line < 2 else colors.muted
            canvas.text(x, area.top() + 27 + 15 * line, first_that_fits([*texts, ""], 12, room), ink, 12)


def _effect(scene: Scene, stage: Filtered, index: int) -> list[list[str]]:
    left = [tr("{n:,} left").format(n=stage.left)]
    if not index:
        return [[tr("{n:,} tokens").format(n=stage.left)]]
    if not stage.removed:
        return [[tr("removes none")], left]
    values = {"n": stage.removed, "share": wording.percent(stage.lost)}
    labels = [scene.run.label(token) for token in stage.first_removed]
    named = [" ".join(labels[:count]) + (" …" if count < stage.removed else "") for count in range(len(labels), 0, -1)]
    return [
        [each.format(**values) for each in (tr("removes {n:,}, with {share}"), "−{n:,} · {share}", "−{share}")],
        named,
        left,
    ]


def chances(stage: Filtered, listed: Sequence[Candidate]) -> list[float]:
    """Of the listed tokens, and then of all the others."""
    tokens, rest = [each.token for each in listed if each.token is not None], stage.probabilities.copy()
    rest[tokens] = 0
    return [*stage.probabilities[tokens].tolist(), float(rest.sum())]
