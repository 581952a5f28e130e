"""All the work that a window has under way. It outlives the window's widgets, which a change of language makes anew."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from .comparer import Comparer
from .live_training import LiveTraining
from .outbox import Outbox
from .scorer import Scorer
from .sentence_changes import SentenceChanges
from .session import Session

if TYPE_CHECKING:
    from .inspection import Inspection


class Workspace(QObject):
    file_read = Signal(list, list)  # the notes on it, and some of its text

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.outbox = session, Outbox(self)
        self.comparer, self.training = Comparer(session, self), LiveTraining(session, self.outbox, self)
        self.scorer = Scorer(session, self)
        self.changes = SentenceChanges(self.comparer, self.scorer, self)
        self.scorer.file_read.connect(self.file_read)
        self.training.file_read.connect(self.file_read)
        self.training.feed.failed.connect(session.feed.failed)

    @cached_property
    def inspection(self) -> Inspection:
        from .inspection import Inspection  # its libraries are not needed at launch

        inspection = Inspection(self.session, self)
        inspection.file_read.connect(self.file_read)
        return inspection

    def copy_from(self, other: Workspace) -> None:
        """For an export, which shows the results that there are."""
        self.comparer.chosen, self.comparer.checkpoint = other.comparer.chosen, other.comparer.checkpoint
        self.scorer.file = other.scorer.file
        self.changes.copy_from(other.changes)
        self.training.copy_from(other.training)
        if "inspection" in vars(other):
            self.inspection.copy_from(other.inspection)

    def forget_answers(self) -> None:
        for feed in (self.session.feed, self.training.feed):
            feed.answers.forget()
