"""The base of every view: it paints through a Canvas, and turns the pointer and keys into the spots' actions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from ...model.export.tables import Table
from ...model.support.errors import AttnscopeError
from ..control.feed import SceneFeed
from ..drawing.canvas import Canvas, MenuEntry, Spot, Written
from ..drawing.labelled_map import Placed
from ..drawing.text import plain_tip
from ..state.intents import GoTo, PointAt
from ..state.scene import Hover, Scene
from ..style import wording
from ..style.theme import Look, color
from ..widgets.controls import pop_up

TITLE_HEIGHT = 30
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


# These two intents are here, and not with the others, since the state knows no views.


@dataclass(frozen=True)
class Pressed:
    view: View


@dataclass(frozen=True)
class ExportView:
    view: View
    to_clipboard: bool = False
    path: Path | None = None  # with neither, the user is asked


class Areas(NamedTuple):
    """In units: what is left for `draw`, and where the lines above it go, if there are any."""

    picture: QRectF
    title: QRectF | None
    changes: QRectF | None  # an export names the what-ifs in force


class View(QWidget):
    asked = Signal(object)  # one of state/intents.py
    height_changed = Signal()
    fixed_height: float | None = None  # in units
    scrolls_sideways = False  # what a plain wheel does
    needs_scene = True
    shows_heads = True  # if not, choosing another head doesn't repaint it
    travels = slides = False  # whether it animates the token's journey; or, on a projector, the move to a new step
    parts: tuple[str, ...] = ()  # what a lesson can put in the spotlight
    tips_travel = False  # whether its tips tell numbers and ask for no click, so that a web page can have them
    zoom: Any = None  # or a method that takes a factor and a point, which the wheel and + and − then call
    choices: tuple[str, ...] = ("offset", "_followed")  # the attributes that the user sets, by scrolling or clicking

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__()
        self.feed, self.look = feed, Look()
        self.titled = False  # in a card, the card shows the title
        self.exporting = False  # a file has no pointer, so it gets all of the view and no hints
        self.offset = QPointF()  # scrolled by, in units
        self._spots: list[Spot] = []
        self._lazy_spots: list[Iterable[Spot]] = []
        self.texts: list[Written] = []
        self.drawn_maps: list[Placed] = []  # these two are of the last painting, as the texts are
        self.part_rects: dict[str, list[QRectF]] = {}
        self.more_entries: list[MenuEntry] = []  # for its menu, from the card that it is in
        self.pending = ""  # why the last paint drew no picture
        self._followed: object = None
        self._pressed: QPointF | None = None
        self._dragged = False
        self._cursor: int | None = None  # the clickable spot that the keyboard is on
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._scene: Scene | None = None  # the last that it heard of
        feed.changed.connect(self._follow_scene)
        feed.touched.connect(self.update)
        self.asked.connect(feed.asked)
        feed.moved.connect(self._animate)

    def _animate(self) -> None:
        if self.travels or (self.slides and self.look.presenting):
            self.update()

    def asks(self, intent: object) -> Callable[[], None]:
        """For a spot's click, or an entry of its menu."""
        return partial(self.asked.emit, intent)

    def go_to(self, index: int) -> None:
        self.asked.emit(GoTo(index))

    def _follow_scene(self) -> None:
        old, self._scene = self._scene, (new := self.feed.scene)
        if self.shows_heads or not (old and new and old.heads != new.heads and replace(old, heads=new.heads) == new):
            self._outdate()

    def _outdate(self) -> None:
        # They would act on the old scene, and keep its model alive.
        self._spots, self._lazy_spots, self.drawn_maps = [], [], []
        self._fit_height()
        self.update()

    # What a view provides

    def title(self) -> str:
        return ""

    def subtitle(self, scene: Scene) -> str:
        return ""

    def extra_height(self, scene: Scene) -> float:
        """What a view of fixed height needs beyond that for this scene, such as for glosses."""
        return 0

    def tone(self) -> str:
        """The palette colour of the title."""
        return "ink"

    def least_room(self, scene: Scene) -> tuple[float, float]:
        """In units. A smaller figure is drawn at this size and scaled down."""
        return 520, 330

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        raise NotImplementedError

    def table(self, scene: Scene) -> Table:
        """The numbers behind the picture, with a header row, or [] if there are none to export."""
        return []

    @property
    def spots(self) -> list[Spot]:
        while self._lazy_spots:
            self._spots += self._lazy_spots.pop()
        return self._spots

    def menu_at(self, position: QPoint) -> list[MenuEntry]:
        spot = self._cursor_spot() or self.spot_at(QPointF(position) / self.look.scale)
        return list(spot.menu()) if spot and spot.menu else []

    def spot_at(self, point: QPointF) -> Spot | None:
        spot = next((spot for spot in reversed(self.spots) if spot.rect.contains(point)), None)
        return spot.closer(point) if spot and spot.closer else spot

    # Painting

    @property
    def in_card(self) -> bool:
        """There the heading holds controls and hints; anywhere else it must say what they would."""
        return self.interactive and not self.titled

    @property
    def interactive(self) -> bool:
        return self.look.medium == "screen" and not self.exporting

    @property
    def motion(self) -> float:
        """How far the transition into this step has come. Only the projector plays them."""
        return self.feed.motion if self.look.presenting else 1.0

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setAccessibleName(self.title())
        self._fit_height()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        if self.fixed_height:
            extra = self.extra_height(self.feed.scene) if self.feed.scene else 0
            if (height := self.look.pixels(self.fixed_height + extra)) != self.maximumHeight():
                self.setFixedHeight(height)
                self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self.height_changed.emit()

    def lay_out(self, size: QSize, look: Look) -> Areas:
        area, title, changes = QRectF(0, 0, size.width() / look.scale, size.height() / look.scale), None, None
        if self.titled or self.exporting:
            area.adjust(12, 6, -12, -8)
            if self.title() and self.fixed_height is None:
                title, area = area, area.adjusted(0, TITLE_HEIGHT, 0, 0)
            if self.exporting and self.feed.scene and wording.changes_line(self.feed.scene):
                changes, area = area, area.adjusted(0, 18, 0, 0)
        return Areas(area, title, changes)

    def can_draw(self, area: QRectF) -> bool:
        return bool(self.feed.scene or not self.needs_scene) and min(area.width(), area.height()) > 20

    def paint(self, painter: QPainter, size: QSize, look: Look) -> Canvas:
        painter.fillRect(0, 0, size.width(), size.height(), color(look.palette.card))
        canvas, scene = Canvas(painter, look), self.feed.scene
        area, title, changes = self.lay_out(size, look)
        if title:
            self._draw_title(canvas, title, scene)
        if changes and scene:
            text, y = wording.changes_line(scene), changes.top() + 4
            canvas.text(changes.left(), y, text, look.palette.what_if, 13, bold=True, fit=changes.width())
        try:
            if self.can_draw(area):
                self.draw(canvas, area, scene)  # pyright: ignore[reportArgumentType]
            if scene and scene.spotlight:
                canvas.dim_all_but(area.adjusted(-4, -2, 4, 4), scene.spotlight)
            self.pending = ""
        except AttnscopeError as reason:
            self.pending, area = str(reason), getattr(reason, "area", None) or area
            canvas.fill(area, look.palette.card)
            self.draw_message(canvas, area, self.pending, getattr(reason, "offer", None))
        self._spots, self._lazy_spots, self.texts = canvas.spots, canvas.lazy_spots, canvas.texts
        self.drawn_maps, self.part_rects = canvas.maps, canvas.parts
        return canvas

    def draw_message(self, canvas: Canvas, area: QRectF, text: str, offer: MenuEntry | None = None) -> None:
        """In the middle, with a button under it."""
        inside = area.adjusted(area.width() / 8, 0, -area.width() / 8, 0)
        height = canvas.paragraph(inside, text, canvas.colors.muted, align="center", middle=True)
        if self.interactive and offer and area.height() >= height + 70:
            rect = QRectF(area.center().x() - 55, area.center().y() + height / 2 + 8, 110, 26)
            canvas.chip(rect, offer[0], canvas.colors.card, canvas.colors.hatch, 13)
            canvas.spot(rect, click=offer[1])

    def _draw_title(self, canvas: Canvas, area: QRectF, scene: Scene | None) -> None:
        y, colors = area.top() + 12, canvas.colors
        tone = colors.of(self.tone())
        x = area.left() + canvas.text(area.left(), y, self.title(), tone, 16, bold=True, fit=area.width()) + 10
        if scene and x < area.right() - 40:
            canvas.text(x, y + 1, self.subtitle(scene), colors.muted, 13, fit=area.right() - x)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            try:
                canvas = self.paint(painter, self.size(), self.look)
            except Exception as error:
                # Half a picture would be a wrong one. Told once, and later, since the message makes this paint again.
                painter.resetTransform()
                painter.fillRect(self.rect(), color(self.look.palette.card))
                if self.pending != (reason := repr(error)):
                    QTimer.singleShot(0, self, partial(self.feed.failed.emit, error))
                self.pending = reason
                return
            if spot := self._cursor_spot():
                canvas.box(spot.rect, None, self.look.palette.self_, 4, 2)

    # Scrolling

    def scroll_within(
        self, area: QRectF, width: float, height: float, follow: QRectF | None = None, of: object = None
    ) -> QPointF:
        """Keep the offset inside content of this size, and bring `follow` into sight whenever `of` changes."""
        x, y = self.offset.x(), self.offset.y()
        if follow is not None and (of, area.size()) != self._followed:
            self._followed = of, area.size()
            x = min(max(x, follow.right() - area.width()), follow.left())
            y = min(max(y, follow.bottom() - area.height()), follow.top())
        self.offset = QPointF(max(0, min(x, width - area.width())), max(0, min(y, height - area.height())))
        return self.offset

    def draw_scroll_marks(self, canvas: Canvas, area: QRectF, width: float, height: float) -> None:
        if width > area.width() + 1:
            share, x = area.width() / width, area.left() + area.width() * self.offset.x() / width
            canvas.box(QRectF(x, area.bottom() - 4, max(8, area.width() * share), 4), canvas.colors.hatch, radius=2)
        if height > area.height() + 1:
            share, y = area.height() / height, area.top() + area.height() * self.offset.y() / height
            canvas.box(QRectF(area.right() - 4, y, 4, max(8, area.height() * share)), canvas.colors.hatch, radius=2)

    def pan(self, by: QPointF) -> None:
        self.offset = self.offset + by
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.zoom:
            self.zoom(1.002 ** event.angleDelta().y(), event.position() / self.look.scale)
            return
        by = QPointF(event.angleDelta()) * -0.6
        sideways = self.scrolls_sideways != bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.pan(QPointF(by.x() + by.y(), 0) if sideways else by)

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._cursor = None
        self.asked.emit(Pressed(self))
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged = event.position() / self.look.scale, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position() / self.look.scale
        if self._pressed is not None and (self._dragged or (point - self._pressed).manhattanLength() > 6):
            self.pan(self._pressed - point)
            self._pressed, self._dragged = point, True
            return
        spot = self.spot_at(point)
        self.asked.emit(PointAt((spot and spot.hover) or Hover()))
        self.setCursor(Qt.CursorShape.PointingHandCursor if spot and spot.click else Qt.CursorShape.ArrowCursor)
        self._show_tip(spot, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None and not self._dragged, None
        if clicked and (spot := self.spot_at(event.position() / self.look.scale)) and spot.click:
            QToolTip.hideText()
            spot.click()

    def leaveEvent(self, event: QEvent) -> None:
        self.asked.emit(PointAt(Hover()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self, [*self.menu_at(event.pos()), *self.more_entries], event.globalPos())

    def _show_tip(self, spot: Spot | None, position: QPointF) -> None:
        QToolTip.showText(self.mapToGlobal(position.toPoint()), plain_tip(spot.tip if spot else ""), self)

    # The keyboard: after Tab, the arrows go from spot to spot, and Enter clicks. With Shift they scroll

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._cursor = 0
            self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._cursor is not None and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._cursor = None
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, spot = event.key(), self._cursor_spot()
        across, down = ARROWS.get(Qt.Key(key), (0, 0))
        if (across or down) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(QPointF(across, down) * 80)
        elif spot and (across or down) and self._cursor is not None:
            self._cursor += across + down
            spot = self._cursor_spot() or spot
            self.setAccessibleDescription(spot.tip)
            self.asked.emit(PointAt(spot.hover or Hover()))
            self._show_tip(spot, spot.rect.center() * self.look.scale)
            self.update()
        elif spot and spot.click and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            spot.click()
        elif self.zoom and event.text() in ("+", "=", "-") and not self.look.presenting:
            self.zoom(1 / 1.5 if event.text() == "-" else 1.5)
        else:
            event.ignore()

    def _cursor_spot(self) -> Spot | None:
        if self._cursor is None:
            return None
        reachable = [spot for spot in self.spots if spot.click or spot.menu]
        return reachable[self._cursor % len(reachable)] if reachable else None
