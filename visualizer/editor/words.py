"""Where the teacher types what a card says."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QSyntaxHighlighter, QTextCursor
from PySide6.QtWidgets import QMenu, QPlainTextEdit

from ...model.support.language import tr
from ..lessons.editor import LessonEditor
from ..lessons.lesson import PLACEHOLDER
from ..lessons.placeholders import MEANINGS, PLACEHOLDERS, value_of
from ..state.scene import Scene
from ..style.theme import Look, color
from ..widgets.controls import escaped


class WordsEdit(QPlainTextEdit):
    def __init__(self, editor: LessonEditor) -> None:
        super().__init__()
        self._editor, self._highlighter = editor, _Placeholders(self.document())
        self.setAccessibleName(tr("What the card says"))
        self.setPlaceholderText(tr("Type what this card says."))
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)  # the lesson has one history, of words and cards alike
        self.setMinimumSize(1, 1)
        self.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Ignored)
        self.textChanged.connect(lambda: editor.set_words(self.toPlainText()))

    def set_look(self, look: Look) -> None:
        self._highlighter.ink = look.palette.predict
        with QSignalBlocker(self):
            self._highlighter.rehighlight()

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)
                self.moveCursor(QTextCursor.MoveOperation.End)

    def fill_values(self, menu: QMenu, scene: Scene | None) -> None:
        """Each with what it is just now. Those that this model lacks are left out."""
        for title, meanings in MEANINGS.items() if scene else ():
            inner = menu.addMenu(tr(title))
            for name, meaning in meanings.items():
                if scene and (value := value_of(name, scene)) != "–":
                    inner.addAction(f"{tr(meaning)}\t{escaped(value, 30)}", lambda name=name: self._insert(name))
            inner.setEnabled(not inner.isEmpty())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
            self._editor.travel(-1 if event.matches(QKeySequence.StandardKey.Undo) else 1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.window().setFocus()  # which gives the keys back to the decode
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._editor.end_gesture()
        super().focusOutEvent(event)

    def _insert(self, name: str) -> None:
        self._editor.end_gesture()
        self.insertPlainText(f"{{{name}}}")
        self.setFocus()


class _Placeholders(QSyntaxHighlighter):
    ink = "#000000"

    def highlightBlock(self, text: str) -> None:
        for match in PLACEHOLDER.finditer(text):
            if match[1] in PLACEHOLDERS:
                start = len(text[: match.start()].encode("utf-16-le")) // 2  # Qt counts in these
                self.setFormat(start, len(match[0]), color(self.ink))
