"""The ways in which a process is asked to stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Ctrl-C, a scheduler's or a shutdown's notice, and a terminal that closes.
STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def on_stop_signals(stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` instead of dying. A signal that is being ignored, as under nohup, stays ignored."""
    heeded = [each for each in STOPS if signal.getsignal(each) != signal.SIG_IGN or each == signal.SIGINT]
    usual = {each: signal.signal(each, lambda *_: stop()) for each in heeded}
    try:
        yield
    finally:
        for each, handler in usual.items():
            signal.signal(each, handler)
