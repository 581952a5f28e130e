"""Pointing at a thing by clicking it: the next click on a view goes to the card, and not to the view."""

from collections.abc import Callable
from typing import Any, Literal

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..lessons.editor import LessonEditor
from ..lessons.lesson import parts_of
from ..lessons.player import LessonPlayer
from ..lessons.writing import point_of
from ..state.scene import Hover
from ..views.decode.ribbon import RibbonView
from ..views.view import View

Mode = Literal["", "point", "spotlight"]
SHOW_THE_SENTENCE = ("next", "self", "cross")  # a click on the sentence's token leaves these views as they are


class Pointing(QObject):
    changed = Signal()

    def __init__(
        self, editor: LessonEditor, player: LessonPlayer, name_of: Callable[[View], str], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._editor, self._player, self._name_of, self._host = editor, player, name_of, parent
        self.mode: Mode = ""

    def toggle(self, mode: Mode) -> None:
        self.mode = "" if mode == self.mode else mode
        if app := QApplication.instance():
            app.installEventFilter(self) if self.mode else app.removeEventFilter(self)
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self.toggle("")
            return True
        if not (
            isinstance(event, QMouseEvent) and isinstance(watched, View) and watched.window() is self._host.window()
        ):
            return False
        if event.type() == QEvent.Type.MouseButtonRelease and event.button() == Qt.MouseButton.LeftButton:
            try:
                self._take(watched, event.position() / watched.look.scale)
            except AttnscopeError as error:
                watched.feed.failed.emit(error)
        return event.type() != QEvent.Type.MouseMove

    def _take(self, view: View, point: QPointF) -> None:
        name, card, spot = self._name_of(view), self._player.card, view.spot_at(point)
        near = [
            placed
            for placed in view.drawn_maps
            if point.x() <= placed.frame.right() and point.y() <= placed.frame.bottom()
        ]
        hover = (near[0].pointed_at(point) if near else spot and spot.hover) or Hover()
        parts = [
            (rect.width() * rect.height(), part)
            for part, rects in view.part_rects.items()
            for rect in rects
            if rect.contains(point)
        ]
        keys: dict[str, Any]
        if name.startswith("all-") and spot and spot.click:
            spot.click()  # which chooses that head
            keys = {"spotlight": ["head"]}
        elif self.mode == "spotlight" and "row" in parts_of(name) and hover.query is not None:
            keys = {"point": point_of(hover), "spotlight": ["row"]}
        elif hover != Hover() and not (self.mode == "spotlight" and parts):
            keys = {"point": point_of(hover)}
            if isinstance(view, RibbonView) and card and card.view in SHOW_THE_SENTENCE:
                name = card.view if card.view != ("self" if hover.source is not None else "cross") else "next"
        elif parts:
            lit, part = set(card.spotlight if card and card.view == name else ()), min(parts)[1]
            keys = {"spotlight": sorted(lit ^ {part})}
        else:
            raise AttnscopeError(
                tr("There is nothing to point at there. Click a token, a cell or a part of a picture.")
            )
        self.toggle("")
        self._player.note_view(name)
        self._editor.retake(name, **keys)
