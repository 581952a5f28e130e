"""Downloads have a thread of their own, so that the current run stays alive while they last."""

import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from ...model.formats.trust import download, needs_download
from .worker import Worker


class _CancelledError(Exception):
    pass


class Downloads(QObject):
    progressed = Signal(str, float, float)  # the model, and bytes done and in all
    ended = Signal()  # one way or another

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._cancelled = threading.Event()

    def ensure(
        self, name: str, then: Callable[[], object], failed: Callable[[Exception], object], tokenizer: str | None = None
    ) -> None:
        """Call `then` once the checkpoint is on this machine."""
        self.cancel()
        if not needs_download(name, tokenizer):
            then()
            return
        cancelled = self._cancelled = threading.Event()

        def report(done: int, total: int) -> None:
            if cancelled.is_set():
                raise _CancelledError
            self.progressed.emit(name, done, total)

        self.worker.submit(
            "download",
            lambda: download(name, tokenizer, report),
            lambda _: (self.ended.emit(), then()),
            lambda error: (self.ended.emit(), failed(error)),
        )
        self.progressed.emit(name, 0, 0)

    def cancel(self) -> None:
        self._cancelled.set()
        if self.worker.is_busy():
            self.worker.cancel("download")
            self.worker.abandon()  # it may be waiting for a server that never answers
            self.ended.emit()
