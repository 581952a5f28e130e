"""The hypotheses that a search ended with."""

from ....model.decoding.run import Choice
from ....model.export.tables import Table
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.glosses import glosser
from ...state.intents import Select
from ...state.scene import Scene
from ...state.selection import steps_shown
from ...style import wording
from ...widgets.cells import Cell, Column, Row
from ..table import TableView
from .tree_layouts import TreeLayouts


class EndingsView(TableView):
    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._layouts = TreeLayouts(feed, self)

    def title(self) -> str:
        return tr("How the hypotheses ended")

    def subtitle(self, scene: Scene) -> str:
        if (penalty := scene.run.settings.length_penalty) == 1:
            return tr("score = Σ ÷ length")
        return tr("score = Σ ÷ length to the power {penalty}").format(penalty=f"{penalty:g}")

    def columns(self, scene: Scene) -> list[Column]:
        numbers = [Column(name, 90, "right") for name in (tr("length"), "Σ", tr("score"))]
        glosses = [Column(tr("word by word"), 0)] if glosser(scene) else []
        return [Column(tr("output"), 0), *glosses, Column(tr("ending"), 130), *numbers]

    def count(self, scene: Scene) -> int:
        return len(self._ended(scene))

    def _ended(self, scene: Scene) -> list[Choice]:
        ended, shown = self._layouts.get(scene).ended, steps_shown(scene)
        return ended if shown is None else [each for each in ended if each.step.number <= shown]

    def when_empty(self) -> str:
        return tr("No hypothesis has ended by this step.")

    def row(self, scene: Scene, index: int) -> Row:
        choice, run = self._ended(scene)[index], scene.run
        path = choice.path()
        fate = tr("winner") if choice is run.searches[0].best and steps_shown(scene) is None else wording.fate(choice)
        fate = tr("your branch") if any(each.by_user for each in path) else fate
        of_output = glosser(scene)
        cells = [
            Cell(run.text_of(path), keep_end=True),
            *([Cell(of_output.line(run.labels_of(path)), "muted", keep_end=True)] if of_output else []),
            fate,
            len(path),
            choice.total,
            choice.score(run.settings.length_penalty),
        ]
        return Row(cells, current=choice is scene.hypothesis.tip, click=self.asks(Select(choice)))

    def table(self, scene: Scene) -> Table:
        run, rows = scene.run, [["output", "fate", "winner", "branch", "length", "total", "score"]]
        for each in self._ended(scene):
            marks = int(each is run.searches[0].best), int(any(choice.by_user for choice in each.path()))
            scores = each.step.number, each.total, each.score(run.settings.length_penalty)
            rows.append([run.text_of(each.path()), each.fate.value, *marks, *scores])  # pyright: ignore[reportArgumentType]
        return rows
