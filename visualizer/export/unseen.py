"""Exporting where there is no window, and so no event loop."""

import time

from PySide6.QtCore import QCoreApplication

from ..control.outbox import Delivery
from ..control.session import Session


def carry_out[T](delivery: Delivery[T]) -> T:
    while True:
        started = time.monotonic()
        try:
            next(delivery)
        except StopIteration as stop:
            return stop.value
        QCoreApplication.processEvents()
        if time.monotonic() - started < 0.0002:  # it only waits, and the worker needs Python to itself
            time.sleep(0.001)


def wait_for_heads(session: Session) -> None:
    """Those to open on may still be being picked."""
    carry_out(None for _ in iter(session.worker.is_busy, False))
