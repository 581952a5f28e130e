"""Replacing a checkpoint's folder, so that whatever fails or is killed, one whole checkpoint is left and findable."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..formats import native
from ..support.errors import AttnscopeError
from ..support.files import check_writable, read_json, rename, write_atomically
from ..support.language import tr

RESUME = "resume.safetensors"  # all that an unfinished training needs, in one file so that it is never half new
CARD = "README.md"
OWN_FILES = (*native.FILES, native.SOURCE_TOKENIZER, native.LEXICON, RESUME, CARD, "snapshots/step-*.safetensors")


class NotSwappedError(AttnscopeError):
    """The new checkpoint is whole, but lies beside its folder."""


def beside(folder: Path, role: str) -> Path:
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.attnscope-{role}"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keeps other trainings out of the folder. The system lets go if this process is killed."""
    from filelock import FileLock, Timeout  # slow to import, and the window's launch comes this way

    lock = FileLock(beside(folder, "lock"), timeout=0, is_singleton=True)  # one thread may claim it again
    try:
        folder.resolve().parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise AttnscopeError(
            tr("Another training is writing to {folder}. Wait for it, or choose another folder.").format(folder=folder)
        ) from None
    except OSError as error:
        raise _cannot_save(folder, error) from error
    try:
        if lock.lock_counter == 1:
            _finish_swap(folder.resolve())
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Windows refuses, and removes it on release
                beside(folder, "lock").unlink()
        lock.release()


def stranded_step(folder: Path) -> int | None:
    """The step of a whole save that has not been put in place yet. Claiming the folder does that."""
    config = beside(folder, "new") / native.CONFIG
    history = read_json(config, native.Config).training if config.exists() else None
    return history.step if history else None


def check_replaceable(folder: Path) -> None:
    if (real := folder.resolve()) == Path.cwd() or real in Path.cwd().parents:
        raise AttnscopeError(
            tr("{folder} is the working folder. Save the checkpoint to a folder of its own.").format(folder=real)
        )
    for path in [folder, *_own_files(folder)]:
        check_writable(path)


def replace_checkpoint(folder: Path, files: dict[str, bytes]) -> None:
    """The folder must be claimed. The config has to come last in `files`, since it marks the others as whole."""
    folder, new = folder.resolve(), beside(folder, "new")
    check_replaceable(folder)
    try:
        (new / native.CONFIG).unlink(missing_ok=True)  # of an earlier save of this training, which couldn't be renamed
        shutil.rmtree(new, ignore_errors=True)
        for name, data in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(new / name, data)
    except (OSError, AttnscopeError) as error:
        shutil.rmtree(new, ignore_errors=True)
        raise _cannot_save(folder, error.__cause__ or error) from error
    _finish_swap(folder)


def _finish_swap(folder: Path) -> None:
    """Take a save from wherever it has got to, in this process or in one that was killed, to its end."""
    new, old = beside(folder, "new"), beside(folder, "old")
    if not (new / native.CONFIG).exists():
        shutil.rmtree(new, ignore_errors=True)
    try:
        _retire(old, folder)
        if new.exists():
            if folder.exists():
                _copy_modes(folder, new)
                rename(folder, old)
            rename(new, folder)
    except OSError as error:
        with suppress(OSError):
            _retire(old, folder)
        if not new.exists():
            raise _cannot_save(folder, error) from error
        text = tr(
            "Can't rename {folder}: {reason}. Close whatever has it open. The new checkpoint is safe in {new}, and the "
            "same command puts it in place."
        )
        raise NotSwappedError(text.format(folder=folder, reason=error.strerror or error, new=new)) from error
    with suppress(OSError):  # the save has succeeded, and the next one tries this again
        _retire(old, folder)


def _retire(old: Path, folder: Path) -> None:
    """Put the old checkpoint back if there is no other. Otherwise hand on the user's own files, and remove it."""
    if old.exists() and not folder.exists():
        rename(old, folder)
    elif old.exists():
        for path in _own_files(old):
            path.unlink()
        _move_into(old, folder)


def _move_into(source: Path, folder: Path) -> None:
    # Moved and not copied: one may be large, or a log that is still being written.
    for path in list(source.iterdir()):
        if path.is_dir() and not path.is_symlink() and (path.name == "snapshots" or (folder / path.name).is_dir()):
            _move_into(path, folder / path.name)
        else:
            folder.mkdir(exist_ok=True)
            rename(path, folder / path.name)
    source.rmdir()


def _copy_modes(folder: Path, new: Path) -> None:
    for path in [folder, *_own_files(folder)]:
        with suppress(OSError):  # the new one may lack that file
            shutil.copymode(path, new / path.relative_to(folder))


def _own_files(folder: Path) -> list[Path]:
    found = (path for pattern in OWN_FILES for path in folder.glob(pattern))
    return [path for path in found if path.parent == folder or path.stem.removeprefix("step-").isdecimal()]


def _cannot_save(folder: Path, error: BaseException) -> AttnscopeError:
    reason = getattr(error, "strerror", None) or error
    return AttnscopeError(tr("Can't save to {folder}: {reason}.").format(folder=folder, reason=reason))
