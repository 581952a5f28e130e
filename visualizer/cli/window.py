import gc
import os
import sys
from argparse import Namespace

from ..shell.application import require_qt
from .arguments import given_settings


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
    request = Request(arguments.checkpoint or "en-de", arguments.text, options, arguments.weights)
    status = 0
    try:
        open_window(request if request != Request() or arguments.checkpoint else None, device=arguments.device)
    except KeyboardInterrupt:
        status = 130
    # A thread may still be inside a download or a user's code, and Python can't stop one or safely finish around it.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
