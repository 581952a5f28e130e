"""The files that the user opens and saves: runs, lessons and trained models."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...model.export.open_run import Reopened
from ...model.export.run_file import SUFFIX
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ...model.training.saving import OccupiedError
from ..control.run_files import open_saved_run, saving_run
from ..lessons.lesson import read_lesson
from ..lessons.library import is_in_library
from ..state.intents import OpenFile, SaveTraining
from ..state.scene import Shown
from .frame import Frame
from .notices import saving_title


class Documents(QObject):
    lesson_listed = Signal()

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._frame, self._session, self._notice = frame, frame.session, frame.notice
        frame.session.feed.asked.connect(self._carry_out)

    def open_path(self, path: Path) -> None:
        """Whatever the user dropped on the window."""
        if path.suffix.lower() == SUFFIX:
            self.open_run(path)
        elif path.suffix.lower() != ".toml":
            self._session.set_checkpoint(str(path))
        else:
            self.open_lesson(path)

    def open_lesson(self, path: Path) -> None:
        frame, name = self._frame, str(path.resolve())
        try:
            lesson = read_lesson(path)
        except AttnscopeError as error:
            self._session.feed.failed.emit(error)
            return
        frame.services.editor.close(go_back=False)
        frame.player.play(lesson)
        if not (is_in_library(path) or name in frame.preferences.lessons or lesson in frame.player.course()):
            frame.preferences.lessons = [*frame.preferences.lessons, name]
            self.lesson_listed.emit()

    def choose_run(self) -> None:
        files = f"{tr('Saved runs')} (*{SUFFIX});;{tr('All files')} (*)"
        self._frame.files.pick(tr("Open a run"), files, self.open_run)

    def open_run(self, path: Path) -> None:
        open_saved_run(self._session, path, self._frame.preferences.recent, self._show_opened)

    def choose_run_file(self) -> None:
        self._frame.transport.set_playing(False)
        self._frame.files.pick(tr("Save the run"), f"{tr('Saved runs')} (*{SUFFIX})", self.save_run, "run" + SUFFIX)

    def save_run(self, path: Path) -> None:
        def done(left_out: int) -> None:
            self._notice.confirm_saved(path)
            if left_out:
                text = tr("Saved {path}. The heatmaps of {count:,} steps didn't fit, and will need the checkpoint.")
                self._notice.post("hint", text.format(path=path, count=left_out))

        if self._session.scene:
            delivery = saving_run(self._session, path, self._frame.shown())
            self._frame.work.outbox.send(saving_title(path), delivery, done, self._session.feed.failed.emit)

    def save_training(self, folder: Path, replace_existing: bool = False) -> None:
        def failed(error: Exception) -> None:
            if isinstance(error, OccupiedError):
                text = tr("{folder} already holds a checkpoint.").format(folder=folder)
                self._notice.post("error", text, [(tr("Replace it"), partial(self.save_training, folder, True))])
            else:
                self._session.feed.failed.emit(error)

        def saved(_: Path) -> None:
            self._frame.preferences.add_recent(str(folder))
            self._notice.confirm_saved(folder)

        if (work := self._frame.work).training.previews:
            self._notice.dismiss()
            work.outbox.send(saving_title(folder), work.training.saving(folder, replace_existing), saved, failed)

    def _carry_out(self, intent: object) -> None:
        match intent:
            case OpenFile(path):
                self.open_path(path)
            case SaveTraining(folder):
                self.save_training(folder)

    def _show_opened(self, reopened: Reopened, shown: Shown) -> None:
        self._frame.show_as(shown)
        if not (checkpoint := reopened.run.checkpoint).has_weights:
            note = tr("The checkpoint {name} is not at hand, so the views that need its weights are unavailable.")
            if reopened.namesake:
                note = tr(
                    "The checkpoint {name} here is not the one that made this run, so the run is shown without it."
                )
            name = f"{checkpoint.name} ({checkpoint.weights})" if checkpoint.weights else checkpoint.name
            self._notice.post("hint", note.format(name=name))
