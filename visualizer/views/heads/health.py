"""The health report: findings, the checkpoint at a glance, and its worst sentences."""

from typing import Any

from PySide6.QtCore import QRectF

from ....model.analysis.inspection.health import Health
from ....model.analysis.inspection.scores import Scores
from ....model.export.tables import Table
from ....model.support.language import mark, tr
from ...drawing.canvas import Canvas
from ...drawing.text import wrap
from ...state.intents import FollowLink
from ...state.readiness import NotReady
from ...state.scene import Scene
from ...style import wording
from ...style.models import checkpoint_name, shape_parts
from ...style.reports import finding_words, health_notes
from ...style.theme import mix
from ...widgets.cells import Cell, Column, Row
from ..table import TableView
from .survey import InspectionView

POSITIONS = {
    "sinusoidal": mark("sinusoidal"),
    "sinusoidal-halves": mark("sinusoidal"),
    "learned": mark("learned"),
    "relative": mark("relative"),
    "rotary": mark("rotary"),
}
SOUGHT = (
    mark("a mask that is missing, inverted, off by one, made of 0, or put on the source"),
    mark("missing positions, missing start and end tokens, and an ignored source"),
    mark("labels that weren't shifted in training, and padding that changes the result"),
    mark("outputs that loop, stutter, end early or never end"),
    mark("numbers that aren't finite, and a softmax over the wrong axis"),
    mark("many unknown tokens, and attention that is still flat"),
)


class FindingsView(InspectionView):
    def title(self) -> str:
        return tr("Findings")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        health: Health = self.inspection.result("health")
        colors, width = canvas.colors, area.width() - 40
        checked = tr("Outputs checked: {sentences}. Sentences experimented on: {sampled}.")
        blocks: list[Any] = [
            (
                colors.error,
                [(f"{each.kind}: {words.message}", colors.ink, 15), (words.evidence, colors.ink, 13)],
                [
                    (tr("Likely cause: {cause}").format(cause=words.cause), colors.muted, 13),
                    (tr("Click to see the step →"), colors.self_, 13),
                ],
                self.asks(FollowLink(each.link, health.settings)),
            )
            for each, words in zip(health.findings, map(finding_words, health.findings))
        ]
        if not blocks:
            sought = [("·  " + tr(text), colors.ink, 14) for text in SOUGHT]
            blocks = [(colors.predict, [(tr("No fault found. These were looked for:"), colors.ink, 17)], sought, None)]
        notes = [
            checked.format(sentences=f"{health.sentences:,}", sampled=health.sampled_sentences),
            *health_notes(health),
        ]
        blocks.append((colors.muted, [], [(note, colors.muted, 13) for note in notes], None))

        heights = [
            16 + sum(len(wrap(text, size, int(width))) * size * 1.35 + 3 for text, _, size in (*a, *b))
            for _, a, b, _ in blocks
        ]
        total = sum(heights) + 8 * len(heights)
        y = area.top() - self.scroll_within(area, 0, total).y()
        for (tone, first, rest, click), height in zip(blocks, heights):
            rect = QRectF(area.left(), y, area.width() - 8, height)
            canvas.box(rect, mix(colors.card, tone, 0.07), radius=7)
            canvas.spot(rect, click=click)
            y += 9
            for text, ink, size in (*first, *rest):
                y += canvas.paragraph(QRectF(rect.left() + 16, y, width, 1000), text, ink, size) + 3
            y = rect.bottom() + 8
        self.draw_scroll_marks(canvas, area, 0, total - 8)

    def table(self, scene: Scene) -> Table:
        findings = self.inspection.result("health").findings
        return [
            ["kind", "message", "evidence", "cause"],
            *([each.kind, *finding_words(each)] for each in findings),
        ]


