"""Moving within a run. Each move is a function from a scene to a scene, and gives the same one if it can't move."""

from dataclasses import replace
from typing import Any

from ...model.analysis.hypothesis.hypothesis import Hypothesis, best_tip
from ...model.analysis.hypothesis.maps import Head
from ...model.decoding.run import Choice, Fate, Run
from ...model.transformer.tap import Kind
from .request import Moment
from .scene import SURE, Display, Scene
from .selection import alternatives, opening_heads, operation_shown, stages_of, walk_of, walks_encoder


def opening(run: Run, moment: Moment, display: Display, tip: Choice | None = None) -> Scene:
    hypothesis = Hypothesis(run, best_tip(run, tip) if tip else run.path[-1])
    awaited = moment.step if hypothesis.growing and not 0 < moment.step <= len(hypothesis) else None
    index, heads = _index_of(moment.step, hypothesis), opening_heads(run, moment.heads)
    return Scene(hypothesis, index, heads, display, following=None if tip else run.searches[0], awaited=awaited)


def grown(scene: Scene) -> Scene:
    """With the steps that have been decoded since."""
    tip = (scene.following and scene.following.best) or scene.hypothesis.tip
    if scene.following is None and tip.fate is Fate.KEPT:
        tip = best_tip(scene.run, tip)
    hypothesis = scene.hypothesis if tip is scene.hypothesis.tip else Hypothesis(scene.run, tip)
    index = _index_of(scene.awaited or scene.index + 1, hypothesis)
    awaited = scene.awaited if hypothesis.growing and index + 1 != scene.awaited else None
    revealed = scene.revealed and index == scene.index
    return replace(scene, hypothesis=hypothesis, index=index, revealed=revealed, awaited=awaited)


def go(scene: Scene, index: int) -> Scene:
    index = max(0, min(index, len(scene.hypothesis) - 1))
    if index == scene.index:
        return replace(scene, awaited=None) if scene.awaited else scene
    return replace(scene, index=index, revealed=False, awaited=None)


def to_step(scene: Scene, step: int) -> Scene:
    """Counted from 1, or from the end if negative."""
    return go(scene, _index_of(step, scene.hypothesis))


def with_spotlight(scene: Scene, parts: tuple[str, ...]) -> Scene:
    return scene if scene.spotlight == parts else replace(scene, spotlight=parts)


def reveal(scene: Scene) -> Scene:
    return replace(scene, revealed=True)


def advance(scene: Scene) -> Scene:
    """Reveal the step's outcome if it is hidden, or else take the next step."""
    if scene.concealed:
        return reveal(scene)
    if scene.index + 1 == len(scene.hypothesis) and scene.hypothesis.growing:
        return replace(scene, awaited=scene.index + 2)
    return go(scene, scene.index + 1)


def back(scene: Scene) -> Scene:
    return go(scene, scene.index - 1)


def to_end(scene: Scene) -> Scene:
    last = go(scene, len(scene.hypothesis) - 1)
    return replace(last, awaited=-1) if scene.hypothesis.growing else last


def to_unsure(scene: Scene) -> Scene:
    """The next step at which the model was unsure, going round at the end. If there is none, the least sure one."""
    path = scene.hypothesis.path
    unsure = [index for index, choice in enumerate(path) if choice.probability < SURE]
    unsure = unsure or [min(range(len(path)), key=lambda index: path[index].probability)]
    return go(scene, next((index for index in unsure if index > scene.index), unsure[0]))


def select(scene: Scene, choice: Choice, tip: Choice | None = None) -> Scene:
    """The hypothesis that goes through `choice`, at that step."""
    stays = tip is None and choice in scene.hypothesis.path
    hypothesis = scene.hypothesis if stays else Hypothesis(scene.run, tip or best_tip(scene.run, choice))
    following = next((each for each in scene.run.searches if each.best is hypothesis.tip), None)
    index = choice.step.number - 1
    return replace(scene, hypothesis=hypothesis, index=index, revealed=True, following=following, awaited=None)


