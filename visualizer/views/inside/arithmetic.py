"""Attention as arithmetic: one head's matrices, side by side."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import Head
from ....model.analysis.inside.arithmetic import Arithmetic
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas, Spot
from ...drawing.text import fitting_size, text_width, widest
from ...drawing.values import draw_sign_key, draw_values, label_columns, label_rows, numbered_table, scale_note
from ...state.intents import SetDisplay
from ...state.scene import Hover, Scene
from ...state.selection import attention_shown
from ...style import wording
from ..view import View
from .stages import draw_stage, stage_names

GAP, HEADING = 16, 22
MOST_ROWS = 24  # of the queries, the latest; long prefixes would crowd out the step's own


class ArithmeticView(View):
    def title(self) -> str:
        return tr("Attention as arithmetic")

    def subtitle(self, scene: Scene) -> str:
        head = attention_shown(scene)
        return (
            f"{tr(wording.KINDS[head.kind])} · {wording.place(head)}"
            if not self.in_card
            else ""
            if scene.display.stage
            else tr("click a score to see its terms")
        )

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return (760, 480) if scene.display.stage else (1300, 720)

    def _labels(self, scene: Scene, worked: Arithmetic) -> tuple[tuple[str, ...], tuple[str, ...]]:
        known = scene.hypothesis.labels[: scene.position + 1] if scene.concealed else scene.hypothesis.labels
        queries = (*known, *["?"] * len(worked.queries))[: len(worked.queries)]
        return queries, scene.run.source.labels if scene.hypothesis.over_source(
            attention_shown(scene).kind
        ) else queries

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        worked, head = self.feed.computed.arithmetic(scene), attention_shown(scene)
        queries, keys = self._labels(scene, worked)
        if scene.display.stage or canvas.look.presenting:
            draw_stage(canvas, area, scene, worked, head, (queries, keys), self.feed.hover)
            return
        query, key = worked.row, int(np.argmax(worked.stages["weights"][worked.row]))
        score = scene.display.score
        if score and score[:2] == (scene.index, head) and 0 <= score[2] < len(queries) and 0 <= score[3] < len(keys):
            query, key = score[2:]

        def click(row: int, column: int) -> None:
            self.asked.emit(SetDisplay({"score": (scene.index, head, row, column)}))

        margin = min(110, max(widest(each, canvas.label_size(13)) for each in (queries, keys)) + 12)
        terms = 74
        upper = QRectF(area.left() + margin, area.top(), area.width() - margin - 2, (area.height() - terms) * 0.53)
        lower = QRectF(upper.left(), upper.bottom() + terms, upper.width(), area.height() - terms - upper.height() - 2)
        names = stage_names(worked, scene)
        self._draw_scores(canvas, upper, margin, worked, names, (queries, keys), (query, key), head, click)
        self._draw_terms(
            canvas,
            QRectF(upper.left(), upper.bottom() + 8, upper.width(), terms - 16),
            worked,
            query,
            key,
            queries,
            keys,
        )
        self._draw_values(canvas, lower, margin, scene, worked, keys, key if query == worked.row else None, head)

    def _draw_scores(
        self,
        canvas: Canvas,
        area: QRectF,
        margin: float,
        worked: Arithmetic,
        names: dict[str, str],
        labels: tuple[tuple[str, ...], ...],
        cell: tuple[int, int],
        head: Head,
        click: Callable[[int, int], None],
    ) -> None:
        (queries, keys), colors = labels, canvas.colors
        first = max(0, worked.row + 1 - MOST_ROWS)
        rows = slice(first, first + MOST_ROWS)
        stages = {stage: worked.stages[stage] for stage in names}
        plain = tr("Q, normed") if worked.normed else "Q"
        sides = [(plain, worked.queries)]
        if worked.unrotated_queries is not None:
            sides = [(plain, worked.unrotated_queries), (tr("Q, rotated"), worked.queries)]
        width = (area.width() - 40 - GAP * (len(stages) + len(sides) - 1)) / (len(stages) + 0.6 * len(sides))
        size = canvas.label_size(max(10, min(13, int(width / len(keys)))))
        above = min(7 * size, widest(keys, size) + 6)
        top, count = area.top() + HEADING + max(17, above), len(queries[rows])
        height, x = min(area.bottom() - top, 44 * count), area.left()

        def mark(rect: QRectF, row: int, ink: str) -> None:
            if first <= row < first + count:
                canvas.box(
                    QRectF(rect.left() - 1, top + (row - first) * height / count, rect.width() + 2, height / count),
                    None,
                    ink,
                    2,
                    1.5,
                )

        for index, (name, values) in enumerate(sides):
            rect = QRectF(x, top, 0.6 * width, height)
            _heading(canvas, x, area.top(), name, values, rect.width())
            draw_values(canvas, rect, values[rows], rows=queries[rows])
            mark(rect, cell[0], colors.ink)
            if index == 0:
                label_rows(canvas, rect, queries[rows], margin, worked.row - first)
                canvas.text(x - 6, top - 8, ("…" if first > 0 else ""), colors.muted, 13, align="right")
            x = rect.right() + GAP
        for name, values in stages.items():
            rect, tone = QRectF(x, top, width, height), head.kind if name == "weights" else None
            _heading(canvas, x, area.top(), names[name], values, width, tone)
            label_columns(canvas, rect, keys, above)
            draw_values(
                canvas,
                rect,
                values[rows],
                tone,
                rows=queries[rows],
                columns=keys,
                click=lambda row, column: click(first + row, column),
            )
            step = width / len(keys)
            mark(QRectF(x + cell[1] * step + 1, top, max(1, step - 2), height), cell[0], colors.ink)
            x = rect.right() + GAP
        canvas.text(x + 8, top - 9, "Σ", colors.muted, 12, align="center")
        sums = worked.row_sums[rows]
        for row in range(count) if height / count >= 11 else [worked.row - first]:
            canvas.text(
                x + 8,
                top + (row + 0.5) * height / count,
                wording.number(float(sums[row])),
                colors.muted,
                11,
                align="center",
            )

    def _draw_terms(
        self,
        canvas: Canvas,
        area: QRectF,
        worked: Arithmetic,
        query: int,
        key: int,
        queries: tuple[str, ...],
        keys: tuple[str, ...],
    ) -> None:
        colors, terms = canvas.colors, worked.terms(query, key)
        canvas.box(area.adjusted(-8, 0, 0, 0), colors.well, radius=7)
        pairs = zip(worked.queries[query].tolist(), worked.keys[key].tolist())
        products = [
            "×".join(f"({text})" if text[0] == "−" else text for text in map(wording.number, pair)) for pair in pairs
        ]
        x = area.left() + canvas.text(
            area.left(),
            area.top() + 14,
            f"q(“{queries[query]}”) · k(“{keys[key]}”)",
            None,
            13,
            bold=True,
            fit=area.width() / 3,
        )
        total = f" = {wording.number(float(worked.stages['scores'][query, key]), 3)}"
        fit = max(1, int((area.right() - x - 110) / 100))
        x += canvas.text(
            x,
            area.top() + 14,
            " = " + " + ".join(products[:fit]) + (" + …" if fit < len(products) else ""),
            None,
            13,
            fit=area.right() - x - 80,
        )
        canvas.text(x, area.top() + 14, total, None, 13, bold=True)
        draw_values(
            canvas,
            QRectF(area.left(), area.top() + 29, area.width() - 9, area.height() - 36),
            terms[None],
            columns=products,
        )

    def _draw_values(
        self,
        canvas: Canvas,
        area: QRectF,
        margin: float,
        scene: Scene,
        worked: Arithmetic,
        keys: tuple[str, ...],
        key: int | None,
        head: Head,
    ) -> None:
        colors, top = canvas.colors, area.top() + HEADING
        width, height = (area.width() - 4 * GAP) / 5.4, min(area.bottom() - top, 44 * len(keys))
        pitch, x = height / len(keys), area.left()
        for name, values in [
            (_keys_name(worked), worked.keys),
            ("V", worked.values),
            (tr("“{token}”: weight × V").format(token=scene.read), worked.weighted),
        ]:
            rect = QRectF(x, top, width, height)
            _heading(canvas, x, area.top(), name, values, width)
            draw_values(canvas, rect, values, rows=keys)
            if key is not None:  # a cell of another row has no part in this step's sum
                canvas.box(QRectF(x - 1, top + key * pitch, width + 2, max(2, pitch)), None, colors.ink, 2, 1.5)
            if x == area.left():
                label_rows(canvas, rect, keys, margin, key)
            x += width + GAP

        half = width * 0.7 - 4
        measures = [
            (tr("weight"), worked.stages["weights"][worked.row], colors.of(head.kind)),
            (tr("contribution"), worked.contributions, colors.muted),
        ]
        for index, (name, values, tone) in enumerate(measures):
            left = x + index * (half + 8)
            canvas.text(left, area.top() + 10, name, None, fitting_size(name, 13, half * 0.94), bold=True, fit=half + 7)
            if values is None:
                canvas.paragraph(
                    QRectF(left, top, half, height), tr("This model doesn't show its projection."), colors.muted, 12
                )
                continue
            longest, figures = 1.0 if index == 0 else float(values.max()) or 1.0, (36 if pitch >= 11 else 0)
            for row, value in enumerate(values.tolist()):
                if value / longest > 0.005:
                    canvas.fill(
                        QRectF(
                            left,
                            top + (row + 0.15) * pitch,
                            max(1, (half - figures) * value / longest),
                            max(1, pitch * 0.7),
                        ),
                        tone,
                    )
                if figures:
                    canvas.text(
                        left + half, top + (row + 0.5) * pitch, wording.number(value), colors.muted, 11, align="right"
                    )
        tip, over_source = (
            tr("“{token}”. Its contribution is the length of its weighted value, once projected."),
            scene.hypothesis.over_source(head.kind),
        )
        bars = [QRectF(x, top, 2 * half + 8, pitch)]
        canvas.lazy_spots.append(
            Spot(
                bars[0].translated(0, row * pitch),
                tip.format(token=label),
                Hover(source=row) if over_source else Hover(key=row),
            )
            for row, label in enumerate(keys)
        )

        x += 1.4 * width + GAP
        results = [
            (tr("their sum"), worked.head),
            (tr("heads joined"), worked.joined),
            (tr("projected"), worked.projected),
        ]
        each = min(76, (area.height() - 16) / 3)
        for index, (name, values) in enumerate(results):
            if values is not None:
                _heading(canvas, x, area.top() + index * each, name, values[None], width)
                draw_values(canvas, QRectF(x, top + index * each, width, each - HEADING - 4), values[None])
        draw_sign_key(canvas, area.right(), area.top() + 3 * each + 8)

    def table(self, scene: Scene) -> Table:
        worked = self.feed.computed.arithmetic(scene)
        queries, keys = self._labels(scene, worked)
        matrices = [("Q", queries, worked.queries), ("K", keys, worked.keys), ("V", keys, worked.values)]
        matrices += [(name, queries, values) for name, values in worked.stages.items()]
        rows = [[name, label, *row.tolist()] for name, labels, values in matrices for label, row in zip(labels, values)]
        return numbered_table(["matrix", "token"], rows)


def _keys_name(worked: Arithmetic) -> str:
    if worked.unrotated_queries is None:
        return tr("K, normed") if worked.normed else "K"
    return tr("K, normed and rotated") if worked.normed else tr("K, rotated")


def _heading(
    canvas: Canvas, x: float, top: float, name: str, values: Floats, width: float, tone: str | None = None
) -> None:
    used = canvas.text(x, top + 10, name, canvas.colors.of(tone or "ink"), 13, bold=True, fit=width) + 7
    for note in (f"{values.shape}", "" if tone else scale_note(values)):
        if used + text_width(note, 11) <= width + 2:
            used += canvas.text(x + used, top + 11, note, canvas.colors.muted, 11) + 7
