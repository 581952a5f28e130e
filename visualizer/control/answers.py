"""Values that the worker computes for one run, kept by topic until the run changes."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...model.checkpoint.network import NoWeightsError
from ...model.decoding.run import Run, Step
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.support.progress import Job
from ..state.readiness import NotReady
from ..state.scene import Scene
from .worker import Priority, Worker

KEPT_STEPS = 5
LASTING = "spread"  # the one topic that is about several runs, and so outlives each
PATIENCE, REFRESH = 0.4, 0.2  # seconds before a long job shows its progress, and between one showing and the next


@dataclass(frozen=True)
class _Failure:
    message: str
    cancelled: bool = False


class Answers(QObject):
    arrived = Signal()
    failed = Signal(object)  # an exception that is no fault of the user's

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = worker
        self.scene: Scene | None = None
        self._answers: dict[str, OrderedDict[Hashable, Any]] = {}
        self._asked: dict[str, Hashable] = {}
        self._ahead: dict[str, dict[Hashable, Callable[[], Any]]] = {}  # by topic: work that remembers its result
        # Of long jobs: when to tell next, and the share done.
        self._progress: dict[str, tuple[float, float | None]] = {}

    @property
    def busy(self) -> bool:
        return any(map(self.worker.is_busy, self._asked))

    def copy_from(self, other: Answers) -> None:
        """Which must be about the same steps."""
        self._answers = {topic: answers.copy() for topic, answers in other._answers.items()}

    def forget(self) -> None:
        for slot in self._asked:
            self.worker.cancel(slot)
        self._answers, self._asked, self._progress = {LASTING: self._answers.get(LASTING, OrderedDict())}, {}, {}
        self._ahead = {}

    def leave_off(self) -> None:
        """Stop the long jobs. Any that a view still wants starts again."""
        for slot in self._progress:
            self.worker.cancel(slot)
        self.arrived.emit()

    def peek(self, topic: str, key: Hashable) -> Any:
        """The value if it is there, and otherwise None."""
        found = self._answers.get(topic, {}).get(key)
        return None if isinstance(found, _Failure) else found

    def fetch_long(self, topic: str, key: Hashable, job: Callable[[], Job[Any]], keep: int, priority: Priority) -> Any:
        """`fetch` for what may take minutes: it tells its progress, and the user can cancel it."""
        answers, slot = self._answers.setdefault(topic, OrderedDict()), self._slot(topic)

        def progressed(progress: tuple[int, int]) -> None:
            if time.monotonic() > self._progress[slot][0]:
                self._progress[slot] = time.monotonic() + REFRESH, progress[0] / progress[1]
                self.arrived.emit()

        def cancel() -> None:
            self.worker.cancel(slot)
            answers.setdefault(key, _Failure(tr("Cancelled."), cancelled=True))
            self.arrived.emit()

        def again() -> None:
            answers.pop(key, None)
            self.arrived.emit()

        if key not in answers and self.scene and self.scene.run.checkpoint.has_weights:
            if self._ask(topic, topic, key, job, keep, priority, progressed):
                self._progress[slot] = time.monotonic() + PATIENCE, None
            if (share := self._progress[slot][1]) is not None:
                raise NotReady(tr("Computing…") + f" {share:.0%}", offer=(tr("Cancel"), cancel))
        elif isinstance(found := answers.get(key), _Failure) and found.cancelled:
            raise NotReady(found.message, offer=(tr("Compute it"), again))
        return self.fetch(topic, key, job, keep)

    def fetch(
        self,
        topic: str,
        key: Hashable,
        compute: Callable[[], Any],
        keep: int = 1,
        *,
        slow: bool = False,
        weightless: bool = False,
    ) -> Any:
        """What `compute` gives. Until the worker has it, raises NotReady; `arrived` then follows."""
        answers = self._answers.setdefault(topic, OrderedDict())
        if key not in answers:
            if self.scene and not (weightless or self.scene.run.checkpoint.has_weights):
                raise NoWeightsError
            self._ask(topic, topic, key, compute, keep, Priority.DECODING if slow else Priority.NOW)
            raise NotReady(tr("Computing…"))
        answers.move_to_end(key)
        if isinstance(answers[key], _Failure):
            raise NotReady(answers[key].message)
        return answers[key]

    def fetch_for_step(self, scene: Scene, topic: str, key: Hashable, compute: Callable[[Run, Step], Any]) -> Any:
        """`fetch` for the selected step. Its neighbours are computed next, so that a key press finds them ready."""
        # A step that is being computed ahead just now is not computed twice, or a held key would never catch up.
        begun = self._ahead.get(topic, {}).get((scene.step, key))
        found = self.fetch(topic, (scene.step, key), begun or partial(compute, scene.run, scene.step), KEPT_STEPS)

        def look_ahead() -> None:
            if self.scene is not scene:
                return
            before, self._ahead[topic] = self._ahead.get(topic, {}), {}
            for by in (1, -1):
                if 0 <= scene.index + by < len(scene.hypothesis):
                    step = scene.hypothesis.path[scene.index + by].step
                    if (step, key) not in self._answers.setdefault(topic, OrderedDict()):
                        work = before.get((step, key)) or cache(partial(compute, scene.run, step))
                        self._ahead[topic][step, key] = work
                        self._ask(topic, f"{topic}{by}", (step, key), work, KEPT_STEPS, Priority.BACKGROUND)

        QTimer.singleShot(0, self, look_ahead)  # after this frame, which would otherwise share Python with the worker
        return found

    def _slot(self, lane: str) -> str:
        return f"{lane} {id(self)}"

    def _ask(
        self,
        topic: str,
        lane: str,
        key: Hashable,
        compute: Callable[[], Any],
        keep: int,
        priority: Priority,
        progressed: Callable[[Any], object] | None = None,
    ) -> bool:
        """False if it is under way already."""
        slot, answers = self._slot(lane), self._answers[topic]
        if self._asked.get(slot) == key and self.worker.is_busy(slot):
            return False

        def store(value: Any) -> None:
            answers[key] = value
            while len(answers) > keep:
                answers.popitem(last=False)
            if priority is not Priority.BACKGROUND:
                self.arrived.emit()

        def fail(error: Exception) -> None:
            store(_Failure(str(error) if isinstance(error, AttnscopeError) else tr("This could not be computed.")))
            if not isinstance(error, AttnscopeError):
                self.failed.emit(error)

        self._asked[slot] = key
        self.worker.submit(slot, compute, store, fail, progressed, priority)
        return True
