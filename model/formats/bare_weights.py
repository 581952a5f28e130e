"""What a file of weights, and the files near it, say of their model. Nothing of the user's is run."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..support.errors import AttnscopeError
from ..support.language import tr
from . import series, series_names
from .constructor import saved_settings
from .model_source import FOLDERS_UP, ModelSource, find_model
from .saved_state import Keys, StandIn, read_saved, states_in, unwrapped
from .saved_vocabulary import SavedVocabulary, vocabularies_near
from .tensor_sizes import SOURCE, TARGET, Sizes, sizes_of


@dataclass(frozen=True)
class Found:
    file: Path
    places: list[Keys]  # of its state dicts, the model's first
    wrapped: bool  # whether the names had a wrapper's prefix
    whole: str | None  # the class, if the module itself was saved
    sizes: Sizes
    settings: dict[str, Any]
    source: ModelSource | None
    vocabularies: tuple[SavedVocabulary | None, SavedVocabulary | None]  # the source's and the target's

    @property
    def home(self) -> Path:
        """Where its adapter best goes."""
        return self.source.root if self.source else self.file.parent

    @property
    def decoder_only(self) -> bool:
        forward = self.source and self.source.forward
        return bool(self.sizes.decoder_layers and not self.sizes.encoder_layers) or len(forward or "..") == 1


def look_at(weights: Path) -> Found:
    file = _one_of(weights) if weights.is_dir() else weights
    saved = read_saved(file)
    states = states_in(saved, file)
    stored = next(iter(states.values()))
    state = unwrapped(stored)
    sizes, source = sizes_of(state), find_model(file.parent, state)
    near = vocabularies_near(saved, [file.parent, source.root if source else file.parent.parent])
    sides = (sizes.source_vocabulary, SOURCE, TARGET), (sizes.target_vocabulary, TARGET, SOURCE)
    source_vocabulary, vocabulary = (_fitting(near, *side) for side in sides)
    whole = type(saved).__name__ if isinstance(saved, StandIn) else None
    settings, wrapped = saved_settings(saved, file.parent), state.keys() != stored.keys()
    for other in series.weight_series(weights)[:1] if weights.is_dir() else ():  # best.pt is often the barest of them
        with suppress(AttnscopeError):
            settings = saved_settings(read_saved(other), other.parent) | settings
    return Found(file, list(states), wrapped, whole, sizes, settings, source, (source_vocabulary, vocabulary))


def adapters_near(weights: Path) -> list[Path]:
    """Files that are adapters by their names, the nearest first. Only the user may choose to run one."""
    folder = weights if weights.is_dir() else weights.parent
    return [file for each in [folder, *folder.parents[:FOLDERS_UP]] for file in sorted(each.glob("adapter*.py"))]


def _one_of(folder: Path) -> Path:
    if not (members := series.weight_series(folder) or series.weights_in(folder)):
        raise AttnscopeError(tr("{folder} holds no files of weights.").format(folder=folder))
    member = next((each for each in members if series_names.is_best(each.name)), members[-1])
    return series.model_file(member) or member


def _fitting(
    near: list[SavedVocabulary], size: int | None, side: re.Pattern[str], other: re.Pattern[str]
) -> SavedVocabulary | None:
    """None if two different ones would fit, and their names don't say which."""
    fitting = [each for each in near if len(each.labels) == size]
    named = [each for each in fitting if side.search(each.name)] or [e for e in fitting if not other.search(e.name)]
    return named[0] if len({tuple(each.labels) for each in named}) == 1 else None
