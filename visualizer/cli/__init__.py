"""The command line. Parsing imports neither torch nor Qt, so help and usage errors come at once."""

from .entry import main

__all__ = ["main"]
