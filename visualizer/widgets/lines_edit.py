"""A field that is one line high, whatever it holds. While text of several lines is edited, it opens over the page."""

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QInputMethodEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QStyle, QStyleOptionFrame

from ...model.checkpoint.tokens import NEWLINE

MOST_LINES = 8
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
LINE_BREAKS = ("\r\n", "\r", "\u2028", "\u2029")


def on_one_line(text: str) -> str:
    return text.replace("\n", f" {NEWLINE} ")


def _with_newlines(text: str) -> str:
    for each in LINE_BREAKS:
        text = text.replace(each, "\n")
    return text


def _breaks_line(event: QKeyEvent) -> bool:
    return event.key() in ENTER and bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


class LinesEdit(QLineEdit):
    """`text()` is always the whole text. Enter ends the editing, and Shift+Enter starts a new line."""

    composed = Signal()  # an input method has finished

    def __init__(self) -> None:
        super().__init__()
        self.setMaxLength(2**24)  # Qt's default would cut a long paste silently
        self.composing = False
        self.opened: QPlainTextEdit | None = None
        self.textEdited.connect(self._open_if_needed)
        self.textChanged.connect(self._mirror)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.insert("\n") if _breaks_line(event) else super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.composing = bool(event.preeditString())
        super().inputMethodEvent(event)
        if not self.composing and self.isModified():
            self.composed.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._open_if_needed()

    def hideEvent(self, event: QHideEvent) -> None:
        self._close()

    def selectAll(self) -> None:
        self.opened.selectAll() if self.opened else super().selectAll()

    def paintEvent(self, event: QPaintEvent) -> None:
        if "\n" not in self.text():
            super().paintEvent(event)
            return
        option = QStyleOptionFrame()
        self.initStyleOption(option)
        inside = self.style().subElementRect(QStyle.SubElement.SE_LineEditContents, option, self).adjusted(2, 0, -2, 0)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelLineEdit, option, painter, self)
            line = on_one_line(self.text()[:1000])
            line = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, inside.width())
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, line)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Of the opened editor."""
        if isinstance(event, QInputMethodEvent):
            self.composing = bool(event.preeditString())
        elif isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
                self._close()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.opened:
            if _breaks_line(event):
                self.opened.insertPlainText("\n")
                self.opened.ensureCursorVisible()
            elif event.key() in ENTER:
                self.returnPressed.emit()
            elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):  # on from this field's place in the order
                self._pass_focus(forward=event.key() == Qt.Key.Key_Tab)
            else:
                return False
            return True
        return False

    def _pass_focus(self, forward: bool) -> None:
        other = self
        while other := other.nextInFocusChain() if forward else other.previousInFocusChain():
            takes_it = other.focusPolicy() & Qt.FocusPolicy.TabFocus and other.isVisible() and other.isEnabled()
            if takes_it and other is not self.opened:
                other.setFocus(Qt.FocusReason.TabFocusReason)
                return

    def _open_if_needed(self) -> None:
        text = _with_newlines(self.text())
        if self.opened or "\n" not in text:
            return
        # Qt counts in UTF-16.
        before = self.text().encode("utf-16-le", "surrogatepass")[: 2 * self.cursorPosition()]
        position = self.cursorPosition() - before.decode("utf-16-le", "surrogatepass").count("\r\n")
        self.setText(text)
        self.opened = editor = QPlainTextEdit(text, self.window())
        editor.setObjectName("lines")
        editor.setAccessibleName(self.accessibleName())
        editor.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        editor.installEventFilter(self)
        editor.textChanged.connect(self._edited)
        self.destroyed.connect(editor.deleteLater)
        editor.show()
        self._fit()
        cursor = editor.textCursor()
        cursor.setPosition(position)
        editor.setTextCursor(cursor)
        editor.setFocus()

    def _close(self) -> None:
        if editor := self.opened:
            self.opened, self.composing = None, False
            editor.hide()
            editor.deleteLater()

    def _held(self) -> str:
        """toPlainText would turn a no-break space into a plain one."""
        return _with_newlines(self.opened.document().toRawText()) if self.opened else self.text()

    def _edited(self) -> None:
        if (text := self._held()) != self.text():
            self.setText(text)
            self.textEdited.emit(text)
        self._fit()

    def _mirror(self) -> None:
        if self.opened and (text := self.text()) != self._held():
            with QSignalBlocker(self.opened):
                self.opened.setPlainText(text)
            self._fit()

    def _fit(self) -> None:
        """Its first line lies where the field's one line does."""
        if not (editor := self.opened):
            return
        line, corner = editor.fontMetrics().lineSpacing(), self.mapTo(self.window(), QPoint())
        editor.document().setDocumentMargin(margin := round(line * 0.4))
        top = corner.y() + (self.height() - line) // 2 - margin - 1
        editor.setGeometry(corner.x(), top, self.width(), editor.height())
        blocks = range(min(MOST_LINES, editor.blockCount()))
        heights = (editor.blockBoundingRect(editor.document().findBlockByNumber(each)).height() for each in blocks)
        editor.resize(self.width(), round(min(sum(heights) + 1, MOST_LINES * line + margin)) + margin + 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
