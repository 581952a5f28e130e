"""Which head, operation and hypotheses a scene has in view."""

from typing import Any, get_args

from ...model.analysis.hypothesis.heads import pick_heads
from ...model.analysis.hypothesis.hypothesis import round_of
from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.inside.operations import Operation, operations
from ...model.decoding.run import Choice, Fate, Run
from ...model.transformer.tap import Kind
from ...model.transformer.transformer import Transformer
from .scene import Scene, Stage


def opening_heads(run: Run, wanted: dict[Kind, Head] | None = None) -> dict[Kind, Head]:
    """The heads to show: those wanted, where the model has them, and otherwise ones worth looking at."""
    about, sizes = run.checkpoint.about, run.checkpoint.traits.heads
    heads: dict[Kind, Head] = {
        kind: head for kind, head in (wanted or {}).items() if head.kind == kind and head.fits(sizes)
    }
    named = {"self": about.self_head, "cross": about.cross_head, "encoder": (0, 0)}
    for kind in sizes.keys() - heads.keys():
        heads[kind] = Head(kind, *(named[kind] or pick_heads(run)[kind]))
    return heads


def attention_shown(scene: Scene) -> Head:
    """Arithmetic is done by one head, so a mean gives way to the first of its heads."""
    head = scene.heads.get(scene.display.attention) or scene.heads["self"]
    return Head(head.kind, head.layer or 0, head.head or 0)


def compared_head(scene: Scene) -> Head:
    return scene.heads.get(scene.display.compared) or scene.heads["self"]


def evidence_head(scene: Scene) -> Head:
    """The one that stands beside the evidence."""
    return followed_head(scene) if scene.display.compared == "encoder" else compared_head(scene)


def versus_of(scene: Scene) -> int | None:
    """The token that the step's own is set against. It lapses at other steps, and in another vocabulary."""
    step, token, label = scene.display.versus or (0, 0, "")
    here = step == scene.step.number and token != scene.choice.token and 0 <= token < scene.run.checkpoint.output_size
    return token if here and scene.run.label(token) == label else None


def versus_label(scene: Scene) -> str | None:
    return None if (token := versus_of(scene)) is None else scene.run.label(token)


def cell_shown(scene: Scene) -> tuple[Kind, int, int]:
    """The cache's opened cell, or the nearest that it has now. By default the newest, in the self head's layer."""
    kind, layer, position = scene.display.cell or ("self", scene.heads["self"].layer or 0, scene.position)
    kind = kind if kind in scene.heads and scene.hypothesis.over_source(kind) else "self"
    last = scene.position if kind == "self" else len(scene.run.source.ids) - 1
    return kind, min(layer, scene.run.checkpoint.traits.heads[kind][0] - 1), min(position, last)


def second_source(scene: Scene) -> str:
    others = [text for text in scene.run.checkpoint.about.examples if text != scene.run.typed]
    return scene.display.second_pair[0] or min(
        others, key=len, default=scene.run.typed[: len(scene.run.typed) // 2 + 1]
    )


def followed_head(scene: Scene) -> Head:
    """The one that accounts of a step speak of."""
    return scene.heads.get("cross") or scene.heads["self"]


def grid_head(scene: Scene) -> Head:
    return scene.heads.get(scene.display.grid_kind) or scene.heads["self"]


def walk_of(scene: Scene) -> tuple[Operation, ...]:
    """Empty where the model can't be walked through."""
    model = scene.run.checkpoint.model
    stack = "encoder" if walks_encoder(scene) else "decoder"
    return operations(model.config, stack) if isinstance(model, Transformer) else ()


def walks_encoder(scene: Scene) -> bool:
    return scene.display.walked == "encoder" and "encoder" in scene.heads


def walked_position(scene: Scene) -> int:
    return min(scene.display.source_token, len(scene.run.source.ids) - 1) if walks_encoder(scene) else scene.position


def walked_kind(scene: Scene, part: str) -> Kind:
    """Of the attention in this part of the walk."""
    return "encoder" if walks_encoder(scene) else "cross" if part == "cross" else "self"


def operation_shown(scene: Scene) -> Operation | None:
    walk = walk_of(scene)
    return walk[min(scene.display.operation, len(walk) - 1) % len(walk)] if walk else None


def operation_in(scene: Scene, box: str, part: str, layer: int) -> int:
    """The first in a box of the walk's diagram."""
    places = [(each.box, each.part, each.layer) for each in walk_of(scene)]
    return places.index((box, part, 0 if part in ("input", "output") else layer))


def alternatives(scene: Scene) -> list[Choice]:
    """The hypotheses that stand beside the selected one at this step: live beams, and the user's branches."""
    own = [each for each in scene.step.choices if not each.by_user]
    peers = round_of(scene.run, own[0] if scene.choice.by_user and own else scene.choice)
    shown = [each for each in peers if each.fate is not Fate.PRUNED or each is scene.choice]
    origins = (search.origin for search in scene.run.searches)
    return shown + [each for each in origins if each and each.step is scene.step and each not in shown]


def steps_shown(scene: Scene) -> int | None:
    """How much of the tree is drawn: as far as the step, and all of it (None) once the search has been seen out."""
    over = scene.at_end and any(scene.choice is search.best for search in scene.run.searches)
    return None if over or (scene.display.whole_tree and not scene.display.guess) else scene.index + 1


def stages_of(scene: Scene) -> list[Stage]:
    """Those of the arithmetic that the shown attention has."""
    config, kind = getattr(scene.run.checkpoint.model, "config", None), attention_shown(scene).kind
    has = {
        "scaled": not config or config.scale_scores,
        "biased": bool(config and config.positions == "relative" and kind == "self"),
        "masked": kind == "self" or bool(scene.run.settings.hide),
    }
    return [stage for stage in get_args(Stage) if stage and has.get(stage, True)]


def head_in(view: str, scene: Scene) -> Head | None:
    """The head that a view of this name is about."""
    if view == "inside":
        return scene.heads[walked_kind(scene, now.part)] if (now := operation_shown(scene)) else None
    chosen = {"arithmetic": attention_shown, "matrices": attention_shown, "grid": grid_head, "compare": compared_head}
    chosen |= dict.fromkeys(["why", "why-map", "why-parts"], evidence_head)
    kind: Any = view.removeprefix("all-")
    return scene.heads.get(kind) or chosen.get(view, followed_head)(scene)
