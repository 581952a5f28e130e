"""Lessons: data files whose cards each set up the live app and say something about it. See docs/lessons.md."""

import re
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ...model.analysis.cache_scale import NumberType
from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.why.methods import DEFAULT_METHOD, Method
from ...model.checkpoint.checkpoint import Index
from ...model.checkpoint.settings import Settings, StrategyName
from ...model.formats.trust import is_code
from ...model.support.errors import AttnscopeError
from ...model.support.files import reading
from ...model.support.language import mark, tr
from ...model.transformer.tap import Kind
from ..state.comparison import Differences
from ..state.request import Moment, Request
from ..state.scene import Arrangement, Scene, Stage
from ..style.resources import resource
from ..views.decode.ribbon import RibbonView
from ..views.registry import VIEWS, view_class
from .placeholders import PLACEHOLDERS, value_of

VERSION = 2  # version 1 lacks some optional keys, and is read as it is
PAGES = ("compare", "patching", "train")  # that a card can show, as it shows a view
MAX_BYTES = 2**20
PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
LITERAL = re.compile(r"\{\{([a-z_]+)\}\}")  # braces that are to be shown, round a word that is no placeholder
POINT = re.compile(r"(row:\d{1,4} )?(source|token|row):\d{1,4}|focus|")
MOST_TRAINING = 5000
OPERATION = re.compile(
    r"(encoder:)?(input:0:(token|embedding|position|norm)|output:0:(norm|logits|probabilities|choice|feed-back|memory)"
    r"|(self|cross):\d+:(norm|project|head-norm|scores|softmax|mix|join|add)|feed-forward:\d+:(norm|up|activation|down|add))"
)

Text = str | dict[str, str]  # one language, or a text for each of "en" and "zh_CN"


Heads = dict[Kind, tuple[Index | str, Index | str]]  # "mean" is the mean


