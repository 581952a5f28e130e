"""Attention's arithmetic one stage at a time, large enough for a room."""

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import Head, reach
from ....model.analysis.inside.arithmetic import Arithmetic
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.text import text_width, widest
from ...drawing.values import draw_sign_key, draw_values, label_columns, label_rows
from ...state.scene import Hover, Scene
from ...style import wording

MOST = 14  # rows and columns; the latest queries, and the keys around the strongest
Labels = tuple[tuple[str, ...], tuple[str, ...]]  # of the queries and of the keys


def stage_names(worked: Arithmetic, scene: Scene) -> dict[str, str]:
    hides = np.isneginf(worked.stages.get("masked", np.zeros(1))).any()
    scaled = f"÷ √{worked.queries.shape[1]}" if worked.projected is not None else tr("scaled")
    names = {
        "scores": "Q Kᵀ",
        "scaled": tr("not divided") if scene.run.settings.mistake == "no-scale" else scaled,
        "biased": tr("+ position bias"),
        "masked": tr("masked with −∞") if hides else tr("masked"),
        "weights": "softmax",
    }
    idle = () if hides or scene.run.settings.mistake or "scaled" not in worked.stages else ("masked",)
    return {stage: name for stage, name in names.items() if stage in worked.stages and stage not in idle}


def draw_stage(
    canvas: Canvas, area: QRectF, scene: Scene, worked: Arithmetic, head: Head, labels: Labels, hover: Hover
) -> None:
    names = {"vectors": tr("Q and K"), **stage_names(worked, scene), "values": tr("weights × V")}
    stage = _nearest(scene.display.stage, names)
    _draw_trail(canvas, QRectF(area.left(), area.top(), area.width(), 28), names, stage, head.kind)
    area, (queries, keys) = area.adjusted(0, 36, 0, -20), labels
    row = hover.query if hover.query is not None and hover.query < len(queries) and stage != "values" else None
    first = max(0, (worked.row if row is None else row) + 1 - MOST)
    peak = int(worked.stages["weights"][worked.row if row is None else row].argmax())
    rows, columns = slice(first, first + MOST), slice(start := max(0, peak + 1 - MOST), start + MOST)
    queries, keys, size = queries[rows], keys[columns], canvas.label_size(13)
    margin = min(130, max(widest(queries, size), widest(keys, size)) + 14)
    draw_sign_key(canvas, area.right() - 2, area.bottom() + 11) if stage != "weights" else None

    def vectors(rect: QRectF, name: str, values: np.ndarray, named: tuple[str, ...], marked: int | None) -> QRectF:
        cells = QRectF(
            rect.left() + margin, rect.top() + 24, rect.width() - margin - 2, min(rect.height() - 26, 64 * len(named))
        )
        canvas.text(cells.left(), rect.top() + 10, name, None, 14, bold=True, fit=cells.width() + 2)
        draw_values(canvas, cells, values, rows=named)
        label_rows(canvas, cells, named, margin, marked)
        return cells

    if stage == "vectors":
        half = area.adjusted(0, 0, -area.width() / 2 - 4, 0)
        vectors(half, tr("Q: what each seeks"), worked.queries[rows], queries, None)
        vectors(half.translated(area.width() / 2 + 4, 0), tr("K: what each offers"), worked.keys[columns], keys, None)
    elif stage == "values":
        weights = worked.stages["weights"][worked.row, columns]
        cells = vectors(
            area.adjusted(0, 0, -96, -56), tr("V: what each hands over"), worked.values[columns], keys, peak - start
        )
        bars = QRectF(cells.right() + 26, cells.top(), 68, cells.height())
        canvas.text(
            bars.center().x(), area.top() + 10, tr("weight"), canvas.colors.of(head.kind), 14, bold=True, align="center"
        )
        canvas.text(cells.right() + 13, cells.center().y(), "×", None, 18, align="center")
        draw_values(canvas, bars, weights[:, None], head.kind, rows=keys)
        result = QRectF(cells.left(), cells.bottom() + 30, cells.width(), 24)
        text = tr("their sum: what “{token}” takes away").format(token=scene.read)
        canvas.text(result.left(), result.top() - 13, text, None, 14, bold=True, fit=area.right() - result.left())
        draw_values(canvas, result, worked.head[None], extent=reach(worked.values[columns]))
    else:
        width = min(area.width() - margin - 46, 96 * len(keys))
        above = 20 if widest(keys, size) < width / len(keys) - 2 else min(7 * size, widest(keys, size) + 6)
        left = area.left() + margin + (area.width() - margin - 46 - width) / 2
        rect = QRectF(left, area.top() + above, width, min(area.height() - above - 2, 76 * len(queries)))
        tone = head.kind if stage == "weights" else None
        # On the scores' scale, so that dividing them shows.
        draw_values(
            canvas,
            rect,
            worked.stages[stage][rows, columns],
            tone,
            rows=queries,
            columns=keys,
            extent=reach(worked.stages["scores"][rows, columns]) if "scores" in worked.stages else None,
        )
        label_rows(canvas, rect, queries, margin, None if row is None else row - first)
        label_columns(canvas, rect, keys, above)
        pitch = rect.height() / len(queries)
        if row is not None:
            line = QRectF(rect.left() - 1, rect.top() + (row - first) * pitch, rect.width() + 2, pitch)
            canvas.box(line, None, canvas.colors.ink, 2, 2)
        for index, total in enumerate(worked.row_sums[rows].tolist() if tone else ()):
            canvas.text(
                rect.right() + 6,
                rect.top() + (index + 0.5) * pitch,
                f"= {wording.number(total, 1)}",
                canvas.colors.muted,
                12,
            )


def _nearest(stage: str, names: dict[str, str]) -> str:
    """The stage, or if the model has none such, the last before it."""
    order = ["vectors", "scores", "scaled", "biased", "masked", "weights", "values"]
    return next(each for each in order[order.index(stage or "scores") :: -1] if each in names)


def _draw_trail(canvas: Canvas, area: QRectF, names: dict[str, str], stage: str, kind: str) -> None:
    """All the stages, with the present one marked."""
    size = next(
        (
            each
            for each in (14, 13, 12)
            if sum(text_width(name, each, True) + 34 for name in names.values()) < area.width()
        ),
        11,
    )
    x = area.left() + 1
    for index, (each, name) in enumerate(names.items()):
        if index:
            canvas.text(x - 9, area.center().y(), "→", canvas.colors.muted, 12, align="center")
        rect = QRectF(x, area.top(), text_width(name, size, True) + 14, area.height())
        canvas.chip(
            rect, name, canvas.colors.of(kind) if each == stage else canvas.colors.well, None, size, bold=each == stage
        )
        x = rect.right() + 18
