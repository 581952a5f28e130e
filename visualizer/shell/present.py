"""Projector mode: full screen, one or two views, and a clicker is enough."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QFrame, QMenu

from ...model.support.language import tr
from ..pages.services import Services
from ..projector.caption import CaptionView
from ..projector.screen import HEIGHT, WIDTH, Screen
from ..projector.screens import KEYS, SCREENS, TOGETHER
from ..state.intents import ShowControls, ShowView
from ..state.preferences import Preferences
from ..style.theme import PROJECTED, Look, Palette, stylesheet
from ..views.view import View
from ..widgets.controls import add_choices, is_typing
from ..widgets.layouts import apply_look, column, show_only
from .keys import move_by_key, move_on
from .notices import RunNotice
from .present_keys import KeysView
from .present_strip import PresentStrip

ZOOMS = (1.0, 1.15, 1.3, 1.5)


class Presentation(QFrame):
    closed = Signal()
    key_pressed = Signal()

    def __init__(self, services: Services, preferences: Preferences, palette: Palette, screen: str) -> None:
        super().__init__()
        self._player, self._preferences = services.player, preferences
        self.session = session = services.work.session
        self.look, self._palette, self._zoom, self.shown = Look(), PROJECTED[palette], 0, screen
        self.setObjectName("plain")
        self.setWindowTitle("attnscope")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.keys, self.views = KeysView(session.feed), Screen(services.work)
        self.keys.titled, self.caption = True, CaptionView(services.work, self._player, lambda: self.shown)
        self.strip = PresentStrip(services, lambda: self.shown, self._fill_screens)
        self.strip.sentence.returnPressed.connect(self.strip.hide)
        self.setLayout(column(self.strip, (self.views, 1), (self.keys, 1), self.caption, spacing=0))
        self.blind = QFrame(self)
        self.blind.setStyleSheet("background: black")
        self.blind.hide()
        self.notice = RunNotice(self, session, self.caption)
        session.feed.asked.connect(self._carry_out)
        self._player.view_wanted.connect(self.show_screen)
        self.show_screen(screen)

    def open_on(self, screen: QScreen) -> None:
        self._screen = screen
        QGuiApplication.instance().screenRemoved.connect(self._screen_removed)  # pyright: ignore[reportOptionalMemberAccess, reportAttributeAccessIssue]
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()

    def _screen_removed(self, screen: QScreen) -> None:
        if screen is self._screen:
            self.close()

    def views_in_sight(self) -> list[View]:
        return self.views.in_sight()

    def show_screen(self, name: str) -> None:
        self.shown = name
        self.views.show_named(name)
        show_only([self.views, self.keys], [self.views])
        if self.session.scene:
            self.strip.refresh(self.session.scene)
        self.caption.update()

    def _choose_screen(self, name: str) -> None:
        self.show_screen(name)
        self._player.note_view(name)

    def _fill_screens(self, menu: QMenu) -> None:
        titles = [
            (name, tr(TOGETHER[name][0]) if name in TOGETHER else self.views.view(name).title()) for name in SCREENS
        ]
        usual = {*KEYS.values(), "arithmetic", "why", "why-map", "why-parts", "compare", "patching", "train"}
        add_choices(menu, [each for each in titles if each[0] in usual], self.shown, self._choose_screen)
        add_choices(
            menu.addMenu(tr("more")), [each for each in titles if each[0] not in usual], self.shown, self._choose_screen
        )

    def _carry_out(self, intent: object) -> None:
        if isinstance(intent, ShowView) and intent.name in SCREENS:
            self._choose_screen(intent.name)
        elif isinstance(intent, ShowControls):
            self.strip.setVisible(self.strip.isHidden())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text, feed = Qt.Key(event.key()), event.text().lower(), self.session.feed
        self.key_pressed.emit()
        if key == Qt.Key.Key_Escape and self.strip.isVisible():
            self._hide_strip()
        elif is_typing(self.focusWidget()):
            event.ignore()
        elif self.blind.isVisible() or text in (".", "b"):
            self.blind.setVisible(self.blind.isHidden())
            self.blind.raise_()
        elif self.keys.isVisible() or text == "?":
            if key != Qt.Key.Key_Shift:
                show_only([self.views, self.keys], [self.views if self.keys.isVisible() else self.keys])
        elif key == Qt.Key.Key_Escape:
            self.close()
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Space):
            self._hide_strip()
            move_on(-1 if key == Qt.Key.Key_PageUp else 1, feed, self._player, self.shown)
        elif text.upper() in KEYS:
            self._choose_screen(KEYS[text.upper()])
        elif text in ("+", "=", "-"):
            self._zoom = max(0, min(len(ZOOMS) - 1, self._zoom + (-1 if text == "-" else 1)))
            self._restyle()
        elif text in ("s", "t", "l", "v"):
            self._use_strip(text)
        elif text == "m":
            self._preferences.transitions = not self._preferences.transitions
        else:
            move_by_key(event, feed, self._player, self.shown)

    def _use_strip(self, key: str) -> None:
        strip = self.strip
        if key == "s" and strip.isVisible():
            self._hide_strip()
            return
        strip.show()
        if key == "t":
            strip.sentence.setFocus()
            strip.sentence.selectAll()
        elif key != "s":
            QTimer.singleShot(0, self, (strip.lessons if key == "l" else strip.screens).showMenu)

    def _hide_strip(self) -> None:
        self.setFocus()
        self.strip.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.blind.setGeometry(self.rect())
        self._restyle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _restyle(self) -> None:
        scale = min(self.height() / HEIGHT, self.width() / WIDTH) * ZOOMS[self._zoom]
        if (look := Look(self._palette, scale, presenting=True)) != self.look:
            self.look = look
            self.setStyleSheet(stylesheet(look))
            apply_look(self, look)