class Click(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What the next click changes of a card. None leaves a thing as it was."""

    say: Text | None = None
    step: int | None = None
    view: str | None = None
    point: str | None = None
    spotlight: tuple[str, ...] | None = None
    stage: Stage | None = None
    heads: Heads | None = None
    operation: str | None = None
    method: Method | None = None
    versus: str | None = None


class Demonstration(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    task: Literal["dates", "reverse", "stories"] = "dates"
    steps: Annotated[int, Meta(ge=1, le=MOST_TRAINING)] = 600
    mistake: str | None = None


class SecondRun(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    checkpoint: str | None = None
    sentence: str | None = None
    strategy: StrategyName | None = None

    def differences(self) -> Differences:
        return Differences(self.checkpoint, None, self.strategy, self.sentence)


class CardDisplay(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Fields of a scene's Display. None leaves one as the user has it."""

    top_k: Annotated[int, Meta(ge=1, le=100)] | None = None
    merge_words: bool | None = None
    hide_special: bool | None = None
    fold_template: bool | None = None
    stretch: bool | None = None
    whole_tree: bool | None = None
    cell: tuple[Literal["self", "cross"], Index, Index] | None = None
    context: Annotated[int, Meta(ge=1, le=2**24)] | None = None
    batch: Annotated[int, Meta(ge=1, le=4096)] | None = None
    number_type: NumberType | None = None
    shape: str | None = None
    compared: Kind | None = None
    second_pair: tuple[str, str] | None = None
    grid: Arrangement | None = None
    grid_kind: Kind | None = None
    pinned: tuple[tuple[Kind, Index | Literal["mean"], Index | Literal["mean"]], ...] | None = None

    def changes(self) -> dict[str, Any]:
        changes = {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}
        return changes | ({"pinned": tuple(_head(*each) for each in self.pinned)} if self.pinned else {})


def _head(kind: Kind, *place: int | str) -> Head:
    return Head(kind, *(each if isinstance(each, int) else None for each in place))


class LessonCard(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    say: Text
    checkpoint: str = "en-de"
    sentence: str | None = None
    step: int = 1  # counted from the end if negative
    view: str = "cross"
    point: str = ""  # "focus", "source:N", "token:N" or "row:N"
    spotlight: tuple[str, ...] = ()  # parts of the view; all else is dimmed
    stage: Stage = ""  # of the arithmetic
    until: int | None = None  # a step to play on to, a click each
    then: tuple[Click, ...] = ()
    glosses: bool = False
    display: CardDisplay = CardDisplay()
    source_token: Index = 0
    train: Demonstration | None = None
    compare: SecondRun | None = None
    heads: Heads = {}
    operation: str = "input:0:token"  # of the walk, as PART:LAYER:NAME
    attention: Kind = "cross"
    method: Method = DEFAULT_METHOD
    versus: str = ""  # a token: why the step's own, and not this?
    options: dict[str, Any] = {}
    tokens: tuple[Index, ...] = ()  # the hypothesis, if it isn't the winner
    branches: tuple[tuple[Index, ...], ...] = ()  # as `Run.branches` gives them
    offline: LessonCard | None = None  # what to show instead, if the checkpoint would have to be downloaded

    def clicks(self, step: int, steps: int) -> list[LessonCard]:
        """The card as it is after each click, on a run of so many `steps` that it opens at `step`."""
        last = step if self.until is None else min(steps, self.until if self.until > 0 else steps + 1 + self.until)
        cards: list[LessonCard] = [
            msgspec.structs.replace(self, step=each) for each in range(step, max(step, last) + 1)
        ]
        for click in self.then:
            changes = {key: value for key, value in msgspec.structs.asdict(click).items() if value is not None}
            cards.append(msgspec.structs.replace(cards[-1], **changes))
        return cards

    def checkpoints(self) -> list[str]:
        return [self.checkpoint, *filter(None, [self.compare and self.compare.checkpoint])]

    def moment(self) -> Moment:
        heads: dict[Kind, Head] = {kind: _head(kind, *place) for kind, place in self.heads.items()}
        options = {name: tuple(value) if isinstance(value, list) else value for name, value in self.options.items()}
        return Moment(Request(self.checkpoint, self.sentence, options), self.step, self.tokens, heads, self.branches)


class Lesson(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1)] = VERSION
    title: Text
    summary: Text = ""
    cards: tuple[LessonCard, ...] = msgspec.field(name="card", default=())


def in_language(text: Text, language: str, exactly: bool = False) -> str:
    """`exactly` keeps an empty text, which is one that is being retyped."""
    if isinstance(text, str):
        return text
    return (
        text[language]
        if exactly and language in text
        else text.get(language) or text.get("en") or next(iter(text.values()), "")
    )


def filled(text: str, scene: Scene) -> str:
    """The text with the run's own numbers and tokens in its placeholders."""
    return PLACEHOLDER.sub(
        lambda match: value_of(match[1], scene) if match[1] in PLACEHOLDERS else match[0],
        " ".join(as_typed(text).split()),
    )


def with_literals(typed: str) -> str:
    return PLACEHOLDER.sub(lambda match: match[0] if match[1] in PLACEHOLDERS else f"{{{match[0]}}}", typed)


def as_typed(text: str) -> str:
    return LITERAL.sub(lambda match: match[0] if match[1] in PLACEHOLDERS else match[0][1:-1], text)


def bundled_files(language: str) -> list[Path]:
    """Each language has a course of its own, on a model that translates from that language."""
    return sorted((resource("lessons") / language).glob("*.toml"))


@cache
def bundled_lessons(language: str = "en") -> list[Lesson]:
    return list(map(read_lesson, bundled_files(language)))


def read_lesson(path: Path, may_be_empty: bool = False) -> Lesson:
    return parse_lesson(lesson_text(path), path, may_be_empty)


def lesson_text(path: Path) -> str:
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise AttnscopeError(tr("{path} is larger than 1 MiB, which is the limit for a lesson.").format(path=path))
        return path.read_text(encoding="utf-8-sig")


def parse_lesson(text: str, path: Path, may_be_empty: bool = False) -> Lesson:
    with reading(path):
        raw = msgspec.toml.decode(text)
        if isinstance(version := raw.get("format"), int | float) and version > VERSION:
            raise AttnscopeError(
                tr("{path} has format version {version}, which needs a newer attnscope.").format(
                    path=path, version=version
                )
            )
        lesson = msgspec.convert(raw, Lesson)
    if not (lesson.cards or may_be_empty):
        raise AttnscopeError(tr("{path} has no cards.").format(path=path))
    for number, card in enumerate(lesson.cards, 1):
        try:
            for each in filter(None, [card, card.offline]):
                _check_settings(each)
                for click in each.clicks(each.step, each.step):
                    _check(click)
        except (AttnscopeError, msgspec.ValidationError) as error:
            raise AttnscopeError(tr("{path}, card {n}: {error}").format(path=path, n=number, error=error)) from error
    return lesson


def _check(card: LessonCard) -> None:
    texts = [LITERAL.sub("", text) for text in ([card.say] if isinstance(card.say, str) else card.say.values())]
    known = [
        (mark("view"), {card.view}, [*VIEWS, *PAGES]),
        (mark("part"), {re.sub(r"^layer:\d{1,3}$", "layer:N", part) for part in card.spotlight}, parts_of(card.view)),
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
    if 0 in (card.step, card.until):
        raise AttnscopeError(tr("steps count from 1, or from -1 for the last."))


def _check_settings(card: LessonCard) -> None:
    known = {each.name for each in fields(Settings)}
    msgspec.convert({"max_steps": 1024} | {name: card.options[name] for name in card.options.keys() & known}, Settings)
    if card.train:
        Settings(mistake=card.train.mistake)
    if card.compare and card.compare.checkpoint and is_code(card.compare.checkpoint):
        raise AttnscopeError(tr("a card can't compare with an adapter."))


def parts_of(view: str) -> tuple[str, ...]:
    parts = view_class(view).parts if view in VIEWS else ()
    return (*parts, *RibbonView.parts) if view == "next" else parts
