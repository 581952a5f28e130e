"""From a file to rows of cells."""

import csv
import gzip
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...support.errors import AttnscopeError
from ...support.files import reading
from ...support.language import mark, tr

MAX_BYTES = 256 * 2**20
SEPARATORS = {"\t": mark("tab"), ",": mark("comma"), ";": mark("semicolon")}  # the others go by their own look
OTHER_FORMATS = {
    (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"): mark(
        "{path} is a spreadsheet in the {format} format. Save its sheet as CSV UTF-8, and give that file."
    ),
    (".docx", ".doc", ".odt", ".rtf", ".pages", ".pdf"): mark(
        "{path} is a document in the {format} format. Save it as UTF-8 text, with a tab between source and target."
    ),
    (".parquet", ".arrow", ".feather", ".pkl", ".db", ".sqlite", ".tmx", ".xlf", ".xliff", ".xml", ".po"): mark(
        "{path} is in the {format} format. Export its pairs as TSV, CSV or JSON Lines, and give that file."
    ),
    (".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz", ".zst"): mark(
        "{path} is an archive in the {format} format. Unpack it, and give the file that is in it."
    ),
}


class FileRow(NamedTuple):
    line: int
    cells: list[str]


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_corpus(path: Path) -> bool:
    """Whether, by its name, the file is meant as pairs or sentences, even in a form that has to be refused."""
    readable = (".tsv", ".csv", ".txt", ".tab", ".jsonl", ".ndjson", ".json")
    known = any(suffix_of(path) in suffixes for suffixes in (readable, *OTHER_FORMATS))
    return (known or path.suffix.lower() == ".gz") and path.name != "config.json" and path.suffix != ".pkl"


def read_text(path: Path) -> str:
    for suffixes, message in OTHER_FORMATS.items():
        if suffix_of(path) in suffixes and path.exists():
            raise AttnscopeError(tr(message).format(path=path, format=suffix_of(path)))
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


def first_lines(text: str) -> list[str]:
    return [line for line in text[:200_000].split("\n") if line.strip()][:500]


def is_json(text: str, path: Path) -> bool:
    return suffix_of(path) in (".json", ".jsonl", ".ndjson") or bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def json_rows(text: str, path: Path) -> tuple[list[str], list[FileRow]]:
    """JSON Lines, or one array: the keys, which are empty for records that are lists, and the rows."""
    decoder, records, gap = json.JSONDecoder(strict=False), [], re.compile(r"[\s,\]]*")
    opening = re.match(r"\s*(\[\s*(?=[\[{]))?", text)
    line, counted, place = 1, 0, opening.end() if opening else 0
    while place < len(text):
        line, counted = line + text.count("\n", counted, place), place
        try:
            record, place = decoder.raw_decode(text, place)
            records.append((line, dict(_fields(record, ""))))
        except (ValueError, RecursionError) as error:
            raise AttnscopeError(
                tr("{path}, line {line}: this is not JSON ({reason}).").format(
                    path=path, line=getattr(error, "lineno", line), reason=getattr(error, "msg", error)
                )
            ) from error
        place = skipped.end() if (skipped := gap.match(text, place)) else place
    fullest_first = sorted((record for _, record in records), key=len, reverse=True)
    keys = list(dict.fromkeys(key for record in fullest_first for key in record))
    if len(keys) > 200:
        raise AttnscopeError(tr("{path} must hold a record for each pair, on a line or in an array.").format(path=path))
    rows = [FileRow(line, [record.get(key, "") for key in keys]) for line, record in records]
    return [] if all(key.isdecimal() or not key for key in keys) else keys, rows


def _fields(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """Nested ones get dotted names, as in translation.en."""
    if isinstance(value, dict | list):
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(each, f"{key}.{name}" if key else str(name))
    elif value is not None:
        # An escape can spell half a character, which no tokenizer takes.
        yield key, str(value).encode().decode().replace("\xa0", " ").strip()


def plain_separator(text: str, path: Path) -> str | None:
    """One that sentences hardly ever hold, if the file has it."""
    lines = first_lines(text)
    counts = {separator: sum(separator in line for line in lines) for separator in ("\t", "|||")}
    if 2 * max(counts.values()) >= len(lines):
        return max(counts, key=counts.__getitem__)
    marks = [] if suffix_of(path) == ".csv" else ["|", " => ", " -> ", "→"]
    return next((each for each in marks if 10 * sum(each in line for line in lines) >= 9 * len(lines)), None)


def separator_of(text: str, path: Path) -> str:
    """Failing a plain one, the one that splits the first lines most evenly."""

    def evenness(delimiter: str) -> int:
        with reading(path):
            rows = csv.reader(first_lines(text), delimiter=delimiter, skipinitialspace=True)
            widths = Counter(map(len, rows))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return plain_separator(text, path) or max("\t|;,", key=evenness)


def split_rows(text: str, delimiter: str, path: Path) -> list[FileRow]:
    if delimiter not in SEPARATORS:  # they are used as tabs are, in place of quoting
        text, delimiter = text.replace("\t", " ").replace(delimiter, "\t"), "\t"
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
                rows.append(FileRow(line, cells))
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
