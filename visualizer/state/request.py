"""What the user asked to have decoded."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.catalog import split_snapshot
from ...model.checkpoint.settings import READING
from ...model.transformer.tap import Kind

# Options that only make sense for the checkpoint, or the sentence, that they were set on.
CHECKPOINT_OPTIONS = (*READING, "target", "ablate", "hide", "mistake", "cache_window", "cache_sinks", "evict")
SENTENCE_OPTIONS = ("target", "hide", "evict")


@dataclass(frozen=True)
class Request:
    checkpoint: str = "en-de"
    text: str | None = None  # None asks for the checkpoint's first example
    options: dict[str, Any] = field(default_factory=dict)  # only those that the user set; fields of Settings
    weights: str | None = None
    tokenizer: str | None = None

    @property
    def model(self) -> tuple[str, str | None, str | None]:
        """All that decides which checkpoint is opened."""
        return self.checkpoint, self.weights, self.tokenizer

    def with_text(self, text: str) -> Request:
        return replace(self.without(*SENTENCE_OPTIONS), text=text)

    def same_training(self, other: Request) -> bool:
        return split_snapshot(self.checkpoint)[0] == split_snapshot(other.checkpoint)[0]

    def ablate_toggling(self, head: Head) -> tuple[str, ...]:
        """The heads that are off, once this one has been switched off, or on again."""
        name = ":".join("all" if part is None else str(part) for part in (head.kind, head.layer, head.head))
        off = self.options.get("ablate", ())
        others = tuple(each for each in off if not head.is_among(each))
        return others if len(others) < len(off) else (*off, name)

    def toggling(self, option: str, position: int) -> tuple[int, ...]:
        return tuple(sorted(set(self.options.get(option, ())) ^ {position}))

    def with_options(self, **changes: Any) -> Request:
        return replace(self, options=self.options | changes)

    def without(self, *names: str) -> Request:
        return replace(self, options={name: value for name, value in self.options.items() if name not in names})


@dataclass(frozen=True)
class Moment:
    """Enough to come back to what was on screen, without holding on to its run or its weights."""

    request: Request
    step: int = 1  # counted from the end if negative
    tokens: tuple[int, ...] = ()  # the hypothesis, if it isn't the strategy's own winner
    heads: dict[Kind, Head] = field(default_factory=dict)
    branches: tuple[tuple[int, ...], ...] = ()  # as `Run.branches` gives them
    launching: bool = False  # the window then turns chat on and picks a target language, unless the request says
