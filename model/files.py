"""Reading and writing files so that a failure says which file, and loses nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from .errors import AttnscopeError
from .language import tr

T = TypeVar("T")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a library raises about `path` into a message that names it."""
    try:
        yield
    except AttnscopeError:
        raise
    except Exception as error:  # tokenizers raises plain Exception
        if not path.exists():
            raise AttnscopeError(tr("{path} is missing.").format(path=path)) from error
        raise AttnscopeError(
            tr("Can't read {path}: {reason}").format(path=path, reason=getattr(error, "strerror", None) or error)
        ) from error


def read_json(path: Path, kind: type[T]) -> T:
    with reading(path):
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=kind)


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards `path` holds either all of `data` or what it held before."""
    real = Path(os.path.realpath(path))  # a link stays a link
    if real.exists() and not real.is_file():
        raise AttnscopeError(tr("Can't write {path}: it is a folder or a device, and not a file.").format(path=path))
    partial = real.with_name(f".{real.name}.{os.getpid()}.partial")
    try:
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(real)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise AttnscopeError(tr("Can't write {path}: {reason}.").format(path=path, reason=error.strerror)) from error
