"""Opening a checkpoint by whatever the user calls it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from .checkpoint.catalog import BARE_WEIGHTS, BUNDLED, PRESETS, bundled_folder, is_hub_id, split_snapshot
from .checkpoint.checkpoint import Checkpoint
from .checkpoint.timeline import Timeline
from .formats import native, series
from .formats.huggingface import hub, layout
from .formats.untrained import untrained_by_name
from .support.devices import choose_device
from .support.errors import AttnscopeError, NeedsAdapterError
from .support.files import read_json
from .support.language import tr

if TYPE_CHECKING:
    from .probe.adapter import Adapter

Name = str | os.PathLike[str]
Key = int | str | None  # of a snapshot


def load(
    checkpoint: Name | Adapter = "en-de",
    device: str = "auto",
    weights: Name | None = None,
    tokenizer: Name | None = None,
) -> Checkpoint:
    """Open a bundled name, a folder, a Hugging Face id, an untrained preset or an adapter.

    NAME@STEP opens a snapshot. `weights` is the file that an adapter's `load` is given, or a folder of them.
    `tokenizer` is a folder or a Hugging Face id, for a Hugging Face model that was saved without its own.
    """
    weights, tokenizer = (None if each is None else os.fspath(each) for each in (weights, tokenizer))
    if not isinstance(checkpoint, str | os.PathLike):
        return _load_adapter(checkpoint, weights, device, tokenizer)
    name, key = split_snapshot(os.fspath(checkpoint))
    if name.endswith(".py"):
        file, timeline = _pick_weights(name, key, weights)
        return replace(_load_adapter(name, file, device, tokenizer), timeline=timeline)
    if weights is not None:
        raise AttnscopeError(
            tr("--weights goes with an adapter (a .py file), and {name} is not one.").format(name=os.fspath(checkpoint))
        )
    chosen = choose_device(device)
    if isinstance(checkpoint, str):  # a Path always means a folder
        if name in BUNDLED:
            return _load_folder(name, bundled_folder(name), key, chosen, tokenizer)
        if name.partition(":")[0] in PRESETS:
            _refuse_tokenizer(name, tokenizer)
            return untrained_by_name(name, device)
        if is_hub_id(name):
            return _load_folder(name, hub.fetch(name), key, chosen, tokenizer)
    path = Path(name).expanduser().absolute()
    if name and is_bare_weights(path):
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
    return _load_folder(str(path), path, key, chosen, tokenizer)


def series_of(name: str, weights: str | None = None) -> Timeline:
    """The snapshots of a folder of checkpoints or of weights, without opening any. For all else, an empty timeline."""
    if name.endswith(".py"):
        return _pick_weights(name, None, weights)[1] if weights and Path(weights).expanduser().is_dir() else Timeline()
    folder = Path(name).expanduser().absolute()
    if name in (*BUNDLED, *PRESETS) or not name or native.is_checkpoint(folder):
        return Timeline()
    return series.pick(str(folder), folder, members, None)[1] if (members := series.models_in(folder)) else Timeline()


def is_bare_weights(path: Path) -> bool:
    """Whether it is a file of weights, or a folder of them, with nothing that says what model they belong to."""
    if path.is_dir():
        return not (_describes_model(path) or series.models_in(path)) and bool(series.weights_in(path))
    return path.is_file() and path.suffix.lower() in BARE_WEIGHTS and not _stands_for_its_folder(path)


def needs_adapter(weights: Path) -> NeedsAdapterError:
    if weights.is_dir() and not series.weight_series(weights) and len(found := series.weights_in(weights)) == 1:
        weights = found[0]
    text = tr(
        "{name} holds weights, but not the code that uses them or the tokenizer, and models with the same "
        "tensors often compute different attention. An adapter, a short Python file that builds your "
        "model, lets attnscope run your own code."
    ).format(name=weights.name)
    if weights.name in layout.WEIGHTS:
        text += " " + tr("A Hugging Face model needs none, but its config.json must lie beside this file.")
    return NeedsAdapterError(text, weights=str(weights))


def _describes_model(folder: Path) -> bool:
    """A training script often keeps its own settings in a config.json, which then has none of these keys."""
    if not (config := folder / "config.json").is_file():
        return series.is_model(folder)
    return not read_json(config, dict[str, Any]).keys().isdisjoint(["format", "model_type", "architectures"])


def _stands_for_its_folder(path: Path) -> bool:
    own = (*native.FILES, *series.MODEL_FILES, *layout.CONFIGS)
    return path.is_file() and path.name in own and _describes_model(path.parent)


def _refuse_tokenizer(name: str, tokenizer: str | None) -> None:
    if tokenizer is not None:
        raise AttnscopeError(
            tr("--tokenizer is for a Hugging Face model, and {name} brings its own tokens.").format(name=name)
        )


def _load_adapter(adapter: str | Adapter, weights: str | None, device: str, tokenizer: str | None) -> Checkpoint:
    from .probe.loading import load_adapter

    _refuse_tokenizer(tr("an adapter"), tokenizer)
    return load_adapter(adapter, weights, device)


def _pick_weights(adapter: str, key: Key, weights: str | None) -> tuple[str | None, Timeline]:
    """What the adapter's `load` is to be given. A snapshot's key may follow either name."""
    given, own_key = split_snapshot(weights or "")
    folder, key = Path(given).expanduser().absolute(), own_key if key is None else key
    if given and (members := series.weight_series(folder)):
        member, timeline = series.pick(str(Path(adapter).expanduser().absolute()), folder, members, key)
        return str(series.given_to_adapter(member)), replace(timeline, weights=str(folder))
    if key is not None:
        raise AttnscopeError(tr("An adapter has snapshots only if --weights is a folder of weight files."))
    return weights, Timeline()


def _load_folder(name: str, folder: Path, key: Key, device: torch.device, tokenizer: str | None) -> Checkpoint:
    if native.is_checkpoint(folder) or not (members := series.models_in(folder)):
        return _load_model(name, folder, key, device, tokenizer)
    member, timeline = series.pick(name, folder, members, key)
    loaded = _load_model(str(member), member, None, device, tokenizer)
    timeline = replace(timeline, tokenizer=tokenizer)
    return replace(loaded, name=timeline.snapshots[timeline.current].name, timeline=timeline)


def _load_model(name: str, folder: Path, key: Key, device: torch.device, tokenizer: str | None) -> Checkpoint:
    config = read_json(folder / "config.json", dict[str, Any]) if (folder / "config.json").exists() else {}
    if config.get("format") == native.FORMAT:
        _refuse_tokenizer(name, tokenizer)
        return native.read(name, folder, config, key, device)
    if not series.is_model(folder):
        raise AttnscopeError(tr("{folder} is not a checkpoint: it has no config.json.").format(folder=folder))
    if key is not None:
        raise AttnscopeError(tr("{name} has no snapshots.").format(name=name))
    from .formats.huggingface import pretrained  # which a bundled model shouldn't wait for

    return pretrained.read(name, folder, device, tokenizer)
