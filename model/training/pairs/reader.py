"""Pairs, or sentences, from one file or two."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...checkpoint.tokens import Pair
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...support.remark import Remark, remark
from ..lines import as_pair
from .columns import is_header, name_in, named_pair, unnamed_pair
from .rows import (
    SEPARATORS,
    FileRow,
    first_lines,
    is_json,
    json_rows,
    plain_separator,
    read_text,
    separator_of,
    split_rows,
    suffix_of,
)

Columns = Sequence[str] | None  # the source's and the target's, each by its name or its number from 1


@dataclass(frozen=True)
class PairFile:
    pairs: list[Pair]
    notes: list[Remark]  # what was skipped, and last what was read, to tell the user


def read_pairs(path: Path, target_path: Path | None = None, columns: Columns = None) -> PairFile:
    """One table with a source and a target column, or two parallel text files."""
    if target_path and columns:
        raise AttnscopeError(tr("--columns is for one table, and not for two parallel files."))
    return _read_parallel(path, target_path) if target_path else _read_table(read_text(path), path, columns)


def read_pairs_or_sentences(path: Path, columns: Columns = None) -> tuple[list[Pair] | list[str], list[Remark]]:
    """Whichever the file holds, and the notes."""
    text, notes = read_text(path), []
    if columns or (sentences := _sentences(text, path)) is None:
        file = _read_table(text, path, columns)
        return file.pairs, file.notes
    if not sentences:
        raise AttnscopeError(tr("{path} holds no sentences.").format(path=path))
    if len(sentences) > 1 and name_in(sentences[0]):
        notes.append(remark("header skipped", line=1, name=path.name, text=sentences.pop(0)[:60]))
    return sentences, [*notes, remark("sentences read", name=path.name)]


def read_lines(path: Path) -> PairFile:
    """Text for a decoder-only model, in which a tab or an arrow here and there makes no table."""
    text = read_text(path)
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    tabs = sum("\t" in line.strip() for line in text.split("\n"))
    if is_json(text, path) or suffix_of(path) == ".csv" or tabs > len(lines) / 2:
        lines = _sentences(text, path)
    if lines is None:
        raise AttnscopeError(
            tr("{path} is a table. A model with no encoder learns from a file with one text on each line.").format(
                path=path
            )
        )
    if not lines:
        raise AttnscopeError(tr("{path} holds no sentences.").format(path=path))
    return PairFile(list(map(as_pair, lines)), [remark("lines read", count=len(lines), line=lines[0][:60])])


def _sentences(text: str, path: Path) -> list[str] | None:
    """None if the text is a table. Sentences hold commas too, so those alone don't make one."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if is_json(text, path):
        rows = json_rows(text, path)[1]
    elif not lines:
        return []
    elif (
        any("\t" in line for line in lines)
        or plain_separator(text, path)
        or any(is_header(re.split("[,;]", line), []) for line in lines[:2] if len(line) < 200)
    ):
        return None
    elif suffix_of(path) == ".csv":
        separator = separator_of(text, path)
        rows = split_rows(text, "," if separator == "\t" else separator, path)
    else:
        return lines
    return None if any(len(row.cells) > 1 for row in rows) else [cell for row in rows for cell in row.cells if cell]


def _read_parallel(source_path: Path, target_path: Path) -> PairFile:
    texts = [read_text(path) for path in (source_path, target_path)]
    for path, text in zip((source_path, target_path), texts):
        if text.strip() and (is_json(text, path) or all("\t" in line.strip() for line in first_lines(text))):
            raise AttnscopeError(
                tr("{path} is a table. Give it alone, or give two files with a sentence on each line.").format(
                    path=path
                )
            )
    sources, targets = (text.rstrip().split("\n") for text in texts)
    if len(sources) != len(targets):
        raise AttnscopeError(
            tr("{source_path} has {sources:,} lines and {target_path} has {targets:,}; they must be equal.").format(
                source_path=source_path, sources=len(sources), target_path=target_path, targets=len(targets)
            )
        )
    pairs = []
    for line, (source, target) in enumerate(zip(map(str.strip, sources), map(str.strip, targets)), 1):
        if source and target:
            pairs.append((source, target))
        elif source or target:
            blank = target_path if source else source_path
            raise AttnscopeError(
                tr("{blank}, line {line}: this line is blank, but not in the other file.").format(
                    blank=blank, line=line
                )
            )
    return _described(pairs, [], source_path, source_path.name, target_path.name)


