"""A saved run holds no path, so the machine that saved it remembers where its checkpoint was."""

import os
from contextlib import suppress
from pathlib import Path

from ..support.errors import AttnscopeError
from ..support.files import write_atomically


def travelling_name(name: str) -> str:
    """A checkpoint's name without the folders that it lies in. A file simply called adapter.py goes by its folder."""
    path = Path(name)
    if not (path.is_absolute() or name.startswith("~")):
        return name
    return f"{path.parent.name}.py" if path.name == "adapter.py" else path.name


def remember_origin(fingerprint: int, name: str) -> None:
    if Path(name).is_absolute():
        with suppress(AttnscopeError, OSError):  # a read-only home is no reason to withhold the run
            _note(fingerprint).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_note(fingerprint), os.fsencode(name))


def origin_of(fingerprint: int) -> str | None:
    with suppress(OSError):
        return os.fsdecode(_note(fingerprint).read_bytes())
    return None


def _note(fingerprint: int) -> Path:
    return Path(os.environ.get("ATTNSCOPE_HOME") or Path.home() / ".cache" / "attnscope") / "origins" / str(fingerprint)
