"""What the window remembers between launches. A damaged file costs the preferences, and nothing else."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ...model.checkpoint.settings import OPTIONS, READING, WHAT_IFS, Settings
from ...model.support.errors import AttnscopeError
from ...model.support.files import read_json, write_atomically
from .request import Moment, Request

REMEMBERED_OPTIONS = ("strategy", *READING, *OPTIONS)  # a what-if must not outlive the sitting that it was made in
MOST_RECENT = 8


class Preferences(Struct):
    geometry: bytes = b""
    theme: Literal["system", "light", "dark"] = "system"
    language: Literal["system", "en", "zh_CN"] = "system"
    checkpoint: str = "en-de"
    tokenizer: str | None = None
    text: str | None = None
    options: dict[str, Any] = {}
    branches: tuple[tuple[int, ...], ...] = ()
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    kept: list[str] = []  # trained models that were kept on closing, to tell of at the next launch
    recent: list[str] = []
    opened_with: dict[str, tuple[str | None, str | None]] = {}  # the weights and the tokenizer of a recent one
    lessons: list[str] = []  # files that the user has opened from outside their folder of lessons
    top_k: Annotated[int, Meta(ge=1, le=100)] = 6
    speed: Annotated[float, Meta(ge=0.1, le=100)] = 1.0
    transitions: bool = True
    glosses: bool = False
    welcome: bool = True  # until "Start here" is dismissed

    def moment(self) -> Moment:
        return Moment(
            Request(self.checkpoint, self.text, self.options, tokenizer=self.tokenizer), branches=self.branches
        )

    def remember_branches(self, moment: Moment) -> None:
        """Unless they grew under a what-if, or from another request than the remembered one."""
        options = moment.request.options
        switched_off = [name for name in (*WHAT_IFS, "target", "no_cache") if not options.get(name)]
        if moment.request.without(*switched_off) == self.moment().request:
            self.branches = moment.branches

    def remember(self, request: Request, branches: tuple[tuple[int, ...], ...] = ()) -> None:
        self.branches = branches
        self.checkpoint, self.tokenizer, self.text = request.checkpoint, request.tokenizer, request.text
        self.options = {name: value for name, value in request.options.items() if name in REMEMBERED_OPTIONS}

    def add_recent(self, name: str, weights: str | None = None, tokenizer: str | None = None) -> None:
        self.recent = [name, *(each for each in self.recent if each != name)][:MOST_RECENT]
        given = self.opened_with | {name: (weights, tokenizer)}
        self.opened_with = {each: given[each] for each in self.recent if any(given.get(each, ()))}


def read_preferences(path: Path) -> Preferences:
    try:
        preferences = read_json(path, Preferences)
        preferences.remember(preferences.moment().request, preferences.branches)
        msgspec.convert(preferences.options, Settings)
    except AttnscopeError, msgspec.ValidationError:
        return Preferences()
    return preferences


def write_preferences(preferences: Preferences, path: Path) -> None:
    with suppress(AttnscopeError, OSError, UnicodeError):  # a read-only home is no reason to fail on closing
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, msgspec.json.encode(preferences))
