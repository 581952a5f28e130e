"""What a lesson's placeholders stand for. Each comes from the live run, so it stays true after retraining."""

import math
from collections.abc import Callable
from typing import Any

from ...model.analysis.hypothesis.cache_sizes import cache_sizes
from ...model.support.language import mark
from ...model.transformer.tap import Kind
from ..state.scene import Scene
from ..style import wording


def _focus(scene: Scene, kind: Kind) -> tuple[str, float]:
    return scene.hypothesis.focus(scene.index, scene.heads[kind])


def _config(scene: Scene) -> Any:
    return getattr(scene.run.checkpoint.model, "config", None)


def _rank(scene: Scene, rank: int) -> tuple[str, str]:
    record = scene.step.record
    return scene.run.label(int(record.top_ids[rank])), wording.probability(
        math.exp(record.top_log_probabilities[rank]), 2
    )


# These would give a guessed token away.
OUTCOMES: dict[str, Callable[[Scene], object]] = {
    "predicted": lambda scene: scene.predicted,
    "probability": lambda scene: wording.probability(scene.choice.probability, 2),
    "top": lambda scene: _rank(scene, 0)[0],
    "top_probability": lambda scene: _rank(scene, 0)[1],
    "second": lambda scene: _rank(scene, 1)[0],
    "second_probability": lambda scene: _rank(scene, 1)[1],
    "output": lambda scene: scene.hypothesis.text.strip()[:160],
    "steps": lambda scene: len(scene.hypothesis),
    "total": lambda scene: wording.number(scene.hypothesis.tip.total),
    "loss": lambda scene: wording.number(-scene.hypothesis.tip.total / len(scene.hypothesis)),
}
PLACEHOLDERS: dict[str, Callable[[Scene], object]] = OUTCOMES | {
    "sentence": lambda scene: scene.run.typed,
    "source_length": lambda scene: len(scene.run.source.ids),
    "step": lambda scene: scene.step.number,
    "read": lambda scene: scene.read,
    "positions": lambda scene: scene.position + 1,
    "cross_focus": lambda scene: _focus(scene, "cross")[0],
    "cross_weight": lambda scene: f"{_focus(scene, 'cross')[1]:.0%}",
    "cross_head": lambda scene: wording.place(scene.heads["cross"]),
    "self_focus": lambda scene: _focus(scene, "self")[0],
    "self_weight": lambda scene: f"{_focus(scene, 'self')[1]:.0%}",
    "self_head": lambda scene: wording.place(scene.heads["self"]),
    "on_future": lambda scene: (
        f"{scene.hypothesis.row(scene.index, scene.heads['self'])[scene.position + 1 :].sum():.0%}"
    ),
    "layers": lambda scene: scene.run.checkpoint.traits.heads["self"][0],
    "heads": lambda scene: scene.run.checkpoint.traits.heads["self"][1],
    "width": lambda scene: _config(scene).width,
    "head_width": lambda scene: _config(scene).head_width,
    "feed_forward": lambda scene: _config(scene).feed_forward,
    "vocabulary": lambda scene: f"{_config(scene).vocabulary:,}",
    "beams": lambda scene: scene.run.settings.beams,
    "temperature": lambda scene: f"{scene.run.settings.temperature:g}",
    "training_steps": lambda scene: f"{(timeline := scene.run.checkpoint.timeline).snapshots[timeline.current].step:,}",
    "cache_a_step": lambda scene: wording.size(cache_sizes(scene.hypothesis, scene.index).a_position),
    "self_cache": lambda scene: wording.size(cache_sizes(scene.hypothesis, scene.index).own[-1]),
    "cross_cache": lambda scene: wording.size(scene.run.cross_cache_bytes),
}
# As the editor lists them.
MEANINGS = {
    mark("This step"): {
        "step": mark("its number"),
        "read": mark("the token that it reads"),
        "predicted": mark("the token that it writes"),
        "probability": mark("that token's probability"),
        "top": mark("the likeliest token"),
        "top_probability": mark("the likeliest's probability"),
        "second": mark("the second likeliest token"),
        "second_probability": mark("the second's probability"),
        "positions": mark("positions read so far"),
    },
    mark("Attention"): {
        "cross_focus": mark("the token that the cross head weighs most"),
        "cross_weight": mark("the cross head's weight on it"),
        "cross_head": mark("which cross head"),
        "self_focus": mark("the token that the self head weighs most"),
        "self_weight": mark("the self head's weight on it"),
        "self_head": mark("which self head"),
        "on_future": mark("the self head's weight on the future"),
    },
    mark("The run"): {
        "sentence": mark("the source"),
        "source_length": mark("the source's number of tokens"),
        "output": mark("the whole output"),
        "steps": mark("its number of steps"),
        "total": mark("its log-probability"),
        "loss": mark("its mean loss"),
        "beams": mark("the number of beams"),
        "temperature": mark("the temperature"),
    },
    mark("The model"): {
        "layers": mark("the decoder's layers"),
        "heads": mark("heads in a layer"),
        "width": mark("numbers in a vector"),
        "head_width": mark("numbers in a head"),
        "feed_forward": mark("the feed-forward's width"),
        "vocabulary": mark("tokens in the vocabulary"),
        "training_steps": mark("steps of training"),
    },
    mark("KV cache"): {
        "cache_a_step": mark("what a step adds"),
        "self_cache": mark("the self part so far"),
        "cross_cache": mark("the cross part"),
    },
}


def value_of(name: str, scene: Scene) -> str:
    if scene.concealed and name in OUTCOMES:
        return "?"
    try:
        return str(PLACEHOLDERS[name](scene))
    except KeyError, IndexError, AttributeError:  # a teacher's card may ask for what its model doesn't have
        return "–"
