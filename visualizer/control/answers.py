"""Values that the worker computes for one run, kept by topic until the run changes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...model.checkpoint.network import NoWeightsError
from ...model.decoding.run import Run, Step
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..state.readiness import NotReady
from ..state.scene import Scene
from .worker import Priority, Worker

KEPT_STEPS = 5


@dataclass(frozen=True)
class _Failure:
    message: str


class Answers(QObject):
    arrived = Signal()
    failed = Signal(object)  # an exception that is no fault of the user's

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = worker
        self.scene: Scene | None = None
        self._answers: dict[str, OrderedDict[Hashable, Any]] = {}
        self._asked: dict[str, Hashable] = {}

    @property
    def busy(self) -> bool:
        return any(map(self.worker.is_busy, self._asked))

    def copy_from(self, other: "Answers") -> None:
        """Which must be about the same steps."""
        self._answers = {topic: answers.copy() for topic, answers in other._answers.items()}

    def forget(self) -> None:
        for slot in self._asked:
            self.worker.cancel(slot)
        self._answers, self._asked = {}, {}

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
        found = self.fetch(topic, (scene.step, key), partial(compute, scene.run, scene.step), KEPT_STEPS)

        def look_ahead() -> None:
            for by in (1, -1) if self.scene is scene else ():
                if 0 <= scene.index + by < len(scene.hypothesis):
                    step = scene.hypothesis.path[scene.index + by].step
                    if (step, key) not in self._answers.setdefault(topic, OrderedDict()):
                        work = partial(compute, scene.run, step)
                        self._ask(topic, f"{topic}{by}", (step, key), work, KEPT_STEPS, Priority.BACKGROUND)

        QTimer.singleShot(0, self, look_ahead)  # after this frame, which would otherwise share Python with the worker
        return found

    def _ask(
        self, topic: str, lane: str, key: Hashable, compute: Callable[[], Any], keep: int, priority: Priority
    ) -> None:
        slot, answers = f"{lane} {id(self)}", self._answers[topic]
        if self._asked.get(slot) == key and self.worker.is_busy(slot):
            return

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
        self.worker.submit(slot, compute, store, fail, priority=priority)
