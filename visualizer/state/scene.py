"""What the user asked for, and what is on screen. Frozen values with no Qt in them."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from ...model.analysis.hypothesis.hypothesis import Hypothesis
from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.network import Kind
from ...model.decoding.run import Choice, Run, Step

# Options that only make sense for the checkpoint, or the sentence, that they were set on.
CHECKPOINT_OPTIONS = ("prefix", "target", "ablate", "hide", "mistake")
SENTENCE_OPTIONS = ("target", "hide")


@dataclass(frozen=True)
class Request:
    checkpoint: str = "en-de"
    text: str | None = None  # None asks for the checkpoint's first example
    options: dict[str, Any] = field(default_factory=dict)  # only those that the user set; fields of Settings
    weights: str | None = None

    def with_options(self, **changes: Any) -> "Request":
        return replace(self, options=self.options | changes)

    def without(self, *names: str) -> "Request":
        return replace(self, options={name: value for name, value in self.options.items() if name not in names})


@dataclass(frozen=True)
class Moment:
    """Enough to come back to what was on screen, without holding on to its run or its weights."""

    request: Request
    step: int = 1  # counted from the end if negative
    tokens: tuple[int, ...] = ()  # the hypothesis, if it isn't the strategy's own winner
    heads: dict[Kind, Head] = field(default_factory=dict)
    branches: tuple[tuple[int, ...], ...] = ()  # as `Run.branches` gives them


@dataclass(frozen=True)
class Display:
    """These names are stored in saved runs."""

    top_k: Annotated[int, Meta(ge=1, le=100)] = 6
    merge_words: bool = False
    hide_special: bool = False
    stretch: bool = False  # colours run up to the map's largest weight, and not to 1
    guess: bool = False  # hide each step's outcome until it is revealed
    operation: int = 0  # of the walk through a step; counted from the end if negative
    attention: Kind = "self"  # which one the arithmetic and the cache's matrices are of
    compared: Kind = "cross"  # and the Compare page's heatmaps
    second_pair: tuple[str, str] = ("", "")  # for the padded batch; blanks are filled in
    grid: Literal["heads", "layers", "encoder", "pinned"] = "heads"  # which maps the grid shows
    grid_kind: Kind = "cross"
    pinned: tuple[Head, ...] = ()


@dataclass(frozen=True)
class Scene:
    hypothesis: Hypothesis
    index: int  # of the selected step in the hypothesis
    heads: dict[Kind, Head]
    display: Display = Display()
    revealed: bool = False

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
    def concealed(self) -> bool:
        return self.display.guess and not self.revealed

    @property
    def read(self) -> str:
        return self.hypothesis.labels[self.position]

    @property
    def predicted(self) -> str:
        return "?" if self.concealed else self.hypothesis.labels[self.position + 1]


class Hover(NamedTuple):
    """What the pointer is on. Every view lights the same things."""

    source: int | None = None  # a source position
    key: int | None = None  # a decoder position, as a token or a column
    query: int | None = None  # a decoder position, as a row
