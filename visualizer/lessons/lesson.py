"""Lessons: data files whose cards each set up the live app and say something about it. See docs/lessons.md."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.checkpoint import Index
from ...model.checkpoint.settings import Settings
from ...model.support.errors import AttnscopeError
from ...model.support.files import reading
from ...model.support.language import mark, tr
from ...model.transformer.tap import Kind
from ..state.request import Moment, Request
from ..state.scene import Scene
from ..style.resources import resource
from ..views.registry import VIEWS
from .placeholders import PLACEHOLDERS, value_of

VERSION = 1
MAX_BYTES = 2**20
PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
POINT = re.compile(r"(source|token|row):(\d{1,4})|focus|")
OPERATION = re.compile(
    r"input:0:(token|embedding|position|norm)|output:0:(norm|logits|probabilities|choice|feed-back)"
    r"|(self|cross):\d+:(norm|project|scores|softmax|mix|join|add)|feed-forward:\d+:(norm|up|activation|down|add)"
)

Text = str | dict[str, str]  # one language, or a text for each of "en" and "zh_CN"


class LessonCard(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    say: Text
    checkpoint: str = "en-de"
    sentence: str | None = None
    step: int = 1  # counted from the end if negative
    view: str = "cross"
    point: str = ""  # "focus", "source:N", "token:N" or "row:N"
    heads: dict[Kind, tuple[Index | str, Index | str]] = {}  # "mean" is the mean
    operation: str = "input:0:token"  # of the walk, as PART:LAYER:NAME
    attention: Kind = "cross"
    options: dict[str, Any] = {}
    tokens: tuple[Index, ...] = ()  # the hypothesis, if it isn't the winner
    offline: "LessonCard | None" = None  # what to show instead, if the checkpoint would have to be downloaded

    def moment(self) -> Moment:
        heads: dict[Kind, Head] = {
            kind: Head(kind, *(each if isinstance(each, int) else None for each in place))
            for kind, place in self.heads.items()
        }
        options = {name: tuple(value) if isinstance(value, list) else value for name, value in self.options.items()}
        return Moment(Request(self.checkpoint, self.sentence, options), self.step, self.tokens, heads)


class Lesson(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int = VERSION
    title: Text
    summary: Text = ""
    cards: Annotated[tuple[LessonCard, ...], Meta(min_length=1)] = msgspec.field(name="card")


def in_language(text: Text, language: str) -> str:
    return text if isinstance(text, str) else text.get(language) or text.get("en") or next(iter(text.values()), "")


def filled(text: str, scene: Scene) -> str:
    """The text with the run's own numbers and tokens in its placeholders."""
    return PLACEHOLDER.sub(lambda match: value_of(match[1], scene), " ".join(text.split()))


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted(resource("lessons").glob("*.toml"))]


def read_lesson(path: Path) -> Lesson:
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise AttnscopeError(tr("{path} is larger than 1 MiB, which is the limit for a lesson.").format(path=path))
        raw = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        if raw.get("format", VERSION) != VERSION:
            raise AttnscopeError(
                tr(
                    "{path} has format version {n}, and this attnscope reads version 1. A newer attnscope may read it."
                ).format(path=path, n=repr(raw["format"]))
            )
        lesson = msgspec.convert(raw, Lesson)
    for number, card in enumerate(lesson.cards, 1):
        try:
            _check(card)
        except (AttnscopeError, msgspec.ValidationError) as error:
            raise AttnscopeError(tr("{path}, card {n}: {error}").format(path=path, n=number, error=error)) from error
    return lesson


def _check(card: LessonCard) -> None:
    texts = [card.say] if isinstance(card.say, str) else card.say.values()
    known = [
        (mark("view"), {card.view}, VIEWS),
        (mark("option"), card.options.keys(), [each.name for each in fields(Settings)]),
        (mark("placeholder"), {name for text in texts for name in PLACEHOLDER.findall(text)}, PLACEHOLDERS),
        (
            mark("layer or head"),
            {each for place in card.heads.values() for each in place if isinstance(each, str)},
            ["mean"],
        ),
    ]
    for role, given, allowed in known:
        if unknown := given - set(allowed):
            raise AttnscopeError(
                tr("unknown {role} “{unknown}”. Choose from: {list}.").format(
                    role=tr(role), unknown=min(unknown), list=", ".join(allowed)
                )
            )
    if not POINT.fullmatch(card.point):
        raise AttnscopeError(
            tr("can't point at “{point}”. Write focus, source:N, token:N or row:N.").format(point=card.point)
        )
    if not OPERATION.fullmatch(card.operation):
        raise AttnscopeError(
            tr("unknown operation “{operation}”. Write PART:LAYER:NAME, as in cross:0:softmax.").format(
                operation=card.operation
            )
        )
    if card.step == 0:
        raise AttnscopeError(tr("steps count from 1, or from -1 for the last."))
    msgspec.convert({"max_steps": 1024} | card.options, Settings)
    if card.offline:
        _check(card.offline)
