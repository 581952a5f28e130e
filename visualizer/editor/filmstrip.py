"""The lesson's cards in a row, to pick and to drag."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from ...model.support.language import tr
from ..drawing.canvas import Canvas
from ..drawing.text import plain_tip
from ..lessons.editor import LessonEditor
from ..lessons.lesson import in_language
from ..lessons.player import LessonPlayer
from ..style.theme import Look
from ..style.translation import current_language
from .thumbnails import CardPictures

TILE, GAP, BAR = (136, 84), 6, 10


class Filmstrip(QListWidget):
    def __init__(self, editor: LessonEditor, player: LessonPlayer, thumbnails: CardPictures) -> None:
        super().__init__()
        self.editor, self.thumbnails, self._player, self.look = editor, thumbnails, player, Look()
        self.setObjectName("filmstrip")
        self.setAccessibleName(tr("The lesson's cards"))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click must leave the arrows to the decode
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Tile(self))
        self.pressed.connect(lambda index: self._pick(index.row()))
        self.currentRowChanged.connect(self._pick)
        self.model().rowsMoved.connect(self._moved)
        thumbnails.arrived.connect(self.viewport().update)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setFixedHeight(look.pixels(TILE[1] + BAR))
        self.doItemsLayout()

    def refresh(self) -> None:
        cards = self.editor.lesson.cards
        with QSignalBlocker(self):
            while self.count() != len(cards):
                self.addItem("") if self.count() < len(cards) else self.takeItem(self.count() - 1)
            for index, card in enumerate(cards):
                words = f"{index + 1}. {' '.join(in_language(card.say, current_language()).split())[:100]}"
                self.item(index).setText(words)
                self.item(index).setToolTip(plain_tip(words))
            if cards and self.currentRow() != self._player.index:
                self.setCurrentRow(self._player.index)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.editor.delete()
        elif by and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.editor.move(self.currentRow(), self.currentRow() + by)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().x() - event.angleDelta().y())

    def _pick(self, index: int) -> None:
        player = self._player
        if (
            self.editor.draft
            and 0 <= index < len(self.editor.draft.cards)
            and (index != player.index or player.wandered)
        ):
            player.play(self.editor.lesson, index)

    def _moved(self, _parent: QModelIndex, index: int, _last: int, _into: QModelIndex, before: int) -> None:
        QTimer.singleShot(0, self, lambda: self.editor.move(index, before - (before > index)))  # once the drop is over


class _Tile(QStyledItemDelegate):
    def __init__(self, strip: Filmstrip) -> None:
        super().__init__(strip)
        self._strip = strip

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(self._strip.look.pixels(TILE[0] + GAP), self._strip.look.pixels(TILE[1]))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        strip, number = self._strip, index.row()
        if not strip.editor.draft or number >= len(cards := strip.editor.lesson.cards):
            return
        painter.save()
        painter.translate(option.rect.topLeft())
        canvas, tile, card = Canvas(painter, strip.look), QRectF(0, 0, *TILE), cards[number]
        colors, inside, chosen = canvas.colors, tile.adjusted(3, 3, -3, -3), number == strip.currentRow()
        picture = tr("Live training") if card.train else strip.thumbnails.of(card, strip.look.palette)
        if isinstance(picture, str):
            canvas.paragraph(inside, picture, colors.muted, 12, align="center", middle=True)
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(inside, picture)
        canvas.box(tile, None, colors.ink if chosen else colors.border, 6, 2 if chosen else 1)
        badge = QRectF(4, tile.bottom() - 21, 10 + 8 * len(str(number + 1)), 17)
        canvas.chip(badge, str(number + 1), colors.ink if chosen else colors.well, None, 12, bold=True)
        painter.restore()
