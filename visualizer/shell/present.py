"""Projector mode: full screen, one or two views, and a clicker is enough."""

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QFrame

from ..control.session import Session
from ..lessons.player import LessonPlayer
from ..style.theme import PROJECTED, Look, Palette, stylesheet
from ..views.decode.ribbon import RibbonView
from ..views.registry import VIEWS, make_view
from ..views.view import View
from ..widgets.controls import is_typing
from ..widgets.layouts import apply_look, column, panel, row, show_only
from .header import SentenceEdit
from .keys import move_by_key, move_on
from .notices import RunNotice
from .present_views import LAYOUTS, CaptionView, KeysView

HEIGHT = 504  # in units, so that a 14-unit label is 1/36 of the screen
WIDTH = 672  # at least: 4:3
ZOOMS = (1.0, 1.15, 1.3, 1.5)
TRANSITION = 280  # milliseconds


class Presentation(QFrame):
    closed = Signal()

    def __init__(self, session: Session, player: LessonPlayer, palette: Palette, transitions: bool) -> None:
        super().__init__()
        self.session, self._player, self._palette, self.transitions = session, player, PROJECTED[palette], transitions
        self.look, self._zoom, self.shown = Look(), 0, ()
        self.setObjectName("plain")
        self.setWindowTitle("attnscope")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.views: dict[str, View] = {"ribbon": RibbonView(session.feed)}
        self.views |= {name: make_view(name, session.feed) for name in VIEWS}
        self.views["ribbon"].fixed_height = 120
        self.keys = self.views["keys"] = KeysView(session.feed)
        for view in self.views.values():
            view.titled = True
        self.caption, self.sentence = CaptionView(session.feed, player), SentenceEdit(session)
        self._entry = panel(row(self.sentence, margins=(6, 0, 6, 0)), "field")
        self._entry.hide()
        self.sentence.editingFinished.connect(self._entry.hide)
        ribbon, *others = self.views.values()
        self.setLayout(
            column(self._entry, ribbon, (row(*((view, 1) for view in others), spacing=0), 1), self.caption, spacing=0)
        )
        self.blind = QFrame(self)
        self.blind.setStyleSheet("background: black")
        self.blind.hide()
        self.notice = RunNotice(self, session, self.caption)

        self._motion = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=TRANSITION)
        self._motion.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._motion.valueChanged.connect(self._animate)
        self._last = session.scene
        session.feed.changed.connect(self._follow)
        player.view_wanted.connect(self.show_view)
        player.changed.connect(self.caption.update)
        self.show_view(player.card.view if player.card else "next")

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

    def show_view(self, name: str) -> None:
        self.show_views(("ribbon", "next") if name == "next" else (name,))

    def show_views(self, names: tuple[str, ...]) -> None:
        self.shown = names if names != ("keys",) else self.shown
        show_only(list(self.views.values()), [self.views[name] for name in names])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = Qt.Key(event.key()), event.text().lower()
        if is_typing(self.focusWidget()):
            if key == Qt.Key.Key_Escape:
                self.setFocus()
        elif self.blind.isVisible() or text in (".", "b"):
            self.blind.setVisible(self.blind.isHidden())
            self.blind.raise_()
        elif self.keys.isVisible() or text == "?":
            if key != Qt.Key.Key_Shift:
                self.show_views(self.shown if self.keys.isVisible() else ("keys",))
        elif key == Qt.Key.Key_Escape:
            self.close()
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Space):
            by = -1 if key == Qt.Key.Key_PageUp else 1
            move_on(by, self.session.feed, self._player, walking="inside" in self.shown)
        elif text in LAYOUTS:
            self.show_views(LAYOUTS[text][1])
        elif text in ("+", "=", "-"):
            self._zoom = max(0, min(len(ZOOMS) - 1, self._zoom + (-1 if text == "-" else 1)))
            self._restyle()
        elif text == "t":
            self._entry.show()
            self.sentence.setFocus()
            self.sentence.selectAll()
        elif text == "m":
            self.transitions = not self.transitions
        else:
            move_by_key(event, self.session.feed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.blind.setGeometry(self.rect())
        self._restyle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._motion.stop()
        self._animate(1.0)
        self.closed.emit()

    def _restyle(self) -> None:
        look = Look(
            self._palette, min(self.height() / HEIGHT, self.width() / WIDTH) * ZOOMS[self._zoom], presenting=True
        )
        if look != self.look:
            self.look = look
            self.setStyleSheet(stylesheet(look))
            apply_look(self, look)

    def _follow(self) -> None:
        before, now = self._last, self.session.scene
        self._last = now
        self._motion.stop()  # a key press never waits for a transition
        stepped = before and now and now.step.parent is before.choice
        if stepped and self.transitions:
            self.session.feed.motion = 0.0
            self._motion.start()
        else:
            self.session.feed.motion = 1.0

    def _animate(self, share: float) -> None:
        self.session.feed.motion = share
        for name in ("ribbon", "cache"):
            self.views[name].update()
