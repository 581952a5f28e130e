"""The border around every call to a user's code: its errors become AdapterError, and its prints go to stderr.

A call may never return, and its thread be left behind. So nothing here is a lock, and all that a call leaves in
place while it runs is harmless to other threads.
"""

import re
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from traceback import StackSummary, TracebackException
from typing import Any

from ..support.errors import AdapterError
from ..support.language import tr
from .neighbours import PREFIX, Neighbours, drop_aliases, running

_inside = ContextVar("inside", default=False)


class UserCode:
    def __init__(self, neighbours: Neighbours | None = None) -> None:
        self._neighbours = neighbours
        if neighbours:
            weakref.finalize(self, neighbours.forget)

    @contextmanager
    def doing(self, what: str) -> Iterator[None]:
        """`what` begins the message of an error, as in "The adapter's load()"."""
        drop_aliases()
        stdout = sys.stdout
        if not isinstance(stdout, _Stdout):
            sys.stdout = _Stdout(stdout)
        inside, neighbours = _inside.set(True), running.set(self._neighbours)
        try:
            yield
        except SystemExit as error:
            raise AdapterError(
                tr(
                    "{what} tried to exit, with {code!r}. If a script parses arguments or exits when imported, put "
                    "that part under `if __name__ == '__main__':`."
                ).format(what=what, code=error.code),
                _their_traceback(error),
            ) from error
        except Exception as error:
            said = _plain_names(str(error)).strip().partition("\n")[0]
            message = tr("{what} raised {error}").format(
                what=what, error=type(error).__name__ + (": " if said else "") + said
            )
            raise AdapterError(message, _their_traceback(error)) from error
        finally:
            _inside.reset(inside)
            running.reset(neighbours)
            drop_aliases()
            if not isinstance(stdout, _Stdout) and isinstance(sys.stdout, _Stdout):
                sys.stdout = sys.stdout.real


class _Stdout:
    """stderr for a thread that is in a user's code, and stdout for every other."""

    def __init__(self, real: Any) -> None:
        self.real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if _inside.get() else self.real, name)


def _their_traceback(error: BaseException) -> str:
    ours = (str(Path(__file__).parent), "<frozen importlib", contextmanager.__code__.co_filename)
    whole = part = TracebackException.from_exception(error)
    while part is not None:
        part.stack = StackSummary.from_list([frame for frame in part.stack if not frame.filename.startswith(ours)])
        part = part.__cause__ or part.__context__
    return _plain_names("".join(whole.format()))


def _plain_names(text: str) -> str:
    return re.sub(rf"\b{PREFIX}\d+\.", "", text)
