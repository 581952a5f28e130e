"""Opening a checkpoint by whatever the user calls it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from .checkpoint.catalog import BUNDLED, PRESETS, bundled_folder, is_hub_id, split_snapshot
from .checkpoint.checkpoint import Checkpoint
from .formats import native, series
from .formats.huggingface import hub, layout, pretrained
from .formats.untrained import untrained_by_name
from .support.devices import choose_device
from .support.errors import AttnscopeError, NeedsAdapterError
from .support.files import read_json
from .support.language import tr

if TYPE_CHECKING:
    from .probe.adapter import Adapter

BARE_WEIGHTS = (".pt", ".pth", ".ckpt", ".bin", ".safetensors")


def load(
    checkpoint: "str | os.PathLike[str] | Adapter" = "en-de", device: str = "auto", weights: str | None = None
) -> Checkpoint:
    """Open a bundled name, a folder, a Hugging Face id, an untrained preset or an adapter.

    NAME@STEP opens a snapshot. `weights` is the file that an adapter's `load` is given.
    """
    if not isinstance(checkpoint, str | os.PathLike) or os.fspath(checkpoint).endswith(".py"):
        from .probe.loading import load_adapter

        return load_adapter(checkpoint, weights, device)
    if weights is not None:
        raise AttnscopeError(
            tr("--weights goes with an adapter (a .py file), and {name} is not one.").format(name=os.fspath(checkpoint))
        )
    chosen = choose_device(device)
    name, step = split_snapshot(os.fspath(checkpoint))
    if isinstance(checkpoint, str):  # a Path always means a folder
        if name in BUNDLED:
            return _load_folder(name, bundled_folder(name), step, chosen)
        if name.partition(":")[0] in PRESETS:
            return untrained_by_name(name, device)
        if is_hub_id(name):
            return _load_folder(name, hub.fetch(name), step, chosen)
    path = Path(name).expanduser().absolute()
    if is_bare_weights(path):
        raise needs_adapter(path)
    if _stands_for_its_folder(path):
        path = path.parent
    if path.is_file():
        raise AttnscopeError(
            tr(
                "{name} is a file. A checkpoint is a folder with config.json, model.safetensors and tokenizer.json."
            ).format(name=name)
        )
    if not name or not path.is_dir():
        raise AttnscopeError(
            tr(
                "There is no checkpoint “{name}”. Give a folder, a Hugging Face id such as google-t5/t5-small, or "
                "one of {list}."
            ).format(name=name, list=", ".join([*BUNDLED, *PRESETS]))
        )
    return _load_folder(str(path), path, step, chosen)


def is_bare_weights(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in BARE_WEIGHTS and not _stands_for_its_folder(path)


def needs_adapter(weights: Path) -> NeedsAdapterError:
    return NeedsAdapterError(
        tr(
            "{name} holds weights, but not the code that uses them or the tokenizer, and models with the same "
            "tensors often compute different attention. An adapter, a short Python file that builds your "
            "model, lets attnscope run your own code: give it with -c, and this file with --weights."
        ).format(name=weights.name),
        weights=str(weights),
    )


def _stands_for_its_folder(path: Path) -> bool:
    return path.is_file() and (path.parent / "config.json").is_file() and path.name in (*native.FILES, *layout.WEIGHTS)


def _load_folder(name: str, folder: Path, step: int | None, device: torch.device) -> Checkpoint:
    config = read_json(folder / "config.json", dict[str, Any]) if (folder / "config.json").exists() else None
    if config and config.get("format") == native.FORMAT:
        return native.read(name, folder, config, step, device)
    if config is None and (members := series.members(folder)):
        member, timeline = series.pick(name, members, step)
        loaded = _load_folder(str(member), member, None, device)
        return replace(loaded, name=timeline.snapshots[timeline.current].name, timeline=timeline)
    if config is None:
        raise AttnscopeError(tr("{folder} is not a checkpoint: it has no config.json.").format(folder=folder))
    if step is not None:
        raise AttnscopeError(tr("{name} has no snapshots.").format(name=name))
    return pretrained.read(name, folder, device)
