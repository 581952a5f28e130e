import json
import math
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...model.analysis.inspection.corpus import Example, Link, read_corpus
from ...model.analysis.inspection.fitting import settings_for
from ...model.analysis.inspection.health import Health, check_corpus
from ...model.analysis.inspection.survey import LABELS, Survey, survey_corpus
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.export.tables import csv_bytes
from ...model.loading import load
from ...model.support.errors import AttnscopeError
from ...model.support.files import write_atomically
from ...model.support.progress import WHOLE, Job, finish, within
from ...model.training.pairs.reader import read_pairs_or_sentences
from ...model.training.pairs.rows import is_corpus
from ...model.training.tasks import TASKS
from ..style.models import worded_summary
from ..style.remarks import worded
from ..style.reports import finding_words, health_notes
from .arguments import given_settings
from .messages import say
from .outputs import check_output, is_report
from .shared import pairs_of
from .text import say_languages

BATCH_TOKENS = 1024  # no key press is waiting here
COLUMNS = (
    *("checkpoint", "weights", "error", "findings", "sentences", "loss", "bleu", "chrf", "exact"),
    *("alignment_layer", "alignment_head", "parameters", "messages"),
)

Result = tuple[Health, Survey]


def run(arguments: Namespace) -> None:
    _take_back_pairs(arguments)
    names, weights = arguments.checkpoint or ["en-de"], arguments.weights or [None]
    if len(names) > 1 and arguments.weights:
        raise AttnscopeError("--weights goes with one adapter. Give several checkpoints, or several weight files.")
    if arguments.target is not None:
        raise AttnscopeError("--target is for one sentence. To inspect along given targets, give a file of pairs.")
    if arguments.csv:
        check_output(arguments.csv, arguments, is_report)
    lines = _lines(arguments)
    if len(names) * len(weights) > 1 or arguments.csv:
        _inspect_many([(name, file) for name in names for file in weights], lines, arguments)
    else:
        result = _inspect(names[0], weights[0], lines, arguments)
        print(json.dumps(_as_json(*result), ensure_ascii=False) if arguments.json else _as_text(*result))


def _take_back_pairs(arguments: Namespace) -> None:
    """-c and --weights take every word after them, as in `-c en-de pairs.tsv`."""
    for words in filter(None, [arguments.checkpoint, arguments.weights]):
        if arguments.pairs is None and len(words) > 1 and is_corpus(Path(words[-1])):
            arguments.pairs = words.pop()


def _lines(arguments: Namespace) -> Sequence[Example] | None:
    if arguments.pairs is None:
        return None
    if arguments.targets or (arguments.pairs in TASKS and not Path(arguments.pairs).is_file()):
        return pairs_of(arguments, unseen=True)
    lines, notes = read_pairs_or_sentences(Path(arguments.pairs), arguments.columns)
    for note in notes:
        say(worded(note))
    return lines


