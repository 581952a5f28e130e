"""A scene for views to draw, and the way that they ask for what has to be computed first."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...model.analysis.hypothesis.heads import pick_heads
from ...model.analysis.hypothesis.heatmaps import Heatmap, heatmap
from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.network import Kind, NoWeightsError
from ...model.decoding.passes import whole_maps
from ...model.decoding.run import Floats, Run, Step
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..state.readiness import NotReady, require_kind
from ..state.scene import Hover, Scene
from .worker import Priority, Worker


@dataclass(frozen=True)
class _Failure:
    message: str


class SceneFeed(QObject):
    changed = Signal()  # the scene
    touched = Signal()  # anything else that views draw: the hover, or an answer that has arrived
    failed = Signal(object)  # an exception to tell the user about

    def __init__(self, worker: Worker, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = worker
        self.scene: Scene | None = None
        self.hover = self._resting = Hover()
        self.motion = 1.0  # how far the transition into this step has come
        self._answers: dict[str, OrderedDict[Hashable, Any]] = {}
        self._asked: dict[str, Hashable] = {}

    def show(self, scene: Scene | None) -> None:
        if scene is None or self.scene is None or scene.run is not self.scene.run:
            self.forget_answers()
            self.hover = self._resting = Hover()
        elif scene.choice is not self.scene.choice and self._resting != Hover():
            self.hover = self._resting = Hover()
        self.scene = scene
        self.changed.emit()

    def show_run(self, run: Run, heads: dict[Kind, Head] | None = None, index: int = -1) -> None:
        hypothesis = Hypothesis(run, run.path[-1])
        self.show(Scene(hypothesis, min(index, len(hypothesis) - 1) % len(hypothesis), opening_heads(run, heads)))

    def copy_answers(self, other: "SceneFeed") -> None:
        """From a feed that shows the same steps."""
        self._answers = {topic: answers.copy() for topic, answers in other._answers.items()}

    def forget_answers(self) -> None:
        for slot in self._asked:
            self.worker.cancel(slot)
        self._answers, self._asked = {}, {}

    def point_at(self, hover: Hover, rest: bool = False) -> None:
        """With `rest`, this is also what stays lit whenever the pointer is on nothing, until the step changes."""
        if rest:
            self._resting = hover
        hover = self._resting if hover == Hover() else hover
        if hover != self.hover:
            self.hover = hover
            self.touched.emit()

    def set_head(self, head: Head) -> None:
        if self.scene:
            self.show(replace(self.scene, heads=self.scene.heads | {head.kind: head}))

    def go(self, index: int) -> None:
        if self.scene and (index := max(0, min(index, len(self.scene.hypothesis) - 1))) != self.scene.index:
            self.show(replace(self.scene, index=index, revealed=False))

    def is_computing(self) -> bool:
        return any(map(self.worker.is_busy, self._asked))

    def fetch(self, topic: str, key: Hashable, compute: Callable[[], Any], keep: int = 1, *, slow: bool = False) -> Any:
        """What `compute` gives for this run. Until the worker has it, raises NotReady; `touched` then follows."""
        answers = self._answers.setdefault(topic, OrderedDict())
        if key not in answers:
            self._ask(topic, topic, key, compute, keep, Priority.DECODING if slow else Priority.NOW)
            raise NotReady(tr("Computing…"))
        answers.move_to_end(key)
        if isinstance(answers[key], _Failure):
            raise NotReady(answers[key].message)
        return answers[key]

    def fetch_for_step(self, scene: Scene, topic: str, key: Hashable, compute: Callable[[Run, Step], Any]) -> Any:
        """`fetch` for the selected step. Its neighbours are computed next, so that a key press finds them ready."""
        found = self.fetch(topic, (scene.step, key), partial(compute, scene.run, scene.step), keep=5)

        def look_ahead() -> None:
            for by in (1, -1) if self.scene is scene else ():
                if 0 <= scene.index + by < len(scene.hypothesis):
                    step = scene.hypothesis.path[scene.index + by].step
                    if (step, key) not in self._answers.setdefault(topic, OrderedDict()):
                        work = partial(compute, scene.run, step)
                        self._ask(topic, f"{topic}{by}", (step, key), work, 5, Priority.BACKGROUND)

        QTimer.singleShot(0, self, look_ahead)  # after this frame, which would otherwise share Python with the worker
        return found

    def _ask(
        self, topic: str, lane: str, key: Hashable, compute: Callable[[], Any], keep: int, priority: Priority
    ) -> None:
        if self.scene and not self.scene.run.checkpoint.has_weights:
            raise NoWeightsError
        slot, answers = f"{lane} {id(self)}", self._answers[topic]
        if self._asked.get(slot) == key and self.worker.is_busy(slot):
            return

        def store(value: Any) -> None:
            answers[key] = value
            while len(answers) > keep:
                answers.popitem(last=False)
            if priority is not Priority.BACKGROUND:
                self.touched.emit()

        def fail(error: Exception) -> None:
            store(_Failure(str(error) if isinstance(error, AttnscopeError) else tr("This could not be computed.")))
            if not isinstance(error, AttnscopeError):
                self.failed.emit(error)

        self._asked[slot] = key
        self.worker.submit(slot, compute, store, fail, priority=priority)

    def rows(self, scene: Scene, kind: Kind) -> Sequence[Floats]:
        """Every head's rows so far, each (layers, heads, keys)."""
        if (passed := self._passed(scene, kind)) is None:
            return scene.hypothesis.rows(kind)[: scene.position + 1]
        return passed[1]

    def heatmap(self, scene: Scene, head: Head) -> Heatmap:
        passed, display = self._passed(scene, head.kind), scene.display
        matrix = scene.hypothesis.matrix(head) if passed is None else head.pick(passed[0])
        options = {"merge_words": display.merge_words, "hide_special": display.hide_special}
        return heatmap(scene.hypothesis, scene.index, head, matrix, concealed=scene.concealed, **options)

    def _passed(self, scene: Scene, kind: Kind) -> tuple[Floats, list[Floats]] | None:
        """The attention (L, H, queries, keys) and its rows, where recorded rows can't give it."""
        run = scene.run
        require_kind(scene, kind)
        if kind != "encoder" and not run.needs_pass(scene.step):
            return None
        if (stored := run.stored_maps.get(None if kind == "encoder" else scene.step, {}).get(kind)) is not None:
            return _with_rows(stored)
        if kind == "encoder":
            return self.fetch("encoder", None, partial(_pass_rows, run, scene.hypothesis.path[0].step, ["encoder"]))[
                kind
            ]
        return self.fetch_for_step(scene, "pass", None, partial(_pass_rows, kinds=["self", "cross"]))[kind]


def _pass_rows(run: Run, step: Step, kinds: list[str]) -> dict[str, tuple[Floats, list[Floats]]]:
    return {kind: _with_rows(maps) for kind, maps in whole_maps(run, step, kinds).items()}


def _with_rows(maps: Floats) -> tuple[Floats, list[Floats]]:
    return maps, list(maps.transpose(2, 0, 1, 3))


def opening_heads(run: Run, wanted: dict[Kind, Head] | None = None) -> dict[Kind, Head]:
    """The heads to show: those wanted, where the model has them, and otherwise ones worth looking at."""
    about, sizes = run.checkpoint.about, run.checkpoint.traits.heads
    heads: dict[Kind, Head] = {
        kind: head for kind, head in (wanted or {}).items() if head.kind == kind and head.fits(sizes)
    }
    named = {"self": about.self_head, "cross": about.cross_head, "encoder": (0, 0)}
    for kind in sizes.keys() - heads.keys():
        heads[kind] = Head(kind, *(named[kind] or pick_heads(run)[kind]))
    return heads
