"""Saves and exports that are under way. The window shows their progress, and doesn't close before they end."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...model.support.language import Translator, current_translator, translated_by
from .worker import Priority, Worker

# Runs in the window's thread, giving way often. It yields the share that is done, or None if it can't tell.
type Delivery[T] = Generator[float | None, None, T]


@dataclass(eq=False)
class _Parcel:
    title: str
    delivery: Delivery[Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    cancellable: bool
    translator: Translator  # a file is in one language, whatever the window does meanwhile
    share: float | None = None


class Outbox(QObject):
    changed = Signal()
    emptied = Signal(bool)  # whether all went well

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.parcels: list[_Parcel] = []
        self._all_well = True
        self._pump = QTimer(self, interval=2)
        self._pump.timeout.connect(self._advance)

    @property
    def busy(self) -> bool:
        return bool(self.parcels)

    def send[T](
        self,
        title: str,
        delivery: Delivery[T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object],
        *,
        cancellable: bool = False,
    ) -> None:
        self._all_well |= not self.parcels
        self.parcels.append(parcel := _Parcel(title, delivery, done, failed, cancellable, current_translator()))
        self._pump.start()
        self.changed.emit()
        self._advance_one(parcel)  # at once, so that it takes what is on screen now

    def cancel(self, *, saves_too: bool = False) -> None:
        for parcel in [each for each in self.parcels if each.cancellable or saves_too]:
            parcel.delivery.close()
            self._finish(parcel, lambda: None)

    def _advance(self) -> None:
        for parcel in list(self.parcels):
            if parcel in self.parcels and not parcel.delivery.gi_running:  # pyright: ignore[reportAttributeAccessIssue]
                self._advance_one(parcel)

    def _advance_one(self, parcel: _Parcel) -> None:
        try:
            with translated_by(parcel.translator):
                share = next(parcel.delivery)
        except StopIteration as stop:
            self._finish(parcel, lambda result=stop.value: parcel.done(result))
        except Exception as error:
            self._all_well = False
            self._finish(parcel, lambda error=error: parcel.failed(error))
        else:
            if share is not None and share >= (parcel.share or 0) + 0.01:
                parcel.share = share
                self.changed.emit()

    def _finish(self, parcel: _Parcel, tell: Callable[[], object]) -> None:
        self.parcels.remove(parcel)
        self.changed.emit()
        tell()
        if not self.parcels:
            self._pump.stop()
            self.emptied.emit(self._all_well)


def in_worker(worker: Worker, work: Callable[[], Any], *, steady: bool = False) -> Delivery[Any]:
    """What `work` gives. If it is a generator, it may yield (done, total)."""
    results, errors, shares = [], [], [None]

    def progress(news: object) -> None:
        if isinstance(news, tuple):
            shares[0] = news[0] / news[1]

    slot = f"outbox {id(results)}"
    worker.submit(slot, work, results.append, errors.append, progress, Priority.DECODING, steady=steady)
    try:
        while not (results or errors):
            yield shares[0]
    finally:
        worker.cancel(slot)
    if errors:
        raise errors[0]
    return results[0]
