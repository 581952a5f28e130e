import json
import math
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...model.analysis.inspection.corpus import Example, Link, read_corpus
from ...model.analysis.inspection.fitting import settings_for
from ...model.analysis.inspection.health import Health, check_corpus
from ...model.analysis.inspection.snapshots import LARGE_BATCH, measures
from ...model.analysis.inspection.survey import LABELS, Survey, survey_corpus
from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.checkpoint import Checkpoint
from ...model.checkpoint.timeline import Timeline
from ...model.export.tables import csv_bytes
from ...model.loading import load
from ...model.support.errors import AttnscopeError, NeedsTokenizerError
from ...model.support.files import write_atomically
from ...model.support.progress import Job, finish, within
from ...model.training.pairs.rows import is_corpus
from ..style.models import worded_summary
from ..style.reports import finding_words, health_notes
from .arguments import given_settings
from .messages import say
from .outputs import check_output, is_report
from .several import Entry, entries_of, tell_best
from .shared import examples_of, with_progress
from .text import say_languages

COLUMNS = (
    *("checkpoint", "weights", "error", "findings", "sentences", "loss", "bleu", "chrf", "exact"),
    *("alignment_layer", "alignment_head", "parameters", "messages", "step", "best"),
)

Result = tuple[Health, Survey]
Record = dict[str, Any]


def run(arguments: Namespace) -> None:
    _take_back_pairs(arguments)
    names = arguments.checkpoint or ["en-de"]
    if len(names) > 1 and arguments.weights:
        raise AttnscopeError("--weights goes with one adapter. Give several checkpoints, or several weight files.")
    if arguments.target is not None:
        raise AttnscopeError("--target is for one sentence. To inspect along given targets, give a file of pairs.")
    if arguments.csv:
        check_output(arguments.csv, arguments, is_report)
    lines = None if arguments.pairs is None else examples_of(arguments)
    entries, timeline = entries_of(names, arguments.weights)
    if len(entries) > 1 or arguments.csv:
        _inspect_many(entries, timeline, lines, arguments)
    else:
        result = _inspect(entries[0], lines, arguments)[0]
        print(json.dumps(_as_json(*result), ensure_ascii=False) if arguments.json else _as_text(*result))


def _take_back_pairs(arguments: Namespace) -> None:
    """-c and --weights take every word after them, as in `-c en-de pairs.tsv`."""
    for words in filter(None, [arguments.checkpoint, arguments.weights]):
        if arguments.pairs is None and len(words) > 1 and is_corpus(Path(words[-1])):
            arguments.pairs = words.pop()


def _inspect(entry: Entry, lines: Sequence[Example] | None, arguments: Namespace) -> tuple[Result, Checkpoint]:
    def job(checkpoint: Checkpoint) -> Job[Result]:
        say_languages(checkpoint, arguments)
        settings, notes = settings_for(checkpoint, lines, given_settings(arguments))
        corpus = yield from within(read_corpus(checkpoint, lines, settings, LARGE_BATCH), 0, 0.02)
        corpus.notes += notes
        return (yield from within(check_corpus(corpus), 0.02, 0.6)), (yield from within(survey_corpus(corpus), 0.6, 1))

    checkpoint = load(entry.name, arguments.device, entry.weights, arguments.tokenizer)
    return with_progress(job(checkpoint), entry.label), checkpoint


def _report(
    entry: Entry, lines: Sequence[Example] | None, arguments: Namespace, told: set[str] | None
) -> tuple[Record, Record]:
    """What a checkpoint has for its row, and for the JSON. `told` are the kinds of note that its companions had."""
    result, checkpoint = _inspect(entry, lines, arguments)
    row, report = _as_row(*result), _as_json(*result)
    if lines and isinstance(lines[0], str) and checkpoint.traits.decoder_only:
        with suppress(AttnscopeError):  # lines of one word have no loss
            row |= finish(measures(checkpoint, lines, given_settings(arguments), False, LARGE_BATCH))
            report |= _finite({"loss": row["loss"]})
    if told is not None:  # a row has no place for notes, and a training's epochs mostly have the same
        for note, text in zip([*result[0].notes, *checkpoint.traits.warnings], health_notes(result[0])):
            if note.kind not in told:
                say(f"{entry.label}: {text}")
                told.add(note.kind)
    if arguments.csv and not arguments.json:
        print(_as_text(*result) if told is None else f"{entry.label}: {row['findings'] or 'healthy'}")
    return row, report


def _inspect_many(
    entries: list[Entry], timeline: Timeline, lines: Sequence[Example] | None, arguments: Namespace
) -> None:
    rows: list[Record] = []
    reports: list[Record] = []
    told: dict[str, set[str]] = {}  # by checkpoint, of which each snapshot is an entry

    def table() -> bytes:
        return csv_bytes([COLUMNS, *([row.get(column) for column in COLUMNS] for row in rows)])

    for entry in entries:
        try:
            row, report = _report(
                entry,
                lines,
                arguments,
                told.setdefault(split_snapshot(entry.name)[0], set()) if len(entries) > 1 else None,
            )
        # A user's module can fail in any way, even by exiting, and the others must still get their turn.
        except (Exception, SystemExit) as error:
            if isinstance(error, NeedsTokenizerError) and timeline.snapshots:  # which is so of them all
                raise
            message = str(error) if isinstance(error, AttnscopeError) else f"{type(error).__name__}: {error}"
            row = report = {"error": message}
            say(f"{entry.label}: {message}")
        rows.append(entry.columns | row)
        reports.append(entry.columns | report)
        if arguments.csv:  # after every one, so that an interruption loses nothing
            write_atomically(arguments.csv, table())
    best = tell_best(entries, rows, timeline) if len(entries) > 1 else None
    if best is not None:
        rows[best]["best"] = "best"
    if arguments.csv:
        write_atomically(arguments.csv, table())
    if arguments.json:
        whole = {"checkpoints": reports, "best": None if best is None else entries[best].columns}
        print(json.dumps(reports[0] if len(entries) == 1 else whole, ensure_ascii=False))
    elif not arguments.csv:
        print(table().decode("utf-8-sig").replace("\r\n", "\n"), end="")
    if failures := sum("error" in row for row in rows):
        raise AttnscopeError(f"{failures} of {len(entries)} could not be inspected.")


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
