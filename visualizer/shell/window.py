"""The window: it holds the pages, and passes on what the user asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QSizePolicy, QWidget

from ...model.analysis.inside.operations import operations
from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.network import worded_summary
from ...model.checkpoint.settings import WHAT_IFS
from ...model.support.devices import idle_card, why_not
from ...model.support.errors import AttnscopeError
from ...model.support.language import mark, tr
from ...model.training.pairs.rows import is_corpus
from ...model.transformer.transformer import Transformer
from ..control.comparer import Comparer
from ..control.live_training import LiveTraining
from ..control.outbox import Outbox
from ..control.reopening import Shown
from ..control.session import Session
from ..control.worker import Priority
from ..lessons.lesson import as_card, read_lesson
from ..lessons.player import LessonBar, LessonPlayer
from ..pages.page import Page
from ..state.preferences import Preferences
from ..style.theme import LEAST_SIZE, THEMES, Look, scale_for, stylesheet, widget_palette
from ..style.translation import use_language
from ..views.registry import VIEWS
from ..views.view import View
from ..widgets.controls import Caption, Picker, Segments, button, is_typing
from ..widgets.layouts import apply_look, column, panel, restyle, row, show_only
from . import dialogs
from .documents import Documents
from .header import Header
from .keys import WINDOW_KEYS, move_by_key
from .menu import build_menu
from .notices import Notice, WhatIfStrip
from .present import Presentation
from .settings_bar import SettingsBar
from .transport import Transport

if TYPE_CHECKING:
    from ..control.inspection import Inspection

PAGES = {
    "decode": mark("Decode"),
    "inside": mark("Inside a step"),
    "tree": mark("Search tree"),
    "heads": mark("Heads"),
    "compare": mark("Compare"),
    "train": mark("Train"),
    "lessons": mark("Lessons"),
}
TITLE_BAR = 40  # pixels, roughly


class Window(QFrame):
    """What outlives a change of language is made in `__init__`, and no job may answer to anything else."""

    def __init__(self, session: Session, preferences: Preferences, original: "Window | None" = None) -> None:
        super().__init__()
        self.session, self.preferences, self.look = session, preferences, Look(scale=0)
        self.presentation: Presentation | None = None
        self.page_name, self._view_name = "decode", "cross"
        self.setObjectName("window")
        self.setWindowTitle("attnscope")
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._fit_screen()
        self.setLayout(column(spacing=0))
        self._page_choices: dict[str, list[dict[str, Any]]] = {}  # for pages that have yet to be made again
        self._closing = self._may_close = False
        self.notice, self.outbox = Notice(self, session), Outbox(self)
        self.documents, self.player, self.comparer = (
            Documents(self),
            LessonPlayer(session, self),
            Comparer(session, self),
        )
        self.training = LiveTraining(session, self.outbox, self)
        if original:
            self._copy_from(original)
        else:
            self._connect()
        self._build()

    def _connect(self) -> None:
        self.documents.lesson_opened.connect(self._open_lesson)
        self.player.view_wanted.connect(self._point_at)
        self.player.changed.connect(self._unpoint)
        for feed in (self.session, self.training.feed):
            feed.failed.connect(self.report)
        self.training.noted.connect(partial(self.notice.post, "note"))
        self.training.kept.connect(self.tell_of_kept)
        self.training.published.connect(partial(self.show_view, "decode"))
        self.notice.follow_downloads(self.comparer.downloads, self.comparer.downloads.cancel)
        self.outbox.changed.connect(self._show_outbox)
        self.outbox.emptied.connect(self._go_on_closing)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @cached_property
    def inspection(self) -> "Inspection":
        from ..control.inspection import Inspection

        inspection = Inspection(self.session, self)
        inspection.read.connect(partial(self.notice.post, "note"))
        return inspection

    def _build(self) -> None:
        """Everything that shows text, so that a change of language can make it again."""
        session = self.session
        self.pages: dict[str, Page] = {}  # each is made when it is first shown
        self.header, self.settings_bar = (
            Header(session, self._fill_checkpoints, self.present),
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
        self.notice.above = self.lesson_bar, self.transport
        self.layout().addWidget(self._content)  # pyright: ignore[reportOptionalMemberAccess]
        self.settings_bar.refreshed.connect(self._settle)
        self.show_page(self.page_name)
        if self.look.scale:  # the first look waits for the window's size
            apply_look(self, self.look)
        self._settle()
        self.what_if.refresh()
        self.lesson_bar.refresh()
        self.notice.raise_()
        self.setFocus()

    def _fill_checkpoints(self, menu: QMenu) -> None:
        self.documents.checkpoints.fill(menu, self.session.request, self.session.set_checkpoint)
        menu.addAction(tr("Reload"), self.session.reload)

    # Copies

    @contextmanager
    def replica(self, subject: QWidget) -> Iterator[tuple[QWidget, Session]]:
        """The twin of this window or of one of its views, as it is now, in a window that nobody sees."""
        page = next((name for name, page in self.pages.items() if page.isAncestorOf(subject)), self.page_name)
        session, before, self.page_name = self.session.frozen(), self.page_name, page
        try:
            twin = Window(session, deepcopy(self.preferences), self)
        finally:
            self.page_name = before
        try:
            if isinstance(subject, View):
                view = twin.page.views()[self.pages[page].views().index(subject)]
                view.set_look(self.look)
                yield view, session
            else:
                twin.show_unseen(self.width(), self.height())
                yield twin, session
        finally:
            for feed in (session, twin.training.feed):
                feed.forget_answers()
            twin.hide()
            twin.deleteLater()

    def show_unseen(self, width: int, height: int) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setMinimumSize(1, 1)
        self.resize(width, height)
        self.show()

    def _copy_from(self, original: "Window") -> None:
        self.page_name, self.preferences.speed = original.page_name, original.transport.speed
        self._page_choices = {self.page_name: original.page.chosen()}
        self.comparer.chosen, self.comparer.checkpoint = original.comparer.chosen, original.comparer.checkpoint
        self.player.copy_from(original.player)
        self.training.copy_from(original.training)
        if self.page_name == "heads":
            self.inspection.copy_from(original.inspection)

    def shown(self) -> Shown:
        """What a saved run is to open on."""
        scene, page = self.session.scene, self.page
        assert scene
        if self.page_name not in ("decode", "inside", "tree"):  # the others are not about this one run
            return Shown(scene.heads, scene.display, scene.revealed)
        return Shown(
            scene.heads, scene.display, scene.revealed, self.page_name, getattr(page, "topic", None), page.enlarged
        )

    def show_as(self, shown: Shown) -> None:
        self.show_page(shown.page if shown.page in ("inside", "tree") else "decode")
        if shown.topic in self.page.cards:
            self.page.bring(shown.topic)
        self.page.enlarge(shown.enlarged if shown.enlarged in self.page.cards else None)

    # Pages and views

    @property
    def page(self) -> Any:
        return self.pages[self.page_name]

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = page = self._make_page(name)
            page.hide()
            if name in self._page_choices:
                page.take_on(self._page_choices.pop(name))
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
            "heads": lambda: (self.inspection, self.documents),
            "compare": lambda: (self.comparer, self.documents),
            "train": lambda: (self.training, self.documents),
            "lessons": lambda: (self.player, self.documents),
        }
        kind = getattr(import_module(f"..pages.{name}", __package__), f"{name.title()}Page")
        return kind(self.session, *needs.get(name, tuple)())

    def show_view(self, name: str) -> None:
        """A view by name, or a page."""
        self.show_page(VIEWS[name][0] if name in VIEWS else name)
        self._view_name = name if name in VIEWS else "cross"
        self.page.bring(name) if name in VIEWS else self.page.enlarge(None)

    def views_in_sight(self) -> list[View]:
        return [view for view in self.page.views() if view.isVisible()]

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
            self.timeline.setVisible(bool(checkpoint.timeline.snapshots))
            if (
                (request := self.session.shown)
                and request.checkpoint not in self.session.checkpoints.pinned
                and not request.weights
            ):
                self.preferences.add_recent(split_snapshot(request.checkpoint)[0])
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
        self._mark_pointed(view)

    def _mark_pointed(self, view: str | None) -> None:
        for page in self.pages.values():
            for name, card in page.cards.items():
                restyle(card, "pointed", name.removesuffix(" beside") == view)

    def _unpoint(self) -> None:
        if not self.player.lesson:
            self._mark_pointed(None)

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

    # Look, language and device

    def set_device(self, name: Any) -> None:
        if name != "auto" and (reason := why_not(name)):
            self.session.worker.submit(
                "card", idle_card, lambda advice: self.report(AttnscopeError(advice or reason)), self.report
            )
        else:
            self.preferences.device = name
            self.session.set_device(name)

    def tell_of_idle_card(self) -> None:
        def settle_for_cpu() -> None:
            self.preferences.device = "cpu"
            self.notice.dismiss()

        def tell(advice: str) -> None:
            if advice:
                self.notice.post("hint", advice, [(tr("The CPU will do"), settle_for_cpu)])

        self.session.worker.submit("card", idle_card, tell, self.report, priority=Priority.BACKGROUND)

    def _fit_screen(self) -> None:
        room = self.screen().availableGeometry()
        shrink = min(1, room.width() / LEAST_SIZE[0], (room.height() - TITLE_BAR) / LEAST_SIZE[1])
        self.setMinimumSize(*(int(side * shrink) for side in LEAST_SIZE))

    def set_theme(self, theme: Any) -> None:
        self.preferences.theme = theme
        self.restyle()

    def set_language(self, language: Any) -> None:
        self.preferences.language, self.preferences.speed = language, self.transport.speed
        use_language(language)
        self._page_choices |= {name: page.chosen() for name, page in self.pages.items()}
        playing, typed = self.transport.playing, self.header.sentence.text()
        self.transport.set_playing(False)
        self._content.hide()
        self._content.deleteLater()
        self.session.forget_answers()  # some are sentences
        if "heads" in self._page_choices:
            self.inspection.reword()
        self._build()
        self.transport.set_playing(playing)
        self.header.sentence.setText(typed)
        if self.player.card:
            self._mark_pointed(self.player.card.view)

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

    def event(self, event: QEvent) -> bool:
        moved = event.type() in (QEvent.Type.ScreenChangeInternal, QEvent.Type.DevicePixelRatioChange)
        if moved and not self.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            self._fit_screen()
        return super().event(event)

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
        if self.page_name in ("train", "heads") and is_corpus(path):
            self.page.use_file(path)
        else:
            self.documents.open_path(path)

    # Closing

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.presentation:
            self.presentation.close()
        if not (self._may_close or self._closing):
            self.session.cancel()  # a save must not wait behind a model that is loading
            self.training.keep_unsaved()
        self._closing = self.outbox.busy
        if self._closing:
            event.ignore()
            self._show_outbox()
            return
        self.comparer.downloads.cancel()
        preferences, moment = self.preferences, self.session.moment()
        preferences.geometry = bytes(self.saveGeometry().data())
        preferences.top_k, preferences.speed = self.session.display.top_k, self.transport.speed
        if moment and moment.request.without(*_off(moment.request.options)) == preferences.moment().request:
            preferences.branches = moment.branches

    def close_now(self) -> None:
        self._may_close, self._closing = True, False
        self.outbox.cancel(saves_too=True)
        self.close()

    def _show_outbox(self) -> None:
        self.notice.show_outbox(self.outbox, self.close_now if self._closing else None)

    def _go_on_closing(self, all_well: bool) -> None:
        closing, self._closing = self._closing, False
        if closing and all_well:
            self.close()
        elif closing:
            self.notice.offer(tr("Close anyway"), self.close_now)

    def tell_of_kept(self, folders: list[Any]) -> None:
        if self._closing:
            self.preferences.kept += map(str, folders)
        elif folders:
            text = tr("The model that you trained is kept in {folder}, and is in the checkpoint menu.")
            open_it = partial(self.session.set_checkpoint, str(folders[0]))
            self.notice.post("note", text.format(folder=folders[0]), [(tr("Open it"), open_it)])


def _off(options: dict[str, Any]) -> list[str]:
    """The what-ifs that were switched off again."""
    return [name for name, value in options.items() if not value and name in (*WHAT_IFS, "target", "no_cache")]
