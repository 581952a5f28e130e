"""The Lessons page: the list to choose from."""

from PySide6.QtCore import QRectF

from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas
from ..lessons.lesson import in_language
from ..lessons.player import LessonPlayer
from ..state.intents import OpenFile, PlayLesson
from ..state.scene import Scene
from ..style.translation import current_language
from ..views.view import View
from ..widgets.controls import button, label
from ..widgets.layouts import column, panel, row
from .page import Page
from .services import Services


class LessonsPage(Page):
    has_steps = False

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session = self.session
        self.list = _LessonList(session.feed, services.player)
        own = button(
            tr("Open a lesson file…"),
            lambda: services.files.pick(tr("Open a lesson"), "TOML (*.toml)", lambda path: self.ask(OpenFile(path))),
            "small",
        )
        note = label(
            tr("Each card sets up the live app. Wander off whenever you like, and come back with one click."), "muted"
        )
        heading = row(label(tr("Lessons"), "title"), note, None, own, spacing=12)
        self.setLayout(column(panel(column(heading, (self.list, 1), margins=(14, 10, 14, 12)), "card")))


class _LessonList(View):
    needs_scene = False

    def __init__(self, feed: SceneFeed, player: LessonPlayer) -> None:
        super().__init__(feed)
        self._player, self.lessons = player, player.course()

    def title(self) -> str:
        return tr("Lessons")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, language, rows = canvas.colors, current_language(), -(-len(self.lessons) // 2)
        width, height = (area.width() + 10) / 2, (area.height() + 10) / max(1, rows)
        for index, lesson in enumerate(self.lessons):
            tile = QRectF(
                area.left() + index // rows * width, area.top() + index % rows * height, width - 10, height - 10
            )
            playing, title = self._player.lesson == lesson, in_language(lesson.title, language)
            canvas.box(tile, colors.well, colors.ink if playing else None, 8, 1.5)
            canvas.text(
                tile.left() + 34, tile.center().y(), str(index + 1), colors.self_, 26, bold=True, align="center"
            )
            count = tr("{n} cards").format(n=len(lesson.cards))
            top = tile.top() + max(0, (tile.height() - 76) / 2)
            right = tile.right() - 24 - canvas.text(tile.right() - 14, top + 20, count, colors.muted, 12, align="right")
            canvas.text(tile.left() + 68, top + 20, title, None, 17, bold=True, fit=right - tile.left() - 68)
            summary = QRectF(tile.left() + 68, top + 34, tile.width() - 84, tile.bottom() - top - 38)
            canvas.paragraph(summary, in_language(lesson.summary, language), colors.muted)
            canvas.spot(tile, click=self.asks(PlayLesson(lesson, self._player.index if playing else 0)))
