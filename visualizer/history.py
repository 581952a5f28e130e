"""Undo and redo."""

from ..model.run import Run
from .state import Moment

DEPTH = 200

# A run that was opened without its weights can't be decoded again, so it is kept whole.
Place = Moment | Run


class History:
    def __init__(self) -> None:
        self._past: list[Place] = []
        self._future: list[Place] = []
        self._heading_for: Place | None = None  # an undo or redo whose run hasn't arrived yet
        self._gesture: object = None

    def arrive(self, left: Place | None, gesture: object = None) -> None:
        """A new run is on screen. Changes that share a `gesture`, such as one drag of a slider, are undone as one."""
        if left and (gesture is None or gesture != self._gesture):
            self._past, self._future = [*self._past[-DEPTH:], left], []
        self._heading_for, self._gesture = None, gesture

    def travel(self, here: Place | None, forward: bool) -> Place | None:
        source, sink = (self._future, self._past) if forward else (self._past, self._future)
        if not (source and here):
            return None
        sink.append(self._heading_for or here)
        self._heading_for = source.pop()
        return self._heading_for

    def checkpoints(self) -> set[str]:
        return {place.request.checkpoint for place in self._past + self._future if isinstance(place, Moment)}
