"""From what is on screen to the keys of a card. None stands for a key that the card does without."""

from pathlib import Path
from typing import Any

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.catalog import BUNDLED, PRESETS, is_hub_id, split_snapshot
from ...model.formats.trust import opens_unasked
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.training.tasks import TASKS
from ..control.workspace import Workspace
from ..state.scene import Display, Hover, Scene
from ..state.selection import operation_shown, versus_label, walks_encoder
from ..views.registry import VIEWS
from .lesson import MOST_TRAINING, PAGES, CardDisplay

CLICK_KEYS = ("step", "view", "heads", "stage", "operation", "method", "versus")


def keys_of(work: Workspace, view: str) -> dict[str, Any]:
    moment, scene = work.session.moment(), work.session.scene
    if not (moment and scene):
        raise AttnscopeError(tr("There is nothing on screen yet."))
    if view not in (*VIEWS, *PAGES):
        raise AttnscopeError(tr("This page can't be a card. Open the view that you want to show, and add that."))
    request, display, operation = moment.request, scene.display, operation_shown(scene)
    in_encoder = view == "inside" and walks_encoder(scene)
    return {
        "checkpoint": _lasting_name(work, request.checkpoint),
        "sentence": request.text,
        "step": moment.step,
        "view": view,
        "heads": {kind: _place(head) for kind, head in sorted(moment.heads.items())},
        "operation": ("encoder:" if in_encoder else "") + operation.key if view == "inside" and operation else None,
        "attention": display.attention if view in ("arithmetic", "matrices") else None,
        "source_token": display.source_token if in_encoder else None,
        "stage": display.stage or None if view == "arithmetic" else None,
        "method": display.method if view.startswith("why") else None,
        "versus": versus_label(scene) if view.startswith("why") else None,
        "glosses": display.glosses or None,
        "display": _display(display) or None,
        "options": {name: each for name, each in request.options.items() if each not in (None, ())} or None,
        "tokens": moment.tokens or None,
        "branches": moment.branches or None,
        "compare": _second_run(work, scene) if view in ("compare", "patching") else None,
        "train": _demonstration(work) if view == "train" else None,
    }


def point_of(hover: Hover) -> str:
    named = {"row": hover.query, "source": hover.source, "token": hover.key}
    return " ".join(f"{name}:{position}" for name, position in named.items() if position is not None)


def _lasting_name(work: Workspace, name: str) -> str:
    """By which the lesson finds the checkpoint on another day, from any folder."""
    held = work.session.checkpoints.pinned.get(name)
    if not opens_unasked(name):
        raise AttnscopeError(tr("A lesson can't open an adapter or a network path, so this model can't be on a card."))
    base = split_snapshot(name)[0]
    by_name = base.partition(":")[0] in (*BUNDLED, *PRESETS) or is_hub_id(base)
    if (held and not held.has_weights) or not (by_name or Path(base).expanduser().exists()):
        raise AttnscopeError(tr("A card needs a checkpoint that is on disk. Save this model, or open its folder."))
    return name if by_name else str(Path(name).expanduser().absolute())


def _place(head: Head) -> list[int | str]:
    return ["mean" if each is None else each for each in (head.layer, head.head)]


def _display(display: Display) -> dict[str, Any]:
    usual = Display()
    changed = {
        name: value
        for name in CardDisplay.__struct_fields__
        if (value := getattr(display, name)) != getattr(usual, name)
    }
    return changed | ({"pinned": [[each.kind, *_place(each)] for each in display.pinned]} if display.pinned else {})


def _second_run(work: Workspace, scene: Scene) -> dict[str, Any]:
    other = work.comparer.changes(scene)
    name = other.checkpoint and _lasting_name(work, other.checkpoint)
    return {"checkpoint": name, "sentence": other.text, "strategy": other.strategy}


def _demonstration(work: Workspace) -> dict[str, Any]:
    plan = work.training.plan or work.training.draft
    if plan.task not in TASKS or plan.steps > MOST_TRAINING:
        raise AttnscopeError(tr("A card can train on a generated task, for up to 5,000 steps."))
    return {"task": plan.task, "steps": plan.steps, "mistake": plan.mistake}
