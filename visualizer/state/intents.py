"""What a view or a page can ask for. It emits one of these, and whoever owns that job carries it out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...model.analysis.hypothesis.maps import Head
from ...model.checkpoint.settings import Settings
from ...model.decoding.run import Choice, Step
from ...model.support.errors import NeedsAdapterError
from .scene import Hover

if TYPE_CHECKING:
    from ...model.analysis.inspection.corpus import Link

# Of the scene


@dataclass(frozen=True)
class GoTo:
    index: int


@dataclass(frozen=True)
class Select:
    choice: Choice


@dataclass(frozen=True)
class ShowHead:
    head: Head


@dataclass(frozen=True)
class SetDisplay:
    changes: dict[str, Any]


@dataclass(frozen=True)
class PointAt:
    hover: Hover


# Of the run


@dataclass(frozen=True)
class Take:
    token: int
    step: Step


@dataclass(frozen=True)
class TakeTyped:
    text: str


@dataclass(frozen=True)
class ToggleHead:
    head: Head  # None for its head stands for the whole layer


@dataclass(frozen=True)
class ToggleHidden:
    position: int


@dataclass(frozen=True)
class ToggleEvicted:
    position: int


@dataclass(frozen=True)
class SetOptions:
    changes: dict[str, Any]
    to_end: bool = False  # and show the new run's last step


@dataclass(frozen=True)
class OpenSnapshot:
    name: str


@dataclass(frozen=True)
class OpenSentence:
    text: str


# Of an inspection


@dataclass(frozen=True)
class InspectHead:
    head: Head


@dataclass(frozen=True)
class FollowLink:
    link: Link  # a finding's or a head's
    settings: Settings


# Of the window


@dataclass(frozen=True)
class ShowView:
    name: str  # or that of a page


@dataclass(frozen=True)
class GoInto:
    """Open what lies behind a thing in the picture of the whole model."""

    thing: str
    part: str
    layer: int


@dataclass(frozen=True)
class AskWhy:
    index: int  # of the step
    versus: int | None = None


@dataclass(frozen=True)
class EditLesson:
    path: Path | None = None  # a bundled lesson is copied, and None starts a new one


@dataclass(frozen=True)
class RemoveLesson:
    path: Path


@dataclass(frozen=True)
class AddCard:
    view: str | None = None  # by default, the one that the user is looking at


@dataclass(frozen=True)
class HandOut:
    text: str  # of a lesson's file
    suffix: str


class BackToCard: ...


class ShowControls: ...  # the projector's, or hide them again


@dataclass(frozen=True)
class OpenFile:
    path: Path


@dataclass(frozen=True)
class SaveTraining:
    folder: Path


@dataclass(frozen=True)
class FindAdapter:
    error: NeedsAdapterError
    choose: Callable[[str, str | None], object]  # takes the adapter, and its weights
