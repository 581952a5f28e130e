"""Running a command, and turning whatever goes wrong into one message."""

import atexit
import gc
import io
import os
import shlex
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from ...model.checkpoint.settings import MOST_STEPS, Settings
from ...model.support.errors import AttnscopeError, NeedsAdapterError, is_gpu_failure
from .arguments import COMMANDS, given_settings, parse
from .messages import say


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    atexit.register(_skip_the_last_collection)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # as under pythonw
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):  # on Windows a pipe is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    command = words[0] if words and words[0] in COMMANDS else "window"
    try:
        arguments = parse(command, words if command == "window" else words[1:])
        if command not in ("train", "starter"):
            widest: dict[str, Any] = {"max_steps": MOST_STEPS}  # the checkpoint may raise the default
            Settings(**widest | given_settings(arguments))  # refuses a bad value before torch is imported
        import_module(f".{command}", __package__).run(arguments)
        sys.stdout.flush()
    except AttnscopeError as error:
        print(getattr(error, "details", ""), end="", file=sys.stderr)
        say(str(error))
        if isinstance(error, NeedsAdapterError):
            say(_adapter_advice(error.weights))
        return 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # then the reader, such as `head`, has simply had enough
            say(f"Can't use {error.filename or 'the output'}: {error.strerror or error}.")
        _drop_unwritten_output()
        return 1
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        say("There is not enough memory. Close other programs, or use a smaller model, text or batch.")
        return 1
    except RuntimeError as error:
        if not is_gpu_failure(error):
            raise
        say(f"The GPU failed: {str(error).splitlines()[0]} --device cpu does without it.")
        return 1
    return 0


def _skip_the_last_collection() -> None:
    """Python would spend half a second, as it exits, looking for garbage among torch's objects."""
    if "triton" not in sys.modules:  # which torch may import, and which then lists its uncollected objects as leaks
        gc.freeze()


def _adapter_advice(weights: str) -> str:
    from ...model.formats.bare_weights import adapters_near

    if near := adapters_near(Path(weights)):
        return f"If this is its adapter, give: {shlex.join(['-c', str(near[0]), '--weights', weights])}"
    return f"This writes one to start from: {shlex.join(['attnscope', 'starter', weights])}"


def _drop_unwritten_output() -> None:
    """Or Python would try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
