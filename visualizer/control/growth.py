"""Taking a run, and each branch that is asked of it, to its end: done or failed."""

import threading
import time
from collections import deque
from collections.abc import Generator

from ...model.decoding.decoder import Decoder
from ...model.decoding.run import Choice, Fate, Run, Search, Step

FIRST_NEWS, LATER_NEWS = 0.08, 0.15  # seconds; a quick run appears whole, and a slow one as it grows


class Growth:
    """The one owner of a run's decoder. Any job may drive it, or be dropped, and the next takes up where it stands."""

    def __init__(self, run: Run, decoder: Decoder | None = None) -> None:
        self.run, self._decoder = run, decoder
        self.begun: deque[Search] = deque()  # branches and errors that the window has yet to hear of
        self.errors: deque[Exception] = deque()
        self._takes: deque[tuple[Step, int]] = deque()
        self._turn = threading.Lock()  # a thread that was left behind may still be in a step

    def take(self, step: Step, token: int) -> None:
        self._takes.append((step, token))

    def finish(self) -> Generator[bool | None]:
        """Gives way after each round. Yields True when it is time to show what there is."""
        due = time.monotonic() + FIRST_NEWS
        while self._advance():
            if time.monotonic() < due:
                yield None
            else:
                yield True
                due = time.monotonic() + LATER_NEWS

    def retrace(self, tokens: tuple[int, ...], *, branch: bool = False) -> Generator[None, None, Choice]:
        """The hypothesis with these tokens, branching wherever the finished run doesn't hold it.

        It may end in a pruned beam, unless it is a `branch`: there the user made the run go on.
        """
        choice = self.run.path[0]
        step: Step | None = choice.step
        for number, token in enumerate(tokens, 1):
            if step is None or not 0 <= token < self.run.checkpoint.output_size:
                break
            if not (found := taken(step, token, pruned_too=number == len(tokens) and not branch)):
                self.take(step, token)
                yield from (None for _ in self.finish())
            choice = found or taken(step, token) or choice
            step = choice.child if choice.step is step else None
        self.begun.clear()
        return choice

    def _advance(self) -> bool:
        if not self._turn.acquire(timeout=0.02):
            return True
        try:
            if self._takes:
                self._branch(*self._takes.popleft())
            elif self._decoder:
                self._step(self._decoder)
            return bool(self._takes) or not self.run.done
        finally:
            self._turn.release()

    def _branch(self, step: Step, token: int) -> None:
        try:
            if not taken(step, token):
                self._decoder = self._decoder or Decoder(self.run)
                self.begun.append(self._decoder.take(step, token))
        except Exception as error:
            self.errors.append(error)

    def _step(self, decoder: Decoder) -> None:
        try:
            decoder.advance()
        except Exception as error:
            decoder.fail()
            self.errors.append(error)


def taken(step: Step, token: int, pruned_too: bool = False) -> Choice | None:
    choices = (each for each in step.choices if each.token == token)
    return next((each for each in choices if pruned_too or each.fate is not Fate.PRUNED), None)


def decoded(decoder: Decoder) -> Generator[None, None, Run]:
    """For a run that nobody sees until it is whole."""
    while decoder.advance():
        yield
    return decoder.run
