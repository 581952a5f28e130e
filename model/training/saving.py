"""Saving a training as a checkpoint folder, and resuming from one."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch
from safetensors import safe_open
from safetensors.torch import save

from ..checkpoint.tokens import Pair
from ..formats import native
from ..formats.weights import read_weights
from ..support.errors import AttnscopeError
from ..support.files import read_json, reading
from ..support.language import tr
from .folder import CARD, RESUME, check_replaceable, claimed, replace_checkpoint
from .recipe import Recipe
from .trainer import Training


class OccupiedError(AttnscopeError):
    """The folder holds a checkpoint, which may be replaced if the user says so."""


def check_free(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that can't be saved to, or whose contents saving would destroy."""
    check_replaceable(folder)
    with reading(folder):
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return
    if not native.is_checkpoint(folder):
        raise AttnscopeError(
            tr("{folder} exists and is not an attnscope checkpoint. Choose a new or empty folder.").format(
                folder=folder
            )
        )
    if not overwrite and (folder / RESUME).exists():
        raise OccupiedError(
            f"{folder} holds an unfinished training with other pairs or settings. "
            "Repeat its command to resume it, choose another folder, or pass --overwrite."
        )
    if not overwrite:
        raise OccupiedError(
            tr("{folder} already holds a checkpoint. Choose another folder, or pass --overwrite.").format(folder=folder)
        )


def resume(folder: Path, pairs: Sequence[Pair], recipe: Recipe, device: torch.device) -> Training | None:
    """The unfinished training in `folder`, if it has these pairs and this recipe."""
    path = folder / RESUME
    if not path.exists():
        return None
    with reading(path):
        with safe_open(path, "pt") as file:
            notes = file.metadata()
        if notes["fingerprint"] != fingerprint(pairs, recipe):
            return None
        architecture = read_json(folder / native.CONFIG, native.Config).architecture
        training = Training(pairs, recipe, device, native.read_vocabularies(folder, architecture))
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for key, tensor in read_weights(path).items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = tensor
        training.restore(groups.pop("model"), groups.pop("log")["losses"].tolist(), float(notes["seconds"]))
        moments = {int(key[9:]): groups.pop(key) for key in list(groups) if key.startswith("optimizer")}
        training.optimizer.load_state_dict(training.optimizer.state_dict() | {"state": moments})
        training.snapshots = {int(key.removeprefix("snapshot")): weights for key, weights in groups.items()}
    return training


def save_training(training: Training, folder: Path, *, replace: bool = False, resumable: bool = True) -> None:
    """Write the checkpoint as it stands. The folder then holds the old one or the new one, never a mixture.

    An existing checkpoint is replaced only with `replace`. Other files that the user put beside it stay.
    """
    with claimed(folder):
        check_free(folder, replace)
        replace_checkpoint(folder, _files(training, folder.resolve().name, resumable))


def _files(training: Training, name: str, resumable: bool) -> dict[str, bytes]:
    recipe = training.recipe
    history = native.TrainingRecord(
        seed=recipe.seed,
        step=training.step,
        mistake=recipe.mistake,
        snapshots=tuple(sorted(set(training.snapshots) - {training.step})),
        losses=training.curve(),
    )
    config = native.Config(architecture=training.model.config, about=training.about(), training=history)
    snapshots = training.snapshots | {training.step: training.weights()}
    dtype = getattr(torch, recipe.store)
    files = {CARD: _card(training, name).encode()}
    if resumable and not training.finished:
        files[RESUME] = _resume_file(training)
    return files | native.serialize(config, training.source_vocabulary, training.vocabulary, snapshots, dtype)


def _resume_file(training: Training) -> bytes:
    groups = {"model": training.weights(), "log": {"losses": torch.tensor(training.losses)}}
    groups |= {f"snapshot{step}": weights for step, weights in training.snapshots.items()}
    groups |= {f"optimizer{index}": state for index, state in training.optimizer.state_dict()["state"].items()}
    tensors = {f"{group}/{name}": tensor.cpu() for group, named in groups.items() for name, tensor in named.items()}
    return save(
        tensors, {"fingerprint": fingerprint(training.pairs, training.recipe), "seconds": str(training.seconds)}
    )


def fingerprint(pairs: Sequence[Pair], recipe: Recipe) -> str:
    # The extra files' contents are in `pairs`; their paths depend on the working folder.
    return hashlib.sha256(msgspec.json.encode([pairs, recipe.changed(extra_pairs=[])])).hexdigest()


def _card(training: Training, name: str) -> str:
    recipe = msgspec.structs.asdict(training.recipe)
    recipe["extra_pairs"] = [Path(path).name for path in training.recipe.extra_pairs]
    settings = [f"{key} = {msgspec.json.encode(value).decode()}" for key, value in recipe.items() if value is not None]
    parameters = sum(parameter.numel() for parameter in training.model.parameters())
    lines = [
        f"# {name}\n",
        f"{parameters:,} parameters. Trained by `attnscope train` on "
        f"{len(training.pairs):,} pairs for {training.step:,} steps, in {training.seconds:,.0f} s on "
        f"{training.model.device.type.upper()}, with this recipe:\n",
        "```toml",
        *settings,
        "```\n",
    ]
    return "\n".join(lines)