def _read_table(text: str, path: Path, wanted: Columns) -> PairFile:
    notes: list[Remark] = []
    if is_json(text, path):
        separator, (header, rows) = "", json_rows(text, path)
    else:
        separator = separator_of(text, path)
        header, rows = _body(split_rows(text, separator, path), path, wanted, notes)
    if not rows:
        return _described([], notes, path)
    width = len(header) or max(2, Counter(len(row.cells) for row in rows).most_common(1)[0][0])
    if wanted:
        columns = [_column(name, header, width, path) for name in wanted]
    else:
        columns = _guessed_columns(header, rows, width, separator, path)
    if not (header or wanted) and separator == "," and suffix_of(path) != ".csv" and not re.search(r",\S", text):
        raise AttnscopeError(
            tr(
                "{path} has no tabs, and its commas look like those of sentences. Put a tab between each source and "
                "target or, if the commas do separate them, end the file's name in .csv."
            ).format(path=path)
        )

    names = [f"“{header[i]}”" if header and header[i] else remark("column", n=i + 1) for i in columns]
    between = tr(SEPARATORS[separator]) if separator in SEPARATORS else f"“{separator.strip()}”"
    for line, cells in rows:
        if len(cells) > width:
            raise AttnscopeError(
                tr(
                    "{path}, line {line}: {count} fields instead of {width}. A sentence that holds a {separator} must "
                    "be in double quotes."
                ).format(path=path, line=line, count=len(cells), width=width, separator=between)
            )
        for column, side in zip(columns, ["source", "target"]):
            if column >= len(cells) or not cells[column]:
                message = (
                    tr("{path}, line {line}: no {side}. Each line needs a source, a {separator} and a target.")
                    if separator
                    else tr("{path}, line {line}: no {side}. Each record needs {name}.")
                )
                name = f"“{header[column]}”" if header else tr("column {n}").format(n=column + 1)
                raise AttnscopeError(message.format(path=path, line=line, side=tr(side), separator=between, name=name))
    return _described([(cells[columns[0]], cells[columns[1]]) for _, cells in rows], notes, path, *names)


def _body(rows: list[FileRow], path: Path, wanted: Columns, notes: list[Remark]) -> tuple[list[str], list[FileRow]]:
    """The header, if there is one, and the rows under it."""
    if len(rows) > 1 and all(len(row.cells) == 1 for row in rows[:2]):
        raise AttnscopeError(
            tr(
                "{path}, line {second}: one field, as on line {first}, and only one title line is skipped. Each "
                "other line needs a source and a target, with a tab, a comma or a semicolon between them."
            ).format(path=path, second=rows[1].line, first=rows[0].line)
        )
    if rows and (len(rows[0].cells) == 1 or rows[0].cells[0].lower() == "sep="):
        line, cells = rows.pop(0)
        notes.append(remark("title skipped", first=line, name=path.name, text=cells[0][:60]))
    if not rows:
        return [], []
    (line, first), named = rows[0], [name.lower() for name in wanted or () if not name.isdecimal()]
    if not (is_header(first, rows[1:]) or any(cell.lower() in named for cell in first)):
        return [], rows
    notes.append(remark("header skipped", line=line, name=path.name, text=", ".join(first)[:60]))
    return first, rows[1:]


def _column(name: str, header: list[str], width: int, path: Path) -> int:
    for index, cell in enumerate(header):
        if name.lower() in (cell.lower(), cell.lower().rpartition(".")[2]):
            return index
    if name.isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    listed = ", ".join(header or map(str, range(1, width + 1)))[:300]
    raise AttnscopeError(tr("{path} has no column “{name}”. It has: {list}.").format(path=path, name=name, list=listed))


def _guessed_columns(header: list[str], rows: list[FileRow], width: int, separator: str, path: Path) -> tuple[int, int]:
    if columns := named_pair(header, rows) if header else unnamed_pair(rows, width, quoted=separator in (",", ";")):
        return columns
    if header:
        message = tr(
            "{path} has the columns {list}, and it isn't clear which two are the pair. Call those “source” and "
            "“target”, or name them with --columns on the command line."
        )
    else:
        message = tr(
            "{path}, line {line}: {width} fields, and no header to say which two are the pair. Add a header "
            "with “source” and “target”, or put sentences that hold the separator in double quotes."
        )
    line = next((row.line for row in rows if len(row.cells) == width), rows[0].line)
    raise AttnscopeError(message.format(path=path, line=line, width=width, list=", ".join(header)[:300]))


def _described(
    pairs: list[Pair], notes: list[Remark], path: Path, sources: object = "", targets: object = ""
) -> PairFile:
    if not pairs:
        raise AttnscopeError(
            tr("{path} holds no pairs. Each line needs a source, a tab and a target.").format(path=path)
        )
    source, target = (" ".join(text[:60].split()) + ("…" if len(text) > 60 else "") for text in pairs[0])
    read = remark("pairs read", count=len(pairs), sources=sources, targets=targets, source=source, target=target)
    return PairFile(pairs, [*notes, read])
