"""Numbers and steps in plain words."""

import math
from functools import lru_cache

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.settings import parse_head
from ...model.decoding.run import Choice, Fate
from ...model.support.language import mark, tr
from ..state.scene import Scene
from ..state.selection import followed_head
from .models import MISTAKE_NAMES
from .remarks import worded

KINDS = {"self": mark("Self-attention"), "cross": mark("Cross-attention"), "encoder": mark("Encoder self-attention")}
FATES = {
    Fate.KEPT: mark("kept"),
    Fate.PRUNED: mark("pruned"),
    Fate.FINISHED: mark("finished"),
    Fate.CUT_OFF: mark("cut off"),
    Fate.NOT_FINITE: mark("not finite"),
    Fate.FAILED: mark("failed"),
}


def probability(value: float, digits: int = 3) -> str:
    """Never rounded to a certainty or an impossibility that it isn't."""
    least = 10.0**-digits
    if math.isnan(value):
        return "NaN"
    if 0 < value < least / 2:
        return f"<{least:.{digits}f}"
    return f">{1 - least:.{digits}f}" if 1 - least / 2 <= value < 1 else f"{value:.{digits}f}"


def percent(share: float) -> str:
    if math.isnan(share):
        return "NaN"
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


@lru_cache(8192)  # a matrix's cells are mostly the same from one frame to the next
def number(value: float, digits: int = 2) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "−∞" if value < 0 else "∞"
    text = f"{value:.{digits if abs(value) < 100 else 0}f}" if abs(value) < 1e6 else f"{value:.0e}"
    return text.replace("-", "−") if float(text) else text.lstrip("-")


def weight(value: float) -> str:
    """As short as can be, for a heatmap's cell."""
    text = number(value)
    return "1.0" if text == "1.00" else text.replace("0.", ".", 1) if abs(value) < 1 else text


def size(count: float) -> str:
    for unit, bytes_ in [("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)]:
        if count >= bytes_:
            return f"{count / bytes_:.4g} {unit}" if count / bytes_ >= 1000 else f"{count / bytes_:.3g} {unit}"
    return f"{count:.0f} B"


def amount(count: float) -> str:
    for unit, factor in [("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)]:
        if count >= factor:
            return f"{count / factor:.3g}{unit}" if count / factor < 999.5 else f"{count / factor:.0f}{unit}"
    return f"{count:.3g}" if count < 999.5 else f"{count:.0f}"


def layer_name(layer: int | None) -> str:
    return tr("mean of layers") if layer is None else tr("layer {n}").format(n=layer)


def head_name(head: int | None) -> str:
    return tr("mean of heads") if head is None else tr("head {n}").format(n=head)


def place(head: Head) -> str:
    return f"{layer_name(head.layer)} · {head_name(head.head)}"


def fate(choice: Choice) -> str:
    return tr("your choice") if choice.by_user else tr("forced") if choice.forced else tr(FATES[choice.fate])


def changes(scene: Scene) -> list[str]:
    """Every way in which the scene is not the model's own doing."""
    settings = scene.run.settings
    phrases = [tr(MISTAKE_NAMES[settings.mistake])] if settings.mistake else []
    for kind, layer, head in map(parse_head, settings.ablate):
        where = f"L{'*' if layer is None else layer}" + ("" if head is None else f" H{head}")
        phrases.append(tr("{kind} {where} off").format(kind=tr(KINDS[kind]), where=where))
    phrases += [tr("“{token}” hidden").format(token=scene.run.source.labels[position]) for position in settings.hide]
    if settings.cache_window:
        text = tr("cache: the last {n} and the first {k}") if settings.cache_sinks else tr("cache: only the last {n}")
        phrases.append(text.format(n=settings.cache_window, k=settings.cache_sinks))
    known = scene.hypothesis.labels[: scene.position + 1]
    for position in settings.evict:
        name = f"“{known[position]}”" if position < len(known) else tr("position {n}").format(n=position)
        phrases.append(tr("{token} evicted").format(token=name))
    phrases += ([tr("following a given target")] if settings.target is not None else []) + (
        [tr("no cache")] if settings.no_cache else []
    )
    if scene.hypothesis.branched:
        taken = next(each for each in scene.hypothesis.path if each.by_user)
        phrases.append(
            tr("you took “{token}” at step {n}").format(token=scene.run.label(taken.token), n=taken.step.number)
        )
    return phrases


def changes_line(scene: Scene) -> str:
    """For a figure or the projector, which have no what-if strip. Empty if nothing is changed."""
    phrases = changes(scene)
    return tr("What if") + ": " + " · ".join(phrases) if phrases else ""


def account(scene: Scene, head: Head | None = None) -> str:
    """One sentence on what the selected step does, and one more if it ends the hypothesis unusually."""
    choice, head = scene.choice, head or followed_head(scene)
    focus, share = scene.hypothesis.focus(scene.index, head)
    values = {
        "step": scene.step.number,
        "read": scene.read,
        "focus": focus,
        "share": percent(share),
        "token": scene.predicted,
        "p": probability(choice.probability, 2),
    }
    if choice.fate is Fate.NOT_FINITE:
        return tr("Step {step}: the decoder reads “{read}”, and gives NaN instead of probabilities.").format(**values)
    if scene.concealed and not scene.run.causal:
        return tr("Step {step}: the decoder reads “{read}”. What comes next?").format(**values)
    if head.layer is None or head.head is None:
        looks = tr("the heads on average put {share} on “{focus}”")
    elif head.kind == "cross":
        looks = tr("the cross head puts {share} on “{focus}”")
    else:
        looks = tr("the self head puts {share} on “{focus}”")
    values["looks"] = looks.format(**values)
    if scene.concealed:
        return tr("Step {step}: the decoder reads “{read}”, and {looks}. What comes next?").format(**values)
    values["outcome"] = _outcome(scene).format(**values)
    sentence = tr("Step {step}: the decoder reads “{read}”, {looks}, and {outcome}.").format(**values)
    if choice.fate is Fate.FAILED:
        return sentence + " " + tr("The next step failed, so the run ends here.")
    if choice.fate is Fate.CUT_OFF:
        return sentence + " " + tr("The step limit stops it here.")
    return sentence + " " + tr("This beam is then pruned.") if choice.fate is Fate.PRUNED else sentence


def _outcome(scene: Scene) -> str:
    choice = scene.choice
    if choice.by_user:
        return tr("you take “{token}”, which has probability {p}")
    if choice.forced:
        return tr("“{token}” is forced, which has probability {p}")
    if choice.draw_probability is not None:
        return tr("sampling draws “{token}”, which has probability {p}")
    if choice.token == scene.step.record.top_ids[0]:
        return tr("the model predicts “{token}” with probability {p}")
    if scene.run.settings.strategy == "beam":
        return tr("this beam takes “{token}”, which has probability {p}")
    if scene.run.settings.repetition_penalty != 1:
        return tr("after the repetition penalty the best token is “{token}”, with probability {p}")
    return tr("the best allowed token is “{token}”, with probability {p}")


def notes_line(scene: Scene) -> str:
    return " ".join(map(worded, scene.hypothesis.notes))
