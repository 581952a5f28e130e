import gc
import os
import sys
from argparse import Namespace
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from ...model.checkpoint.catalog import from_anywhere, split_snapshot
from ..shell.application import require_qt
from .arguments import MODEL_OPTIONS, given_settings, refuse_options


def run(arguments: Namespace) -> None:
    # Imports make no garbage, yet looking for it takes much of their time. The window brings its own collector.
    gc.disable()
    require_qt(display=True)
    from ...model.support.devices import choose_device
    from ..shell.launch import open_window
    from ..state.request import Request

    if arguments.device:
        choose_device(arguments.device)
    options = given_settings(arguments)
    file = _file_named(arguments.text)
    text = None if file else arguments.text
    # They are remembered, and the next launch may be from another folder.
    name, weights, tokenizer = (each and from_anywhere(each) for each in attrgetter(*MODEL_OPTIONS)(arguments))
    request = Request(name or "en-de", text, options, weights, tokenizer)
    if weights and (key := split_snapshot(weights))[1] is not None:  # the timeline's names have it on the adapter
        request = replace(request, checkpoint=f"{split_snapshot(request.checkpoint)[0]}@{key[1]}", weights=key[0])
    if file:
        refuse_options(arguments, str(file), *(MODEL_OPTIONS if file.suffix.lower() == ".toml" else ()))
        _check(file)
    status = 0
    try:
        open_window(
            request if request != Request() or arguments.checkpoint else None, device=arguments.device, file=file
        )
    except KeyboardInterrupt:
        status = 130
    # A thread may still be inside a download or a user's code, and Python can't stop one or safely finish around it.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _file_named(text: str | None) -> Path | None:
    """A sentence may end in a file's name too, but then it has spaces, and is no file."""
    if text and text.lower().endswith((".attnrun", ".toml")):
        path = Path(os.path.expanduser(text))  # noqa: PTH111
        return path if os.path.exists(path) or " " not in text or text.lower().endswith(".attnrun") else None  # noqa: PTH110
    return None


def _check(file: Path) -> None:
    """So that a file that won't open gets its message in the terminal, and no window."""
    from ...model.export.read_run import read_run
    from ..lessons.lesson import read_lesson

    read_lesson(file) if file.suffix.lower() == ".toml" else read_run(file)
