"""What is on screen."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from ...model.analysis.cache_scale import NumberType
from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ...model.analysis.hypothesis.maps import Head
from ...model.analysis.why.methods import DEFAULT_METHOD, Method
from ...model.checkpoint.checkpoint import Index
from ...model.decoding.run import Choice, Run, Search, Step
from ...model.transformer.tap import Kind, Stack
from .request import Moment, Request

Stage = Literal["", "vectors", "scores", "scaled", "biased", "masked", "weights", "values"]
Arrangement = Literal["heads", "layers", "encoder", "pinned"]
SURE = 0.7  # a step whose token is less likely than this is worth stopping at


@dataclass(frozen=True)
class Display:
    """These names are stored in saved runs."""

    top_k: Annotated[int, Meta(ge=1, le=100)] = 6
    merge_words: bool = False
    hide_special: bool = False
    fold_template: bool = False  # each stretch of a chat template's tokens is shown as one
    glosses: bool = False
    stretch: bool = False  # colours run up to the map's largest weight, and not to 1
    guess: bool = False  # hide each step's outcome until it is revealed
    operation: int = 0  # of the walk through a step; counted from the end if negative
    walked: Stack = "decoder"  # which of the two the walk goes through
    source_token: Annotated[int, Meta(ge=0)] = 0  # the position that the walk follows through the encoder
    stage: Stage = ""  # of the arithmetic; blank for all at once
    whole_tree: bool = False  # and not only as far as the step
    attention: Kind = "self"  # which one the arithmetic and the cache's matrices are of
    compared: Kind = "cross"  # and the Compare page's heatmaps
    second_pair: tuple[str, str] = ("", "")  # for the padded batch; blanks are filled in
    grid: Arrangement = "heads"  # which maps the grid shows
    grid_kind: Kind = "cross"
    pinned: tuple[Head, ...] = ()
    measure: Literal["sharpness", "previous", "itself", "sink", "alignment", "importance"] = "sharpness"  # of heads
    score: tuple[int, Head, int, int] | None = None  # whose terms are spelled out: at a step, a head's query and key
    method: Method = DEFAULT_METHOD  # of telling which words mattered
    versus: tuple[int, int, str] | None = None  # "and not that?": at a step, a token's id and its label
    all_parts: bool = False  # in the waterfall, and not only the largest
    cell: tuple[Literal["self", "cross"], Index, Index] | None = None  # of the cache, opened: its layer and position
    context: Annotated[int, Meta(ge=1, le=2**24)] = 8192  # these four are for the cache's formula
    batch: Annotated[int, Meta(ge=1, le=4096)] = 1
    number_type: NumberType = "float16"
    shape: str = ""  # a published model's name; any other stands for the open one


@dataclass(frozen=True)
class Scene:
    hypothesis: Hypothesis
    index: int  # of the selected step in the hypothesis
    heads: dict[Kind, Head]
    display: Display = Display()
    revealed: bool = False
    following: Search | None = None  # while it grows, the scene keeps to its leading hypothesis
    awaited: int | None = None  # the step to go to once it has been decoded
    spotlight: tuple[str, ...] = ()  # the parts of the views that a lesson points at; all else is dimmed

    @property
    def at_end(self) -> bool:
        """Whether there is nothing left to step to, or to reveal."""
        return self.index + 1 == len(self.hypothesis) and not (self.hypothesis.growing or self.concealed)

    @property
    def run(self) -> Run:
        return self.hypothesis.run

    @property
    def choice(self) -> Choice:
        return self.hypothesis.path[self.index]

    @property
    def step(self) -> Step:
        return self.choice.step

    @property
    def position(self) -> int:
        return self.hypothesis.prompt + self.index

    @property
    def kept(self) -> int:
        """The positions in the cache at this step."""
        return len(self.run.kept_at(self.position))

    @property
    def concealed(self) -> bool:
        return self.display.guess and not self.revealed

    @property
    def read(self) -> str:
        return self.hypothesis.labels[self.position]

    @property
    def predicted(self) -> str:
        return "?" if self.concealed else self.hypothesis.labels[self.position + 1]


def moment_of(scene: Scene, request: Request) -> Moment:
    hypothesis, own = scene.hypothesis, scene.run.searches[0]
    follows = hypothesis.tip is own.best or (hypothesis.growing and scene.following is own)
    tokens = () if follows else tuple(each.token for each in hypothesis.path)
    return Moment(request, scene.index + 1, tokens, scene.heads, scene.run.branches)


class Hover(NamedTuple):
    """What the pointer is on. Every view lights the same things."""

    source: int | None = None  # a source position
    key: int | None = None  # a decoder position, as a token or a column
    query: int | None = None  # a decoder position, as a row


@dataclass(frozen=True)
class Shown:
    """How a run was shown, but for the hypothesis and the step. These names are stored in saved runs."""

    heads: dict[Kind, Head] = field(default_factory=dict)
    display: Display | None = None
    revealed: bool = False
    page: str | None = None
    topic: str | None = None
    enlarged: str | None = None

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Shown:
        try:
            return msgspec.convert(stored, cls)
        except msgspec.ValidationError:  # no reason to withhold the run
            return cls()
