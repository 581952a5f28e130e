"""A lesson's cards as the projector shows them, played where nobody sees."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame

from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.outbox import Delivery
from ..control.session import Session
from ..control.workspace import Workspace
from ..lessons.lesson import Lesson
from ..lessons.player import LessonPlayer
from ..state.scene import Display
from ..style.theme import Look, stylesheet
from ..widgets.layouts import apply_look, column
from .caption import CaptionView
from .screen import Screen


class Slides(QFrame):
    """It has a session of its own, so the user's goes on untouched. `close` lets go of that."""

    def __init__(self, original: Session, look: Look) -> None:
        super().__init__()
        self.session = session = Session(original=original)
        session.feed.show(None)
        session.feed.display = Display()
        self.work = Workspace(session, self)
        self.player = LessonPlayer(self.work, self)
        self.views = Screen(self.work)
        self.caption = CaptionView(self.work, self.player, lambda: self.views.name)
        self._errors: list[Exception] = []
        session.feed.failed.connect(self._errors.append)
        self.player.view_wanted.connect(self.views.show_named)
        self.setObjectName("plain")
        self.setLayout(column((self.views, 1), self.caption, spacing=0))
        self.setStyleSheet(stylesheet(look))
        apply_look(self, look)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setMinimumSize(1, 1)
        self.show()

    def play(self, lesson: Lesson, index: int, click: int = 0) -> Delivery[None]:
        """Until the card is set up, and any training of its has ended."""
        player, self._errors[:] = self.player, []
        player.play(lesson, index, click)
        if not player.card and player.download:
            text = tr("It needs {name}. Play the card in the window, and press “Download the model”.")
            self._errors.append(AttnscopeError(text.format(name=player.download)))
        try:
            yield from self._wait(lambda: not player.scene or self.work.training.running)
        except AttnscopeError as error:
            raise AttnscopeError(tr("Card {n}: {error}").format(n=index + 1, error=error)) from error

    def settle(self, width: int, height: int) -> Delivery[None]:
        """Take this size, and draw until nothing that is drawn is still being computed."""
        self.resize(width, height)
        while True:
            for _ in range(4):  # a change of layout spreads outwards a widget at a time
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.session.feed.touched.emit()
            self.render(QImage(self.size(), QImage.Format.Format_RGB32))
            computing = self.session.feed.answers.busy
            yield None  # a view tells of a failure a moment after it has painted
            yield from self._wait(lambda: self.session.feed.answers.busy)
            if not computing:
                return

    def _wait(self, busy: Callable[[], bool]) -> Delivery[None]:
        while not self._errors and busy():
            yield None
        if self._errors:
            raise self._errors[0]

    def close(self) -> bool:
        self.session.close()
        self.hide()
        self.deleteLater()
        return True
