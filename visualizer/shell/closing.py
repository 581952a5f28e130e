"""Closing waits for whatever is being saved, and keeps the models that were trained."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from ...model.support.language import tr
from .frame import Frame


class Closing(QObject):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._frame, self._outbox = frame, frame.work.outbox
        self._waiting = self._regardless = False
        self._outbox.changed.connect(self._show_outbox)
        self._outbox.emptied.connect(self._go_on)
        frame.work.training.kept.connect(self.tell_of_kept)

    def may_close(self) -> bool:
        """If not, the window is closed again once it may be."""
        if not (self._regardless or self._waiting):
            self._frame.session.cancel()  # a save must not wait behind a model that is loading
            self._frame.work.training.keep_unsaved()
        self._waiting = self._outbox.busy
        self._show_outbox()
        return not self._waiting

    def close_now(self) -> None:
        self._regardless, self._waiting = True, False
        self._outbox.cancel(saves_too=True)
        self._frame.close()

    def tell_of_kept(self, folders: list[Path] | list[str]) -> None:
        if self._waiting:
            self._frame.preferences.kept += map(str, folders)
        elif folders:
            text = tr("The model that you trained is kept in {folder}, and is in the checkpoint menu.")
            open_it = partial(self._frame.session.set_checkpoint, str(folders[0]))
            self._frame.notice.post("note", text.format(folder=folders[0]), [(tr("Open it"), open_it)])

    def _show_outbox(self) -> None:
        self._frame.notice.show_outbox(self._outbox, self.close_now if self._waiting else None)

    def _go_on(self, all_well: bool) -> None:
        waiting, self._waiting = self._waiting, False
        if waiting and all_well:
            self._frame.close()
        elif waiting:
            self._frame.notice.offer(tr("Close anyway"), self.close_now)
