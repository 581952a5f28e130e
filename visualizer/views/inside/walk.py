"""The walk: a diagram of the decoder beside the present operation's real values."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRectF

from ....model.analysis.hypothesis.maps import reach
from ....model.analysis.inside.operations import Operation
from ....model.analysis.inside.trace import engine_of
from ....model.checkpoint.settings import ENCODER_MISTAKES
from ....model.decoding.run import Floats
from ....model.export.tables import Table
from ....model.support.language import tr
from ....model.transformer.architecture import Architecture
from ...drawing.canvas import Canvas
from ...drawing.formula import draw_formula, formula_width
from ...drawing.text import text_width, widest
from ...drawing.values import (
    draw_sign_key,
    draw_values,
    label_entries,
    label_rows,
    numbered_table,
    scale_note,
)
from ...state.intents import SetDisplay
from ...state.readiness import NotReady
from ...state.scene import Scene
from ...state.selection import operation_in, operation_shown, walk_of, walked_kind, walked_position, walks_encoder
from ...style import wording
from ...style.theme import ink_on, mix
from ..view import View
from .explanations import BOXES, Explanation, Panel, explain
from .vocabulary import draw_tokens

FIRST_ENTRIES_HEIGHT = 38


def _box_name(scene: Scene, box: str) -> str:
    return tr("Self-attention") if box == "self" and walks_encoder(scene) else tr(BOXES[box])


class WalkView(View):
    parts = ("diagram", "values")

    def title(self) -> str:
        return tr("The walk")

    def subtitle(self, scene: Scene) -> str:
        if not (operation := operation_shown(scene)):
            return ""
        walk, text = walk_of(scene), tr("step {step}, operation {n} of {count}")
        text = tr("the encoder, operation {n} of {count}") if walks_encoder(scene) else text
        return text.format(step=scene.step.number, n=walk.index(operation) + 1, count=len(walk))

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 1000, 560

    def explanation(self, scene: Scene) -> Explanation:
        config, operation = engine_of(scene.run).config, operation_shown(scene)
        assert operation
        return explain(operation, config, scene, self.feed.computed.trace(scene))

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        config, colors, operation = engine_of(scene.run).config, canvas.colors, operation_shown(scene)
        assert operation
        narrow = area.width() < 760  # then the values need the room more than the notes on the diagram do
        diagram = QRectF(
            area.left(), area.top(), 186 if narrow else max(296, min(350, area.width() * 0.36)), area.height()
        )
        canvas.part("diagram", diagram)
        canvas.part("values", area.adjusted(diagram.width() * 1.05, 0, 0, 0))
        self._draw_diagram(canvas, diagram, scene, config, operation)
        area = area.adjusted(diagram.width() * 1.05, 0, -4, 0)
        try:
            told = self.explanation(scene)
        except NotReady as reason:  # the diagram stays, so that nothing flashes
            raise NotReady(str(reason), area) from None

        x, y, tone = (
            area.left(),
            area.top() + 14,
            walked_kind(scene, operation.part) if operation.part in ("self", "cross") else "ink",
        )
        where = (
            []
            if operation.part in ("input", "output")
            else [wording.layer_name(operation.layer), _box_name(scene, operation.part)]
        )
        if operation.box in ("self", "cross") and operation.name != "join":
            where.append(wording.head_name(scene.heads[walked_kind(scene, operation.box)].head or 0))
        after = x + canvas.text(x, y, told.title, colors.of(tone), 19, bold=True, fit=area.width()) + 12
        while len(where) > 1 and after + text_width(" · ".join(where), 13) > area.right():
            del where[1]  # the diagram shows the part, and the card's heading the head
        canvas.text(after, y + 1, " · ".join(where), colors.muted, 13, fit=max(0, area.right() - after))
        one_line = formula_width(told.formula, 18) + text_width(told.shapes, 15) + 60 < area.width()
        plate = QRectF(x, y + 20, area.width(), 42 if one_line else 58)
        canvas.box(plate, colors.well, radius=7)
        draw_formula(canvas, x + 14, plate.top() + (21 if one_line else 18), told.formula, 18, area.width() - 28)
        if one_line:
            canvas.text(plate.right() - 14, plate.center().y(), told.shapes, colors.muted, 15, align="right")
        else:
            canvas.text(x + 14, plate.top() + 43, told.shapes, colors.muted, 14, fit=area.width() - 28)
        said = canvas.paragraph(QRectF(x, plate.bottom() + 8, area.width(), 64), told.sentence, size=15)
        body = QRectF(x, plate.bottom() + 16 + max(said, 22), area.width(), 0)
        body.setBottom(area.bottom())
        if told.tokens:
            tone = colors.predict if operation.name == "feed-back" else colors.of(walked_kind(scene, "self"))
            draw_tokens(canvas, body, told.tokens, told.entry, tone)
        self._draw_panels(canvas, body, told.panels)

    def _draw_panels(self, canvas: Canvas, area: QRectF, panels: list[Panel]) -> None:
        # Each has a heading, perhaps labels above, and cells that share what is left.
        crowded = [
            widest(each.labels, canvas.label_size(13)) * len(each.labels) > area.width() - 110 for each in panels
        ]
        fixed = [
            24 + (17 * (1 + full) if each.labels and each.values.ndim == 1 else 0)
            for each, full in zip(panels, crowded)
        ]
        weights = next((each.values for each in panels if each.tone), None)
        wishes = [54.0 if each.values.ndim == 1 else max(54, 26.0 * len(each.values)) for each in panels]
        wishes = [min(wish, 190) for wish in wishes]
        # A vector too long for its numbers to fit gets its first ones spelled out beneath, if there is room.
        spelled = [
            each.values.ndim == 1 and not each.labels and len(each.values) * 22 > area.width() for each in panels
        ]
        extra = (
            FIRST_ENTRIES_HEIGHT
            if sum(fixed) + 0.6 * sum(wishes) + (FIRST_ENTRIES_HEIGHT + 6) * sum(spelled) < area.height()
            else 0
        )
        share = min(1.7, (area.height() - sum(fixed) - 6 * len(panels) - extra * sum(spelled)) / max(1, sum(wishes)))
        margin = min(
            110,
            max([0, *(widest(each.labels, canvas.label_size(13)) + 10 for each in panels if each.values.ndim == 2)]),
        )
        y, colors = area.top(), canvas.colors
        for index, (panel, heading, wish) in enumerate(zip(panels, fixed, wishes)):
            values = panel.values if panel.values.ndim == 2 else panel.values[None]
            x = area.left() + margin
            x += canvas.text(x, y + 11, panel.name, None, 14, bold=True) + 10
            canvas.text(
                x, y + 12, f"{values.shape}" + ("" if panel.tone else f"   {scale_note(values)}"), colors.muted, 12
            )
            if index == 0 and not panel.tone:
                draw_sign_key(canvas, area.right(), y + 11)
            rect = QRectF(
                area.left() + margin,
                y + heading,
                min(area.width() - margin - 1, 110 * values.shape[1]),
                max(4, wish * share),
            )
            if panel.values.ndim == 2:
                draw_values(canvas, rect, values, panel.tone, rows=panel.labels)
                label_rows(canvas, rect, panel.labels, margin, None if weights is None else int(weights.argmax()))
            else:
                draw_values(canvas, rect, values, panel.tone, columns=panel.labels)
                if panel.labels:
                    label_entries(canvas, rect, panel.labels, panel.values, 1 + crowded[index])
            y = rect.bottom() + 6
            if extra and spelled[index]:
                self._draw_first_entries(canvas, rect, values)
                y += extra

    def _draw_first_entries(self, canvas: Canvas, strip: QRectF, values: Floats) -> None:
        count = min(values.shape[1], int(strip.width() / 58))
        cells = QRectF(strip.left(), strip.bottom() + 10, strip.width() - 26, FIRST_ENTRIES_HEIGHT - 12)
        edge = strip.left() + strip.width() * count / values.shape[1]
        canvas.line(edge, strip.bottom() + 1, cells.right(), cells.top() - 1, canvas.colors.hatch)
        canvas.line(strip.left(), strip.bottom() + 1, cells.left(), cells.top() - 1, canvas.colors.hatch)
        draw_values(canvas, cells, values[:, :count], extent=reach(values))
        canvas.text(strip.right() - 4, cells.center().y(), "…", canvas.colors.muted, 14, align="right")

    def _draw_diagram(self, canvas: Canvas, area: QRectF, scene: Scene, config: Architecture, now: Operation) -> None:
        colors, encoding, supplied = canvas.colors, walks_encoder(scene), area.width() > 200
        layers = config.encoder_layers if encoding else config.decoder_layers
        layer = now.layer if now.part != "output" else layers - 1
        boxes = list(dict.fromkeys((each.box, each.part) for each in walk_of(scene)))
        pitch = min(52.0, (area.height() - 36) / len(boxes))
        height, left, width = (
            pitch - max(5, pitch * 0.27),
            area.left() + 40,
            (area.width() - 40) * (0.61 if supplied else 0.96),
        )
        rects, y = {}, area.top() + 3
        for box in boxes:
            y += (24 if box == next(each for each in boxes if each[1] == "self") else 0) + (
                8 if box == next(each for each in boxes if each[1] == "output") else 0
            )
            rects[box] = QRectF(left, y, width, height)
            y += pitch
        inner = [rect for (_, part), rect in rects.items() if part not in ("input", "output")]
        frame = QRectF(left - 22, inner[0].top() - 24, width + 32, inner[-1].bottom() - inner[0].top() + 30)
        canvas.box(frame, colors.well, radius=8)
        name = wording.layer_name(layer)
        canvas.text(frame.right() - 7, frame.top() + 10, f"× {layers}", colors.muted, 11, align="right")
        canvas.text(frame.left() + 7, frame.top() + 10, name, colors.muted, 11, fit=width / 2 + 10)

        ordered = list(rects.values())
        for above, below in pairwise(ordered):
            canvas.line(above.center().x(), above.bottom(), below.center().x(), below.top(), colors.muted, 1.3)
        for part in {part for _, part in boxes} - {"input", "output"}:  # the residual connection goes round each part
            group = [rect for (_, each), rect in rects.items() if each == part]
            start, end = group[0].top() - (pitch - height) / 2, group[-1].center().y()
            canvas.line(group[0].center().x(), start, left - 13, start, colors.muted)
            canvas.line(left - 13, start, left - 13, end, colors.muted)
            canvas.arrow(left - 13, end, left - 1, end, colors.muted, 1)
        back, x = colors.predict if now.name == "feed-back" else colors.hatch, area.left() + 5
        if not encoding:
            canvas.line(left, ordered[-1].center().y(), x, ordered[-1].center().y(), back, 2)
            canvas.line(x, ordered[-1].center().y(), x, ordered[0].center().y(), back, 2)
            canvas.arrow(x, ordered[0].center().y(), left - 1, ordered[0].center().y(), back, 2)
        read = scene.run.source.labels[walked_position(scene)] if encoding else scene.read

        for (box, part), rect in rects.items():
            tone = (
                colors.of(walked_kind(scene, box))
                if box in ("self", "cross")
                else colors.predict
                if box in ("probabilities", "choice")
                else colors.ink
            )
            on = (box, part) == (now.box, now.part)
            if (
                not (scene.run.cached or encoding) and scene.position and part != "output"
            ):  # a copy for the earlier positions
                canvas.box(rect.translated(4, -3), colors.card, colors.what_if, 5)
            canvas.box(rect, tone if on else colors.card, None if on else mix(colors.card, tone, 0.45), 5)
            label = f"“{read}”" if box == "token" else _box_name(scene, box)
            size = canvas.label_size(13) if box == "token" else 13 if height > 19 and width > 170 else 12
            canvas.text(
                rect.center().x(),
                rect.center().y(),
                label,
                ink_on(tone) if on else tone,
                size,
                align="center",
                fit=width - 6,
            )
            canvas.spot(rect, label, click=partial(self._open_box, scene, box, part, layer))
            if box in ("self", "cross") and supplied:
                self._draw_supply(
                    canvas,
                    QRectF(rect.right() + 20, rect.center().y() - 29, area.right() - rect.right() - 20, 58),
                    rect,
                    scene,
                    box,
                )

    def _open_box(self, scene: Scene, box: str, part: str, layer: int) -> None:
        self.asked.emit(SetDisplay({"operation": operation_in(scene, box, part, layer)}))

    def _draw_supply(self, canvas: Canvas, rect: QRectF, target: QRectF, scene: Scene, kind: str) -> None:
        """Where an attention's keys and values come from."""
        tone, text = canvas.colors.of(kind), tr("K, V from the encoder's last layer")
        if walks_encoder(scene):
            tone, text = (
                canvas.colors.encoder,
                tr("K, V from all {count} tokens").format(count=len(scene.run.source.ids)),
            )
        elif kind == "self" and scene.run.cached:
            text = tr("K, V from the cache: {count} kept, 1 new").format(count=scene.kept - 1)
        elif kind == "self":
            tone, text = (
                canvas.colors.what_if,
                tr("No cache: all {count} positions redone").format(count=scene.position + 1),
            )
        elif scene.run.settings.mistake in ENCODER_MISTAKES:
            tone, text = canvas.colors.what_if, tr("K, V from the wrong place")
        canvas.box(rect, mix(canvas.colors.card, tone, 0.08), tone, 6)
        canvas.paragraph(rect.adjusted(3, 0, -3, 0), text, None, 11, align="center", middle=True)
        canvas.arrow(rect.left(), target.center().y(), target.right() + 1, target.center().y(), tone)

    def table(self, scene: Scene) -> Table:
        rows: Table = []
        for panel in self.explanation(scene).panels:
            named = zip(panel.labels, panel.values) if panel.values.ndim == 2 else [("", panel.values)]
            rows += [[panel.name, label, *values.tolist()] for label, values in named]
        return numbered_table(["name", "row"], rows or [["id", scene.read, scene.step.token]])
