"""The tensors in a model's files, read one at a time so that the files are never in memory beside the model."""

import pickle
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

from ...support.errors import AttnscopeError
from ...support.files import reading
from ...support.language import tr
from ..saved_state import plain_names


class _Lazy(Mapping[str, Tensor]):
    _readers: dict[str, Callable[[], Tensor]]

    def __getitem__(self, name: str) -> Tensor:
        return self._readers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


class Stored(_Lazy):
    """A tensor may be a view of its file, so whoever keeps one must copy it."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._readers = {}
        for path in paths:
            with reading(path):
                readers = _safetensors(path) if path.suffix == ".safetensors" else _pickled(path)
            for name, reader in zip(plain_names(readers), readers.values()):
                if self._readers.setdefault(name, reader) is not reader:
                    raise AttnscopeError(
                        tr("{folder} holds the tensor {name} twice.").format(folder=path.parent, name=name)
                    )


class Unprefixed(_Lazy):
    def __init__(self, tensors: Mapping[str, Tensor], prefix: str) -> None:
        self._readers = {name.removeprefix(prefix): partial(tensors.__getitem__, name) for name in tensors}


def _safetensors(path: Path) -> dict[str, Callable[[], Tensor]]:
    def read(name: str) -> Tensor:
        # Mapped anew for each tensor, so that its pages are given back with it.
        with reading(path), safe_open(path, "pt") as file:
            return file.get_tensor(name)

    with safe_open(path, "pt") as file:
        return {name: partial(read, name) for name in file.offset_keys()}


def _pickled(path: Path) -> dict[str, Callable[[], Tensor]]:
    try:
        tensors = torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
    except pickle.UnpicklingError as error:  # torch's message goes on to advise running the file's code
        raise AttnscopeError(
            tr("{path} is damaged, or holds more than tensors. Opening it could run code, so attnscope won't.").format(
                path=path
            )
        ) from error
    if not isinstance(tensors, dict) or not all(isinstance(tensor, Tensor) for tensor in tensors.values()):
        raise AttnscopeError(
            tr("{path} is not a state dict: it must hold tensors by name, and nothing else.").format(path=path)
        )
    return {str(name): tensor.detach for name, tensor in tensors.items()}
