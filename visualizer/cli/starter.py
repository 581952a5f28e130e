import shlex
from argparse import Namespace

from ...model.probe.starters import write_starter
from .messages import say


def run(arguments: Namespace) -> None:
    path = write_starter(arguments.weights, arguments.output)
    print(path)
    command = shlex.join(["attnscope", "-c", str(path), "--weights", str(arguments.weights)])
    say(f"Look at each TODO in that file. Then: {command}")
