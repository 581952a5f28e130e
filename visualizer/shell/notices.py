"""The notice that follows a session: its waits, downloads, hints and saves."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...model.analysis.hypothesis.caveats import caveats
from ...model.support.language import tr
from ...model.support.remark import Remark
from ..control.downloads import Downloads
from ..control.outbox import Outbox
from ..control.run_controller import RunState
from ..control.session import Session
from ..style import wording
from ..style.fonts import font_hint
from ..style.remarks import worded, worded_warnings
from ..widgets.notice import Action, Notice

PATIENCE = 300  # milliseconds before "Loading…" appears


class RunNotice(Notice):
    def __init__(self, parent: QWidget, session: Session, *above: QWidget) -> None:
        super().__init__(parent, *above)
        self._session = session
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._show_waiting)
        self._hints: list[str] = []  # those that have been given about the shown run
        self._downloading: dict[Downloads, Callable[[], object]] = {}  # each with the way to cancel it
        session.runs.waiting.connect(self._wait)
        session.runs.arrived.connect(self._hint)
        session.runs.ended.connect(self._hint_again)
        self.follow_downloads(session.runs.downloads, session.cancel)
        self._wait()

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

    def confirm_saved(self, path: Path) -> None:
        if self.kind != "error":  # another's failure matters more
            self.post("note", tr("Saved {path}.").format(path=path))

    def tell_of_file(self, notes: list[Remark], texts: list[str]) -> None:
        self.post("note", " ".join([*map(worded, notes), font_hint(*texts)]).strip())

    def _hint(self, other_checkpoint: bool) -> None:
        self._hints = []
        if other_checkpoint and (scene := self._session.scene):
            self._hints = worded_warnings(scene.run.checkpoint.traits)
        self._hints += self._new_hints()
        if self._hints:
            self.post("hint", " ".join(self._hints))
        elif self.kind not in ("note", "saving"):
            self.dismiss()

    def _hint_again(self) -> None:
        if late := self._new_hints():
            self._hints += late
            self.post("hint", " ".join(late))

    def _new_hints(self) -> list[str]:
        run = self._session.scene and self._session.scene.run
        found = [*map(worded, caveats(run)), font_hint(run.source.text, run.text)] if run else []
        return [hint for hint in found if hint and hint not in self._hints]

    def _wait(self) -> None:
        self._soon.start(PATIENCE) if self._session.runs.awaiting else self._soon.stop()
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self.kind == "waiting":
            self.dismiss()

    def _show_waiting(self) -> None:
        runs = self._session.runs
        if runs.awaiting and not runs.downloads.worker.is_busy():
            loading = tr("Loading {name}…").format(name=runs.request.checkpoint)
            text = loading if runs.state is RunState.LOADING else tr("Decoding…")
            self.post("waiting", text, [(tr("Cancel"), self._session.cancel)])

    def _download(self, name: str, done: float, total: float) -> None:
        downloads = self.sender()
        if isinstance(downloads, Downloads) and downloads.worker.is_busy() and self.kind != "saving":
            amounts = f"  {wording.size(done)} / {wording.size(total)}" if total else ""
            text, cancel = tr("Downloading {name}…").format(name=name) + amounts, self._downloading[downloads]
            self.post("waiting", text, [(tr("Cancel"), cancel)], share=done / total if total else -1)


def saving_title(path: Path) -> str:
    return tr("Saving {name}…").format(name=path.name)