def _inspect(name: str, weights: str | None, lines: Sequence[Example] | None, arguments: Namespace) -> Result:
    def job(checkpoint: Checkpoint) -> Job[Result]:
        say_languages(checkpoint, arguments)
        settings, notes = settings_for(checkpoint, lines, given_settings(arguments))
        corpus = yield from within(read_corpus(checkpoint, lines, settings, BATCH_TOKENS), 0, 0.02)
        corpus.notes += notes
        return (yield from within(check_corpus(corpus), 0.02, 0.6)), (yield from within(survey_corpus(corpus), 0.6, 1))

    work = job(load(name, arguments.device, weights, arguments.tokenizer))
    with tqdm(desc=weights or name, total=WHOLE, leave=False, delay=1, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        return finish(work, lambda done, _: bar.update(done - bar.n))


def _inspect_many(models: list[tuple[str, str | None]], lines: Sequence[Example] | None, arguments: Namespace) -> None:
    rows: list[Sequence[object]] = [COLUMNS]
    reports, failures = [], 0
    for name, weights in models:
        row = report = {"checkpoint": name, "weights": weights}
        try:
            result = _inspect(name, weights, lines, arguments)
            row, report = row | _as_row(*result), report | _as_json(*result)
            for note in health_notes(result[0]) if len(models) > 1 else ():  # a row has no place for them
                say(f"{weights or name}: {note}")
            if arguments.csv and not arguments.json:
                print(_as_text(*result) if len(models) == 1 else f"{weights or name}: {row['findings'] or 'healthy'}")
        # A user's module can fail in any way, even by exiting, and the others must still get their turn.
        except (Exception, SystemExit) as error:
            message = str(error) if isinstance(error, AttnscopeError) else f"{type(error).__name__}: {error}"
            row = report = row | {"error": message}
            failures += 1
            say(f"{weights or name}: {message}")
        rows.append(tuple(row.get(column) for column in COLUMNS))
        reports.append(report)
        if arguments.csv:  # after every one, so that an interruption loses nothing
            write_atomically(arguments.csv, csv_bytes(rows))
    if arguments.json:
        print(json.dumps(reports[0] if len(models) == 1 else {"checkpoints": reports}, ensure_ascii=False))
    elif not arguments.csv:
        print(csv_bytes(rows).decode("utf-8-sig").replace("\r\n", "\n"), end="")
    if failures:
        raise AttnscopeError(f"{failures} of {len(models)} could not be inspected.")


def _as_row(health: Health, survey: Survey) -> dict[str, Any]:
    row = {
        "findings": " ".join(finding.kind for finding in health.findings),
        "messages": " ".join(finding_words(finding).message for finding in health.findings),
        "sentences": health.sentences,
        "parameters": health.overview.parameters,
    }
    row |= dict(zip(["alignment_layer", "alignment_head"], survey.alignment_head or ()))
    scores = asdict(health.scores) if health.scores else {}
    return row | {name: value for name, value in scores.items() if isinstance(value, float)}


def _as_json(health: Health, survey: Survey) -> dict[str, Any]:
    heads = [
        {"kind": each.kind, "layer": each.layer, "head": each.head, "label": each.label, "labels": each.labels}
        | each.measures
        | {"best": [asdict(showcase.link) for showcase in each.best[:1]]}
        for each in survey.heads
    ]
    overview = dict(vars(health.overview))
    traits = overview.pop("traits")
    report = {
        "alignment_head": dict(zip(["layer", "head"], survey.alignment_head)) if survey.alignment_head else None,
        "heads": heads,
        "findings": [
            {"kind": each.kind, **finding_words(each)._asdict(), "link": asdict(each.link), "variant": each.variant}
            for each in health.findings
        ],
        "scores": asdict(health.scores) if health.scores else None,
        "overview": overview | {"summary": worded_summary(traits), "heads": traits.heads},
        "sentences": health.sentences,
        "sampled": {"importance": survey.importance_sentences, "experiments": health.sampled_sentences},
        "prefix": health.settings.prefix,
        "notes": health_notes(health),
    }
    return _finite(report)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(health: Health, survey: Survey) -> str:
    overview = health.overview
    source = f"{overview.source_vocabulary:,} source and " if overview.source_vocabulary else ""
    lines = [
        f"{overview.name}: {worded_summary(overview.traits)}",
        f"  {overview.parameters:,} parameters: "
        + ", ".join(f"{name} {count:,}" for name, count in overview.parameters_by_part.items()),
        f"  vocabulary: {source}{overview.vocabulary:,} output tokens",
        f"  cache: {overview.self_cache_bytes:,} bytes a decoder token, {overview.cross_cache_bytes:,} a source token",
        "",
        f"Findings (sentences: {health.sentences:,}; sampled for experiments: {health.sampled_sentences})",
    ]
    for finding in health.findings:
        message, evidence, cause = finding_words(finding)
        lines += [f"  {finding.kind}: {message}", f"    evidence: {evidence}"]
        lines += [f"    likely cause: {cause}", f"    see: {_place(finding.link)}"]
    if not health.findings:
        lines.append("  none")
    lines += [f"  note: {note}" for note in health_notes(health)]

    if scores := health.scores:
        loss = "" if scores.loss is None else f"loss {scores.loss:.3f}  "
        lines += ["", f"Scores (pairs: {scores.pairs:,})"]
        lines += [f"  {loss}BLEU {scores.bleu:.1f}  chrF {scores.chrf:.1f}  exact {scores.exact:.1f}%"]
        for miss in scores.worst[:5]:
            lines += [f"  chrF {miss.chrf:4.1f}  {miss.source}", f"     wanted  {miss.reference}"]
            lines += [f"        got  {miss.output[:200]}"]

    lines += ["", f"Heads (sentences: {survey.sentences:,}; sampled for importance: {survey.importance_sentences})"]
    if survey.alignment_head:
        lines += ["  best alignment: cross:{}:{}".format(*survey.alignment_head)]
    ranked = [(f"{each.kind}:{each.layer}:{each.head}", each) for each in survey.heads]
    ranked.sort(key=lambda pair: -pair[1].measures["importance"])
    lines += [
        "  most important: " + ", ".join(f"{name} {each.measures['importance']:+.3f}" for name, each in ranked[:5])
    ]
    for label in LABELS:
        if names := [name for name, each in ranked if label.name in each.labels]:
            lines += [f"  {label.name} ({len(names)}): {' '.join(names[:6])}{(' …' if len(names) > 6 else '')}"]
    return "\n".join(lines)


def _place(link: Link) -> str:
    target = f" with --target “{link.target}”" if link.target else ""
    return f"step {link.step} of “{link.source}”{target}" + (
        f", {link.head.kind}:{link.head.layer}:{link.head.head}" if link.head else ""
    )
