"""The Lessons page: the course, and the user's own lessons."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QScrollArea

from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas
from ..drawing.text import plain_tip
from ..lessons.lesson import Lesson, bundled_files, in_language, lesson_text
from ..lessons.library import OwnLesson, own_lessons
from ..lessons.player import LessonPlayer, PlayLesson
from ..state.intents import EditLesson, HandOut, OpenFile, RemoveLesson
from ..state.scene import Scene
from ..style.theme import Look
from ..style.translation import current_language
from ..views.view import View
from ..widgets.controls import Caption, Picker, add_choices, button, escaped, label
from ..widgets.layouts import apply_look, column, panel, restyle, row
from .page import Page
from .services import Services

ROW, MOST_ROWS = 32, 4  # of the user's lessons: a row's height, and how many show before they scroll


def fill_handouts(menu: QMenu, feed: SceneFeed, text: str) -> None:
    """The ways to hand out the lesson that has this text."""
    kinds = {".html": tr("Web page, in one file…"), ".pdf": tr("PDF, a card to a page…"), ".toml": tr("Lesson file…")}
    for suffix, name in kinds.items():
        menu.addAction(name, partial(feed.asked.emit, HandOut(text, suffix)))


class LessonsPage(Page):
    has_steps = False

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.list, self.own = _LessonList(self.session.feed, services.player), _OwnLessons(services)
        self.copy = Picker(tr("Edit a copy"), self._fill_copies, "small")
        self.export = Picker(tr("Export"), self._fill_exports, "small")
        note = Caption()
        note.say(tr("Each card sets up the live app. Wander off whenever you like, and come back with one click."), " ")
        heading = row(label(tr("Lessons"), "title"), (note, 1), self.copy, self.export, spacing=8)
        course = panel(column(heading, (self.list, 1), margins=(14, 10, 14, 12)), "card")
        self.setLayout(column((course, 1), self.own))

    def _course(self) -> list[tuple[Path, str]]:
        lessons = zip(bundled_files(current_language()), self.list.lessons)
        return [
            (path, f"{n}. {in_language(each.title, current_language())}") for n, (path, each) in enumerate(lessons, 1)
        ]

    def _fill_copies(self, menu: QMenu) -> None:
        add_choices(menu, self._course(), None, lambda path: self.ask(EditLesson(path)))

    def _fill_exports(self, menu: QMenu) -> None:
        for path, title in self._course():
            fill_handouts(menu.addMenu(escaped(title)), self.session.feed, lesson_text(path))


class _OwnLessons(QFrame):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self._feed, self._look = services, services.work.session.feed, Look()
        self._listed: list[OwnLesson] | None = None
        self.setObjectName("card")
        ask = self._feed.asked.emit
        self.new = button(tr("New lesson"), partial(ask, EditLesson()), "chief")
        pick = partial(services.files.pick, tr("Open a lesson"), "TOML (*.toml)", lambda path: ask(OpenFile(path)))
        self._note, self._rows = Caption(), QScrollArea(widgetResizable=True)
        self._rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        heading = row(
            label(tr("My lessons"), "title"),
            (self._note, 1),
            button(tr("Open a lesson file…"), pick, "small"),
            self.new,
        )
        self.setLayout(column(heading, self._rows, spacing=4, margins=(14, 8, 14, 8)))
        services.editor.listing_changed.connect(self.refresh)

    def set_look(self, look: Look) -> None:
        self._look = look
        most = 1 if self._services.editor.draft else MOST_ROWS  # the editor's bar needs the room
        self._rows.setFixedHeight(look.pixels(ROW) * min(most, len(self._listed or ())))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible() and (lessons := own_lessons(self._services.preferences.lessons)) != self._listed:
            self._listed = lessons
            self._note.say("" if lessons else tr("Set the app up, add the view as a card, and type what to say."))
            self._rows.setVisible(bool(lessons))
            if old := self._rows.takeWidget():
                old.deleteLater()  # one of its buttons may have asked for this
            self._rows.setWidget(rows := panel(column(*map(self._row, lessons), None, spacing=5)))
            apply_look(rows, self._look)
        self.set_look(self._look)

    def _row(self, own: OwnLesson) -> QBoxLayout:
        ask, lesson, title, about = self._feed.asked.emit, own.lesson, Caption("title"), Caption()
        title.say(own.title)
        title.setToolTip(plain_tip(str(own.path)))
        summary = lesson and in_language(lesson.summary, current_language())
        about.say(
            " · ".join(filter(None, [_count(lesson), summary])) if lesson else own.error,
            _count(lesson) if lesson else "",
        )
        about.setToolTip(plain_tip(about.words))
        restyle(about, "tone", "" if lesson else "error")
        play = button(tr("Play"), partial(ask, OpenFile(own.path)), "small")
        edit = button(tr("Edit"), partial(ask, EditLesson(own.path)), "small")
        export = Picker(tr("Export"), lambda menu: fill_handouts(menu, self._feed, lesson_text(own.path)), "small")
        for each in (play, export):
            each.setEnabled(bool(lesson and lesson.cards))
        edit.setEnabled(bool(lesson))
        remove = button("✕", partial(ask, RemoveLesson(own.path)), "quiet", tr("Remove from my lessons"))
        return row((title, 2), (about, 3), play, edit, export, remove, spacing=5)


def _count(lesson: Lesson) -> str:
    return tr("1 card") if len(lesson.cards) == 1 else tr("{n} cards").format(n=len(lesson.cards))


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
            count, roomy = _count(lesson), tile.height() >= 70
            top = tile.top() + max(0, (tile.height() - 76) / 2) if roomy else tile.center().y() - 20
            right = tile.right() - 24 - canvas.text(tile.right() - 14, top + 20, count, colors.muted, 12, align="right")
            canvas.text(tile.left() + 68, top + 20, title, None, 17, bold=True, fit=right - tile.left() - 68)
            summary = QRectF(tile.left() + 68, top + 34, tile.width() - 84, tile.bottom() - top - 38)
            if roomy:
                canvas.paragraph(summary, in_language(lesson.summary, language), colors.muted)
            canvas.spot(tile, click=self.asks(PlayLesson(lesson, self._player.index if playing else 0)))
