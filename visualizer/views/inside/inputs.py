"""What goes into the model: how text becomes tokens, and what positions add."""

from contextlib import suppress

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import reach
from ....model.analysis.inside.trace import engine_of
from ....model.export.tables import Table
from ....model.support.errors import AttnscopeError
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.glosses import GLOSS_LINE, draw_under, glosser, widened
from ...drawing.text import text_width, widest
from ...drawing.values import draw_sign_key, draw_values, label_columns, label_rows, numbered_table
from ...state.scene import Hover, Scene
from ...style import wording
from ..view import View

MOST_ROWS, LEAST_BAND, ENTRY = 24, 96, 24


class TokensView(View):
    parts = ("text", "tokens", "ids", "vectors")

    def title(self) -> str:
        return tr("From text to tokens")

    def subtitle(self, scene: Scene) -> str:
        return tr("{count} tokens").format(count=len(scene.run.source.ids))

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, source, vectors = canvas.colors, scene.run.source, None
        with suppress(AttnscopeError):  # an adapter doesn't show them
            vectors = self.feed.computed.inputs(scene).embeddings
        names = {"text": tr("Text"), "tokens": tr("Tokens"), "ids": tr("Ids"), "vectors": tr("Vectors")}
        body = area.adjusted(widest(tuple(names.values()), 13) + 18, 4, 0, 0)
        used = canvas.paragraph(
            QRectF(body.left(), body.top(), body.width(), 56), scene.run.typed[:400].replace("\n", " ↵ "), size=20
        )
        canvas.text(area.left() + 2, body.top() + 13, names["text"], colors.muted, 13)
        canvas.part("text", QRectF(area.left(), body.top(), area.width(), used))
        body.setTop(body.top() + used + 22)

        size, glosses = (
            18 if body.width() > 900 else 15,
            found.along(source.labels) if (found := glosser(scene, source=True)) else (),
        )
        widths = widened(
            [min(170, max(size * 2.8, text_width(label, size) + 16)) for label in source.labels], glosses, 6
        )
        stretch = min(1.9, max(1, (body.width() - 6 * len(widths)) / sum(widths)))
        bands = _wrapped(widths := [width * stretch for width in widths], body.width())
        in_sight = max(1, min(len(bands), int(body.height() / (LEAST_BAND + 50))))
        height = body.height() / in_sight
        first = round(self.scroll_within(body, 0, len(bands) * height).y() / height)
        for place, band in enumerate(bands[first : first + in_sight]):
            top, x, chips = body.top() + place * height, body.left(), {}
            ids = top + 50 + (GLOSS_LINE if glosses else 0)
            count = max(1, min(24, int((top + height - ids - 36) / ENTRY)))
            for position in band:
                chips[position] = chip = QRectF(x, top, widths[position], 34)
                lit = position == self.feed.hover.source
                canvas.chip(
                    chip,
                    source.labels[position],
                    colors.well,
                    colors.ink if lit else colors.border,
                    size,
                    width=1 + lit,
                )
                canvas.spot(chip, hover=Hover(source=position))
                canvas.text(chip.center().x(), ids, str(source.ids[position]), None, 14, align="center")
                if vectors is not None:
                    cells = QRectF(x + 1, ids + 18, chip.width() - 2, count * ENTRY)
                    draw_values(canvas, cells, vectors[position, :count, None], extent=reach(vectors[:, :count]))
                    canvas.text(cells.center().x(), cells.bottom() + 8, "…", colors.muted, 13, align="center")
                x = chip.right() + 6
            draw_under(canvas, glosses, chips)
            rows = {
                "tokens": (top - 3, ids - top - 11),
                "ids": (ids - 12, 24),
                "vectors": (ids + 14, count * ENTRY + 20),
            }
            for name, (y, tall) in rows.items():
                if name != "vectors" or vectors is not None:
                    canvas.text(area.left() + 2, y + min(tall / 2, 20), names[name], colors.muted, 13)
                    canvas.part(name, QRectF(area.left(), y, area.width(), tall))
            if vectors is not None and count > 2:
                more = tr("{count} of {width}").format(count=count, width=vectors.shape[1])
                canvas.paragraph(
                    QRectF(area.left() + 2, ids + 46, body.left() - area.left() - 6, 40), more, colors.muted, 11
                )
        self.draw_scroll_marks(canvas, body, 0, len(bands) * height)

    def table(self, scene: Scene) -> Table:
        source = scene.run.source
        return [
            ["position", "token", "id"],
            *([place, *each] for place, each in enumerate(zip(source.labels, source.ids))),
        ]


