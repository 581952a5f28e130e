"""What checkpoints are called. Importing this needs no torch."""

import re
from importlib.resources import files
from pathlib import Path

BUNDLED = ("en-de", "zh-en", "tiny-gpt", "dates")
PRESETS = ("paper-base", "textbook")  # untrained


def bundled_folder(name: str) -> Path:
    return Path(str(files("attnscope.checkpoints") / name))


def is_hub_id(name: str) -> bool:
    """owner/model, unless that could be a mistyped path: those must not be sent to a server."""
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII)) and not Path(name).parent.exists()


def split_snapshot(name: str) -> tuple[str, int | None]:
    """ "en-de@300" is en-de after 300 steps of training."""
    match = re.fullmatch(r"(.+)@(\d{1,12})", name)
    return (match[1], int(match[2])) if match and not Path(name).exists() else (name, None)
