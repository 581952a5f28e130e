"""Projector mode: full screen, one or two views, and a clicker is enough."""

from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QFrame

from ...model.support.language import mark, tr
from ..control.session import Session
from ..drawing.canvas import Canvas
from ..lessons.player import LessonPlayer
from ..state.scene import Scene
from ..style import wording
from ..style.theme import PROJECTED, Look, Palette, stylesheet
from ..views.decode.ribbon import RibbonView
from ..views.inside.walk import WalkView
from ..views.registry import VIEWS
from ..views.view import View
from ..widgets.controls import is_typing
from ..widgets.layouts import apply_look, column, panel, row, show_only
from .header import SentenceEdit
from .keys import PRESENTING_KEYS, move_by_key
from .notices import Notice

HEIGHT = 504  # in units, so that a 14-unit label is 1/36 of the screen
WIDTH = 672  # at least: 4:3
ZOOMS = (1.0, 1.15, 1.3, 1.5)
TRANSITION = 280  # milliseconds
# What each number key shows. The ribbon counts as a view.
LAYOUTS = {
    "1": (mark("sentence and next token"), ("ribbon", "next")),
    "2": (mark("self-attention"), ("self",)),
    "3": (mark("cross-attention"), ("cross",)),
    "4": (mark("both attentions"), ("self", "cross")),
    "5": (mark("KV cache"), ("cache",)),
    "6": (mark("search tree"), ("tree",)),
    "7": (mark("the walk"), ("inside",)),
    "8": (mark("all cross heads"), ("all-cross",)),
    "9": (mark("encoder self-attention"), ("encoder",)),
    "0": (mark("logit lens"), ("lens",)),
}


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
        self.views: dict[str, View] = {"ribbon": RibbonView(session)} | {
            name: make(session) for name, (_, make) in VIEWS.items()
        }
        self.views["ribbon"].fixed_height = 120
        self.keys = self.views["keys"] = _KeysView(session)
        for view in self.views.values():
            view.titled = True
        self.caption, self.sentence = _CaptionView(session, player), SentenceEdit(session)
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
        self.notice = Notice(self, session, self.caption)

        self._motion = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=TRANSITION)
        self._motion.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._motion.valueChanged.connect(self._animate)
        self._last = session.scene
        session.changed.connect(self._follow)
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

    def move_on(self, by: int) -> None:
        """The next thing: a hidden answer, then a card, an operation or a token."""
        scene, walk = self.session.scene, self.views["inside"]
        walking = isinstance(walk, WalkView) and walk.isVisible()
        if by > 0 and scene and scene.concealed and (self._player.lesson or not walking):
            self.session.advance()
        elif not (self._player.move_on(by) or (walking and walk.move_on(by))):  # pyright: ignore[reportAttributeAccessIssue]
            self.session.advance() if by > 0 else self.session.back()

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
            self.move_on(-1 if key == Qt.Key.Key_PageUp else 1)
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
            move_by_key(event, self.session)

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
            self.session.motion = 0.0
            self._motion.start()
        else:
            self.session.motion = 1.0

    def _animate(self, share: float) -> None:
        self.session.motion = share
        for name in ("ribbon", "cache"):
            self.views[name].update()


class _CaptionView(View):
    """The lesson card's words or, without a lesson, the account of the step."""

    fixed_height = 86

    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__(session)
        self._player = player

    def title(self) -> str:
        return tr("Caption")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, player = canvas.colors, self._player
        canvas.fill(QRectF(area.left(), area.top(), area.width(), 1), colors.border)
        area = area.adjusted(14, 4, -14, -2)
        words = player.words() if player.lesson and not player.wandered else wording.account(scene)
        canvas.paragraph(area.adjusted(0, 0, 0, -17), words, size=15 if player.lesson else 17, middle=True)
        y = area.bottom() - 8
        right = area.right() - canvas.text(area.right(), y, tr("? keys"), colors.muted, 11, align="right") - 14
        if text := wording.changes_line(scene):
            right -= (
                canvas.text(right, y, text, colors.what_if, 12, bold=True, align="right", fit=area.width() * 0.55) + 14
            )
        canvas.text(
            area.left(),
            y,
            tr("You have left this card. Page Down goes on with the lesson.")
            if player.wandered
            else player.heading() or " ".join(scene.run.typed[:200].split()),
            colors.muted,
            12,
            fit=right - area.left(),
        )


class _KeysView(View):
    needs_scene = False

    def title(self) -> str:
        return tr("Keys")

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        layouts = [(key, name) for key, (name, _) in LAYOUTS.items()]
        for left, indent, width, keys in [(0, 128, 0.66, PRESENTING_KEYS), (0.68, 22, 0.32, layouts)]:
            x, pitch = area.left() + left * area.width(), area.height() / max(len(PRESENTING_KEYS), len(layouts))
            for index, (key, text) in enumerate(keys):
                y = area.top() + (index + 0.5) * pitch
                canvas.text(x, y, key, None, 14, bold=True, fit=indent - 4)
                canvas.text(x + indent, y, tr(text), None, 14, fit=width * area.width() - indent)