def _wrapped(widths: list[float], room: float) -> list[list[int]]:
    bands, used = [[]], 0.0
    for position, width in enumerate(widths):
        if bands[-1] and used + width > room:
            bands.append([])
            used = 0.0
        bands[-1].append(position)
        used += width + 6
    return bands


class PositionsView(View):
    parts = ("embeddings", "positions", "sum")

    def title(self) -> str:
        return tr("What positions add")

    def subtitle(self, scene: Scene) -> str:
        count = len(scene.run.source.ids)
        return tr("the first {count} tokens").format(count=MOST_ROWS) if count > MOST_ROWS else ""

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        kind, inputs, labels = (
            engine_of(scene.run).config.positions,
            self.feed.computed.inputs(scene),
            scene.run.source.labels[:MOST_ROWS],
        )
        panels = [("embeddings", tr("which token it is"), inputs.embeddings)]
        text = tr(
            "A token has the same vector wherever it stands. Its position has a vector too, and the two are added."
        )
        if kind == "rotary":
            text = tr(
                "This model adds nothing to the vectors. It turns each query and key by angles that grow with the "
                "position."
            )
            panels.append(("positions", tr("the cosine of each angle"), inputs.positions))
        elif kind == "relative":
            text = tr(
                "This model adds nothing to the vectors. Each head adds a learned number to a score, by the distance "
                "between the two tokens."
            )
            panels.append(("positions", tr("what head 0 adds to each score"), inputs.positions[:, :MOST_ROWS]))
        else:
            panels += [
                ("positions", tr("where it stands"), inputs.positions),
                ("sum", tr("what the layers get"), inputs.positioned),
            ]
        if not canvas.look.presenting:  # there the caption says it
            area = area.adjusted(
                0, canvas.paragraph(QRectF(area.left() + 2, area.top(), area.width() - 4, 44), text, size=15) + 6, 0, 0
            )
        margin, above = min(130, widest(labels, canvas.label_size(13)) + 36), 64 if kind == "relative" else 0
        width = (area.width() - margin - 2 - 30 * (len(panels) - 1)) / len(panels)
        top, height = area.top() + 26 + above, min(area.height() - 50 - above, 64 * len(labels))
        # One scale for a sum and its terms; so many entries that each is wide enough to see.
        entries = max(16, int(width / 5))
        extent = max(reach(values[:MOST_ROWS, :entries]) for _, _, values in panels) if len(panels) == 3 else None
        for index, (part, name, values) in enumerate(panels):
            rect = QRectF(area.left() + margin + index * (width + 30), top, width, height)
            canvas.text(rect.left(), area.top() + 11, name, None, 14, bold=True, fit=width + 20)
            draw_values(canvas, rect, values[:MOST_ROWS, :entries], rows=labels, extent=extent)
            canvas.part(part, rect.adjusted(0 if index else -margin, area.top() - top, 0, 0))
            if index and extent:
                canvas.text(rect.left() - 15, rect.center().y(), "+="[index - 1], None, 22, align="center")
            if index and above:
                label_columns(canvas, rect, labels, above)
            if not index:
                label_rows(canvas, rect, labels, margin - 22)
                for position in range(len(labels) if height / len(labels) >= 11 else 0):
                    canvas.text(
                        area.left() + 2,
                        top + (position + 0.5) * height / len(labels),
                        str(position),
                        canvas.colors.muted,
                        11,
                    )
        total = inputs.embeddings.shape[1]
        note = tr("the first {count} of {width} numbers of each vector").format(count=entries, width=total)
        canvas.text(area.left() + margin, top + height + 14, note if entries < total else "", canvas.colors.muted, 12)
        draw_sign_key(canvas, area.right() - 2, top + height + 14, wording.number(extent, 1) if extent else "")

    def table(self, scene: Scene) -> Table:
        inputs, labels = self.feed.computed.inputs(scene), scene.run.source.labels
        named = {"embedding": inputs.embeddings, "position": inputs.positions, "input": inputs.positioned}
        rows = [[name, label, *row.tolist()] for name, values in named.items() for label, row in zip(labels, values)]
        return numbered_table(["vector", "token"], rows)
