"""A thread that does slow work, so that the window never waits for it."""

import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from .right_of_way import RightOfWay

Callback = Callable[[Any], object]


class Priority(IntEnum):
    NOW = 0  # the user is looking at a gap where this goes
    DECODING = 1
    GROWING = 2  # the run on screen, which waits while another is being made to take its place
    BACKGROUND = 3


@dataclass(eq=False)
class _Submission:
    slot: str
    work: Callable[[], Any]  # gives the result, or a generator that yields progress and returns the result
    done: Callback
    failed: Callback
    progress: Callback | None
    priority: Priority
    steady: bool  # it changes something that other jobs use, so no second thread may run beside it
    generator: Generator[Any, None, Any] | None = None


class Worker(QObject):
    """Each requester has a slot. A new job replaces the slot's old one, whose answers are dropped from then on.

    Generators give way after each yield, so a long job never holds up an urgent one. Callbacks run in the GUI thread.
    """

    _answered = Signal(object, object, object, bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[str, _Submission] = {}  # changed by the GUI thread alone
        self._queue: list[_Submission] = []
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._in_steady_job = False
        self._frames = RightOfWay(self)
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        slot: str,
        work: Callable[[], Any],
        done: Callback,
        failed: Callback,
        progress: Callback | None = None,
        priority: Priority = Priority.NOW,
        *,
        steady: bool = False,
    ) -> None:
        self.cancel(slot)
        self._wanted[slot] = job = _Submission(slot, work, done, failed, progress, priority, steady)
        with self._changed:
            self._queue.append(job)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="attnscope worker", daemon=True)
                self._thread.start()
            self._changed.notify_all()

    def cancel(self, slot: str) -> None:
        job = self._wanted.pop(slot, None)
        with self._changed:
            if job in self._queue:
                self._queue.remove(job)

    def is_busy(self, slot: str | None = None) -> bool:
        return bool(self._wanted) if slot is None else slot in self._wanted

    def give_way(self) -> None:
        """The window has a frame to paint. Work stands still until it has, even in the middle of a step."""
        self._frames.claim(within_passes=self.is_busy())

    def abandon(self) -> None:
        """Leave the thread to whatever it is stuck in, and go on with a new one."""
        with self._changed:
            if self._in_steady_job:
                return
            self._thread = threading.Thread(target=self._serve, name="attnscope worker", daemon=True)
            self._thread.start()
            self._changed.notify_all()

    def stop(self, patience: float = 1.0) -> bool:
        """Drop all jobs. False if the thread is still inside one after `patience` seconds."""
        self._wanted.clear()
        self._frames.release()
        with self._changed:
            thread, self._thread = self._thread, None
            self._queue.clear()
            self._changed.notify_all()
        if thread:
            thread.join(patience)
        return not (thread and thread.is_alive())

    def _serve(self) -> None:
        while self._advance_one():
            pass

    def _advance_one(self) -> bool:
        """A method of its own, so that an idle thread holds on to no job, and so to no model."""
        me = threading.current_thread()
        with self._changed:
            self._in_steady_job &= self._thread is not me
            self._changed.wait_for(lambda: self._queue or self._thread is not me)
            if self._thread is not me:
                return False
            job = min(self._queue, key=lambda each: each.priority)
            self._queue.remove(job)
            self._in_steady_job = job.steady
        self._frames.wait()
        try:
            if job.generator is None:
                result = job.work()
                if not isinstance(result, Generator):
                    raise StopIteration(result)
                job.generator = result
            progress = next(job.generator)
        except StopIteration as stop:
            self._answer(job, job.done, stop.value, True)
        except Exception as error:
            self._answer(job, job.failed, error, True)
        except BaseException as error:  # such as a panic in a Rust library, which would end the thread for good
            self._answer(job, job.failed, RuntimeError(repr(error)), True)
        else:
            if progress is not None and job.progress:
                self._answer(job, job.progress, progress, False)
            with self._changed:
                if self._wanted.get(job.slot) is job:
                    self._queue.append(job)  # last, so that jobs of one priority take turns
                    self._changed.notify_all()  # this thread may have been abandoned meanwhile
        return True

    def _answer(self, job: _Submission, callback: Callback, value: Any, last: bool) -> None:
        if self._wanted.get(job.slot) is job:  # an abandoned thread may outlive this object's Qt side
            self._answered.emit(job, callback, [value], last)  # in a list, so that Qt converts nothing

    def _deliver(self, job: _Submission, callback: Callback, value: list[Any], last: bool) -> None:
        if self._wanted.get(job.slot) is job:
            if last:
                del self._wanted[job.slot]
            callback(value[0])


class Guest(Worker):
    """Another worker's thread with slots of its own, for a second session beside the user's."""

    def __init__(self, host: Worker) -> None:
        super().__init__()
        self._host, self._slots = host, set[str]()

    def submit(self, slot: str, *job: Any, **options: Any) -> None:
        self._slots.add(slot)
        self._host.submit(self._own(slot), *job, **options)

    def cancel(self, slot: str) -> None:
        self._host.cancel(self._own(slot))

    def is_busy(self, slot: str | None = None) -> bool:
        return any(self._host.is_busy(self._own(each)) for each in (self._slots if slot is None else [slot]))

    def give_way(self) -> None:
        """Nobody is waiting for a guest's frames."""

    def stop(self, patience: float = 1.0) -> bool:
        for slot in self._slots:
            self.cancel(slot)
        return True

    def _own(self, slot: str) -> str:
        return f"{slot} of {id(self)}"
