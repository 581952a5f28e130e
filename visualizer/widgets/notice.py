"""A message. It floats over the page and never takes the keyboard."""

import traceback
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QPushButton, QWidget

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from .controls import button, label
from .layouts import column, restyle, row

Action = tuple[str, Callable[[], object]]
READING_TIME = 7000  # milliseconds before a note goes


class Notice(QFrame):
    def __init__(self, parent: QWidget, *above: QWidget) -> None:
        """It stays `above` those widgets, as far as they are in sight."""
        super().__init__(parent)
        self._host, self.above = parent, above
        self.kind = ""  # "error", "hint", "note", "waiting", "saving", or "" while hidden
        self.setObjectName("notice")
        self.message, self.details = label(wrap=True), label("", "muted", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._buttons = row(spacing=6)
        text = column(self.message, self.details, self._bar, spacing=6)
        self._close = button("✕", self.dismiss, "quiet", tr("Dismiss"))
        self.setLayout(row((text, 1), self._buttons, self._close, margins=(14, 10, 8, 10)))
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.dismiss)
        self._actions: list[Callable[[], object]] = []
        parent.installEventFilter(self)
        self.hide()

    def post(
        self, kind: str, text: str, actions: Sequence[Action] = (), details: str = "", share: float | None = None
    ) -> None:
        """A `share` below 0 is progress that can't be measured."""
        self.kind, self._actions = kind, [action for _, action in actions]
        self._close.setToolTip(tr("Dismiss"))
        self._expiry.stop()
        if kind == "note":
            self._expiry.start(READING_TIME)
        restyle(self, "tone", kind)
        self.message.setText(text[:1500])
        self.details.setText("\n".join(line[:160] for line in details.rstrip().splitlines()[-8:]))
        self.details.setVisible(bool(details))
        self._bar.setVisible(share is not None)
        self._bar.setMaximum(100 if (share or 0) >= 0 else 0)
        self._bar.setValue(round(100 * (share or 0)))
        if [each.text() for each in self.buttons()] != [name for name, _ in actions]:  # or none could be clicked
            for old in self.buttons():
                self._buttons.removeWidget(old)
                old.hide()
                old.deleteLater()
            for index, (name, _) in enumerate(actions):
                self._buttons.addWidget(button(name, lambda index=index: self._actions[index](), "small"))
        self.show()
        self.raise_()
        self._place()

    def offer(self, name: str, action: Callable[[], object]) -> None:
        """One more button on the present message."""
        present = zip([each.text() for each in self.buttons()], self._actions)
        self.post(self.kind, self.message.text(), [*present, (name, action)])

    def buttons(self) -> list[QPushButton]:
        items = (self._buttons.itemAt(index) for index in range(self._buttons.count()))
        return [widget for item in items if item and isinstance(widget := item.widget(), QPushButton)]

    def report(self, error: BaseException, actions: Sequence[Action] = ()) -> None:
        text, details = str(error), getattr(error, "details", "")
        if not isinstance(error, AttnscopeError):
            text = tr("Something went wrong inside attnscope: {error}. Your run is as it was.").format(
                error=repr(error)[:300]
            )
            details = "".join(traceback.format_exception(error))
        copy = [(tr("Copy details"), lambda: QApplication.clipboard().setText(f"{text}\n{details}"))] if details else []
        self.post("error", text, [*actions, *copy], details if isinstance(error, AttnscopeError) else "")

    def dismiss(self) -> None:
        self.kind = ""
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        host, em = self._host, self.message.fontMetrics().height()
        wanted = self.message.fontMetrics().horizontalAdvance(self.message.text()) + em * (5 + 7 * len(self.buttons()))
        width = min(host.width() - 2 * em, max(wanted, 20 * em, (46 * em if self.details.text() else 0)), 52 * em)
        height = self.heightForWidth(width)
        floor = min([host.height(), *(each.mapTo(host, QPoint()).y() for each in self.above if each.isVisible())])
        self.setGeometry((host.width() - width) // 2, floor - height - em // 4, width, height)
