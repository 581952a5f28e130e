"""Which checkpoints may be opened when it is a file, and not the user, that names them; and which take a download."""

import os
from contextlib import suppress
from pathlib import Path

from ..checkpoint.catalog import BUNDLED, PRESETS, is_hub_id, split_snapshot
from ..support.errors import AttnscopeError
from . import native, series
from .huggingface import hub, sources


def is_code(name: str) -> bool:
    return name.lower().rstrip("/\\. ").endswith(".py") or ".py@" in name.lower()


def needs_download(name: str, tokenizer: str | None = None) -> bool:
    """Of the model itself, or of what its folder names: a LoRA's base, or a tokenizer."""
    name = split_snapshot(name)[0]
    if name.endswith(".py") or name.partition(":")[0] in (*BUNDLED, *PRESETS):
        return False
    if is_hub_id(name) and not hub.is_cached(name):
        return True
    return any(sources.needs_network(folder, tokenizer) for folder in _folders(name))


def download(name: str, tokenizer: str | None, progress: hub.Progress) -> None:
    if is_hub_id(name := split_snapshot(name)[0]):
        hub.fetch(name, progress)
    for folder in _folders(name):
        if sources.needs_network(folder, tokenizer):
            sources.locate(name, folder, tokenizer, progress)


def opens_unasked(name: str, tokenizer: str | None = None) -> bool:
    """Never an adapter, which is code, and never anything that would take the network."""
    on_another_machine = any(each[:2].replace("\\", "/") == "//" for each in (name, tokenizer or ""))
    return not (is_code(name) or on_another_machine or needs_download(name, tokenizer))


def _folders(name: str) -> list[Path]:
    """The Hugging Face folders on this machine that a name may open."""
    path = hub.cached_folder(name) if is_hub_id(name) else Path(os.path.expanduser(name)).absolute()  # noqa: PTH111
    with suppress(AttnscopeError, OSError, ValueError):  # opening it will say what is wrong
        if folder := path and (path.parent if path.is_file() else path):
            found = series.models_in(folder) or filter(series.is_model, [folder])
            return [each for each in found if not native.is_checkpoint(each)]
    return []
