"""What the window remembers between launches. A damaged file costs the preferences, and nothing else."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from PySide6.QtCore import QStandardPaths

from ...model.checkpoint.settings import RANGES, Settings
from ...model.support.errors import AttnscopeError
from ...model.support.files import read_json, write_atomically
from .scene import Moment, Request

REMEMBERED_OPTIONS = ("strategy", "prefix", *RANGES)  # a what-if must not outlive the sitting that it was made in
MOST_RECENT = 8


class Preferences(Struct):
    geometry: bytes = b""
    theme: Literal["system", "light", "dark"] = "system"
    language: Literal["system", "en", "zh_CN"] = "system"
    checkpoint: str = "en-de"
    text: str | None = None
    options: dict[str, Any] = {}
    branches: tuple[tuple[int, ...], ...] = ()
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    kept: list[str] = []  # trained models that were kept on closing, to tell of at the next launch
    recent: list[str] = []
    top_k: Annotated[int, Meta(ge=1, le=100)] = 6
    speed: Annotated[float, Meta(ge=0.1, le=100)] = 1.0
    transitions: bool = True

    def moment(self) -> Moment:
        return Moment(Request(self.checkpoint, self.text, self.options), branches=self.branches)

    def remember(self, request: Request, branches: tuple[tuple[int, ...], ...] = ()) -> None:
        self.branches = branches
        self.checkpoint, self.text = request.checkpoint, request.text
        self.options = {name: value for name, value in request.options.items() if name in REMEMBERED_OPTIONS}

    def add_recent(self, name: str) -> None:
        self.recent = [name, *(each for each in self.recent if each != name)][:MOST_RECENT]


def preferences_file() -> Path:
    return _home(QStandardPaths.StandardLocation.GenericConfigLocation) / "preferences.json"


def trained_folder() -> Path:
    """Where the Train page keeps the models that the user didn't save."""
    return _home(QStandardPaths.StandardLocation.GenericDataLocation) / "trained"


def _home(location: QStandardPaths.StandardLocation) -> Path:
    return Path(os.environ.get("ATTNSCOPE_HOME") or Path(QStandardPaths.writableLocation(location)) / "attnscope")


def read_preferences() -> Preferences:
    try:
        preferences = read_json(preferences_file(), Preferences)
        preferences.remember(preferences.moment().request, preferences.branches)
        msgspec.convert(preferences.options, Settings)
    except (AttnscopeError, msgspec.ValidationError):
        return Preferences()
    return preferences


def write_preferences(preferences: Preferences) -> None:
    with suppress(AttnscopeError, OSError, UnicodeError):  # a read-only home is no reason to fail on closing
        preferences_file().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(preferences_file(), msgspec.json.encode(preferences))
