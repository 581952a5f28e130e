"""Opening an adapter. It is code, so only a file that the user named ever comes here."""

import inspect
import os
from contextlib import suppress
from pathlib import Path

import torch

from ..checkpoint.checkpoint import About, Checkpoint
from ..support.devices import choose_device
from ..support.errors import AttnscopeError
from ..support.language import tr
from .adapter import Adapter
from .calibration import ASSUMED_LIMIT, calibrate
from .neighbours import Neighbours
from .runner import Runner
from .user_code import UserCode
from .vocabulary import AdapterVocabulary

_working_folder: list[Path] = []  # where to go back to, while an adapter that may call os.chdir is loading


def load_adapter(
    adapter: Adapter | str | os.PathLike[str], weights: str | None = None, device: str = "auto"
) -> Checkpoint:
    """With the device "auto" the module stays where its owner put it, since its code may count on that."""
    chosen = None if device == "auto" else choose_device(device)
    if isinstance(adapter, Adapter):
        if weights is not None:
            raise AttnscopeError(
                tr("Weights are given to an adapter file's load(). This Adapter has its module already.")
            )
        name, code = "adapter", UserCode()
    elif not isinstance(adapter, str | os.PathLike):
        raise AttnscopeError(
            tr("A {type} can't be opened as it is. Describe it with an Adapter.").format(type=type(adapter).__name__)
        )
    else:
        _go_back()  # the last load may have been abandoned
        file = Path(adapter).expanduser().absolute()
        name, (adapter, code) = str(file), _run_file(file, weights)
    if chosen is not None:
        with code.doing(tr("Moving the module to {chosen}").format(chosen=chosen)):
            adapter.module.to(chosen)
    place = next((each.device for each in adapter.module.parameters()), chosen or torch.device("cpu"))

    vocabulary = AdapterVocabulary(adapter, code, "target")
    source_vocabulary = vocabulary if adapter.decoder_only else AdapterVocabulary(adapter, code, "source")
    probe = calibrate(Runner(adapter, code, place), source_vocabulary, vocabulary)
    about = About(description=f"{type(adapter.module).__name__}, run by its own code")
    defaults = {"max_steps": min(adapter.max_steps, ASSUMED_LIMIT)} if adapter.max_steps else {}
    return Checkpoint(name, probe, source_vocabulary, vocabulary, about, defaults=defaults, weights=weights)


def _run_file(file: Path, weights: str | None) -> tuple[Adapter, UserCode]:
    if not file.is_file():
        raise AttnscopeError(tr("There is no adapter file {file}.").format(file=file))
    arguments = [] if weights is None else [str(Path(weights).expanduser().absolute())]
    if arguments and not Path(arguments[0]).exists():
        raise AttnscopeError(tr("There is no weights file {file}.").format(file=arguments[0]))
    code = UserCode(neighbours := Neighbours(file))
    _working_folder[:] = [Path.cwd()]
    try:
        with code.doing(tr("Importing {name}").format(name=file.name)):
            load = getattr(neighbours.run_file(), "load", None)
        if not callable(load):
            raise AttnscopeError(
                tr("{name} is not an adapter: it has no load() that returns an Adapter.").format(name=file.name)
            )
        try:
            inspect.signature(load).bind(*arguments)
        except TypeError:
            message = (
                tr("The load() of {name} takes no weights file. Write it as load(weights).")
                if arguments
                else tr("The load() of {name} needs --weights FILE.")
            )
            raise AttnscopeError(message.format(name=file.name)) from None
        with code.doing(tr("The load() of {name}").format(name=file.name)):
            adapter = load(*arguments)
    finally:
        _go_back()
    if not isinstance(adapter, Adapter):
        raise AttnscopeError(
            tr("The load() of {name} must return an Adapter, not {type}.").format(
                name=file.name, type=type(adapter).__name__
            )
        )
    return adapter, code


def _go_back() -> None:
    with suppress(IndexError, OSError):
        os.chdir(_working_folder.pop())
