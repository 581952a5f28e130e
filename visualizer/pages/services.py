"""What the window gives to each of its pages."""

from dataclasses import dataclass

from ..control.workspace import Workspace
from ..lessons.editor import LessonEditor
from ..lessons.player import LessonPlayer
from ..state.preferences import Preferences
from ..widgets.file_dialogs import FileDialogs
from .checkpoint_menu import CheckpointMenu


@dataclass(frozen=True)
class Services:
    work: Workspace
    player: LessonPlayer
    files: FileDialogs
    checkpoints: CheckpointMenu
    editor: LessonEditor
    preferences: Preferences
