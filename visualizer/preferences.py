"""What the window remembers between launches. A damaged file costs the preferences, and nothing else."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from PySide6.QtCore import QStandardPaths

from ..model.errors import AttnscopeError
from ..model.files import read_json, write_atomically
from ..model.settings import RANGES, Settings
from .state import Request

REMEMBERED_OPTIONS = ("strategy", "prefix", *RANGES)  # a what-if must not outlive the sitting that it was made in
MOST_RECENT = 8


class Preferences(Struct):
    geometry: bytes = b""
    theme: Literal["system", "light", "dark"] = "system"
    language: Literal["system", "en", "zh_CN"] = "system"
    checkpoint: str = "en-de"
    text: str | None = None
    options: dict[str, Any] = {}
    recent: list[str] = []
    top_k: Annotated[int, Meta(ge=1, le=100)] = 6
    speed: Annotated[float, Meta(ge=0.1, le=100)] = 1.0
    transitions: bool = True

    def remember(self, request: Request) -> None:
        self.checkpoint, self.text = request.checkpoint, request.text
        self.options = {name: value for name, value in request.options.items() if name in REMEMBERED_OPTIONS}

    def add_recent(self, name: str) -> None:
        self.recent = [name, *(each for each in self.recent if each != name)][:MOST_RECENT]


def preferences_file() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)
    return Path(folder) / "attnscope" / "preferences.json"


def read_preferences() -> Preferences:
    try:
        preferences = read_json(preferences_file(), Preferences)
        preferences.remember(Request(preferences.checkpoint, preferences.text, preferences.options))
        msgspec.convert(preferences.options, Settings)
    except (AttnscopeError, msgspec.ValidationError):
        return Preferences()
    return preferences


def write_preferences(preferences: Preferences) -> None:
    with suppress(AttnscopeError, OSError, UnicodeError):  # a read-only home is no reason to fail on closing
        preferences_file().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(preferences_file(), msgspec.json.encode(preferences))
