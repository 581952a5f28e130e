"""Files of sentence pairs, as people and spreadsheets save them. docs/training.md lists what is accepted."""

import csv
import gzip
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .errors import AttnscopeError
from .files import reading
from .language import mark, tr

MAX_BYTES = 256 * 2**20

_SOURCE_NAMES = "source src input original from question 源 原文"
_TARGET_NAMES = "target tgt trg output translation reference ref to answer 目标 译文"
_LANGUAGE_NAMES = (
    "en eng english englisch de deu ger german deutsch zh cn cmn zho chinese mandarin fr fra french es spa spanish "
    "it ita italian pt portuguese nl dutch ru russian ja japanese ko korean ar arabic hi hindi 中文 英文 英语 德语 "
    "sentence text"
)
SOURCE_NAMES, TARGET_NAMES = set(_SOURCE_NAMES.split()), set(_TARGET_NAMES.split())
COLUMN_NAMES = SOURCE_NAMES | TARGET_NAMES | set(_LANGUAGE_NAMES.split())

Pair = tuple[str, str]


@dataclass(frozen=True)
class PairFile:
    pairs: list[Pair]
    notes: list[str]  # what was skipped, to tell the user


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_pairs(path: Path, target_path: Path | None = None) -> PairFile:
    """One table with a source and a target column, or two parallel text files."""
    result = _read_table(path) if target_path is None else _read_parallel(path, target_path)
    if not result.pairs:
        raise AttnscopeError(
            tr("{path} holds no pairs. Each line needs a source, a tab and a target.").format(path=path)
        )
    return result


def read_sentences(path: Path) -> list[str]:
    """A sentence on each line that is not blank. A .csv file's cells may be quoted."""
    text = _read_text(path)
    rows = _rows(text, ",", path) if ".csv" in map(str.lower, path.suffixes) else []
    if rows and all(len(row.cells) == 1 for row in rows):
        return [row.cells[0] for row in rows]
    if sentences := [line.strip() for line in text.split("\n") if line.strip()]:
        return sentences
    raise AttnscopeError(tr("{path} holds no sentences.").format(path=path))


def read_pairs_or_sentences(path: Path) -> tuple[list[Pair] | list[str], list[str]]:
    """Whichever the file holds, and the notes. Sentences hold commas too, so those alone don't make a table."""
    text = _read_text(path)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    tabbed = sum("\t" in line for line in lines)
    if tabbed or any(_named_columns(re.split("[,;]", line)) for line in lines[:2] if len(line) < 200):
        paired = True
    elif ".csv" in map(str.lower, path.suffixes):
        paired = any(len(row.cells) > 1 for row in _rows(text, _delimiter(text, path), path))
    else:
        paired = False
    if paired:
        file = read_pairs(path)
        return file.pairs, file.notes
    sentences, notes = read_sentences(path), []
    if len(sentences) > 1 and _column_name(sentences[0]):
        notes.append(
            tr("Skipped the first line of {name} as a header: “{text}”.").format(
                name=path.name, text=sentences.pop(0)[:60]
            )
        )
    return sentences, [*notes, tr("Read {name} as sentences with no targets, one on each line.").format(name=path.name)]


