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
from .origin import Origin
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


def resume(
    folder: Path, pairs: Sequence[Pair], recipe: Recipe, device: torch.device, origin: Origin | None = None
) -> Training | None:
    """The unfinished training in `folder`, if it has these pairs, this recipe and this origin."""
    path = folder / RESUME
    if not path.exists():
        return None
    with reading(path):
        with safe_open(path, "pt") as file:
            notes = file.metadata()
        if notes["fingerprint"] != fingerprint(pairs, recipe, origin):
            return None
        architecture = read_json(folder / native.CONFIG, native.Config).architecture
        training = Training(pairs, recipe, device, native.read_vocabularies(folder, architecture), origin)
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
    recipe, origin = training.recipe, training.origin
    past = origin.history if origin else native.TrainingRecord(seed=recipe.seed, step=0)
    own = training.snapshots | {training.step: training.weights()}
    snapshots = {
        past.step + step: native.stored(weights, getattr(torch, recipe.store)) for step, weights in own.items()
    }
    snapshots |= origin.files if origin else {}
    history = native.TrainingRecord(
        seed=past.seed,
        step=max(snapshots),
        mistake=recipe.mistake,
        snapshots=tuple(sorted(snapshots)[:-1]),
        losses=(*past.losses, *((past.step + step, loss) for step, loss in training.curve())),
    )
    config = native.Config(architecture=training.model.config, about=training.about(), training=history)
    files = {CARD: _card(training, name).encode(), native.LEXICON: msgspec.json.encode(training.lexicon)}
    if resumable and not training.finished:
        files[RESUME] = _resume_file(training)
    return files | native.serialize(config, training.source_vocabulary, training.vocabulary, snapshots)


def _resume_file(training: Training) -> bytes:
    groups = {"model": training.weights(), "log": {"losses": torch.tensor(training.losses)}}
    groups |= {f"snapshot{step}": weights for step, weights in training.snapshots.items()}
    groups |= {f"optimizer{index}": state for index, state in training.optimizer.state_dict()["state"].items()}
    tensors = {f"{group}/{name}": tensor.cpu() for group, named in groups.items() for name, tensor in named.items()}
    identity = fingerprint(training.pairs, training.recipe, training.origin)
    return save(tensors, {"fingerprint": identity, "seconds": str(training.seconds)})


def fingerprint(pairs: Sequence[Pair], recipe: Recipe, origin: Origin | None = None) -> str:
    # The extra files' contents are in `pairs`; their paths depend on the working folder.
    settings = msgspec.structs.asdict(recipe.changed(extra_pairs=[]))
    del settings["languages"]  # they change no weight, and format 1 had none
    parts = [pairs, settings, *([origin.checksum] if origin else [])]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def _card(training: Training, name: str) -> str:
    recipe = msgspec.structs.asdict(training.recipe)
    recipe["extra_pairs"] = [Path(path).name for path in training.recipe.extra_pairs]
    settings = [f"{key} = {msgspec.json.encode(value).decode()}" for key, value in recipe.items() if value is not None]
    parameters = sum(parameter.numel() for parameter in training.model.parameters())
    start = f"from {Path(training.origin.checkpoint.name).name} " if training.origin else ""
    data = f"{len(training.pairs):,} {'pairs' if training.recipe.encoder_layers else 'lines'}"
    lines = [
        f"# {name}\n",
        f"{parameters:,} parameters. Trained by `attnscope train` {start}on "
        f"{data} for {training.step:,} steps, in {training.seconds:,.0f} s on "
        f"{training.model.device.type.upper()}, with this recipe:\n",
        "```toml",
        *settings,
        "```\n",
    ]
    return "\n".join(lines)
