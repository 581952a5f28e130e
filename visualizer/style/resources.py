"""The files that are installed with the package."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return Path(str(files("attnscope.resources") / name))
