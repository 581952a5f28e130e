"""A folder of checkpoints from one training, such as checkpoint-500, checkpoint-1000, read as a timeline."""

import math
import re
from pathlib import Path

from msgspec import Struct

from ..checkpoint.timeline import Snapshot, Timeline
from ..support.errors import AttnscopeError
from ..support.files import read_json, reading
from ..support.language import tr
from .huggingface.layout import CONFIGS


class _Logged(Struct):
    step: int = 0
    loss: float = math.nan


class _TrainerState(Struct):
    """What transformers' Trainer leaves in each checkpoint."""

    log_history: list[_Logged] = []


class _Losses(Struct):
    losses: tuple[tuple[int, float], ...] = ()


class _ConfigLosses(Struct):
    training: _Losses | None = None


def is_model(folder: Path) -> bool:
    return any((folder / config).is_file() for config in CONFIGS)


def members(folder: Path) -> dict[int, Path]:
    """The checkpoints inside `folder`, by the last number in their names."""
    found: dict[int, Path] = {}
    with reading(folder):
        models = sorted(filter(is_model, folder.glob("[!.]*")))  # a save in progress is hidden
    for model in models:
        numbers = re.findall(r"\d+", model.name)
        if numbers and (other := found.setdefault(int(numbers[-1]), model)) != model:
            raise AttnscopeError(
                tr("{other} and {folder} end in the same number, so their order is unclear.").format(
                    other=other, folder=model
                )
            )
    return dict(sorted(found.items()))


def pick(name: str, members: dict[int, Path], step: int | None) -> tuple[Path, Timeline]:
    steps = list(members)
    step = steps[-1] if step is None else step
    if step not in members:
        raise AttnscopeError(
            tr("{name} has no snapshot at step {step}. It has: {list}.").format(
                name=name, step=step, list=", ".join(map(str, steps))
            )
        )
    snapshots = tuple(Snapshot(each, name if each == steps[-1] else f"{name}@{each}") for each in steps)
    return members[step], Timeline(snapshots, steps.index(step), _losses(members[steps[-1]]))


def _losses(folder: Path) -> tuple[tuple[int, float], ...]:
    if (folder / "trainer_state.json").exists():
        logged = read_json(folder / "trainer_state.json", _TrainerState).log_history
        return tuple((entry.step, entry.loss) for entry in logged if math.isfinite(entry.loss))
    if not (folder / "config.json").exists():
        return ()
    training = read_json(folder / "config.json", _ConfigLosses).training
    return training.losses if training else ()
