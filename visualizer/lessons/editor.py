"""The lesson that the user is making. Every change is on disk at once, and can be undone."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from ...model.support.errors import AttnscopeError
from ...model.support.files import rename, write_atomically
from ...model.support.language import tr
from ..control.workspace import Workspace
from ..style.resources import resource
from ..style.translation import current_language
from .lesson import MAX_BYTES, PAGES, Lesson, in_language, lesson_text, parse_lesson, with_literals
from .library import file_name, free_path, is_in_library
from .player import LessonPlayer
from .writing import CLICK_KEYS, keys_of

if TYPE_CHECKING:
    from .draft import Draft


@dataclass(frozen=True)
class _State:
    draft: Draft
    index: int
    click: int


class LessonEditor(QObject):
    """The card that is being edited is the one that the player has set up."""

    changed = Signal()
    listing_changed = Signal()  # of the user's lessons
    diverted = Signal(Path, Path)  # the file couldn't take a change, so the lesson now lives in another

    def __init__(self, work: Workspace, player: LessonPlayer, parent: QObject) -> None:
        super().__init__(parent)
        self._work, self._player = work, player
        self.draft: Draft | None = None
        self.path: Path | None = None  # which stays, once it is closed
        self.saved = True
        self._on_disk: str | None = None
        self._named_by_us = False
        self._past: list[_State] = []
        self._future: list[_State] = []
        self._gesture: object = None
        player.changed.connect(self._follow)

    @property
    def lesson(self) -> Lesson:
        assert self.draft
        return self.draft.lesson

    def open(self, path: Path | None) -> None:
        """A lesson's file; a copy, if it is a bundled one; or with None, a new lesson."""
        text = path and lesson_text(path)
        if path and text is not None:
            parse_lesson(text, path, may_be_empty=True)
        from .draft import Draft, new_draft  # tomlkit is not needed at launch

        draft, player = Draft.of(text) if text else new_draft(tr("My lesson")), self._player
        index = player.index if player.lesson == draft.lesson else 0
        if path and path.resolve().is_relative_to(resource("lessons").resolve()):
            title = tr("{title} (my copy)").format(title=in_language(draft.lesson.title, current_language()))
            draft, path = draft.saying("title", title, current_language()), None
        self._put_away()
        self.path, self._on_disk, self._named_by_us = path, text if path else None, path is None
        self._past, self._future, player.editing = [], [], True
        self._show(_State(draft, index, 0), save=path is None and bool(draft.cards))

    def close(self, go_back: bool = True) -> None:
        if self.draft:
            self._put_away()
            self._player.stop(go_back)

    # Words

    def set_heading(self, key: str, text: str) -> None:
        if self.draft:
            self._change(self.draft.saying(key, text, current_language()), gesture=key)

    def set_words(self, text: str) -> None:
        if self.draft and (player := self._player).lesson:
            draft = self.draft.card_saying(player.index, player.then_index, with_literals(text), current_language())
            self._change(draft, gesture=(player.index, player.then_index))

    def end_gesture(self) -> None:
        """What is typed from now on is undone by itself."""
        self._gesture = None

    # Cards

    def add(self, view: str) -> None:
        """After the present card. With no lesson open, it goes to the one last edited, or starts one."""
        keys = keys_of(self._work, view) | {"say": ""}
        if not self.draft:
            self.open(self.path if self.path and self.path.is_file() else None)
            index = len(self.lesson.cards)
        else:
            index = self._player.index + 1 if self.draft.cards else 0
        assert self.draft
        self._change(self.draft.with_card(index, keys), index)

    def retake(self, view: str, **pointing: Any) -> None:
        """Make the card, or its present click, show what is on screen."""
        player, keys = self._player, {}
        if not (self.draft and player.lesson):
            return
        if player.wandered or not player.scene or not player.card or view != player.card.view:
            keys = keys_of(self._work, view) if player.then_index is None else self._click_keys(view)
            if not player.card or view != player.card.view or not player.on_its_run:  # they would light other things
                keys |= {"point": "", "spotlight": []}
        keys |= pointing
        if player.then_index is None:  # a click needs an empty value, to undo the one before it
            keys = {key: None if value in ("", []) else value for key, value in keys.items()}
        click = player.click if player.then_index is not None or "step" not in keys else 0
        self._change(self.draft.card_with(player.index, player.then_index, keys), player.index, click)

    def add_click(self, view: str) -> None:
        if self.draft and (player := self._player).card:
            keys = self._click_keys(view) | {"point": "", "spotlight": []}
            at = 0 if player.then_index is None else player.then_index + 1
            click = player.click_count - len(self.lesson.cards[player.index].then) + at
            self._change(self.draft.with_clicks(player.index, at, at, keys), player.index, click)

    def delete_click(self) -> None:
        if self.draft and (at := (player := self._player).then_index) is not None:
            self._change(self.draft.with_clicks(player.index, at, at + 1), player.index, player.click - 1)

    def move(self, index: int, to: int) -> None:
        if self.draft and index != to and 0 <= to < len(cards := list(self.draft.cards)):
            cards.insert(to, cards.pop(index))
            self._change(self.draft.arranged(cards), to)

    def duplicate(self) -> None:
        if self.draft and (cards := list(self.draft.cards)):
            cards.insert(index := self._player.index, cards[index])
            self._change(self.draft.arranged(cards), index + 1)

    def delete(self) -> None:
        if self.draft and (cards := list(self.draft.cards)):
            del cards[index := self._player.index]
            self._change(self.draft.arranged(cards), min(index, len(cards) - 1))

    def can_travel(self, by: int) -> bool:
        return bool(self.draft and (self._past if by < 0 else self._future))

    def travel(self, by: int) -> None:
        """Undo with −1, and redo with 1."""
        if self.draft and self.can_travel(by):
            ahead, behind = (self._past, self._future) if by < 0 else (self._future, self._past)
            behind.append(_State(self.draft, self._player.index, self._player.click))
            self._gesture = None
            self._show(ahead.pop())

    def _click_keys(self, view: str) -> dict[str, Any]:
        if not self._player.on_its_run or view in PAGES:
            raise AttnscopeError(tr("A click keeps its card's model, sentence and settings. Add a card instead."))
        keys = keys_of(self._work, view)
        return {key: keys[key] for key in CLICK_KEYS} | ({"versus": keys["versus"] or ""} if keys["method"] else {})

    def _change(self, draft: Draft, index: int | None = None, click: int = 0, gesture: object = None) -> None:
        """With no `index`, only words have changed, and the app stays as it is."""
        assert self.draft
        if len(draft.text.encode()) > MAX_BYTES:
            raise AttnscopeError(tr("The lesson would be larger than 1 MiB, which is the limit."))
        player = self._player
        if draft != self.draft and (gesture is None or gesture != self._gesture):
            self._past.append(_State(self.draft, player.index, player.click))
            self._future = []
        self._gesture = gesture
        self._show(_State(draft, player.index if index is None else index, click), replay=index is not None)

    def _show(self, state: _State, *, save: bool = True, replay: bool = True) -> None:
        self.draft, lesson = state.draft, state.draft.lesson
        if save:
            self._save(state.draft)
        if not lesson.cards:
            self._player.stop(go_back=False)
        elif replay:
            self._player.play(lesson, state.index, state.click)
        else:
            self._player.reword(lesson)
        self.changed.emit()
        self.listing_changed.emit()

    def _follow(self) -> None:
        if self.draft and self._player.lesson not in (None, self.lesson):  # the user has picked another to play
            self._put_away()

    # The file

    def _save(self, draft: Draft) -> None:
        """A file that another program has changed, or that can't be written, is left alone."""
        self.saved, old = False, self.path
        with suppress(AttnscopeError):
            if old and (not old.exists() or lesson_text(old) == self._on_disk):
                self._write(old, draft)
                return
        try:
            (path := free_path(draft.lesson.title)).parent.mkdir(parents=True, exist_ok=True)
            self._write(path, draft)
        except (AttnscopeError, OSError) as error:
            text = tr("The lesson can't be saved: {error} It stays open, and Export can put it elsewhere.")
            self._work.session.feed.failed.emit(AttnscopeError(text.format(error=error)))
        else:
            if old:
                self.diverted.emit(old, path)

    def _write(self, path: Path, draft: Draft) -> None:
        write_atomically(path, draft.text.encode())
        self.path, self._on_disk, self.saved = path, draft.text, True

    def _put_away(self) -> None:
        """A file that was named before the lesson had its title takes that now."""
        if self.draft and self.path and self._named_by_us and is_in_library(self.path):
            with suppress(OSError):
                if not self.path.stem.startswith(file_name(self.lesson.title)):
                    rename(self.path, better := free_path(self.lesson.title))
                    self.path = better
        self.draft, self._player.editing, self.saved = None, False, True
        self.changed.emit()
        self.listing_changed.emit()
