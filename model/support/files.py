"""Reading and writing files so that a failure says which file, and loses nothing."""

import json
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from .errors import AttnscopeError
from .language import tr

RENAME_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1, 2)  # seconds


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


def read_json[T](path: Path, kind: type[T]) -> T:
    with reading(path):
        # Python's own reader, since what Python wrote may hold NaN and Infinity.
        return msgspec.convert(json.loads(path.read_text(encoding="utf-8-sig")), kind, str_keys=True)


def check_writable(path: Path) -> None:
    """Renaming over a read-only file would work, but its owner has said that it is to stay."""
    if os.access(path, os.F_OK) and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise AttnscopeError(tr("Can't write {path}: it is read-only. Choose another name.").format(path=path))


def rename(source: Path, destination: Path) -> None:
    """Tries for a few seconds, since on Windows a virus scanner or an indexer holds each new file for a moment."""
    for pause in RENAME_PAUSES:
        try:
            source.replace(destination)
            return
        except FileNotFoundError, IsADirectoryError, NotADirectoryError:
            raise
        except OSError:
            time.sleep(pause)
    source.replace(destination)


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards `path` holds either all of `data` or what it held before. It keeps its permissions."""
    real = Path(os.path.realpath(path))  # a link stays a link
    partial = real.parent / f".attnscope-{secrets.token_hex(4)}.partial"
    try:
        if real.exists() and not real.is_file():
            raise AttnscopeError(
                tr("Can't write {path}: it is a folder or a device, and not a file.").format(path=path)
            )
        check_writable(path)
        with partial.open("xb") as file:
            if real.exists():  # before a private file's contents are in it
                _inherit(real, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        rename(partial, real)
    except OSError as error:
        raise AttnscopeError(
            tr("Can't write {path}: {reason}.").format(path=path, reason=error.strerror or error)
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _inherit(old: Path, new: Path) -> None:
    status = old.stat()
    with suppress(OSError, AttributeError):  # only root may give a file away, and Windows has no chown
        os.chown(new, status.st_uid, status.st_gid)
    with suppress(OSError):  # a memory stick has no modes
        new.chmod(stat.S_IMODE(status.st_mode))
