"""What checkpoints are called. Importing this needs no torch."""

import os
import re
from importlib.resources import files
from pathlib import Path

BUNDLED = ("en-de", "zh-en", "tiny-gpt", "dates")
PRESETS = ("paper-base", "textbook")  # untrained
BARE_WEIGHTS = (".pt", ".pth", ".ckpt", ".bin", ".safetensors", ".tar")  # the last as in checkpoint.pth.tar


def bundled_folder(name: str) -> Path:
    return Path(str(files("attnscope.checkpoints") / name))


def is_hub_id(name: str) -> bool:
    """owner/model, unless that could be a mistyped path: those must not be sent to a server."""
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII)) and not Path(name).parent.exists()


def split_snapshot(name: str) -> tuple[str, int | str | None]:
    """ "en-de@300" is en-de after 300 steps of training. Of a series on disk, "runs@best" is the one of that name."""
    match = re.fullmatch(r"(.+)@(?:(\d{1,12})|([^@/\\]+))", name)
    if not match or _exists(name) or not (match[2] or _exists(match[1])):
        return name, None
    return match[1], int(match[2]) if match[2] else match[3]


def from_anywhere(name: str) -> str:
    """The name, as it would have to be given in another working folder."""
    base = split_snapshot(name)[0]
    built_in = base.partition(":")[0] in (*BUNDLED, *PRESETS)
    return name if built_in or not _exists(base) else str(Path(base).expanduser().absolute()) + name[len(base) :]


def _exists(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111  # pathlib's raise on odd names
