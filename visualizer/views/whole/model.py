"""The encoder beside the decoder, with one token rising through the layers and coming round again."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF

from ....model.analysis.hypothesis.candidates import candidates
from ....model.analysis.inside.lens import guesses_by_layer
from ....model.analysis.inside.whole_model import by_importance, by_layer
from ....model.export.tables import Table
from ....model.support.errors import AttnscopeError
from ....model.support.language import tr
from ....model.transformer.tap import Kind
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas
from ...drawing.glosses import GLOSS_SIZE, glosser
from ...drawing.text import first_that_fits, text_width
from ...state.intents import GoInto, GoTo
from ...state.scene import Scene
from ...style import captions, wording
from ...style.theme import mix
from ..view import View
from .decoder import Columns, DecoderPicture
from .encoder import EncoderPicture, draw_labels, labels_height, row_y

# The shares of the animation at which the token leaves the bottom, reaches the top, and starts round the loop.
RISES, ARRIVES, LOOPS = 0.08, 0.7, 0.8


class ModelView(View):
    travels = True
    parts = (
        "source",
        "encoder",
        "decoder",
        "self",
        "cross",
        "feed-forward",
        "guesses",
        "prediction",
        "read",
        "loop",
        "layer:N",
    )

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._encoder = EncoderPicture()

    def title(self) -> str:
        return tr("The model")

    def subtitle(self, scene: Scene) -> str:
        if self.look.presenting:  # a room may not have met heads yet
            return tr("a darker token is drawn on more")
        return tr("tints are the mean of each layer's heads") + (
            tr("; click any part to open it") if self.in_card else ""
        )

    def least_room(self, scene: Scene) -> tuple[float, float]:
        layers = scene.run.checkpoint.traits.heads["self"][0]
        return 1180, 230 + layers * (90 if layers <= 6 else 16)

    def _opens(self, thing: str, part: str, layer: int) -> Callable[[], None]:
        return self.asks(GoInto(thing, part, layer))

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, roomy, wide = canvas.colors, area.height() > 440, area.width() > 900
        if roomy and not canvas.look.presenting:
            area = area.adjusted(0, 0, 0, -32)
            canvas.fill(QRectF(area.left(), area.bottom() + 4, area.width(), 1), colors.border)
            canvas.paragraph(
                QRectF(area.left(), area.bottom() + 6, area.width(), 26), captions.whole(scene), size=17, middle=True
            )
        encoded = "encoder" in scene.heads or "cross" in scene.heads
        left = area.left() + (area.width() * (0.27 if wide else 0.235) + (40 if wide else 22) if encoded else 0)
        right = area.right() - (46 if wide else 18)
        guesses = right - ((104 if wide else 76) if guesses_by_layer(scene.run) else 0)
        columns = Columns(left, guesses - (150 if wide else 114), guesses, right)
        top, reading = area.top() + (84 if area.height() > 500 else 62 if roomy else 40), (38 if roomy else 28)
        glossed = GLOSS_SIZE + 3 if glosser(scene) else 0
        reader = QRectF(columns.boxes + 8, area.bottom() - reading - glossed - 1, guesses - columns.boxes - 26, reading)
        decoder = DecoderPicture(canvas, scene, columns, (top, reader.top() - (14 if roomy else 7)), self._opens)

        journey = self.feed.journey
        risen = max(0.0, (journey - RISES) / (ARRIVES - RISES))
        reached = reader.center().y() + risen * (top - 14 - reader.center().y())
        lens = None
        with suppress(AttnscopeError):  # the rest doesn't wait for it
            lens = self.feed.computed.lens(scene) if guesses_by_layer(scene.run) else None
        canvas.line(columns.stream, reader.top(), columns.stream, decoder.bottom + decoder.slim * 17, colors.ink, 2.5)
        decoder.draw(reached, lens, self.feed.hover)
        canvas.arrow(columns.stream, top, columns.stream, top - 9, colors.ink, 2.5)
        head = QRectF(left, area.top(), right - left, top - area.top() - 11)
        outcome = self._draw_prediction(canvas, head, columns, scene, journey >= ARRIVES)
        self._draw_heading(canvas, head.adjusted(0, 0, outcome.left() - head.right(), 0), scene, "decoder")
        self._draw_read(canvas, reader, left, scene)
        self._draw_loop(canvas, area, outcome, reader, columns, scene, journey)
        canvas.part("decoder", QRectF(left, area.top(), area.right() - left, area.height()))
        if encoded:
            self._draw_encoder(
                canvas, QRectF(area.left(), area.top(), left - area.left(), area.height()), top, decoder, scene
            )
        if 0 < risen < 1:
            canvas.box(QRectF(columns.stream - 7, reached - 7, 14, 14), colors.ink, colors.card, 7, 2)

    def _draw_heading(self, canvas: Canvas, area: QRectF, scene: Scene, stack: str) -> None:
        name, texts = tr("Encoder"), [tr("Reads the whole sentence, once."), tr("Runs once.")]
        if stack == "decoder":
            name, step = tr("Decoder"), scene.step.number
            texts = [
                tr("Runs once for each new token. This is step {n}.").format(n=step),
                tr("Step {n}").format(n=step),
            ]
        tone, large = canvas.colors.of("ink" if stack == "decoder" else stack), area.height() > 40
        canvas.text(area.left() + 2, area.top() + (12 if large else 7), name, tone, 18 if large else 14, bold=True)
        text = first_that_fits([*texts, ""], 13 if large else 11, area.width() - 8)
        canvas.text(area.left() + 2, area.top() + (34 if large else 23), text, canvas.colors.muted, 13 if large else 11)

    def _draw_prediction(self, canvas: Canvas, area: QRectF, columns: Columns, scene: Scene, known: bool) -> QRectF:
        """Returns the row of the chosen token."""
        colors, count = canvas.colors, max(1, int(area.height() / 24))
        listed, height = candidates(scene.run, scene.choice, count)[:-1], area.height() / count
        if count == 1 and scene.choice.token != listed[0].token:
            listed = [each for each in candidates(scene.run, scene.choice, 2) if each.token == scene.choice.token]
        size, width, shown = canvas.label_size(15), columns.guesses - 10 - columns.boxes, known and not scene.concealed
        left = columns.boxes - 14 - (max(text_width(each.label, size, True) for each in listed) if shown else 20)
        outcome = QRectF(left, area.top(), columns.guesses + 44 - left, height)
        for index, each in enumerate(listed):
            y, chosen = area.top() + (index + 0.5) * height, each.token == scene.choice.token
            tone = colors.predict if chosen else mix(colors.card, colors.predict, 0.5)
            canvas.bar(QRectF(columns.boxes, y - 9, width, 18), each.probability if shown else 0, tone)
            if shown:
                canvas.text(columns.boxes - 8, y, each.label, None, size, bold=chosen, align="right")
                if columns.right - columns.guesses > 40:
                    canvas.text(columns.guesses - 2, y, wording.probability(each.probability), None, 13, bold=chosen)
                outcome.moveTop(y - height / 2 if chosen else outcome.top())
        whole = QRectF(left, area.top(), min(outcome.right(), columns.right) - left, area.height() + 11)
        tip = tr("The likeliest next tokens. Click to see how the last vector becomes these probabilities.")
        canvas.spot(whole, tip, click=self._opens("prediction", "", 0))
        canvas.part("prediction", whole)
        return outcome

    def _draw_read(self, canvas: Canvas, reader: QRectF, left: float, scene: Scene) -> None:
        """The token that goes in, with as many of those before it as fit."""
        colors, labels, size = (
            canvas.colors,
            scene.hypothesis.labels,
            canvas.label_size(16 if reader.height() > 30 else 14),
        )
        wider = max(0, text_width(scene.read, size, True) + 12 - reader.width())
        reader = reader.adjusted(-min(wider, 90), 0, 0, 0)
        canvas.chip(reader, scene.read, colors.card, colors.ink, size, bold=True, width=2)
        canvas.spot(reader, tr("The one token that this step reads."), click=self._opens("walk", "input", 0))
        end = (
            reader.left()
            - 16
            - canvas.text(reader.left() - 8, reader.center().y(), tr("reads"), colors.muted, 12, align="right")
        )
        widths, first = [], scene.position
        while first and sum(widths) + (width := text_width(labels[first - 1], size) + 17) < end - left - 18:
            widths, first = [width, *widths], first - 1
        x, places = left + (canvas.text(left, reader.center().y(), "…", colors.muted, 14) + 4 if first else 0), {}
        for position, width in enumerate(widths, first):
            places[position] = rect = QRectF(x, reader.top(), width - 5, reader.height())
            canvas.box(rect, None, colors.border, 6)
            canvas.text(rect.center().x(), rect.center().y(), labels[position], colors.muted, size, align="center")
            if position >= scene.hypothesis.prompt:
                canvas.spot(
                    rect,
                    tr("Go back to the step that read it."),
                    click=self.asks(GoTo(position - scene.hypothesis.prompt)),
                )
            x += width
        if places and text_width(note := tr("already read"), 12) + 16 < end - x:
            canvas.text(x + 4, reader.center().y(), note, colors.muted, 12)
        if of_output := glosser(scene):
            following = () if scene.concealed else labels[scene.position + 1 :]
            for position, rect in (places | {scene.position: reader}).items():
                after = following if position == scene.position else labels[position + 1 :]
                gloss = first_that_fits([of_output.of_token(labels[position], after), ""], GLOSS_SIZE, rect.width() + 4)
                canvas.text(rect.center().x(), rect.bottom() + 9, gloss, colors.muted, GLOSS_SIZE, align="center")
        canvas.part("read", QRectF(left, reader.top(), reader.right() - left, reader.height() + 16))

    def _draw_loop(
        self,
        canvas: Canvas,
        area: QRectF,
        outcome: QRectF,
        reader: QRectF,
        columns: Columns,
        scene: Scene,
        journey: float,
    ) -> None:
        colors, size, x = (
            canvas.colors,
            canvas.label_size(14),
            columns.right + (20 if area.right() - columns.right > 30 else 11),
        )
        ends = scene.at_end
        tone = colors.hatch if ends or journey < LOOPS else colors.predict
        chip = QRectF(reader.right() + 8, reader.top(), x - 14 - reader.right() - 8, reader.height())
        start = QPointF(min(outcome.right() + 4, columns.right), outcome.center().y())
        corners = [
            start,
            QPointF(x, start.y()),
            QPointF(x, chip.center().y()),
            QPointF(chip.right() + 3, chip.center().y()),
        ]
        canvas.dotted(corners, tone)
        canvas.arrow(corners[-1].x() + 1, chip.center().y(), chip.right() + 1, chip.center().y(), tone, 2)
        if area.right() - x > 20:
            text = tr("the output ends here") if ends else tr("the chosen token is read next")
            y = (start.y() + chip.center().y() - text_width(text, 13)) / 2
            canvas.text(x + 15, y, text, colors.muted if ends else colors.predict, 13, angle=90)
        if LOOPS <= journey < 1 and not ends:
            y = start.y() + (journey - LOOPS) / (1 - LOOPS) * (chip.center().y() - start.y())
            canvas.box(QRectF(x - 6, y - 6, 12, 12), colors.predict, radius=6)
        if journey == 1 and chip.width() > 40:
            canvas.box(chip, mix(colors.card, colors.predict, 0.08), colors.predict, 6)
            size = next(
                (each for each in range(size + 2, 10, -1) if text_width(scene.predicted, each) < chip.width() - 4), 11
            )
            canvas.text(
                chip.center().x(),
                chip.center().y(),
                scene.predicted,
                colors.predict,
                size,
                align="center",
                fit=chip.width(),
            )
        side = QRectF(x - 8, start.y() - 8, area.right() - x + 8, chip.bottom() - start.y() + 8)
        for rect in (side, chip.adjusted(0, 0, 14, 0)):
            canvas.spot(rect, tr("The chosen token is the next step's input."), click=self._opens("loop", "", 0))
            canvas.part("loop", rect)
        canvas.part("loop", QRectF(start.x(), start.y() - 6, x - start.x(), 12))

    def _draw_encoder(self, canvas: Canvas, area: QRectF, top: float, decoder: DecoderPicture, scene: Scene) -> None:
        colors, labels, gap = canvas.colors, scene.run.source.labels, 40 if area.width() > 260 else 22
        layers, size = scene.run.checkpoint.traits.heads.get("encoder", (1, 0))[0], canvas.label_size(12)
        under = labels_height(labels, area.width() - gap, size)
        frame = QRectF(area.left(), top, area.width() - gap, area.bottom() - top - under)
        links = []
        with suppress(AttnscopeError):
            links = self.feed.computed.encoder_links(scene)
        self._encoder.draw(canvas, frame, len(labels), layers, links)
        self._draw_heading(
            canvas, QRectF(area.left(), area.top(), area.width(), top - area.top() - 11), scene, "encoder"
        )
        if top - area.top() > 70:
            canvas.text(frame.center().x(), top - 11, tr("one vector for each token"), colors.muted, 12, align="center")
        crossed = "cross" in scene.heads and scene.hypothesis.over_source("cross")
        draw_labels(
            canvas, frame, labels, size, by_importance(by_layer(scene.step, "cross")) if crossed else range(len(labels))
        )
        words = QRectF(frame.left(), frame.bottom(), frame.width(), under)
        canvas.spot(words, tr("Click to see how the text becomes these tokens."), click=self._opens("tokens", "", 0))
        canvas.part("source", words)
        canvas.part("encoder", QRectF(area.left(), area.top(), frame.width(), area.height()))
        for layer in range(layers):
            high, low = row_y(frame, layers, layer + 1), row_y(frame, layers, layer)
            tip = tr("Encoder layer {n}: each token takes from those that it is linked to. Click to walk through it.")
            canvas.spot(
                QRectF(frame.left(), high, frame.width(), low - high),
                tip.format(n=layer),
                click=self._opens("encoder", "self", layer),
            )
        first = QRectF(frame.left(), row_y(frame, layers, 0) - 10, frame.width(), 26)
        canvas.spot(
            first,
            tr("Each token's vector, with its position. Click to see both."),
            click=self._opens("positions", "", 0),
        )

        if decoder.inputs:  # every layer reads the encoder's last
            x, y = (
                frame.right() + gap / 2,
                row_y(frame, layers, 1 if scene.run.settings.mistake == "early-encoder" else layers),
            )
            tone, ys = colors.what_if if scene.run.settings.mistake == "early-encoder" else colors.cross, decoder.inputs
            canvas.line(frame.right() - 6, y, x, y, tone, 2)
            canvas.line(x, min(y, ys[-1]) - 1, x, max(y, ys[0]) + 1, tone, 2)
            for each in ys:
                end = area.right() + (-1 if decoder.slim else 8)
                canvas.arrow(x, each, end, each, tone, 1 if decoder.slim else 2)
            canvas.part(
                "cross", QRectF(frame.right() - 6, min(y, ys[-1]) - 6, gap + 14, max(y, ys[0]) - min(y, ys[-1]) + 12)
            )

    def table(self, scene: Scene) -> Table:
        rows: Table = [["kind", "layer", "position", "token", "mean weight"]]
        kinds: list[Kind] = [kind for kind in ("self", "cross") if kind in scene.heads]
        for kind in kinds:
            labels = scene.run.source.labels if scene.hypothesis.over_source(kind) else scene.hypothesis.labels
            for layer, weights in enumerate(by_layer(scene.step, kind).tolist()):
                rows += [[kind, layer, key, label, weight] for key, (label, weight) in enumerate(zip(labels, weights))]
        return rows
