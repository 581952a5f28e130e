"""Undo and redo."""

from .request import Moment
from .scene import Scene

DEPTH = 200

# A run that was opened without its weights can't be decoded again, so it is kept whole.
Place = Moment | Scene


class History:
    """Nothing is forgotten until a run has arrived, so an undo that is cancelled or refused costs nothing."""

    def __init__(self) -> None:
        self._places: list[Place | None] = [None]
        self._shown = 0  # its entry is filled in on leaving it
        self._aim = 0  # where undo and redo have got to, which is ahead while that run is being decoded
        self._gesture: object = None

    def arrive(self, left: Place | None, gesture: object = None) -> None:
        """A new run is on screen. Changes that share a `gesture`, such as one drag of a slider, are undone as one."""
        if left and (gesture is None or gesture != self._gesture):
            self._places = [*self._places[: self._shown][-DEPTH:], left, None]
            self._shown = len(self._places) - 1
        self._aim, self._gesture = self._shown, gesture

    def travel(self, here: Place | None, by: int) -> Place | None:
        if not (here and 0 <= self._aim + by < len(self._places)):
            return None
        self._places[self._shown] = here
        self._aim += by
        return self._places[self._aim]

    def reach(self, left: Place | None) -> None:
        """The run that `travel` gave is on screen."""
        self._places[self._shown], self._shown, self._gesture = left, self._aim, None

    def stay(self) -> None:
        self._aim = self._shown

    def checkpoints(self) -> set[str]:
        return {place.request.checkpoint for place in self._places if isinstance(place, Moment)}
