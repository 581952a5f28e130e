"""A folder of checkpoints or weight files from one training, such as checkpoint-500, checkpoint-1000, as a timeline."""

import filecmp
import re
from dataclasses import replace
from pathlib import Path

from ..checkpoint.catalog import BARE_WEIGHTS
from ..checkpoint.timeline import Snapshot, Timeline
from ..support.errors import AttnscopeError
from ..support.files import reading
from ..support.language import tr
from . import series_names as names
from .huggingface import layout
from .training_log import read_state, with_log

MODEL_FILES = (*layout.WEIGHTS, *layout.LORA_WEIGHTS)
FINAL = "final"  # the key of the model at the top of a Trainer's folder
_TRAINERS = re.compile(r"checkpoint[-_]\d+")
# What lies beside weights, with the same suffixes. The last is a shard.
_NO_WEIGHTS = re.compile(
    r"optim|sched|scaler|rng_state|random_states|training_args|vocab|tokeniz|^(train|val|valid|dev|test|data)$|\d-of-\d",
    re.IGNORECASE,
)


def is_model(folder: Path) -> bool:
    return any((folder / config).is_file() for config in layout.CONFIGS)


def models_in(folder: Path) -> list[Path]:
    """The folders of a series, or none. A model at the top of a Trainer's folder comes last."""
    inside = [each for each in _entries(folder) if is_model(each)]
    if not is_model(folder):
        return _in_order([each for each in inside if _has_place(each.name)])
    inside = _in_order([each for each in inside if _TRAINERS.fullmatch(each.name)])
    return [*inside, folder] if inside and model_file(folder) else inside


def weights_in(folder: Path) -> list[Path]:
    """All that may be a model's weights: files, and a Trainer's folders."""
    files = [each for each in _entries(folder) if each.suffix.lower() in BARE_WEIGHTS and each.is_file()]
    saved = [each for each in _entries(folder) if _TRAINERS.fullmatch(each.name) and model_file(each)]
    return _in_order([each for each in files if not _NO_WEIGHTS.search(each.stem)] + saved)


def weight_series(folder: Path) -> list[Path]:
    """Those of one training, or none: an adapter may also take a folder whole, with encoder.pt and decoder.pt."""
    found = weights_in(folder)
    patterns = {re.sub(r"\d+", "", _stem(each)) for each in found if names.has_number(_stem(each))} | {""}
    usual = {"model", "pytorch_model", "checkpoint", "ckpt", "weights", *(each.strip("-_.") for each in patterns)}
    placed = [each for each in found if _has_place(_stem(each))]
    return [each for each in found if each in placed or each.stem in usual] if placed else []


def given_to_adapter(member: Path) -> Path:
    """A Trainer saves a plain torch module as a folder with one file of weights."""
    return member if member.is_file() or is_model(member) else model_file(member) or member


def in_numeric_order(paths: list[str]) -> list[str]:
    """Paths as a wildcard gives them, with epoch_10 before epoch_2, put right. Any other list stays as it is."""
    found = [Path(each) for each in paths]
    if not all(each.exists() for each in found) or sum(names.has_number(str(each)) for each in found) < 2:
        return paths
    if len({each.parent for each in found}) > 1:
        return sorted(paths, key=names.natural)
    stems = [_stem(each) for each in found]
    return [paths[index] for index in names.order(stems)] if any(map(names.has_number, stems)) else paths


def pick(name: str, folder: Path, members: list[Path], key: int | str | None) -> tuple[Path, Timeline]:
    """The member that `name`@`key` means. With no key: the final model, or else the latest."""
    state = read_state([*members, folder] if folder not in members else members)
    inside = [each for each in members if each != folder]
    unit, numbers = names.numbered([_stem(each) for each in inside])
    steps = dict(zip(inside, numbers))
    last_step = max(filter(None, numbers), default=0)
    latest = [each for each in inside if steps[each] is not None][-1:]
    usual = [*inside, *latest, *(each for each in inside if steps[each] is None and names.is_last(_stem(each)))][-1]
    if folder in members:  # often a copy of the last checkpoint, or of the best
        copied = [*latest, *(each for each in inside if state and each.name == state.best_folder)]
        usual = next((each for each in copied if _same_weights(each, folder)), folder)
        members = members if usual == folder else inside

    keys = [FINAL if each == folder else _key(each, steps[each], inside) for each in members]
    snapshots = tuple(
        Snapshot(
            last_step if (step := steps.get(each)) is None else step,
            name if each == usual else f"{name}@{own_key}",
            "" if each == folder else each.name,
            numbered=step is not None,
        )
        for each, own_key in zip(members, keys)
    )
    timeline = with_log(Timeline(snapshots, unit="step" if state else unit), members, state)
    best = timeline.validation and timeline.validation.best
    places = {None: members.index(usual), FINAL: members.index(usual), "best": best}
    if (current := (places | {each: index for index, each in enumerate(keys)}).get(key)) is None:
        raise AttnscopeError(
            tr("{name} has no snapshot “{key}”. It has: {list}.").format(
                name=folder, key=key, list=", ".join(map(str, keys))
            )
        )
    return members[current], replace(timeline, current=current)


def _entries(folder: Path) -> list[Path]:
    with reading(folder):
        return sorted(folder.glob("[!.]*"))  # a save in progress is hidden


def _stem(path: Path) -> str:
    return path.stem if path.suffix.lower() in BARE_WEIGHTS else path.name


def _has_place(stem: str) -> bool:
    return bool(re.search(r"\d", stem)) or names.is_best(stem) or names.is_last(stem)


def _in_order(paths: list[Path]) -> list[Path]:
    return [paths[index] for index in names.order([_stem(each) for each in paths])]


def _key(member: Path, step: int | None, members: list[Path]) -> int | str:
    if step is not None:
        return step
    unclear = _stem(member).isdecimal() or sum(_stem(each) == _stem(member) for each in members) > 1
    return (member.name if unclear else _stem(member)).replace("@", "_")


def model_file(folder: Path) -> Path | None:
    return next((file for name in MODEL_FILES if (file := folder / name).is_file()), None)


def _same_weights(one: Path, other: Path) -> bool:
    first, second = model_file(one), model_file(other)
    if not (first and second) or first.suffix == ".json":  # an index of shards is the same for any weights
        return False
    with reading(first):
        return filecmp.cmp(first, second, shallow=False)
