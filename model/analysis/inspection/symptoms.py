"""Faults that show in a model's numbers and outputs, with no experiment."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor

from ...checkpoint.network import Traits
from ...checkpoint.tokens import NEWLINE
from ...decoding.run import Fate, Floats
from ...support.progress import Job
from ...support.remark import remark
from ...transformer.tap import Site, chain
from ..hypothesis.heads import best_head, measure_rows
from ..hypothesis.maps import Head
from .corpus import Corpus, Item, Link
from .findings import Finding
from .overview import named_weights
from .scores import output_text

# The share of outputs that makes a finding. Even a good model may stumble on sentences that were made up for it.
OFTEN, OFTEN_IF_MADE_UP = 0.25, 0.75
STUTTERS_OFTEN = 0.1  # which a good model hardly ever does
REPEATS_OFTEN_IF_PROMPTED = 0.6  # and a small language model does now and then
MANY_UNKNOWN = 0.1
FLAT = 0.15  # sharpness
LOOP_TOKENS, LONGEST_PERIOD = 10, 24
# Left to its likeliest tokens, even a good language model ends in blank lines, or says a sentence over and over.
LONGEST_PERIOD_IF_PROMPTED = 2
QUOTED = 60  # characters

Maps = Sequence[tuple[Item, dict[str, Floats]]]


def not_finite(corpus: Corpus, sample: Sequence[Item]) -> Job[Finding | None]:
    weights, broken = named_weights(corpus.checkpoint), []
    for done, (name, weight) in enumerate(weights.items(), 1):
        if weight.is_floating_point() and not weight.isfinite().all():
            broken.append(name)
        yield done, len(weights) + 1
    failed = [item for item in corpus.items if item.fate is Fate.NOT_FINITE]
    item, watch = sample[0], _FirstNotFinite()
    for each in [*failed[:1], *sample]:
        if watch.site is None:
            logits = corpus.logits([each], chain(corpus.tap(), watch))
            watch(Site("decoder", "output"), "logits", logits)
            item = each if watch.site or each in failed else item
            yield len(weights), len(weights) + 1
    link = Link(item.text, None, len(item.output)) if item in failed else item.link(1)
    if broken:
        evidence = remark("broken weights", count=len(broken), total=len(weights), name=broken[0])
        return Finding("not-finite", evidence, link, "weights")
    if watch.site is None and not failed:
        return None
    site = watch.site or Site("decoder", "output")
    evidence = remark("first not finite", name=watch.name, stack=site.stack, layer=site.layer, part=site.part)
    return Finding("not-finite", evidence, link, "activations")


class _FirstNotFinite:
    site: Site | None = None
    name = "logits"

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        # −∞ is how masks and banned tokens are written.
        if self.site is None and isinstance(value, Tensor) and (value.isnan().any() or value.isposinf().any()):
            self.site, self.name = site, name
        return value


def wrong_axes(traits: Traits) -> dict[str, list[str]]:
    """What a softmax was heard to run over in place of the keys, and in which kinds of attention."""
    named = [each for each in traits.warnings if each.kind.startswith("softmax over ")]
    return {each.kind.removeprefix("softmax over "): each.values["kinds"].split() for each in named}


def rows_not_normalised(maps: Maps, traits: Traits) -> Finding | None:
    if any(each.kind == "sinks" for each in traits.warnings):  # which take their share of each row by design
        return None
    axes = {kind: axis for axis, kinds in wrong_axes(traits).items() for kind in kinds}
    for item, kinds in maps:
        for kind, weights in kinds.items():
            error = np.nan_to_num(np.abs(weights.sum(axis=-1) - 1))  # (layers, heads, queries)
            if kind in axes or (not axes and error.max() > 0.02):  # bfloat16 rounds by nearly 0.01
                layer, head, row = map(int, np.unravel_index(error.argmax(), error.shape))
                step = 1 if kind == "encoder" else max(1, row + 1 + len(item.tokens) - error.shape[-1])
                total, place = float(weights[layer, head, row].sum()), Head(kind, layer, head)  # pyright: ignore[reportArgumentType]
                evidence = remark("row sum", kind=kind, layer=layer, head=head, total=total)
                return Finding("rows-not-normalised", evidence, item.link(step, place), axes.get(kind, ""))
    return None


def flat_attention(maps: Maps) -> Finding | None:
    """Judged by cross-attention if there is any: large embeddings make even an untrained first self layer sharp."""
    kind: Any = "cross" if "cross" in maps[0][1] else "self"
    rows = [measure_rows(kind, kinds[kind], (), True)["sharpness"] for _, kinds in maps if kind in kinds]
    sharpness = np.ma.masked_invalid(np.concatenate(rows, axis=-1) if rows else [[[np.nan]]]).mean(axis=-1)
    if sharpness.count() < sharpness.size or sharpness.max() >= FLAT:
        return None
    evidence, item = remark("sharpest head", kind=kind, sharpness=float(sharpness.max())), maps[0][0]
    return Finding("flat-attention", evidence, item.link(len(item.tokens), Head(kind, *best_head(sharpness.data))))


def unknown_tokens(corpus: Corpus) -> Finding | None:
    for side, vocabulary in [("source", corpus.checkpoint.source_vocabulary), ("target", corpus.checkpoint.vocabulary)]:
        sentences = [(item, sentence) for item in corpus.items if (sentence := getattr(item, side))]
        read = [(item, sentence, sentence.ids.count(vocabulary.unknown_id)) for item, sentence in sentences]
        unknown, total = sum(count for *_, count in read), sum(len(each.ids) for _, each in sentences)
        if unknown > MANY_UNKNOWN * total and not corpus.made_up:
            item, sentence, _ = max(read, key=lambda each: each[2])
            evidence = remark(f"unknown in {side}", unknown=unknown, total=total, text=sentence.text[:80])
            return Finding("unknown-tokens", evidence, item.link(1), side)
    return None


def loop_start(
    tokens: Sequence[object], shortest: int = LOOP_TOKENS, longest_period: int = LONGEST_PERIOD
) -> int | None:
    """The step that first repeats, if a phrase comes three times in a row and fills at least `shortest` tokens."""
    starts = []
    for period in range(1, min(longest_period, len(tokens) // 3) + 1):
        matched = 0
        for index in range(period, len(tokens)):
            matched = matched + 1 if tokens[index] == tokens[index - period] else 0
            if matched + period >= max(3 * period, shortest):
                starts.append(index - matched + 2)
                break
    return min(starts, default=None)


def _words(text: str) -> list[str]:
    """A Chinese character counts as one."""
    return re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+(?:[-'’.:]\w+)*", text.lower())


def stutters(text: str, longest_period: int = LONGEST_PERIOD) -> bool:
    """Whether a word or a phrase comes three times in a row. Digits may, as in "1 0 0 0"."""
    words = [object() if word[0].isdigit() else word for word in _words(text)]
    return loop_start(words, 3, longest_period) is not None


def _loop_step(corpus: Corpus, item: Item, period: int) -> int | None:
    """The step at which the output begins to loop, unless the reference or the source loops too."""
    shortest = min(LOOP_TOKENS, max(5, len(item.output) - 1)) if item.fate is Fate.CUT_OFF else LOOP_TOKENS
    step = loop_start(item.output, shortest, period)
    if not step or loop_start((item.target or item.source).ids, shortest):
        return None
    blank = corpus.checkpoint.vocabulary.text(item.output[step - 1 : step + period]).isspace()
    return None if blank and corpus.checkpoint.traits.decoder_only else step


def _stutter_step(corpus: Corpus, item: Item, period: int) -> int | None:
    """The step that completes a stutter, unless the reference or the source gives a reason for one."""
    if not stutters(output_text(corpus, item), period):
        return None
    if item.reference is not None:
        meant = stutters(item.reference)
    else:  # sorting brings a word's copies together, and "111" is read as "one one one"
        copies = max(Counter(_words(item.text)).values(), default=0)
        meant = copies >= max(3, len(_words(item.text)) / 4) or loop_start(item.source.ids, 3) is not None
    text, steps = corpus.checkpoint.vocabulary.text, range(1, len(item.output))
    return (
        None
        if meant
        else next((step for step in steps if stutters(text(item.output[:step]), period)), len(item.output))
    )


def _often(corpus: Corpus, fault: str) -> float:
    """How many outputs must show a fault."""
    total = len(corpus.items)
    if corpus.made_up:
        return OFTEN_IF_MADE_UP * total
    if fault in ("repeats", "stutters") and corpus.checkpoint.traits.decoder_only:
        return REPEATS_OFTEN_IF_PROMPTED * total
    return min(OFTEN * total, max(3, STUTTERS_OFTEN * total)) if fault == "stutters" else OFTEN * total


def bad_outputs(corpus: Corpus) -> Job[list[Finding]]:
    """Outputs that loop, stutter, end early or never end. The corpus must have been decoded."""
    checkpoint = corpus.checkpoint
    shown: dict[str, list[tuple[Item, int]]] = {"repeats": [], "stutters": [], "ends-early": [], "never-ends": []}
    prefix = len(checkpoint.read(corpus.settings.prefix).ids) - 1 if corpus.settings.prefix.strip() else 0
    period = LONGEST_PERIOD_IF_PROMPTED if checkpoint.traits.decoder_only else LONGEST_PERIOD
    for done, item in enumerate(corpus.items, 1):
        length, model = len(item.output), item.target or item.source
        if step := _loop_step(corpus, item, period):
            shown["repeats"].append((item, step))
        if step := _stutter_step(corpus, item, period):
            shown["stutters"].append((item, step))
        # A prompt says nothing about the length of what follows it, and a source says little.
        free = checkpoint.traits.decoder_only and not item.target
        expected = len(model.ids) - (0 if item.target else prefix)
        short = length - 1 <= 0.4 * (expected - 1) if item.target else length - 1 <= min(3, (expected - 1) / 4)
        if item.fate is Fate.FINISHED and (length == 1 or (short and not free)):
            shown["ends-early"].append((item, length))
        if item.fate is Fate.CUT_OFF and length > expected and not free:
            shown["never-ends"].append((item, length))
        if done % 200 == 0:
            yield done, len(corpus.items)

    findings: dict[str, Finding] = {}
    for fault, cases in shown.items():
        if len(cases) >= _often(corpus, fault):
            item, step = cases[0]
            output = output_text(corpus, item).replace("\n", NEWLINE) or " ".join(
                checkpoint.vocabulary.labels(item.output)
            )
            end = max(QUOTED, len(checkpoint.vocabulary.text(item.output[:step]))) if fault == "stutters" else QUOTED
            before, after = ("…" if cut else "" for cut in (end > QUOTED, len(output) > end))
            output = before + output[end - QUOTED : end] + after
            evidence = remark(
                fault, count=len(cases), total=len(corpus.items), output=output, source=item.text[:QUOTED]
            )
            kind, variant = ("repeats", "stutter") if fault == "stutters" else (fault, "")
            findings.setdefault(kind, Finding(kind, evidence, Link(item.text, None, step), variant))
    return list(findings.values())
