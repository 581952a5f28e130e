"""The step table and the logit lens."""

from ....model.analysis.hypothesis.candidates import candidates
from ....model.analysis.inside.lens import LENS_TOP, Lens
from ....model.export.tables import Table
from ....model.support.language import tr
from ...state.intents import GoTo
from ...state.scene import Scene
from ...state.selection import followed_head
from ...style import wording
from ...widgets.cells import Cell, Column, Row
from ..table import TableView
from .explanations import BOXES

CANDIDATES = 3


class StepTableView(TableView):
    @property
    def _listed(self) -> int:
        return max(1, min(CANDIDATES, int((self.room - 560) / 150)))

    def title(self) -> str:
        return tr("Step table")

    def subtitle(self, scene: Scene) -> str:
        head = followed_head(scene)
        return f"{tr(wording.KINDS[head.kind])} · {wording.place(head)}"

    def columns(self, scene: Scene) -> list[Column]:
        top = [Column(tr("top candidates") if rank == 0 else "", 150) for rank in range(self._listed)]
        ends = [Column(tr("the choice"), 150), Column(tr("where the head looked"), 170)]
        return [Column(tr("step"), 50, "right"), Column(tr("the input so far"), 0), *top, *ends]

    def count(self, scene: Scene) -> int:
        return scene.index + 1 if scene.display.guess else len(scene.hypothesis)

    def followed(self, scene: Scene) -> int:
        return scene.index

    def row(self, scene: Scene, index: int) -> Row:
        hypothesis, head = scene.hypothesis, followed_head(scene)
        choice, position = hypothesis.path[index], hypothesis.prompt + index
        listed = candidates(scene.run, choice, self._listed, with_chosen=False)[:-1]
        outcome = [
            Cell(each.label, "predict", each.probability, wording.probability(each.probability, 2)) for each in listed
        ]
        note = wording.fate(choice) if choice.by_user or choice.forced else wording.probability(choice.probability, 2)
        outcome.append(Cell(hypothesis.labels[position + 1], "predict", note=note, bold=True))
        if scene.concealed and index == scene.index:
            outcome = [Cell("?")] * (self._listed + 1)
        token, share = hypothesis.focus(index, head)
        so_far = Cell(" ".join(hypothesis.labels[max(0, position - 60) : position + 1]), keep_end=True)
        cells = [index + 1, so_far, *outcome, Cell(token, head.kind, share, wording.number(share))]
        return Row(cells, index == scene.index, self.asks(GoTo(index)))

    def table(self, scene: Scene) -> Table:
        hypothesis, head = scene.hypothesis, followed_head(scene)
        rows: Table = [["step", "reads", *_ranked(CANDIDATES), "choice", "probability", "fate", "looked at", "weight"]]
        for index, choice in enumerate(hypothesis.path[: self.count(scene) - scene.concealed]):
            read, chosen = hypothesis.labels[hypothesis.prompt + index : hypothesis.prompt + index + 2]
            listed = candidates(scene.run, choice, CANDIDATES, with_chosen=False)[:-1]
            top = _interleaved([each.label for each in listed], [each.probability for each in listed], CANDIDATES)
            fate = "taken" if choice.by_user else "forced" if choice.forced else choice.fate.value
            rows.append([index + 1, read, *top, chosen, choice.probability, fate, *hypothesis.focus(index, head)])
        return rows


class LensView(TableView):
    row_heights = 21, 40

    def title(self) -> str:
        return tr("Logit lens")

    def subtitle(self, scene: Scene) -> str:
        return tr("its prediction if it stopped here; the last row is the real one")

    def seen(self, scene: Scene) -> Lens:
        return self.feed.computed.lens(scene)

    def columns(self, scene: Scene) -> list[Column]:
        top = [
            Column(tr("top predictions") if rank == 0 else "", 0)
            for rank in range(max(1, min(LENS_TOP, int((self.room - 390) / 130))))
        ]
        chosen = Column(tr("rank of “{token}”").format(token=scene.predicted), 190)
        return [Column(tr("after"), 180), *top, chosen]

    def count(self, scene: Scene) -> int:
        return len(self.seen(scene).sites)

    def followed(self, scene: Scene) -> int:
        return self.count(scene) - 1

    def row(self, scene: Scene, index: int) -> Row:
        seen = self.seen(scene)
        site, p = seen.sites[index], seen.probabilities[index]
        name = tr(wording.KINDS.get(site.part) or BOXES["embedding" if site.part == "input" else site.part])
        top = [
            Cell(
                scene.run.label(token),
                "predict" if token == scene.choice.token else "muted",
                share,
                wording.probability(share, 2),
                token == scene.choice.token,
            )
            for token, share in zip(seen.top_ids[index], seen.top_probabilities[index])
        ]
        if site.part != "input":
            name = f"L{site.layer}  {name}" if scene.run.checkpoint.traits.engine else wording.layer_name(site.layer)
        where = Cell(name, site.part if site.part in wording.KINDS else "ink", value=index)
        chosen = Cell(f"#{seen.ranks[index]:,}", "predict", p, wording.probability(p), value=seen.ranks[index])
        return Row([where, *top[: len(self.columns(scene)) - 2], chosen], index == len(seen.sites) - 1)

    def table(self, scene: Scene) -> Table:
        seen = self.seen(scene)
        rows: Table = [["layer", "part", *_ranked(LENS_TOP), "choice", "rank", "probability"]]
        for index, site in enumerate(seen.sites):
            labels = [scene.run.label(token) for token in seen.top_ids[index]]
            top = _interleaved(labels, seen.top_probabilities[index], LENS_TOP)
            part = site.part if scene.run.checkpoint.traits.engine else "layer"
            where = [None, "embedding"] if site.part == "input" else [site.layer, part]
            rows.append([*where, *top, scene.predicted, seen.ranks[index], seen.probabilities[index]])
        return rows


def _ranked(count: int) -> list[str]:
    return [f"{name} {rank}" for rank in range(1, count + 1) for name in ("token", "probability")]


def _interleaved(labels: list[str], probabilities: list[float], count: int) -> list[object]:
    cells: list[object] = [cell for pair in zip(labels, probabilities) for cell in pair]
    return cells + [None] * (2 * count - len(cells))
