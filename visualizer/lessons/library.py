"""The user's own lessons: those in their folder, and files elsewhere that they have opened."""

import itertools
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...model.support.errors import AttnscopeError
from ..control.folders import lessons_folder
from ..style.translation import current_language
from .lesson import Lesson, Text, in_language, read_lesson


class OwnLesson(NamedTuple):
    path: Path
    lesson: Lesson | None
    error: str = ""  # why there is none

    @property
    def title(self) -> str:
        return (self.lesson and in_language(self.lesson.title, current_language()).strip()) or self.path.stem


def own_lessons(elsewhere: Sequence[str]) -> list[OwnLesson]:
    paths = {path.resolve() for path in [*lessons_folder().glob("*.toml"), *map(Path, elsewhere)] if path.is_file()}
    found = (_read(path, (status := path.stat()).st_mtime_ns, status.st_size) for path in paths)
    return sorted(found, key=lambda each: ([_natural(part) for part in re.split(r"(\d+)", each.title)], each.path))


def is_in_library(path: Path) -> bool:
    return path.resolve().parent == lessons_folder().resolve()


def file_name(title: Text) -> str:
    """Without its suffix, and without what some system forbids."""
    return " ".join(re.sub(r"[^\w\-()]+", " ", in_language(title, current_language())).split())[:60].strip() or "lesson"


def free_path(title: Text, folder: Path | None = None) -> Path:
    names = (f"{file_name(title)}{f' {number}' if number > 1 else ''}.toml" for number in itertools.count(1))
    return next(path for name in names if not (path := (folder or lessons_folder()) / name).exists())


def _natural(part: str) -> tuple[int, str]:
    """So that week 10 comes after week 9."""
    return (len(part), part) if part.isdecimal() else (0, part.casefold())


@lru_cache(256)
def _read(path: Path, *_version: int) -> OwnLesson:
    try:
        return OwnLesson(path, read_lesson(path, may_be_empty=True))
    except AttnscopeError as error:
        return OwnLesson(path, None, str(error))
