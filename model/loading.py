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
LORA_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")


def load(
    checkpoint: "str | os.PathLike[str] | Adapter" = "en-de",
    device: str = "auto",
    weights: str | None = None,
    tokenizer: str | os.PathLike[str] | None = None,
) -> Checkpoint:
    """Open a bundled name, a folder, a Hugging Face id, an untrained preset or an adapter.

    NAME@STEP opens a snapshot. `weights` is the file that an adapter's `load` is given. `tokenizer` is a folder or a
    Hugging Face id, for a Hugging Face model that was saved without its own.
    """
    tokenizer = None if tokenizer is None else os.fspath(tokenizer)
    if not isinstance(checkpoint, str | os.PathLike) or os.fspath(checkpoint).endswith(".py"):
        from .probe.loading import load_adapter

        _refuse_tokenizer(tr("an adapter"), tokenizer)
        return load_adapter(checkpoint, weights, device)
    if weights is not None:
        raise AttnscopeError(
            tr("--weights goes with an adapter (a .py file), and {name} is not one.").format(name=os.fspath(checkpoint))
        )
    chosen = choose_device(device)
    name, step = split_snapshot(os.fspath(checkpoint))
    if isinstance(checkpoint, str):  # a Path always means a folder
        if name in BUNDLED:
            return _load_folder(name, bundled_folder(name), step, chosen, tokenizer)
        if name.partition(":")[0] in PRESETS:
            _refuse_tokenizer(name, tokenizer)
            return untrained_by_name(name, device)
        if is_hub_id(name):
            return _load_folder(name, hub.fetch(name), step, chosen, tokenizer)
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
    return _load_folder(str(path), path, step, chosen, tokenizer)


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
    own = (*native.FILES, *layout.WEIGHTS, *layout.CONFIGS, *LORA_WEIGHTS)
    return path.is_file() and path.name in own and series.is_model(path.parent)


def _refuse_tokenizer(name: str, tokenizer: str | None) -> None:
    if tokenizer is not None:
        raise AttnscopeError(
            tr("--tokenizer is for a Hugging Face model, and {name} brings its own tokens.").format(name=name)
        )


def _load_folder(name: str, folder: Path, step: int | None, device: torch.device, tokenizer: str | None) -> Checkpoint:
    config = read_json(folder / "config.json", dict[str, Any]) if (folder / "config.json").exists() else None
    if config and config.get("format") == native.FORMAT:
        _refuse_tokenizer(name, tokenizer)
        return native.read(name, folder, config, step, device)
    if not series.is_model(folder):
        if not (members := series.members(folder)):
            raise AttnscopeError(tr("{folder} is not a checkpoint: it has no config.json.").format(folder=folder))
        member, timeline = series.pick(name, members, step)
        loaded = _load_folder(str(member), member, None, device, tokenizer)
        return replace(loaded, name=timeline.snapshots[timeline.current].name, timeline=timeline)
    if step is not None:
        raise AttnscopeError(tr("{name} has no snapshots.").format(name=name))
    return pretrained.read(name, folder, device, tokenizer)