def _read_text(path: Path) -> str:
    with reading(path), (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise AttnscopeError(
            tr("{path} holds more than {limit} MiB of text, which is the limit.").format(
                path=path, limit=MAX_BYTES >> 20
            )
        )
    advice = tr("Save it as UTF-8 text (in a spreadsheet: CSV UTF-8).")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AttnscopeError(
            tr("{path}, line {line}: this is not UTF-8. {advice}").format(path=path, line=line, advice=advice)
        ) from error
    if "\0" in text:
        raise AttnscopeError(
            tr("{path} holds NUL bytes, so it is not UTF-8 text. {advice}").format(path=path, advice=advice)
        )
    # Word processors and web pages put in no-break spaces, which a model would read as unknown tokens.
    return re.sub(r"\r+\n?", "\n", text).replace("\xa0", " ")


def _read_parallel(source_path: Path, target_path: Path) -> PairFile:
    sources, targets = (_read_text(path).rstrip().split("\n") for path in (source_path, target_path))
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
    return PairFile(pairs, [])


def _read_table(path: Path) -> PairFile:
    text = _read_text(path)
    delimiter = _delimiter(text, path)
    rows, notes = _rows(text, delimiter, path), []
    if len(rows) > 1 and all(len(row.cells) == 1 for row in rows[:2]):
        raise AttnscopeError(
            tr(
                "{path}, line {second}: one field, as on line {first}, and only one title line is skipped. Each "
                "other line needs a source and a target, with a tab, a comma or a semicolon between them."
            ).format(path=path, second=rows[1].line, first=rows[0].line)
        )
    if rows and (len(rows[0].cells) == 1 or rows[0].cells[0].lower() == "sep="):
        notes.append(
            tr("Skipped line {first} of {name} as a title: “{text}”.").format(
                first=rows[0].line, name=path.name, text=rows.pop(0).cells[0][:60]
            )
        )
    if not rows:
        return PairFile([], notes)

    if columns := _named_columns(rows[0].cells):
        header = rows.pop(0)
        width = len(header.cells)
        notes.append(
            tr("Skipped line {line} of {name} as a header: “{text}”.").format(
                line=header.line, name=path.name, text=", ".join(header.cells)[:60]
            )
        )
    else:
        width = max(2, Counter(len(row.cells) for row in rows).most_common(1)[0][0])
        columns = _unnamed_columns(rows, width, delimiter, path)
        if width > 2:
            notes.append(
                tr("Read columns {first} and {second} of the {width} in {name}.").format(
                    first=columns[0] + 1, second=columns[1] + 1, width=width, name=path.name
                )
            )

    separator = {"\t": mark("tab"), ",": mark("comma"), ";": mark("semicolon")}[delimiter]
    for line, cells in rows:
        if len(cells) > width:
            raise AttnscopeError(
                tr(
                    "{path}, line {line}: {count} fields instead of {width}. A sentence that holds a {separator} must "
                    "be in double quotes."
                ).format(path=path, line=line, count=len(cells), width=width, separator=tr(separator))
            )
        for column, side in zip(columns, ["source", "target"]):
            if column >= len(cells) or not cells[column]:
                raise AttnscopeError(
                    tr("{path}, line {line}: no {side}. Each line needs a source, a {separator} and a target.").format(
                        path=path, line=line, side=tr(side), separator=tr(separator)
                    )
                )
    return PairFile([(cells[columns[0]], cells[columns[1]]) for _, cells in rows], notes)


def _delimiter(text: str, path: Path) -> str:
    """The separator that splits the first lines most evenly. Sentences hold commas, but hardly ever tabs."""
    lines = [line for line in text[:200_000].split("\n") if line.strip()][:500]
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"

    def evenness(delimiter: str) -> int:
        with reading(path):
            widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max("\t;,", key=evenness)


def _rows(text: str, delimiter: str, path: Path) -> list[Row]:
    quoting = csv.QUOTE_NONE if delimiter == "\t" and not _quoted_by_a_spreadsheet(text) else csv.QUOTE_MINIMAL
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            # Spreadsheets pad rows with empty cells, and Tatoeba adds its credit.
            while cells and (not cells[-1] or (len(cells) > 2 and cells[-1].startswith("CC-BY"))):
                cells.pop()
            if cells:
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise AttnscopeError(
            tr(
                "{path}, line {line}: {error}. In a CSV file, a sentence with quotation marks goes in double "
                'quotes, with each of its own doubled ("").'
            ).format(path=path, line=line, error=error)
        ) from error
    return rows


def _quoted_by_a_spreadsheet(text: str) -> bool:
    """In plain TSV a quotation mark is part of the sentence; in a spreadsheet's TSV it wraps a cell."""
    cell = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')
    quoted, bare = cell.findall(text), cell.sub("", text)
    if not quoted or '"' in bare:
        return False
    if any('""' in each or "\n" in each for each in quoted):
        return True
    # Some programs quote every cell that is not a number, and some just those with a comma.
    only_commas = "," not in bare and all("," in each for each in quoted)
    return only_commas or not any(character.isalpha() for character in bare.partition("\n")[2])


def _column_name(cell: str) -> set[str]:
    """A header cell is names alone, as in "Source text" or "English (en)": "Text?" is a sentence."""
    words = set(re.findall(r"[^\W\d_]+", cell.lower()))
    return words if words and words <= COLUMN_NAMES and cell[-1] not in ".?!。" else set()


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    """The source and target columns, if this row is a header."""
    names = [_column_name(cell) for cell in cells]
    known = [i for i, words in enumerate(names) if words]
    if len(known) < 2:
        return None
    source = next((i for i in known if names[i] & SOURCE_NAMES), None)
    target = next((i for i in known if names[i] & TARGET_NAMES and i != source), None)
    others = (i for i in known if i not in (source, target))
    return next(others) if source is None else source, next(others) if target is None else target


def _unnamed_columns(rows: list[Row], width: int, delimiter: str, path: Path) -> tuple[int, int]:
    if width == 2:
        return 0, 1
    full = [row for row in rows if len(row.cells) == width]
    # Row numbers, sentence ids and empty margins are not text.
    worded = [i for i in range(width) if not all(row.cells[i].isdigit() or not row.cells[i] for row in full)]
    if len(worded) == 2 or (len(worded) > 2 and delimiter == "\t"):
        return worded[0], worded[1]
    raise AttnscopeError(
        tr(
            "{path}, line {line}: {width} fields, and no header to say which two are the pair. Add a header "
            "with “source” and “target”, or put sentences that hold the separator in double quotes."
        ).format(path=path, line=full[0].line, width=width)
    )
