"""Reading what a training script saved, whatever else it put beside the weights. Nothing in the file is run."""

import os
import re
import zipfile
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..support.errors import AttnscopeError
from ..support.files import reading
from ..support.language import tr
from .weights import Weights, read_weights

Keys = tuple[Any, ...]  # the way down through nested dictionaries
DEPTH = 3
_USUAL = re.compile(r"model|state_dict|net|weights|module", re.IGNORECASE)
_UNUSUAL = re.compile(r"(?<![a-z])ema|optim|average|swa", re.IGNORECASE)


class StandIn:
    """Takes the place of an object whose class is never imported. It only keeps the object's attributes."""

    def __new__(cls, *_arguments: Any) -> Any:
        # torch fills only its own kinds of dictionary
        return OrderedDict() if cls.__name__.lower().endswith("dict") else super().__new__(cls)

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            vars(self).update({key: value for key, value in state.items() if isinstance(key, str)})


def read_saved(file: str | os.PathLike[str]) -> Any:
    """All that torch.save or safetensors wrote, on the CPU. An object such as a Namespace comes as its attributes."""
    path = Path(file).expanduser()
    if path.suffix.lower() == ".safetensors":
        return read_weights(path)
    with reading(path):
        zipped = zipfile.is_zipfile(path)
        foreign = torch.serialization.get_unsafe_globals_in_checkpoint(path) if zipped else ["argparse.Namespace"]
        stand_ins: list[Any] = [(type(name.rpartition(".")[2], (StandIn,), {}), name) for name in foreign]
        try:
            with torch.serialization.safe_globals(stand_ins):
                return torch.load(path, map_location="cpu", weights_only=True, mmap=zipped)
        except OSError:
            raise
        except Exception as error:  # torch's own message advises running the file
            raise AttnscopeError(
                tr(
                    "{path} is damaged, or holds something that can't be read without running it. "
                    "torch.save(model.state_dict(), …) writes a file that can."
                ).format(path=path)
            ) from error


def read_state(file: str | os.PathLike[str], *keys: Any) -> Weights:
    """A file's state dict: the one under `keys`, or else the model's, wherever it is. Wrappers' prefixes go."""
    states = states_in(read_saved(file), file)
    if keys and keys not in states:
        raise AttnscopeError(
            tr("{path} has no weights under {keys}. It has them under: {list}.").format(
                path=file, keys=list(keys), list=", ".join(str(list(each)) for each in states)
            )
        )
    return unwrapped(states[keys or next(iter(states))])


def states_in(saved: Any, origin: str | os.PathLike[str]) -> dict[Keys, Weights]:
    """Every state dict in it, the likeliest to be the model's first."""

    def rank(found: tuple[Keys, Weights]) -> tuple[bool, bool, int]:
        name = " ".join(map(str, found[0]))
        return bool(_UNUSUAL.search(name)), bool(name) and not _USUAL.search(name), -len(found[1])

    if not (states := dict(sorted(_states(saved, ()), key=rank))):
        raise AttnscopeError(tr("{path} holds no weights of a model.").format(path=origin))
    return states


def unwrapped(state: Weights) -> Weights:
    return dict(zip(plain_names(state), state.values()))


def plain_names(names: Iterable[str]) -> list[str]:
    """Without the prefixes of torch.compile and DataParallel. A "module." that only some names have is the model's."""
    plain = [re.sub(r"(?<![^.])_orig_mod\.", "", name) for name in names]
    while plain and all(name.startswith("module.") for name in plain):
        plain = [name.removeprefix("module.") for name in plain]
    return plain


def _states(value: Any, keys: Keys) -> Iterator[tuple[Keys, Weights]]:
    if isinstance(value, StandIn) and (state := dict(_of_module(value, ""))):
        yield keys, state
    elif isinstance(value, dict):
        tensors = {name: each for name, each in value.items() if isinstance(name, str) and isinstance(each, Tensor)}
        if tensors and len(tensors) == len(value) and "exp_avg" not in tensors:
            yield keys, tensors
        elif len(keys) < DEPTH and "param_groups" not in value:  # which an optimizer has
            for key, each in value.items():
                yield from _states(each, (*keys, key))


def _of_module(module: StandIn, prefix: str) -> Iterator[tuple[str, Tensor]]:
    """The state dict of a module that was saved whole."""
    own = vars(module)
    for name, weight in {**own.get("_parameters", {}), **own.get("_buffers", {})}.items():
        if isinstance(weight, Tensor) and name not in own.get("_non_persistent_buffers_set", ()):
            yield prefix + name, weight
    for name, part in own.get("_modules", {}).items():
        if isinstance(part, StandIn):
            yield from _of_module(part, f"{prefix}{name}.")
