"""The sentences of a file on which A does better or worse than B."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...model.export.tables import Table
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..state.intents import OpenSentence
from ..state.readiness import NotReady
from ..state.scene import Scene
from ..style.snapshots import changes_summary
from ..widgets.cells import Cell, Column, Row
from .table import TableView

if TYPE_CHECKING:
    from ...model.analysis.inspection.changes import Change, Changes


class ChangesView(TableView):
    row_heights = 26, 34

    def __init__(self, feed: SceneFeed, changes: Callable[[Scene], Changes]) -> None:
        super().__init__(feed)
        self.changes = changes
        self._rows: list[Change] = []

    def title(self) -> str:
        return tr("Sentences that changed")

    def subtitle(self, scene: Scene) -> str:
        try:
            return changes_summary(self.changes(scene))
        except AttnscopeError:
            return ""

    def columns(self, scene: Scene) -> list[Column]:
        source, outputs = Column(tr("source"), 0), [Column("A", 0), Column("B", 0)]
        if not self.changes(scene).judged:
            return [source, *outputs]
        tip = tr("The chrF of A's output, less that of B's")
        return [Column(tr("A is"), 84), Column("chrF", 70, "right", tip), source, Column(tr("target"), 0), *outputs]

    def count(self, scene: Scene) -> int:
        self._rows = self.changes(scene).changed
        if not self._rows:
            raise NotReady(tr("A and B give the same output for every sentence."))
        return len(self._rows)

    def row(self, scene: Scene, index: int) -> Row:
        each = self._rows[index]
        cells = [Cell(text, prose=True) for text in (each.source, each.output, each.other_output)]
        if each.reference is not None:
            verdict, tone = (tr("better"), "predict") if each.gain > 0 else (tr("worse"), "error")
            verdict, tone = (verdict, tone) if each.gain else (tr("as good"), "muted")
            gain = Cell(f"{each.gain:+.1f}".replace("-", "−"), tone, value=each.gain)
            cells = [
                Cell(verdict, tone, bold=True),
                gain,
                cells[0],
                Cell(each.reference, "muted", prose=True),
                *cells[1:],
            ]
        return Row(cells, each.source == scene.run.typed, self.asks(OpenSentence(each.source)))

    def table(self, scene: Scene) -> Table:
        rows = [
            [each.source, each.reference, each.output, each.other_output, each.chrf, each.other_chrf]
            for each in self.changes(scene).changed
        ]
        return [["source", "target", "A", "B", "chrF of A", "chrF of B"], *rows]
