"""Letting a frame go first.

A frame that is painted beside a busy worker takes two or three times as long: the two hand Python back and forth
hundreds of times, and torch has a thread on every core.
"""

import threading
import time

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.utils.hooks import RemovableHandle

LONGEST_WAIT = 0.06  # seconds, for a window that is itself waiting for the worker
LEAST_SHARE = 0.25  # of the time goes to the worker, however closely the frames follow one another
MOST_DEBT = 0.03  # seconds of that share may be put off, so that a key press just after another frame goes first too
AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


class RightOfWay(QObject):
    """From `claim` until the window has painted, any other thread stops at `wait`, or at its next torch module."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._painted = threading.Event()
        self._painted.set()
        self._window_thread = threading.current_thread()
        self._hook: RemovableHandle | None = None  # there only during a frame, so that it costs a step nothing
        self._claimed_at = 0.0
        self._repaid_at = 0.0  # when the worker will have had its share, for the frames so far

    def claim(self, *, within_passes: bool) -> None:
        if self._painted.is_set() and (now := time.monotonic()) >= self._repaid_at - MOST_DEBT:
            self._claimed_at = now
            self._painted.clear()
            self._hook = register_module_forward_pre_hook(self.wait) if within_passes else None
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), AFTER_PAINTING)

    def wait(self, *_: object) -> None:
        if threading.current_thread() is not self._window_thread:
            self._painted.wait(self._claimed_at + LONGEST_WAIT - time.monotonic())

    def release(self) -> None:
        if self._hook:
            self._hook.remove()
            held, self._hook = min(time.monotonic() - self._claimed_at, LONGEST_WAIT), None
            self._repaid_at = max(self._repaid_at, self._claimed_at) + held / (1 - LEAST_SHARE)
        self._painted.set()

    def customEvent(self, event: QEvent) -> None:
        self.release()
