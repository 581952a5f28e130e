"""Evidence, parts and patches in plain words."""

import math

import numpy as np

from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ...model.analysis.why.evidence import Evidence
from ...model.analysis.why.parts import Parts, Term
from ...model.analysis.why.patching import Patch, Patching
from ...model.analysis.why.shown import input_labels, word_at
from ...model.support.language import mark, tr
from ..state.scene import Scene
from ..state.selection import versus_label
from . import wording

METHODS = {"occlusion": mark("Occlusion"), "gradient": mark("Gradient × input"), "flow": mark("Flow")}
LIMITS = {
    "occlusion": mark(
        "Occlusion blanks one token at a time, so it misses a clue that is given twice; and the model never met blanks."
    ),
    "gradient": mark(
        "A gradient feels only a tiny change, so it can't see a token of which the model is already quite sure."
    ),
    "flow": mark(
        "Flow follows where the step's vector came from, so it can't tell for from against, or one token from another."
    ),
    "parts": mark(
        "These are direct effects, so they can't show what a part does through later ones. Switching it off can."
    ),
}
UNITS = {
    "occlusion": mark("fall in {value} when the token is blanked"),
    "gradient": mark("slope of the {value} as the token fades in"),
    "flow": mark("share of the step's vector that came from the token"),
}
PARTS = {"self": mark("Self"), "cross": mark("Cross"), "encoder": mark("Encoder")}
WORTH_NAMING = 0.05  # of all the evidence


def signed(value: float) -> str:
    text = wording.number(value, 1 if abs(value) >= 10 else 2)
    return f"+{text}" if value > 0 and text.strip("0.") else text


def score(method: str, value: float) -> str:
    return wording.percent(value) if method == "flow" else signed(value)


def unit(method: str, versus: str | None) -> str:
    return tr(UNITS[method]).format(value=tr("log-probability") if versus is None else tr("log-odds"))


def outcome(token: str, versus: str | None) -> str:
    return f"“{token}”" if versus is None else tr("“{token}” rather than “{other}”").format(token=token, other=versus)


def question(scene: Scene) -> str:
    versus = None if scene.concealed else versus_label(scene)
    text = tr("Why “{token}”?") if versus is None else tr("Why “{token}”, and not “{other}”?")
    return text.format(token=scene.predicted, other=versus)


def summary(hypothesis: Hypothesis, evidence: Evidence, method: str, token: str, versus: str | None) -> str:
    shares = evidence.shares
    if math.isnan(evidence.value) or not np.isfinite(shares).all():
        return tr("The model gives NaN here, so there is no evidence to show.")
    if np.abs(evidence.scores).max() < 0.005:
        return tr("No single token makes a difference to {outcome}.").format(outcome=outcome(token, versus))
    best, worst = int(shares.argmax()), int(shares.argmin())
    if method == "flow":
        text = tr("The step that writes “{token}” draws most on “{best}”, and the {side} gives {share} of all.")
    elif shares[best] < WORTH_NAMING < -shares[worst]:
        text = tr(
            "Nothing speaks much for {outcome}, and “{worst}” most against; the {side} has {share} of the evidence."
        )
    elif -shares[worst] > WORTH_NAMING:
        text = tr("“{best}” speaks most for {outcome}, and “{worst}” against; the {side} has {share} of the evidence.")
    else:
        text = tr("“{best}” speaks most for {outcome}, and the {side} has {share} of the evidence.")
    names = [word_at(hypothesis, evidence, each) for each in (best, worst)]
    if names[0] == names[1]:  # pieces of one word, or a word that stands twice
        labels = [each for side in input_labels(hypothesis, evidence) for each in side]
        names = [labels[best], labels[worst]]
    return text.format(
        token=token,
        outcome=outcome(token, versus),
        best=names[0][:40],
        worst=names[1][:40],
        side=tr("prompt") if hypothesis.run.checkpoint.traits.decoder_only else tr("source"),
        share=wording.percent(evidence.source_share),
    )


def part_name(kind: str, layer: int | None, head: int | None) -> str:
    if kind in ("embedding", "biases"):
        return tr("Embedding") if kind == "embedding" else tr("Biases")
    name = tr("Feed-forward") if kind == "feed-forward" else tr(PARTS[kind])
    return f"{name} L{layer}" + ("" if head is None else f" H{head}")


def parts_summary(parts: Parts, token: str, versus: str | None) -> str:
    if math.isnan(parts.value):
        return tr("The model gives NaN here, so there is no evidence to show.")
    most: Term = max(parts.terms, key=lambda term: term.value)
    text = tr("{part} adds most to the logit of “{token}”: {value}, of {total} in all.")
    if versus is not None:
        text = tr("{part} does most for “{token}” against “{other}”: {value}, of {total} in all.")
    return text.format(
        part=part_name(*most[:3]), token=token, other=versus, value=signed(most.value), total=signed(parts.value)
    )


def patch_name(patch: Patch) -> str:
    site, head = patch
    if site.part != "feed-forward":
        return part_name(site.kind, site.layer, head)
    name = part_name(site.part, site.layer, None)
    return tr("Encoder's {part}").format(part=name) if site.stack == "encoder" else name


def patching_summary(found: Patching, token: str, versus: str) -> str:
    heads = [patch for patch in found.restored if patch[1] is not None]
    best, head = (max(patches, key=found.restored.__getitem__) for patches in (found.restored, heads))
    text = tr("“{token}” leads “{other}” by {first} in A, and by {second} in B.")
    text += " " + tr("With A's output in its place, {part} alone takes B {share} of the way to A.")
    if head != best:
        text += " " + tr("The best single head is {head}, with {head_share}.")
    shares = {"share": wording.percent(found.restored[best]), "head_share": wording.percent(found.restored[head])}
    leads = {"first": wording.number(found.first, 1), "second": wording.number(found.second, 1)}
    return text.format(token=token, other=versus, part=patch_name(best), head=patch_name(head), **shares, **leads)
