"""The search tree."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from ....model.analysis.hypothesis.candidates import candidates
from ....model.analysis.hypothesis.tree import Tree, alive_at
from ....model.decoding.run import Choice, Fate
from ....model.export.tables import Table
from ....model.support.errors import AttnscopeError
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...drawing.canvas import Canvas, Spot
from ...drawing.glosses import glosser
from ...drawing.text import first_that_fits, text_width
from ...state.intents import Select, Take
from ...state.scene import Scene
from ...state.selection import steps_shown
from ...style import wording
from ...style.theme import Look, Palette, ink_on, mix
from ..view import View
from .tree_layouts import TreeLayouts

NODE, PITCH, HEADING, KEY = (104, 38), (138, 44), 20, 24
TIGHT = 122  # a column's least width, if that spares scrolling


class TreeView(View):
    scrolls_sideways = True
    parts = ("step",)

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._layouts = TreeLayouts(feed, self)

    def title(self) -> str:
        return tr("Search tree")

    def subtitle(self, scene: Scene) -> str:
        return tr("each token with its log-probability and the total Σ so far")

    def least_room(self, scene: Scene) -> tuple[float, float]:
        tree = self._layouts.get(scene)
        return max(760, 30 + PITCH[0] * min(32, len(tree.columns))), 130 + PITCH[1] * min(40, tree.rows)

    def paint(self, painter: QPainter, size: QSize, look: Look) -> Canvas:
        if look.medium == "paper" and self.feed.scene:  # which can't scroll, and is read from close by
            with suppress(AttnscopeError):
                width, height = self.least_room(self.feed.scene)
                fitting = min(size.width() / width, size.height() / (height - 40))
                look = replace(look, scale=min(look.scale, max(look.scale / 2, fitting)))
        return super().paint(painter, size, look)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        tree, colors = self._layouts.get(scene), canvas.colors
        columns, whole = tree.columns[: steps_shown(scene)], steps_shown(scene) is None
        winners, alive = tree.winners if whole else set(), alive_at(tree, len(columns))
        count = len(columns) if scene.display.guess else len(tree.columns)  # so that nothing moves as it grows
        body = area.adjusted(0, HEADING, 0, -KEY)
        # Whole columns and rows scroll by, so that no node is ever cut.
        across, down = max(1, int(body.width() / PITCH[0])), max(1, int((body.height() - 6) / PITCH[1]))
        across = count if across < count <= body.width() / TIGHT else across
        pitch_x = body.width() / across if count >= across else min(190, body.width() / count)
        pitch_y = min(84.0, (body.height() - 6) / min(down, tree.rows))
        column, row = tree.places.get(scene.choice, (scene.index, 0))
        follow = QRectF((column - (across > 2)) * pitch_x, row * pitch_y, (3 if across > 2 else 1) * pitch_x, pitch_y)
        sight = QRectF(0, 0, across * pitch_x, down * pitch_y)
        offset = self.scroll_within(sight, len(columns) * pitch_x, tree.rows * pitch_y, follow, id(scene.choice))
        left, top = round(offset.x() / pitch_x), round(offset.y() / pitch_y)

        @cache
        def node(column: int, row: int) -> QRectF:
            x, y = body.left() + (column - left) * pitch_x, body.top() + (row - top) * pitch_y
            return QRectF(x + 17, y + 3, pitch_x - (PITCH[0] - NODE[0]), min(NODE[1] + 6, pitch_y - 6))

        visible = [(i, choice) for i in range(left, min(len(columns), left + across)) for choice in columns[i]]
        visible = [
            (choice, node(*tree.places[choice])) for _, choice in visible if top <= tree.places[choice][1] < top + down
        ]
        # Before the end, a room must not be able to tell the winner by the selection.
        selects = whole or not canvas.look.presenting or len(columns[-1]) == 1
        followed = set(scene.hypothesis.path) if whole else set()
        for choice, rect in sorted(visible, key=lambda each: each[0] in followed):
            if choice.step.parent in tree.places:
                parent = node(*tree.places[choice.step.parent])
                ink = colors.ink if choice in followed else colors.muted if choice in alive else colors.hatch
                start = max(body.left(), parent.right()), min(max(body.top(), parent.center().y()), body.bottom())
                ends = QPointF(*start), QPointF(rect.left(), rect.center().y())
                canvas.link(*ends, ink, 2.2 if choice in followed else 1, sideways=True)
        for choice, rect in visible:
            kind = "winning" if choice in winners else choice.fate.value if choice in alive else "pruned"
            self._draw_node(canvas, rect, scene, choice, "user" if choice.by_user else kind)
            if choice is scene.choice and selects:
                canvas.box(rect.adjusted(-3, -3, 3, 3), None, colors.ink, 8, 2)
            if choice.step.number == scene.step.number:
                canvas.part("step", rect)
        canvas.lazy_spots.append(self._spot(scene, *each) for each in visible)
        for index in range(left, min(len(columns), left + across)):
            heading, now = tr("step {n}").format(n=index + 1), index == scene.index
            canvas.text(
                node(index, 0).center().x(),
                area.top() + 9,
                heading,
                colors.ink if now else colors.muted,
                12,
                bold=now,
                align="center",
            )
            if index < len(scene.hypothesis):
                first = tree.rows - tree.spare_rows
                rects = {row - first: node(index, row) for row in range(max(first, top), min(tree.rows, top + down))}
                self._draw_passed_over(canvas, rects, scene, scene.hypothesis.path[index], tree.spare_rows)
        self.draw_scroll_marks(canvas, body, len(columns) * pitch_x - 1, tree.rows * pitch_y)
        self._draw_key(canvas, QRectF(area.left(), body.bottom(), area.width(), KEY), tree)

    def _draw_node(self, canvas: Canvas, rect: QRectF, scene: Scene, choice: Choice, kind: str) -> None:
        ended = choice.fate not in (Fate.KEPT, Fate.PRUNED)
        fill, stroke, ink = _style(canvas.colors, "won" if kind == "winning" and ended else kind)
        canvas.fill(rect, fill) if kind == "pruned" else canvas.box(rect, fill, stroke, 6)
        x, y, label = rect.center().x(), rect.center().y(), scene.run.label(choice.token, choice.step)
        quiet, bold, gloss = canvas.colors.muted if ink == canvas.colors.ink else ink, kind == "winning", ""
        if of_output := glosser(scene):
            following = [scene.run.label(each.token) for each in choice.child.choices[:1]] if choice.child else []
            room = rect.width() - text_width(label, 14, bold) - 12
            gloss = first_that_fits([of_output.of_token(label, following), ""], 11, room)
        shift = (text_width(gloss, 11) + 5) / 2 if gloss else 0
        wide = canvas.text(x - shift, y - 7, label, ink, 14, bold=bold, align="center", fit=rect.width() - 6)
        if gloss:
            canvas.text(x - shift + wide / 2 + 5, y - 6, gloss, quiet, 11)
        scores = f"{wording.number(choice.log_probability)}  Σ {wording.number(choice.total)}"
        canvas.text(x, y + 9, scores, quiet, 11, align="center", fit=rect.width() - 2)

    def _spot(self, scene: Scene, choice: Choice, rect: QRectF) -> Spot:
        values = {
            "token": scene.run.label(choice.token, choice.step),
            "p": f"{choice.probability:.4g}",
            "fate": wording.fate(choice),
        }
        tip = tr("“{token}”: probability {p}, {fate}").format(**values)
        return Spot(rect, tip, click=self.asks(Select(choice)))

    def _draw_passed_over(
        self, canvas: Canvas, rects: dict[int, QRectF], scene: Scene, choice: Choice, count: int
    ) -> None:
        taken = {each.token for each in choice.step.choices}
        others = [
            each for each in candidates(scene.run, choice, count + len(taken), False)[:-1] if each.token not in taken
        ]
        for row, rect in rects.items():
            if row < len(others) and (token := others[row].token) is not None:
                x, y, other = rect.center().x(), rect.center().y(), others[row]
                canvas.text(
                    x, y - 7, other.label, canvas.colors.muted, canvas.label_size(13), align="center", fit=rect.width()
                )
                canvas.text(
                    x, y + 9, f"p {wording.probability(other.probability)}", canvas.colors.muted, 11, align="center"
                )
                canvas.spot(
                    rect,
                    tr("Take “{token}” instead").format(token=other.label),
                    click=self.asks(Take(token, choice.step)),
                )

    def _draw_key(self, canvas: Canvas, area: QRectF, tree: Tree) -> None:
        x, y = area.left() + 2, area.center().y() + 3
        names = {
            "winning": tr("winning"),
            "kept": tr("kept"),
            "pruned": tr("pruned"),
            "finished": tr("finished"),
            "user": tr("your choice"),
        }
        for kind, name in names.items():
            fill, stroke, _ = _style(canvas.colors, kind)
            canvas.box(QRectF(x, y - 6, 20, 12), fill, stroke, 3)
            x += 42 + canvas.text(x + 25, y, name, canvas.colors.muted, 12)
        if tree.spare_rows and self.interactive:
            canvas.text(
                x,
                y,
                tr("Click an unboxed token to branch."),
                canvas.colors.muted,
                12,
                fit=area.right() - x,
            )

    def table(self, scene: Scene) -> Table:
        shown = steps_shown(scene)
        places = [each for column in self._layouts.get(scene).columns[:shown] for each in column]
        ids: dict[Choice | None, int] = {choice: index for index, choice in enumerate(places)}
        rows = [
            [
                ids[each],
                ids.get(each.step.parent),
                each.step.number,
                scene.run.label(each.token),
                each.log_probability,
                each.total,
                each.fate.value,
            ]
            for each in places
        ]
        return [["node", "parent", "step", "token", "log-probability", "total", "fate"], *rows]


@cache
def _style(colors: Palette, kind: str) -> tuple[str, str | None, str]:
    """Fill, outline and ink."""
    styles = {
        "won": (colors.predict, None, ink_on(colors.predict)),
        "winning": (mix(colors.card, colors.predict, 0.14), colors.predict, colors.ink),
        "user": (mix(colors.card, colors.what_if, 0.12), colors.what_if, colors.ink),
        "kept": (colors.card, colors.muted, colors.ink),
        "pruned": (colors.well, None, colors.muted),
    }
    return styles.get(kind, (colors.muted, None, ink_on(colors.muted)))
