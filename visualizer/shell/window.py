"""The window that the user works in: a frame, with its menu, keys, files and projector."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QScreen

from ...model.checkpoint.catalog import split_snapshot
from ...model.formats.trust import is_code
from ...model.training.pairs.rows import is_corpus
from ...model.transformer.transformer import Transformer
from ..control.session import Session
from ..pages.registry import PAGES
from ..state import navigation
from ..state.preferences import Preferences
from ..state.selection import walk_of
from ..style.theme import LEAST_SIZE
from ..views.view import View
from ..widgets.controls import is_typing
from .authoring import Authoring
from .closing import Closing
from .documents import Documents
from .exports import Exports
from .frame import Frame
from .keys import WINDOW_KEYS, move_by_key, move_on, show_keys
from .menu import build_menu
from .recovery import Recovery
from .transitions import Transitions

if TYPE_CHECKING:
    from .present import Presentation

TITLE_BAR = 40  # pixels, roughly
PAUSE = 700  # milliseconds without a change
SMALL_MODEL = 12_000_000  # parameters


class MainWindow(Frame):
    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session, preferences)
        self.presentation: Presentation | None = None
        self.recovery = Recovery(self.work, self.notice, self.files)
        self.transitions = Transitions(session.feed, preferences, self._animated_views, self)
        self.documents, self.exports, self.closing = Documents(self), Exports(self), Closing(self)
        self.authoring = Authoring(self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE)
        self._pause.timeout.connect(self._use_pause)
        session.feed.changed.connect(self._pause.start)
        self.setWindowTitle("attnscope")
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._fit_screen()

        session.feed.failed.connect(self.report)
        session.runs.settled.connect(self._remember_request)
        self.present_wanted.connect(self.present)
        self.player.view_wanted.connect(self._point_at)
        self.player.changed.connect(self._unpoint)
        self.work.file_read.connect(self.notice.tell_of_file)
        self.work.training.published.connect(partial(self.show_view, "decode"))
        self.notice.follow_downloads(self.work.comparer.downloads, self.work.comparer.downloads.cancel)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.restyle)
        self.build()

    def build(self) -> None:
        super().build()
        self.menu.setMenu(build_menu(self, self.documents, self.exports, self.present, self.authoring.travel))
        self.authoring.rebuild()

    def _use_pause(self) -> None:
        """A small model's evidence takes a moment, so it is made before anybody asks why."""
        model = (scene := self.session.scene) and scene.run.checkpoint.model
        small = isinstance(model, Transformer) and model.config.matrix_parameters() <= SMALL_MODEL
        if scene and small and not self.session.worker.is_busy():
            self.session.feed.computed.prepare_evidence(scene)

    def report(self, error: BaseException) -> None:
        if self.presentation:
            self.presentation.notice.report(error)
        self.recovery.report(error)

    def _remember_request(self) -> None:
        request = self.session.runs.shown
        if request and request.checkpoint not in self.session.checkpoints.pinned:
            self.preferences.add_recent(split_snapshot(request.checkpoint)[0], request.weights, request.tokenizer)
            if not (self.player.lesson or is_code(request.checkpoint)):  # which would not open at launch
                self.preferences.remember(request)

    # Lessons and presenting

    def _point_at(self, view: str) -> None:
        self.show_view(view)
        self.mark_pointed(view)

    def _unpoint(self) -> None:
        if not self.player.lesson:
            self.mark_pointed(None)

    def present(self, screen: QScreen | None = None) -> None:
        """By default on another display than the window's, if there is one: that is usually the projector."""
        from .present import Presentation  # and with it every view, which the launch shouldn't wait for

        if self.presentation:
            self.presentation.close()
        shown = self.player.card.view if self.player.card and not self.player.wandered else self.screen_in_view()
        self.presentation = Presentation(self.services, self.preferences, self.look.palette, shown)
        self.presentation.key_pressed.connect(self.transitions.finish)
        self.presentation.closed.connect(self._come_back)
        others = [each for each in QGuiApplication.screens() if each is not self.screen()]
        self.presentation.open_on(screen or (others or [self.screen()])[0])

    def _animated_views(self) -> list[View]:
        return (self.presentation or self).views_in_sight()

    def _come_back(self) -> None:
        if self.presentation:
            self.presentation = None
            self.transitions.finish()
            self.raise_()
            self.activateWindow()
            self.setFocus()

    # Events

    def _fit_screen(self) -> None:
        room = self.screen().availableGeometry()
        shrink = min(1, room.width() / LEAST_SIZE[0], (room.height() - TITLE_BAR) / LEAST_SIZE[1])
        self.setMinimumSize(*(int(side * shrink) for side in LEAST_SIZE))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ScreenChangeInternal, QEvent.Type.DevicePixelRatioChange):
            self._fit_screen()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text, feed = Qt.Key(event.key()), event.text().lower(), self.session.feed
        by = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Up: -1}.get(key, 0)
        self.transitions.finish()
        if key == Qt.Key.Key_Escape:
            self.notice.dismiss() if self.notice.kind else self.page.go_up()
            self.setFocus()
        elif is_typing(self.focusWidget()) or key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            staged = self.page.topic == "arithmetic" and feed.display.stage
            move_on(by, feed, self.player, self.page.topic if staged or self.page.topic == "inside" else "")
        elif by and self.page.topic == "inside" and feed.scene and walk_of(feed.scene):
            feed.move(navigation.walk_on, by)
        elif key == Qt.Key.Key_Space:
            self.transport.toggle_play()
        elif key == Qt.Key.Key_F10:
            QTimer.singleShot(0, self.menu, self.menu.showMenu)
        elif text == "t":
            self.header.sentence.setFocus()
            self.header.sentence.selectAll()
        elif text == "?":
            show_keys(self, self.look, WINDOW_KEYS)
        elif page := {str(number): name for number, name in enumerate(PAGES, 1)}.get(text):
            self.show_page(page)
        else:
            move_by_key(event, feed, self.player, self.page.enlarged or self.page.topic)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        if hasattr(self.page, "use_file") and is_corpus(path):
            self.page.use_file(path)
        else:
            self.documents.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.presentation:
            self.presentation.close()
        if not self.closing.may_close():
            event.ignore()
            return
        self.work.comparer.downloads.cancel()
        self.services.editor.close(go_back=False)
        preferences = self.preferences
        preferences.geometry = bytes(self.saveGeometry().data())
        display = self.player.own_display
        preferences.glosses, preferences.top_k, preferences.speed = display.glosses, display.top_k, self.transport.speed
        if moment := self.session.moment():
            preferences.remember_branches(moment)
