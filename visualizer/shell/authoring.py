"""Opens the lesson editor when it is asked for, and looks after the user's lessons."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...model.support.errors import AttnscopeError
from ...model.support.files import rename
from ...model.support.language import tr
from ..lessons.library import free_path, is_in_library
from ..state.intents import AddCard, EditLesson, RemoveLesson
from ..views.view import Pressed
from .frame import Frame

if TYPE_CHECKING:
    from ..editor.bar import EditorBar
    from ..editor.thumbnails import CardPictures


class Authoring(QObject):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._frame, self._editor = frame, frame.services.editor
        self.bar: EditorBar | None = None  # made when it is first wanted
        frame.session.feed.asked.connect(self._carry_out)
        self._editor.changed.connect(self._follow)
        self._editor.diverted.connect(self._tell_of_copy)

    @cached_property
    def thumbnails(self) -> CardPictures:
        from ..editor.thumbnails import CardPictures

        return CardPictures(self._frame.session, self)

    def rebuild(self) -> None:
        """The frame has made its widgets anew."""
        if self.bar:
            self.bar.pointing.toggle("")
            self.bar = None
            self.thumbnails.forget()
        self._follow()

    def travel(self, by: int) -> None:
        """Undo or redo: of the lesson while the app shows its card, and otherwise of the app."""
        if self._editor.can_travel(by) and not self._frame.player.wandered:
            self._editor.travel(by)
        else:
            self._frame.session.undo() if by < 0 else self._frame.session.redo()

    def _follow(self) -> None:
        frame = self._frame
        if self._editor.draft and not self.bar:
            from ..editor.bar import EditorBar

            self.bar = EditorBar(frame.services, self.thumbnails, frame.screen_in_view, frame.name_of)
            frame.add_bar(self.bar)
        elif self.bar and not self._editor.draft:
            self.thumbnails.forget()
            frame.mark_pointed(frame.player.card and frame.player.card.view)

    def _carry_out(self, intent: object) -> None:
        frame = self._frame
        try:
            match intent:
                case EditLesson(path):
                    self._editor.open(path)
                    frame.welcome.hide()
                    if frame.page_name == "lessons":
                        frame.show_page("decode")
                case AddCard(view):
                    self._editor.add(view or frame.screen_in_view())
                    frame.welcome.hide()
                    if self.bar:
                        self.bar.words.setFocus()
                case Pressed(view) if self._editor.draft and frame.page_name == "decode":
                    if view.window() is frame:  # of this page's cards, the one clicked last is the one to add
                        frame.mark_pointed(name := frame.name_of(view))
                        frame.player.note_view(name)
                case RemoveLesson(path):
                    self._remove(path)
        except (AttnscopeError, OSError) as error:
            frame.session.feed.failed.emit(AttnscopeError(str(error)))

    def _remove(self, path: Path) -> None:
        """One of the folder's goes to a folder within it. A file elsewhere only leaves the list."""
        frame, editor = self._frame, self._editor
        if editor.draft and editor.path and editor.path.resolve() == path:
            editor.close()
            path = editor.path.resolve()
        if is_in_library(path):
            (removed := free_path(path.stem, path.parent / "removed")).parent.mkdir(exist_ok=True)
            rename(path, removed)
            text = tr("The lesson is removed. Its file is kept as {path}.").format(path=removed)
            frame.notice.post("hint", text, [(tr("Undo"), partial(self._restore, removed, path))])
        frame.preferences.lessons = [each for each in frame.preferences.lessons if Path(each) != path]
        editor.listing_changed.emit()

    def _restore(self, removed: Path, path: Path) -> None:
        rename(removed, free_path(path.stem) if path.exists() else path)
        self._frame.notice.dismiss()
        self._editor.listing_changed.emit()

    def _tell_of_copy(self, old: Path, new: Path) -> None:
        text = tr("{old} has been changed elsewhere, or can't be written. Your changes go to {new}.")
        self._frame.notice.post("hint", text.format(old=old, new=new))