def switch_hypothesis(scene: Scene, by: int) -> Scene:
    peers = alternatives(scene)
    return select(scene, peers[(peers.index(scene.choice) + by) % len(peers)])


def with_head(scene: Scene, head: Head) -> Scene:
    return replace(scene, heads=scene.heads | {head.kind: head})


def switch_head(scene: Scene, kind: Kind, by: int) -> Scene:
    head = scene.heads.get(kind) or scene.heads["self"]
    layers, heads = scene.run.checkpoint.traits.heads[head.kind]
    place = (head.layer or 0) * heads + (head.head or 0) + by
    return with_head(scene, replace(head, layer=place // heads % layers, head=place % heads))


def with_versus(scene: Scene, token: int | None) -> Scene:
    return _displayed(scene, versus=None if token is None else (scene.step.number, token, scene.run.label(token)))


def to_operation(scene: Scene, key: str) -> Scene:
    """Of the walk; the first, if the model has no such. The encoder's keys begin with "encoder:"."""
    scene = _displayed(scene, walked="encoder" if key.startswith("encoder:") else "decoder")
    key = key.removeprefix("encoder:")
    keys = [each.key for each in walk_of(scene)]
    return _at_operation(scene, keys.index(key) if key in keys else 0)


def walk_on(scene: Scene, by: int) -> Scene:
    """To the next or previous operation, and from a step's last to the next step's first."""
    if not (operation := operation_shown(scene)):
        return scene
    walk = walk_of(scene)
    place = walk.index(operation) + by
    if 0 <= place < len(walk):
        return _at_operation(scene, place)
    if walks_encoder(scene):  # its end leads into the decoder
        return to_operation(scene, "") if by > 0 else scene
    if scene.concealed and by > 0:
        return reveal(scene)
    if 0 <= scene.index + by < len(scene.hypothesis):
        return go(_at_operation(scene, place % len(walk)), scene.index + by)
    return scene


def next_stage(scene: Scene, by: int) -> Scene:
    """Of the arithmetic."""
    stages = stages_of(scene)
    place = stages.index(now if (now := scene.display.stage) in stages else "scores") + by
    return _displayed(scene, stage=stages[place]) if 0 <= place < len(stages) else scene


def go_into(scene: Scene, thing: str, part: Any, layer: int) -> tuple[str, Scene]:
    """The view behind a thing in the picture of the whole model, and the scene set up for it."""
    kind: Kind = "encoder" if thing == "encoder" else part if part in scene.heads else "self"
    if thing in ("heads", "cache", "walk", "encoder") and kind in scene.heads and part in ("self", "cross"):
        last = scene.run.checkpoint.traits.heads[kind][0] - 1
        scene = with_head(scene, Head(kind, min(layer, last), scene.heads[kind].head))
    if thing in ("tokens", "positions", "lens"):
        return thing, scene
    if thing == "heads":
        return "grid", _displayed(scene, grid="heads", grid_kind=kind)
    if not walk_of(scene):  # an adapter shows attention alone, and a saved run may have no weights
        live = scene.run.checkpoint.has_weights and thing in ("walk", "cache") and part in scene.heads
        view = "arithmetic" if live else "next" if thing in ("prediction", "loop") else kind
        return view, _displayed(scene, attention=kind) if live else scene
    if thing == "cache":
        return "matrices", _displayed(scene, attention=kind)
    first = {"input": "token", "feed-forward": "up"}.get(part, "project")
    keys = {"prediction": "output:0:logits", "loop": "output:0:feed-back", "encoder": f"encoder:self:{layer}:project"}
    return "inside", to_operation(scene, keys.get(thing, f"{part}:{layer}:{first}"))


def _at_operation(scene: Scene, place: int) -> Scene:
    return _displayed(scene, operation=place)


def _displayed(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, display=replace(scene.display, **changes))


def _index_of(step: int, hypothesis: Hypothesis) -> int:
    return max(0, len(hypothesis) + step) if step < 0 else min(step, len(hypothesis)) - 1
