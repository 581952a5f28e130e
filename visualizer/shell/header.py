"""The top row: the checkpoint, the sentence and the strategy."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from ...model.support.language import tr
from ..control.session import Session
from ..drawing.text import plain_tip
from ..pages.scene_controls import strategy_switch
from ..style.models import checkpoint_name
from ..widgets.controls import Picker, add_choices, button
from ..widgets.layouts import panel, row, wide
from ..widgets.lines_edit import LinesEdit
from .reading import ReadingControls

TYPING_PAUSE = 350  # milliseconds


class SentenceEdit(LinesEdit):
    """Decodes at each pause in the typing, but never text that an input method is still composing."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._gesture = session, object()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self.setAccessibleName(tr("Source sentence"))
        self.setPlaceholderText(tr("Type a sentence"))
        self.setToolTip(tr("Shift+Enter starts a new line"))
        self._sent: str | None = None
        self.textEdited.connect(lambda: self._pause.start())
        self.composed.connect(self._pause.start)
        self._pause.timeout.connect(self._paused)
        self.returnPressed.connect(self._entered)
        session.runs.settled.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Show the run's sentence, unless that would take away what the user is typing, or has to put right."""
        text = self._session.runs.request.text or ""
        refused, self._sent = self._sent is not None and self._sent != text, None
        if text != self.text() and not (refused or self._pause.isActive() or self.composing):
            self.setText(text)
            self.setCursorPosition(0)
            self._gesture = object()

    def _paused(self) -> None:
        if not self.composing and self.text().strip():  # emptying the field is only the start of retyping it
            self._send()

    def _entered(self) -> None:
        self._pause.stop()
        self._send()
        self._gesture = object()
        self.window().setFocus()

    def _send(self) -> None:
        if self.text() != self._session.runs.request.text:
            self._sent = self.text()
            self._session.set_text(self.text(), self._gesture)


class Header(QWidget):
    def __init__(
        self, session: Session, fill_checkpoints: Callable[[QMenu], object], present: Callable[[], object]
    ) -> None:
        super().__init__()
        self._session = session
        self.checkpoint = wide(Picker(tr("Checkpoint"), fill_checkpoints, "strong"), 174)
        self.prefix = Picker(tr("Task"), self._fill_prefixes)
        self.reading, self.sentence = ReadingControls(session), SentenceEdit(session)
        self.examples = Picker(tr("Examples"), self._fill_examples)
        self.strategy = strategy_switch("segment")
        self.strategy.chosen.connect(lambda name: session.set_options(strategy=name))
        parts = self.prefix, self.reading, (self.sentence, 1), self.examples
        field = panel(row(*parts, spacing=0, margins=(6, 0, 6, 0)), "field")
        self.setLayout(row(self.checkpoint, (field, 1), self.strategy, button(tr("Present  F5"), present)))
        session.runs.settled.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        scene, request = self._session.scene, self._session.runs.request
        whole = "\n".join(filter(None, [request.checkpoint, request.weights]))
        self.checkpoint.say(checkpoint_name(request.checkpoint, request.weights))
        self.checkpoint.setToolTip(plain_tip(whole))
        self.strategy.choose(request.options.get("strategy", "greedy"))
        prefix = scene.run.settings.prefix if scene else ""
        self.prefix.setVisible(bool(prefix or (scene and scene.run.checkpoint.about.prefixes)))
        self.prefix.say(prefix or tr("no task"), 34)
        self.examples.setVisible(bool(scene and scene.run.checkpoint.about.examples))

    def _fill_prefixes(self, menu: QMenu) -> None:
        if scene := self._session.scene:
            choices = [
                *((each, each) for each in scene.run.checkpoint.about.prefixes),
                ("", tr("no task: the text as typed")),
            ]
            add_choices(
                menu, choices, scene.run.settings.prefix, lambda prefix: self._session.set_options(prefix=prefix)
            )

    def _fill_examples(self, menu: QMenu) -> None:
        if scene := self._session.scene:
            choices = [(each, each) for each in scene.run.checkpoint.about.examples]
            add_choices(menu, choices, scene.run.typed, self._session.set_text)
