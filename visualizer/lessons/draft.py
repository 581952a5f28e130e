"""A lesson's text, cut into cards so that each can be changed or moved with its comments. All else stays as typed."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import Array

from .lesson import VERSION, Lesson, LessonCard

# Strings are matched only so that nothing inside them is taken for a comment or a heading.
_TOKEN = re.compile(
    r"""^[ \t]*\[\[?[ \t]*["']?(?P<heading>card|title|summary)["']?[ \t]*\]|(?P<comment>\#[^\n]*)"""
    r'''|"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\'''',
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Draft:
    head: str  # all before the first card
    cards: tuple[str, ...] = ()
    tail: str = ""  # comments that stand apart, after the last

    @classmethod
    def of(cls, text: str) -> Draft:
        """`text` is a valid lesson's."""
        text = text.rstrip("\n") + "\n"
        bare = _TOKEN.sub(lambda match: " " * len(match[0]) if match["comment"] else match[0], text)
        headings = [match for match in _TOKEN.finditer(text) if match["heading"]]
        starts = [_with_its_comments(text, bare, match.start()) for match in headings]
        end = _with_its_comments(text, bare, len(text), only_apart=True)
        head, *pieces = (text[start:stop] for start, stop in pairwise([0, *starts, end]))
        named = [(match["heading"], piece) for match, piece in zip(headings, pieces)]
        head += "".join(piece for name, piece in named if name != "card")
        draft = cls(head, tuple(piece for name, piece in named if name == "card"), text[end:])
        if (inline := tomllib.loads(head).get("card")) is None:
            return draft
        cards = tuple(_card_text(card) for card in inline)  # it was written as card = [{…}, {…}]
        return replace(draft, head=_edited(head, lambda top: top.pop("card")), cards=cards)

    @property
    def text(self) -> str:
        return self.head + "".join(self.cards) + self.tail

    @property
    def lesson(self) -> Lesson:
        return msgspec.structs.replace(_head_of(self.head), cards=tuple(map(_card_of, self.cards)))

    def saying(self, key: str, text: str, language: str) -> Draft:
        """With another "title" or "summary"."""
        return replace(self, head=_edited(self.head, lambda top: _put_text(top, key, text, language)))

    def card_saying(self, index: int, click: int | None, text: str, language: str) -> Draft:
        return self._changing(index, click, lambda table: _put_text(table, "say", text, language))

    def card_with(self, index: int, click: int | None, entries: dict[str, Any]) -> Draft:
        """`click` is one of the card's `then`. An entry of None is taken out."""

        def change(table: Any) -> None:
            for key, value in entries.items():
                if value is None:
                    table.pop(key, None)
                elif table.get(key) != value:
                    table[key] = _inline(value)

        return self._changing(index, click, change)._in_this_format()

    def with_clicks(self, index: int, start: int, stop: int, *added: dict[str, Any]) -> Draft:
        """The card's `then` from `start` to `stop` gives way to those `added`."""

        def change(card: Any) -> None:
            clicks = card.setdefault("then", tomlkit.aot())
            for _ in range(start, stop):
                del clicks[start]
            for entries in reversed(added):
                clicks.insert(start, _inline(entries) if isinstance(clicks, Array) else _table(entries))
            if not clicks:
                del card["then"]

        return self._changing(index, None, change)._in_this_format()

    def with_card(self, index: int, entries: dict[str, Any]) -> Draft:
        return self.arranged([*self.cards[:index], _card_text(entries), *self.cards[index:]])._in_this_format()

    def arranged(self, cards: list[str]) -> Draft:
        return replace(self, cards=tuple(cards))

    def _changing(self, index: int, click: int | None, change: Callable[[Any], object]) -> Draft:
        cards = list(self.cards)
        cards[index] = _edited(
            cards[index], lambda top: change(top["card"][0] if click is None else top["card"][0]["then"][click])
        )
        return self.arranged(cards)

    def _in_this_format(self) -> Draft:
        """Since it may now have keys that an earlier one lacks."""
        if _head_of(self.head).format == VERSION:
            return self
        return replace(self, head=_edited(self.head, lambda top: top.update(format=VERSION)))


def new_draft(title: str) -> Draft:
    return Draft(tomlkit.dumps({"format": VERSION, "title": title}))


def _with_its_comments(text: str, bare: str, start: int, only_apart: bool = False) -> int:
    """Where a card begins: at the first blank line after the last key before it, or else right after that key."""
    after_key = text.index("\n", len(bare[:start].rstrip())) + 1 if bare[:start].strip() else start
    blank = re.compile(r"^[ \t]*\n", re.MULTILINE).search(text, after_key, start)
    return blank.start() if blank else start if only_apart else after_key


def _edited(text: str, change: Callable[[Any], object]) -> str:
    """A comment whose key goes stays, on a line of its own."""
    change(document := tomlkit.parse(text))
    edited = document.as_string().rstrip("\n") + "\n"
    lost = _comments(text) - _comments(edited)
    return edited + "".join(f"{comment}\n" for comment in lost.elements())


def _comments(text: str) -> Counter[str]:
    return Counter(match["comment"] for match in _TOKEN.finditer(text) if match["comment"])


def _put_text(table: Any, key: str, text: str, language: str) -> None:
    """A text that has several languages keeps the others."""
    if isinstance(table.get(key), dict):
        table[key][language] = text
    else:
        table[key] = text


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        (table := tomlkit.inline_table()).update(
            {key: _inline(each) for key, each in value.items() if each is not None}
        )
        return table
    if isinstance(value, list | tuple):
        (array := tomlkit.array()).extend(map(_inline, value))
        return array
    return value


def _table(entries: dict[str, Any]) -> Any:
    (table := tomlkit.table()).update({key: _inline(each) for key, each in entries.items() if each is not None})
    return table


def _card_text(entries: dict[str, Any]) -> str:
    return "\n[[card]]\n" + _table(entries).as_string()


@lru_cache(8)
def _head_of(text: str) -> Lesson:
    return msgspec.convert(tomllib.loads(text), Lesson)


@lru_cache(1024)  # each key that is typed changes just one
def _card_of(text: str) -> LessonCard:
    return msgspec.convert(tomllib.loads(text)["card"][0], LessonCard)
