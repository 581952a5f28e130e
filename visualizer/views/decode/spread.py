"""What sampling writes with twenty seeds."""

from PySide6.QtGui import QHideEvent

from ....model.analysis.hypothesis.spread import SAMPLES, Outcome, seeds_around
from ....model.export.tables import Table
from ....model.support.language import tr
from ...state.intents import SetOptions
from ...state.readiness import require_not_guessing
from ...state.scene import Scene
from ...widgets.cells import Cell, Column, Row
from ..table import TableView


class SpreadView(TableView):
    row_heights = 24, 36

    def title(self) -> str:
        return tr("Twenty samples")

    def tone(self) -> str:
        return "predict"

    def subtitle(self, scene: Scene) -> str:
        seeds = seeds_around(scene.run.settings.seed)
        text = tr("seeds {first} to {last}").format(first=seeds[0], last=seeds[-1])
        return f"{text} · {tr('click one to open its run')}" if self.in_card else text

    def outcomes(self, scene: Scene) -> list[Outcome]:
        require_not_guessing(scene)
        return self.feed.computed.spread(scene)

    def columns(self, scene: Scene) -> list[Column]:
        return [Column(tr("how often"), 150), Column(tr("output"), 0), Column(tr("seed"), 110, "right")]

    def count(self, scene: Scene) -> int:
        return len(self.outcomes(scene))

    def followed(self, scene: Scene) -> int | None:
        return next(index for index, each in enumerate(self.outcomes(scene)) if scene.run.settings.seed in each.seeds)

    def row(self, scene: Scene, index: int) -> Row:
        outcome, own = self.outcomes(scene)[index], scene.run.settings.seed
        count, seed = len(outcome.seeds), own if own in outcome.seeds else outcome.seeds[0]
        continues = scene.run.checkpoint.traits.decoder_only and not scene.run.settings.chat
        prompt = scene.run.source.text.rstrip()[-60:] if continues else ""
        cells = [
            Cell(f"{count} / {SAMPLES}", "predict", bar=count / SAMPLES),
            Cell(prompt + outcome.text + (" …" if outcome.cut else ""), prose=True),
            seed,
        ]
        return Row(
            cells,
            current=seed == own and _is_sampled(scene),
            click=self.asks(SetOptions({"strategy": "sample", "target": None, "seed": seed}, to_end=True)),
        )

    def table(self, scene: Scene) -> Table:
        rows = ([len(each.seeds), each.text, " ".join(map(str, each.seeds))] for each in self.outcomes(scene))
        return [["count", "output", "seeds"], *rows]

    def hideEvent(self, event: QHideEvent) -> None:
        self.feed.answers.leave_off()


def _is_sampled(scene: Scene) -> bool:
    return scene.run.settings.strategy == "sample" and scene.run.settings.target is None
