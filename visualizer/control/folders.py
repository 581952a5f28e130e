"""Where the system keeps a program's files."""

import os
from pathlib import Path

from PySide6.QtCore import QStandardPaths

MOST_KEPT = 30


def preferences_file() -> Path:
    return _home(QStandardPaths.StandardLocation.GenericConfigLocation) / "preferences.json"


def trained_folder() -> Path:
    """Where the Train page keeps the models that the user didn't save."""
    return _home(QStandardPaths.StandardLocation.GenericDataLocation) / "trained"


def lessons_folder() -> Path:
    return _home(QStandardPaths.StandardLocation.GenericDataLocation) / "lessons"


def _home(location: QStandardPaths.StandardLocation) -> Path:
    return Path(os.environ.get("ATTNSCOPE_HOME") or Path(QStandardPaths.writableLocation(location)) / "attnscope")


def kept_models() -> list[Path]:
    """The newest first."""
    configs = sorted(trained_folder().glob("[!.]*/config.json"), key=lambda path: -path.stat().st_mtime)
    return [path.parent for path in configs[:MOST_KEPT]]
