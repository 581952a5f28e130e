"""Settings that give a model a fair chance on a file: room for its targets, and the task that it is about."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...checkpoint.checkpoint import Checkpoint
from ...checkpoint.settings import MOST_STEPS, Settings
from ...checkpoint.tokens import Pair
from ...support.errors import AttnscopeError
from ...support.progress import finish
from ...support.remark import Remark, remark
from .corpus import Example, read_corpus, spread

TRIAL_PAIRS = 8
MEASURED_TARGETS = 50  # those with the most characters


def settings_for(
    checkpoint: Checkpoint, lines: Sequence[Example] | None, options: dict[str, Any]
) -> tuple[Settings, list[Remark]]:
    """Whatever is in the user's `options` stands. The notes say what was chosen for them."""
    settings, notes = checkpoint.settings(**options), []
    pairs = [line for line in lines or () if not isinstance(line, str)]
    if pairs and "max_steps" not in options | checkpoint.defaults:
        settings = replace(settings, max_steps=max(settings.max_steps, _steps_for(checkpoint, pairs)))
    if lines and "prefix" not in options and lacks_task(checkpoint, lines[0][0] if pairs else str(lines[0])):
        if not pairs:
            notes.append(task_hint(checkpoint))
        elif prefix := min(("", *checkpoint.about.prefixes), key=lambda each: _loss(checkpoint, pairs, each)):
            settings = replace(settings, prefix=prefix)
            notes.append(remark("prefix chosen", prefix=prefix.strip()))
    return settings, notes


def lacks_task(checkpoint: Checkpoint, text: str) -> bool:
    """Whether the model is told its task by a prefix, and this text has none of them."""
    prefixes = tuple(prefix.strip().lower() for prefix in checkpoint.about.prefixes)
    return bool(prefixes) and not text.lower().startswith(prefixes)


def task_hint(checkpoint: Checkpoint) -> Remark:
    return remark("no prefix", prefix=checkpoint.about.prefixes[0].strip())


def _steps_for(checkpoint: Checkpoint, pairs: Sequence[Pair]) -> int:
    """Twice the longest target, since a good output may well be longer than its reference."""
    lengths = []
    for target in sorted((target for _, target in pairs), key=len)[-MEASURED_TARGETS:]:
        try:
            lengths.append(len(checkpoint.vocabulary.encode_target(target[: 20 * MOST_STEPS]).ids))
        except AttnscopeError:  # an adapter may have no way to encode one
            lengths.append(len(target))
    return min(MOST_STEPS, 2 * max(lengths))


def _loss(checkpoint: Checkpoint, pairs: Sequence[Pair], prefix: str) -> float:
    with suppress(AttnscopeError):
        corpus = finish(read_corpus(checkpoint, spread(pairs, TRIAL_PAIRS), checkpoint.settings(prefix=prefix)))
        if items := [item for item in corpus.items if item.target]:
            losses = [each for batch in corpus.batches(items) for each in corpus.losses(batch, corpus.tap())]
            return float(np.concatenate(losses).mean())
    return math.inf
