"""Long work as a generator: it yields (done, total) after each short batch, and returns its result.

Closing the generator cancels the work, so a job holds no torch mode or other state across a yield.
"""

from collections.abc import Callable, Generator

type Job[T] = Generator[tuple[int, int], None, T]
WHOLE = 10_000


def finish[T](job: Job[T], progress: Callable[[int, int], object] = lambda done, total: None) -> T:
    while True:
        try:
            done, total = next(job)
        except StopIteration as stop:
            return stop.value
        progress(done, total)


def within[T](job: Job[T], start: float, stop: float) -> Job[T]:
    """`job`, with its progress counted as the stretch from `start` to `stop` of a larger job that runs from 0 to 1."""
    while True:
        try:
            done, total = next(job)
        except StopIteration as end:
            return end.value
        yield round(WHOLE * (start + (stop - start) * done / total)), WHOLE