class GlanceView(InspectionView, TableView):
    row_heights = 23, 34

    def title(self) -> str:
        return tr("The checkpoint")

    def _rows(self) -> list[Row]:
        seen = self.inspection.result("health").overview
        config = seen.architecture
        rows: list[Any] = [[tr("shape"), ", ".join(shape_parts(seen.traits)[:2])]]
        if config:
            order = tr("pre-norm") if config["norm_first"] else tr("post-norm")
            activation = config["activation"] + (" ⊙" if config["gated"] else "")
            rows += [
                [tr("width"), config["width"]],
                [tr("norm"), f"{'RMSNorm' if config['norm'] == 'rms' else 'LayerNorm'}, {order}"],
                [tr("positions"), tr(POSITIONS[config["positions"]])],
                [tr("feed-forward"), f"{config['feed_forward']}, {activation}"],
            ]
        rows.append(
            [tr("vocabulary"), " → ".join(f"{size:,}" for size in (seen.source_vocabulary, seen.vocabulary) if size)]
        )
        rows.append([tr("cache, each output token"), wording.size(seen.self_cache_bytes)])
        if seen.cross_cache_bytes:
            rows.append([tr("cache, each source token"), wording.size(seen.cross_cache_bytes)])
        rows.append([tr("parameters"), Cell(f"{seen.parameters:,}", bold=True)])
        for part, count in sorted(seen.parameters_by_part.items(), key=lambda each: -each[1]):
            share = count / seen.parameters
            rows.append([Cell(tr(part), "muted"), Cell(f"{count:,}", "muted", share, f"{share:.0%}")])
        return [Row(cells) for cells in rows]

    def columns(self, scene: Scene) -> list[Column]:
        checkpoint = scene.run.checkpoint
        return [Column(checkpoint_name(checkpoint.name, checkpoint.weights), 196), Column("", 0)]

    def count(self, scene: Scene) -> int:
        self._made = self._rows()
        return len(self._made)

    def row(self, scene: Scene, index: int) -> Row:
        return self._made[index]

    def table(self, scene: Scene) -> Table:
        seen = self.inspection.result("health").overview
        sizes = ("source_vocabulary", "vocabulary", "self_cache_bytes", "cross_cache_bytes", "parameters")
        numbers = {name: getattr(seen, name) for name in sizes}
        numbers |= {
            f"{kind}_{name}": n
            for kind, pair in seen.traits.heads.items()
            for name, n in zip(("layers", "heads"), pair)
        }
        numbers |= {f"parameters in {part}": count for part, count in seen.parameters_by_part.items()}
        return [["quantity", "value"], *map(list, numbers.items())]


class WorstView(InspectionView, TableView):
    row_heights = 25, 32

    def title(self) -> str:
        return tr("The worst sentences")

    def subtitle(self, scene: Scene) -> str:
        try:
            scores = self._scores()
        except NotReady:
            return ""
        loss = "–" if scores.loss is None else wording.number(scores.loss)
        text = tr("{pairs} pairs: BLEU {bleu}, chrF {chrf}, loss {loss}")
        return text.format(pairs=f"{scores.pairs:,}", bleu=f"{scores.bleu:.1f}", chrf=f"{scores.chrf:.1f}", loss=loss)

    def _scores(self) -> Scores:
        if not (scores := self.inspection.result("health").scores):
            raise NotReady(tr("With a file of pairs, this shows the loss, BLEU, chrF and the worst sentences."))
        return scores

    def columns(self, scene: Scene) -> list[Column]:
        return [*(Column(name, 0) for name in (tr("source"), tr("target"), tr("output"))), Column("chrF", 70, "right")]

    def count(self, scene: Scene) -> int:
        return len(self._scores().worst)

    def row(self, scene: Scene, index: int) -> Row:
        miss, settings = self._scores().worst[index], self.inspection.result("health").settings
        return Row(
            [
                Cell(miss.source, prose=True),
                Cell(miss.reference, "muted", prose=True),
                Cell(miss.output, prose=True),
                Cell(f"{miss.chrf:.1f}", value=miss.chrf),
            ],
            click=self.asks(FollowLink(miss.link, settings)),
        )

    def table(self, scene: Scene) -> Table:
        rows = [[each.source, each.reference, each.output, each.chrf, each.loss] for each in self._scores().worst]
        return [["source", "target", "output", "chrF", "loss"], *rows]
