"""Messages. They float over the page and never take the keyboard, so the run stays as it was."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QPushButton, QWidget

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.downloads import Downloads
from ..control.outbox import Outbox
from ..control.session import Session
from ..style import wording
from ..views.inside.effect import effect_for, summary
from ..widgets.controls import Caption, button, label
from ..widgets.layouts import column, restyle, row

Action = tuple[str, Callable[[], object]]
PATIENCE, READING_TIME = 300, 7000  # milliseconds: before "Loading…" appears, and before a note goes


class Notice(QFrame):
    def __init__(self, parent: QWidget, session: Session, *above: QWidget) -> None:
        """It stays `above` those widgets, as far as they are in sight."""
        super().__init__(parent)
        self._session, self._host, self.above = session, parent, above
        self.kind = ""  # "error", "hint", "note", "waiting", "saving", or "" while hidden
        self.setObjectName("notice")
        self.message, self.details = label(wrap=True), label("", "muted", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._buttons = row(spacing=6)
        text = column(self.message, self.details, self._bar, spacing=6)
        self._close = button("✕", self.dismiss, "quiet", tr("Dismiss"))
        self.setLayout(row((text, 1), self._buttons, self._close, margins=(14, 10, 8, 10)))
        self._soon, self._expiry = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._show_waiting)
        self._expiry.timeout.connect(self.dismiss)
        self._activity, self._actions = "", []
        self._downloading: dict[Downloads, Callable[[], object]] = {}  # each with the way to cancel it
        session.waiting.connect(self._wait)
        session.noticed.connect(self._hint)
        self.follow_downloads(session.downloads, session.cancel)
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
        copy = [(tr("Copy details"), lambda: QApplication.clipboard().setText(f"{text}\n{details}"))] * bool(details)
        self.post("error", text, [*actions, *copy], details if isinstance(error, AttnscopeError) else "")

    def dismiss(self) -> None:
        self.kind = ""
        self.hide()

    def follow_downloads(self, downloads: Downloads, cancel: Callable[[], object]) -> None:
        self._downloading[downloads] = cancel
        downloads.progressed.connect(self._download)
        downloads.ended.connect(self._stop_waiting)

    def show_outbox(self, outbox: Outbox, close_now: Callable[[], object] | None) -> None:
        """`close_now` is given while the window is waiting to close."""
        if not outbox.busy:
            if self.kind == "saving":
                self.dismiss()
        elif self.kind != "error" or close_now:
            first = outbox.parcels[0]
            actions: list[Action] = [(tr("Cancel"), outbox.cancel)] if first.cancellable else []
            if close_now:
                actions = [(tr("Close now, without it"), close_now)]
            text = first.title + (" " + tr("The window closes when that is done.") if close_now else "")
            self.post("saving", text, actions, share=-1 if first.share is None else first.share)

    def _hint(self, text: str) -> None:
        if text:
            self.post("hint", text)
        elif self.kind not in ("note", "saving"):
            self.dismiss()

    def _wait(self, activity: str) -> None:
        self._activity = activity
        if activity:
            self._soon.start(PATIENCE)
        else:
            self._soon.stop()
            self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self.kind == "waiting":
            self.dismiss()

    def _show_waiting(self) -> None:
        self.post("waiting", self._activity, [(tr("Cancel"), self._session.cancel)])

    def _download(self, name: str, done: float, total: float) -> None:
        downloads = self.sender()
        if isinstance(downloads, Downloads) and downloads.worker.is_busy() and self.kind != "saving":
            amounts = f"  {wording.size(done)} / {wording.size(total)}" if total else ""
            text, cancel = tr("Downloading {name}…").format(name=name) + amounts, self._downloading[downloads]
            self.post("waiting", text, [(tr("Cancel"), cancel)], share=done / total if total else -1)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        host, em = self._host, self.message.fontMetrics().height()
        wanted = self.message.fontMetrics().horizontalAdvance(self.message.text()) + em * (5 + 7 * len(self.buttons()))
        width = min(host.width() - 2 * em, max(wanted, 20 * em, 46 * em * bool(self.details.text())), 52 * em)
        height = self.heightForWidth(width)
        floor = min([host.height(), *(each.mapTo(host, QPoint()).y() for each in self.above if each.isVisible())])
        self.setGeometry((host.width() - width) // 2, floor - height - em // 4, width, height)


class WhatIfStrip(QFrame):
    """Says plainly that what is on screen is not the model's own doing, and undoes that in one click."""

    def __init__(self, session: Session, compare: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._session = session
        self.setObjectName("whatif")
        self._title, self.words = label(tr("What if"), "title"), Caption("")
        self._title.setProperty("tone", "what_if")
        self.undo = button(tr("Undo"), self._undo, "small")
        links = [button(tr("Before and after"), compare, "small")] if compare else []
        self.setLayout(row(self._title, (self.words, 1), *links, self.undo, margins=(12, 3, 4, 3)))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        session.changed.connect(self.refresh)
        session.touched.connect(self.refresh)

    def refresh(self) -> None:
        if not (scene := self._session.scene):
            return
        settings = scene.run.settings
        phrases = wording.changes(scene)
        text = " · ".join(phrases)
        if (settings.what_ifs or scene.hypothesis.branched) and not scene.display.guess:
            with suppress(AttnscopeError):
                text += "      " + summary(scene, effect_for(self._session, scene))
        self.words.say(text)
        self.setVisible(bool(phrases))

    def _undo(self) -> None:
        if scene := self._session.scene:
            settings = scene.run.settings
            if settings.what_ifs or settings.target is not None or settings.no_cache:
                self._session.undo_what_ifs()
            else:
                self._session.select(scene.run.path[min(scene.index, len(scene.run.path) - 1)], tip=scene.run.path[-1])
