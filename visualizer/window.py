"""The window: it holds the pages, and passes on what the user asks for."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy

from ..model.catalog import split_stage
from ..model.errors import AttnscopeError
from ..model.language import mark, tr
from ..model.network import worded_summary
from ..model.transformer import Transformer
from . import dialogs
from .documents import Documents
from .header import Header
from .keys import WINDOW_KEYS, move_by_key
from .lesson_player import LessonBar, LessonPlayer
from .lessons import as_card, read_lesson
from .live_training import LiveTraining
from .menu import build_menu
from .notices import Notice, WhatIfStrip
from .pages.page import Page
from .plots.view import View
from .preferences import Preferences
from .present import Presentation
from .session import Session
from .settings_bar import SettingsBar
from .theme import THEMES, Look, scale_for, stylesheet, widget_palette
from .translation import use_language
from .transport import Transport
from .views import VIEWS
from .walk import operations
from .widgets import Caption, Picker, Segments, apply_look, button, column, is_typing, panel, restyle, row, show_only

PAGES = {
    "decode": mark("Decode"),
    "inside": mark("Inside a step"),
    "tree": mark("Search tree"),
    "heads": mark("Heads"),
    "compare": mark("Compare"),
    "train": mark("Train"),
    "lessons": mark("Lessons"),
}
LEAST_SIZE = 1000, 640


class Window(QFrame):
    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__()
        self.session, self.preferences, self.look = session, preferences, Look(scale=0)
        self.presentation: Presentation | None = None
        self.page_name, self._view_name = "decode", "cross"
        self.setObjectName("window")
        self.setWindowTitle("attnscope")
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(*LEAST_SIZE)
        self.setLayout(column(spacing=0))
        self.documents, self.player = Documents(self), LessonPlayer(session, self)
        self.training = LiveTraining(session.worker, session.shelf.device, self)
        self.documents.lesson_opened.connect(self._open_lesson)
        self.player.view_wanted.connect(self._point_at)
        self.player.changed.connect(self._unpoint)
        for stage in (session, self.training.stage):
            stage.failed.connect(self.report)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.restyle)
        self._build()

    def _build(self) -> None:
        """Everything that shows text, so that a change of language can make it again."""
        session = self.session
        self.pages: dict[str, Page] = {}  # each is made when it is first shown
        self.header, self.settings_bar = (
            Header(session, self.documents.fill_checkpoints, self.present),
            SettingsBar(session),
        )
        self.tabs = Segments({name: tr(text) for name, text in PAGES.items()}, "tab")
        self.tabs.chosen.connect(self.show_page)
        self.facts = Caption(align=Qt.AlignmentFlag.AlignRight)
        self.menu = Picker(tr("Menu"), lambda menu: None, "small")
        self._tab_row = row(self.tabs, (self.facts, 1), self.settings_bar, self.menu, spacing=12)
        self._spare_row = row(None)  # for settings that don't fit beside the tabs
        top = panel(column(self.header, self._spare_row, self._tab_row, spacing=5, margins=(12, 9, 12, 0)), "header")
        top.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.timeline = button(
            tr("Training timeline"), self._toggle_timeline, "small", tr("From untrained to final, on this sentence")
        )
        self.transport = Transport(session, self.timeline)
        self.transport.set_speed(self.preferences.speed)
        self.what_if, self.lesson_bar = WhatIfStrip(session, partial(self.show_view, "what-if")), LessonBar(self.player)
        self._holder = column(spacing=0)
        middle = panel(column(self.what_if, (self._holder, 1), self.lesson_bar, margins=(12, 8, 12, 8)))
        middle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._content = panel(column(top, (middle, 1), self.transport, spacing=0))
        self.menu.setMenu(build_menu(self, self._content))
        self.notice = Notice(self._content, session, self.lesson_bar, self.transport)
        self.layout().addWidget(self._content)  # pyright: ignore[reportOptionalMemberAccess]
        self.settings_bar.refreshed.connect(self._settle)
        self.show_page(self.page_name)
        if self.look.scale:  # the first look waits for the window's size
            apply_look(self, self.look)
        self._settle()
        self.what_if.refresh()
        self.lesson_bar.refresh()
        self.setFocus()

    # Pages and views

    @property
    def page(self) -> Any:
        return self.pages[self.page_name]

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = page = self._make_page(name)
            page.hide()
            page.exported.connect(self.documents.take_away)
            page.wanted.connect(self.show_view)
            self._holder.addWidget(page)
            if self.look.scale:
                apply_look(page, self.look)
        if name != self.page_name and self.notice.kind == "error":
            self.notice.dismiss()
        self.page_name = name
        self.tabs.choose(name)
        self.transport.setVisible(self.page.has_steps)
        show_only(list(self.pages.values()), [self.page])

    def _make_page(self, name: str) -> Page:
        """Imported only now, since some pages need libraries that the launch shouldn't wait for."""
        needs = {
            "heads": (self.documents, self.notice),
            "compare": (self.documents,),
            "train": (self.training, self.documents, self.notice),
            "lessons": (self.player, self.documents),
        }
        kind = getattr(import_module(f".pages.{name}", __package__), f"{name.title()}Page")
        return kind(self.session, *needs.get(name, ()))

    def show_view(self, name: str) -> None:
        """A view by name, or a page."""
        self.show_page(VIEWS[name][0] if name in VIEWS else name)
        self._view_name = name if name in VIEWS else "cross"
        self.page.bring(name) if name in VIEWS else self.page.enlarge(None)

    def views_in_sight(self) -> list[View]:
        return [view for view in self.page.findChildren(View) if view.isVisible()]

    def _toggle_timeline(self) -> None:
        self.show_page("decode")
        self.page.toggle_timeline()

    def _place_settings(self) -> None:
        self.settings_bar.layout().activate()  # pyright: ignore[reportOptionalMemberAccess]
        needed = sum(each.sizeHint().width() for each in (self.tabs, self.settings_bar, self.menu))
        home = self._tab_row if needed + self.look.pixels(130) <= self.width() else self._spare_row
        if home.indexOf(self.settings_bar) < 0:
            home.insertWidget(2 if home is self._tab_row else 1, self.settings_bar)

    def _settle(self) -> None:
        self._place_settings()
        if scene := self.session.scene:
            checkpoint = scene.run.checkpoint
            where = checkpoint.device.upper() if checkpoint.has_weights else tr("saved run")
            self.facts.say(f"{worded_summary(checkpoint.traits)} · {where}", where)
            self.timeline.setVisible(bool(checkpoint.timeline.stages))
            if (
                (request := self.session.shown)
                and request.checkpoint not in self.session.shelf.pinned
                and not request.weights
            ):
                self.preferences.add_recent(split_stage(request.checkpoint)[0])
                if not self.player.lesson:
                    self.preferences.remember(request)

    def report(self, error: BaseException) -> None:
        if self.presentation:
            self.presentation.notice.report(error)
        self.documents.report(error)

    # Lessons and presenting

    def _open_lesson(self, path: Path) -> None:
        try:
            self.player.play(read_lesson(path))
        except AttnscopeError as error:
            self.report(error)

    def _point_at(self, view: str) -> None:
        self.show_view(view)
        for page in self.pages.values():
            for name, card in page.cards.items():
                restyle(card, "pointed", name.removesuffix(" beside") == view)

    def _unpoint(self) -> None:
        for page in self.pages.values() if not self.player.lesson else ():
            for card in page.cards.values():
                restyle(card, "pointed", False)

    def copy_lesson_card(self) -> None:
        if (moment := self.session.moment()) and (scene := self.session.scene):
            in_sight = [name.removesuffix(" beside") for name in self.page.usual_cards()]
            wanted = [self.page.enlarged, *[self._view_name] * (self._view_name in in_sight), *in_sight, "self"]
            view = next(name for name in wanted if name in VIEWS)
            model = scene.run.checkpoint.model
            walk = operations(model.config) if isinstance(model, Transformer) else ()
            operation = walk[min(scene.display.operation, len(walk) - 1)].key if walk else ""
            QApplication.clipboard().setText(as_card(moment, scene.display, view, operation))
            self.notice.post("note", tr("Copied. Paste it into a lesson file, and write what the card says."))

    def present(self, screen: QScreen | None = None) -> None:
        """By default on another display than the window's, if there is one: that is usually the projector."""
        if self.presentation:
            self.presentation.close()
        self.presentation = Presentation(self.session, self.player, self.look.palette, self.preferences.transitions)
        self.presentation.closed.connect(self._come_back)
        others = [each for each in QGuiApplication.screens() if each is not self.screen()]
        self.presentation.open_on(screen or (others or [self.screen()])[0])

    def _come_back(self) -> None:
        if self.presentation:
            self.preferences.transitions, self.presentation = self.presentation.transitions, None
            self.raise_()
            self.activateWindow()
            self.setFocus()

    # Look and language

    def set_theme(self, theme: Any) -> None:
        self.preferences.theme = theme
        self.restyle()

    def set_language(self, language: Any) -> None:
        self.preferences.language, self.preferences.speed = language, self.transport.speed
        use_language(language)
        self.documents.cancel_export()
        self._content.hide()
        self._content.deleteLater()
        self._build()

    def restyle(self, *_: object) -> None:
        theme = self.preferences.theme
        if theme == "system":
            theme = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
        look = Look(THEMES[theme], scale_for(self.width(), self.height()))
        if look != self.look:
            self.look = look
            QApplication.setPalette(widget_palette(look.palette))
            self.setStyleSheet(stylesheet(look))
            apply_look(self, look)

    # Events

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()
        self._place_settings()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = Qt.Key(event.key()), event.text().lower()
        by = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Up: -1}.get(key, 0)
        if key == Qt.Key.Key_Escape:
            self.notice.dismiss() if self.notice.kind else self.page.enlarge(None)
            self.setFocus()
        elif is_typing(self.focusWidget()) or key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            reveals = by > 0 and self.player.lesson and self.session.scene and self.session.scene.concealed
            if reveals or not (self.player.move_on(by) or self.page.move_on(by)):
                self.session.advance() if by > 0 else self.session.back()
        elif key == Qt.Key.Key_Space:
            self.transport.toggle_play()
        elif key == Qt.Key.Key_F10:
            QTimer.singleShot(0, self.menu, self.menu.showMenu)
        elif text == "t":
            self.header.sentence.setFocus()
            self.header.sentence.selectAll()
        elif text == "?":
            dialogs.show_keys(self, self.look, WINDOW_KEYS)
        elif text in list("1234567"):
            self.show_page(list(PAGES)[int(text) - 1])
        elif not (by and self.page.move_on(by)):
            move_by_key(event, self.session)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        if self.page_name in ("train", "heads") and path.suffix.lower() in (".tsv", ".csv", ".txt", ".gz"):
            self.page.use_file(path)
        else:
            self.documents.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.presentation:
            self.presentation.close()
        self.documents.cancel_export()
        self.preferences.geometry = bytes(self.saveGeometry().data())
        self.preferences.top_k, self.preferences.speed = self.session.display.top_k, self.transport.speed
