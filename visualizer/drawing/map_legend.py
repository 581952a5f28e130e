"""The line under a map: its colour scale, and whatever else is needed to read it truly."""

import numpy as np
from PySide6.QtCore import QRectF

from ...model.analysis.hypothesis.heatmaps import Heatmap
from ...model.support.language import tr
from ..state.scene import Scene
from .canvas import Canvas
from .labelled_map import Placed
from .text import first_that_fits, text_width

LEGEND_HEIGHT, SCALE_WIDTH = 24, 122


def draw_scale(canvas: Canvas, x: float, y: float, kind: str, top: float) -> float:
    """Returns where it ends."""
    x += canvas.text(x, y, "0", canvas.colors.muted, 11) + 6
    canvas.heat(QRectF(x, y - 4, 72, 8), np.linspace(0, 1, 64)[None], canvas.colors.of(kind))
    return x + 78 + canvas.text(x + 78, y, f"{top:.2g}", canvas.colors.muted, 11)


def draw_legend(
    canvas: Canvas, area: QRectF, scene: Scene, placed: Placed, top: float, note: str = "", hint: str = ""
) -> None:
    """Where room is short, whole entries are left out, and the `hint` first."""
    colors, display, y, x = canvas.colors, scene.display, area.center().y() + 2, area.left()
    shown, alarm = placed.map, "" if placed.hollow else alarm_of(scene, placed.map)
    chosen = {
        tr("scale stretched"): display.stretch,
        tr("words merged"): display.merge_words,
        first_that_fits(
            [tr("special tokens hidden, rows sum to less than 1"), tr("tokens hidden")], 11, area.width() / 2
        ): display.hide_special,
        first_that_fits(
            [tr("{count} template tokens folded: columns added up").format(count=shown.columns.folded), tr("folded")],
            11,
            area.width() / 2,
        ): bool(shown.columns.folded),
    }
    notes, key = [*(text for text, on in chosen.items() if on), *filter(None, [note])], _mask_key(scene, shown)
    room = area.width() - text_width(" · ".join(notes), 11) - (text_width(alarm, 11, True) + 14 if alarm else 0)
    if room >= SCALE_WIDTH:
        x, room = (end := draw_scale(canvas, x, y, shown.head.kind, top) + 16), room - (end - x)
    if key and room >= (width := 37 + text_width(key, 11)) - (0 if notes or alarm else 14):
        canvas.hatch(QRectF(x, y - 5, 18, 11))
        canvas.text(x + 23, y, key, colors.muted, 11)
        x, room = x + width, room - width
    if alarm:
        x += canvas.text(x, y, alarm, colors.what_if, 11, bold=True, fit=area.right() - x) + 14
    if hint and room >= text_width(f" · {hint}", 11):
        notes.append(hint)
    canvas.text(x, y, " · ".join(notes), colors.muted, 11, fit=max(0, area.right() - x + 1))


def alarm_of(scene: Scene, shown: Heatmap) -> str:
    alarms = {
        tr("attends to the future"): shown.leaks,
        tr("switched off"): shown.head.is_among(*scene.run.settings.ablate),
    }
    return " · ".join(text for text, on in alarms.items() if on)


def _mask_key(scene: Scene, shown: Heatmap) -> str:
    if shown.columns.over_source:
        return tr("masked") if shown.masked.any() else ""
    if scene.run.settings.limits_cache:
        return tr("future, or evicted")
    if scene.run.self_mask == "future" and scene.hypothesis.mask(shown.head) is not None:
        return tr("future, or outside its window")
    if scene.run.self_mask == "past":
        return tr("past: masked") if shown.masked.any() else ""
    return tr("future: masked") if shown.masked.any() or scene.run.self_mask == "future" else ""


def full_colour(scene: Scene, *maps: Heatmap) -> float:
    largest = max(float(each.values.max()) for each in maps) if scene.display.stretch else 1.0
    return largest if largest > 0 else 1.0
