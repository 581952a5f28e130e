"""Hints, progress and errors go to standard error."""

import sys


def say(message: str) -> None:
    print(f"attnscope: {message}", file=sys.stderr)
