"""The curves that a training left behind: in transformers' trainer_state.json, or in the names of its files."""

import math
import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import Any, TypeGuard

from msgspec import Struct

from ..checkpoint.timeline import Timeline, Validation
from ..support.files import read_json
from .series_names import scores_in

STATE = "trainer_state.json"
_RISES = re.compile(r"acc|bleu|chrf|rouge|meteor|comet|f1|exact|precision|recall|reward", re.IGNORECASE)
_FALLS = re.compile(r"loss|ppl|perplexity|(?<![a-z])[wct]er(?![a-z])|error", re.IGNORECASE)


class TrainerState(Struct):
    log_history: list[dict[str, Any]] = []
    best_model_checkpoint: str | None = None
    best_metric: float | None = None

    def curve(self, key: str) -> dict[int, float]:
        # After the training's summary, an evaluation is logged at the last step, though it may be of the best model.
        during = takewhile(lambda entry: "train_runtime" not in entry, self.log_history)
        numbers = [(entry.get("step"), entry.get(key)) for entry in during]
        kept = {int(x): y for x, y in numbers if _is_number(x) and _is_number(y)}
        return dict(sorted(kept.items()))

    @property
    def best_folder(self) -> str | None:
        return self.best_model_checkpoint and PureWindowsPath(self.best_model_checkpoint).name  # either slash


def _is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and math.isfinite(value)


class _Losses(Struct):
    losses: tuple[tuple[int, float], ...] = ()


class _ConfigLosses(Struct):
    training: _Losses | None = None


def read_state(folders: list[Path]) -> TrainerState | None:
    """The one that goes furthest, of the last two folders that have one."""
    states = []
    for file in [file for folder in folders if (file := folder / STATE).is_file()][-2:]:
        states.append(read_json(file, TrainerState))
    return max(states, key=lambda state: len(state.log_history), default=None)


def with_log(timeline: Timeline, paths: list[Path], state: TrainerState | None) -> Timeline:
    """`paths` are those of the snapshots."""
    if state:
        losses = tuple(state.curve("loss").items())
        return replace(timeline, losses=losses, validation=_logged_validation(timeline, state))
    if (config := paths[-1] / "config.json").is_file() and (training := read_json(config, _ConfigLosses).training):
        return replace(timeline, losses=training.losses)
    scores = [scores_in(path.stem if path.is_file() else path.name) for path in paths]
    losses = timeline.validated("loss", False, [each.get("loss") for each in scores]).curve
    # A bare "loss" may well be the training's own, which can't say what to keep.
    measures = [name for each in scores for name in each if name.startswith("val_") or name in ("bleu", "chrf")]
    if not measures:
        return replace(timeline, losses=losses)
    values = [each.get(measures[0]) for each in scores]
    validation = timeline.validated(measures[0], bool(_RISES.search(measures[0])), values)
    return replace(timeline, losses=losses, validation=validation)


def _logged_validation(timeline: Timeline, state: TrainerState) -> Validation | None:
    keys = dict.fromkeys(key for entry in state.log_history for key in entry if key.startswith("eval_"))
    curves = {key: curve for key in keys if (curve := state.curve(key))}
    chosen_by = [key for key, curve in curves.items() if state.best_metric in curve.values()]
    by_name = [key for pattern in (_FALLS, _RISES) for key in curves if pattern.search(key)]
    if not (key := next(iter(chosen_by + by_name), None)):
        return None
    curve = curves[key]
    rises = not _FALLS.search(key)
    if chosen_by and len(set(curve.values())) > 1 and state.best_metric in (min(curve.values()), max(curve.values())):
        rises = state.best_metric == max(curve.values())
    values = tuple(curve.get(each.step) if each.numbered else None for each in timeline.snapshots)
    kept = next((index for index, each in enumerate(timeline.snapshots) if each.file == state.best_folder), None)
    return Validation(key, rises, tuple(curve.items()), values, kept)
