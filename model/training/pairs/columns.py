"""Which two columns of a table are the pair."""

import re
from collections.abc import Sequence

from .rows import FileRow

_SOURCES = (
    "source src input inputs original from question prompt instruction query article document dialogue quelle frage "
    "eingabe ausgangstext 源 原文 源语言 输入 问题"
)
_TARGETS = (
    "target targets tgt trg output outputs translation translated reference ref to answer completion response reply "
    "summary highlights abstract label labels ziel antwort ausgabe übersetzung traduction traducción 目标 译文 "
    "目标语言 输出 答案 翻译"
)
_LANGUAGES = (
    "en eng english englisch anglais inglés de deu ger german deutsch allemand zh cn cmn zho chinese mandarin fr fra "
    "french français französisch es spa spanish español spanisch it ita italian italiano pt por portuguese nl dutch ru "
    "rus russian ja jp jpn japanese ko kor korean ar arabic hi hindi pl polish cs czech sv swedish fi finnish ro "
    "romanian tr turkish uk ukrainian vi vietnamese th thai el greek hebrew persian indonesian danish norwegian "
    "hungarian bengali tamil urdu swahili latin 中文 汉语 英文 英语 德语 日本語 英語 русский английский 한국어 영어"
)
_NEUTRAL = "sentence sentences text texts word words phrase column col satz us gb"
SOURCES, TARGETS, LANGUAGES = (set(names.split()) for names in (_SOURCES, _TARGETS, _LANGUAGES))
KNOWN = SOURCES | TARGETS | LANGUAGES | set(_NEUTRAL.split())
SAMPLE = 500  # rows that a column is judged by
_CODE = re.compile(r"[\w.:/+-]*\d[\w.:/+-]*|\w+://\S+", re.ASCII)  # a number, a date, an id or a link


def name_in(cell: str) -> set[str]:
    """A header cell is known names alone, as in "Source text" or "English (en)": "Text?" is a sentence."""
    words = set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
    return words if words and words <= KNOWN and cell[-1] not in ".?!。？！" else set()


def is_header(first: Sequence[str], rest: Sequence[FileRow]) -> bool:
    known = sum(map(bool, map(name_in, first)))
    if known >= 2:
        return True
    # Names that aren't known still stand out, as bare words above sentences.
    others = [row.cells for row in rest[:SAMPLE]]
    if len(others) < 2 or not _bare(first) or any(map(_bare, others)):
        return False
    capitals = all(any(cell != cell.lower() for cell in cells) for cells in others)
    return bool(known) or "_" in "".join(first) or (capitals and all(cell == cell.lower() for cell in first))


def _bare(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"\w{0,30}", cell) for cell in cells)


def named_pair(header: Sequence[str], rows: Sequence[FileRow]) -> tuple[int, int] | None:
    """None if the header leaves it open."""
    # Of a JSON key such as translation.en, the last part is the name.
    names = [name_in(re.sub(r"^\w+\.(?=[^\W\d])", "", cell)) for cell in header]
    usable = _worded(rows, len(header), strictly=True)
    if len(usable) == 1 and {"source"} in names and sum(bool(name & LANGUAGES) for name in names) == 1:
        return None  # one language, and where it came from
    if len(usable) < 2:
        usable = [index for index, cell in enumerate(header) if len(header) == 2 or names[index]]
        usable = usable if len(usable) >= 2 else _worded(rows, len(header), strictly=False)
    sources, targets, languages = ([i for i in usable if names[i] & kind] for kind in (SOURCES, TARGETS, LANGUAGES))
    both = set(sources) & set(targets)  # such as "source translation"
    sources, targets = [i for i in sources if i not in both], [i for i in targets if i not in both]
    if len(languages) >= 2 and not (sources and targets):  # a "source" beside them is where the pair came from
        usable = languages
    elif len(known := [index for index in usable if names[index]]) >= 2:
        usable = known
    elif len(usable) != 2:
        return None
    sources, targets = [i for i in sources if i in usable], [i for i in targets if i in usable]
    if len(usable) > 2 and len({frozenset(names[index]) for index in sources}) > 1:
        return None
    others = (index for index in usable if index not in (*sources[:1], *targets[:1]))
    return sources[0] if sources else next(others), targets[0] if targets else next(others)


def unnamed_pair(rows: Sequence[FileRow], width: int, quoted: bool) -> tuple[int, int] | None:
    """Where the separator has to be `quoted`, more columns of text may be just sentences that weren't."""
    if width == 2:
        return 0, 1
    worded = _worded(rows, width, strictly=not quoted)
    worded = worded if len(worded) >= 2 else _worded(rows, width, strictly=False)
    return (worded[0], worded[1]) if len(worded) == 2 or (len(worded) > 2 and not quoted) else None


def _worded(rows: Sequence[FileRow], width: int, strictly: bool) -> list[int]:
    """The columns that aren't empty or numbers; `strictly`, nor ids, links, or tags such as a corpus's name."""
    sample, found = rows[:: max(1, len(rows) // SAMPLE)], []
    for index in range(width):
        cells = [row.cells[index] for row in sample if index < len(row.cells) and row.cells[index]]
        if all(re.fullmatch(r"-?[\d.]+", cell) for cell in cells):
            continue
        distinct = set(cells)
        tags = 2 * len(distinct) <= len(cells) and (
            len(distinct) == 1 or all(re.fullmatch(r"[\w-]+", cell, re.ASCII) for cell in distinct)
        )
        if not (strictly and (tags or all(map(_CODE.fullmatch, cells)))):
            found.append(index)
    return found
