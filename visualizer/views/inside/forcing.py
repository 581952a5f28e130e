"""Training against inference: the target shifted right with each token's loss, and the masks of a padded batch."""

import numpy as np
from PySide6.QtCore import QRectF

from ....model.analysis.inside.forcing import Forcing
from ....model.export.tables import Table
from ....model.support.language import tr
from ...drawing.canvas import Canvas
from ...drawing.glosses import glosser
from ...drawing.text import widest
from ...drawing.values import label_columns, label_rows
from ...state.intents import GoTo
from ...state.scene import Scene
from ...style import wording
from ...widgets.cells import Cell, Column, Row
from ..table import Foreword, TableView
from ..view import View

ROUNDING = 1e-3  # a smaller difference between two probabilities comes from the order of the sums


class ForcingView(TableView):
    row_heights = 24, 36

    def title(self) -> str:
        return tr("All positions at once")

    def subtitle(self, scene: Scene) -> str:
        return tr("the target is the model's own output") if scene.run.settings.target is None else ""

    def forced(self, scene: Scene) -> Forcing:
        return self.feed.computed.forcing(scene)

    def columns(self, scene: Scene) -> list[Column]:
        rest = [Column(name, 0) for name in (tr("should predict"), tr("probability"))]
        return [
            Column(tr("reads (shifted right)"), 150),
            *rest,
            Column(tr("loss"), 76),
            Column(tr("would rather say"), 0),
        ]

    def count(self, scene: Scene) -> int:
        return len(self.forced(scene).losses)

    def followed(self, scene: Scene) -> int:
        return scene.index

    def row(self, scene: Scene, index: int) -> Row:
        forced, hypothesis = self.forced(scene), scene.hypothesis
        p, own = forced.probabilities[index], forced.preferred[index]
        rather = Cell(
            scene.run.label(own), "what_if", note=wording.probability(forced.preferred_probabilities[index], 2)
        )
        read, predicted = hypothesis.labels[hypothesis.prompt + index : hypothesis.prompt + index + 2]
        of_output, following = self.room > 660 and glosser(scene), hypothesis.labels[hypothesis.prompt + index + 2 :]
        wanted = Cell(predicted, "predict", note=of_output.of_token(predicted, following) if of_output else "")
        cells = [read, wanted, Cell(wording.probability(p), "predict", p), forced.losses[index]]
        return Row(
            [*cells, None if own == hypothesis.path[index].token else rather],
            index == scene.index,
            self.asks(GoTo(index)),
        )

    def table(self, scene: Scene) -> Table:
        forced, labels = self.forced(scene), scene.hypothesis.labels[scene.hypothesis.prompt :]
        likeliest = map(scene.run.label, forced.preferred), forced.preferred_probabilities
        rows = zip(labels, labels[1:], forced.probabilities, forced.losses, *likeliest)
        return [["reads", "predicts", "probability", "loss", "likeliest", "its probability"], *map(list, rows)]

    def foreword(self, scene: Scene) -> Foreword:
        forced = self.forced(scene)
        text = tr("The mean loss is {loss}. One masked pass and {count} separate steps give the same probabilities.")
        if forced.difference > ROUNDING and scene.run.causal:
            text = tr("The mean loss is {loss}. One pass and {count} separate steps differ by up to {difference}.")
        elif not scene.run.causal:
            text = tr(
                "The mean loss is {loss}. One pass and {count} separate steps differ by up to {difference}, because "
                "the pass sees the future."
            )
        text = text.format(
            loss=wording.number(forced.mean_loss, 3), count=len(forced.losses), difference=f"{forced.difference:.2g}"
        )
        return Foreword(text)


class MasksView(View):
    def title(self) -> str:
        return tr("A padded batch")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        batch, colors = self.feed.computed.padded_batch(scene), canvas.colors
        text = tr(
            "The shorter pair is padded to fit. Hatched cells are hidden, so it gets the same probabilities as alone."
        )
        if batch.difference > ROUNDING:
            text = tr(
                "The shorter pair is padded to fit. That should change nothing, but it moves them by {difference}."
            )
        used = canvas.paragraph(
            QRectF(area.left() + 2, area.top(), area.width() - 4, 44), text.format(difference=f"{batch.difference:.2g}")
        )
        masks = [
            (tr("Causal mask"), batch.causal, batch.read, "self"),
            (tr("Target padding"), batch.target_padding, batch.read, "self"),
            (tr("Both together: self-attention"), batch.combined, batch.read, "self"),
            (tr("Source padding: cross-attention"), batch.source_padding, batch.source, "cross"),
        ]
        width, height = area.width() / 2, (area.height() - used - 6) / 2
        margin = min(110, widest(batch.read, canvas.label_size(13)) + 10)
        for index, (name, mask, keys, kind) in enumerate(masks):
            x, y = area.left() + index % 2 * width, area.top() + used + 6 + index // 2 * height
            canvas.text(x + 2, y + 10, name, colors.of(kind), 13, bold=True, fit=width - 8)
            size = canvas.label_size(max(10, min(13, int((width - margin - 14) / len(keys)))))
            above = min(7 * size, widest(keys, size) + 6)
            rect = QRectF(x + margin, y + 22 + above, width - margin - 14, height - 30 - above)
            canvas.hatch(rect)
            canvas.heat(rect, np.full(mask.shape, 0.4), colors.of(kind), mask)
            canvas.grid(rect, mask.shape)
            label_rows(canvas, rect, batch.read, margin)
            label_columns(canvas, rect, keys, above)
