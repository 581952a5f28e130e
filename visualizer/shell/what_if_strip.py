"""The strip that names every what-if."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ...model.checkpoint.settings import WHAT_IFS
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.session import Session
from ..state import navigation
from ..state.intents import ShowView
from ..style import wording
from ..views.inside.effect import summary
from ..widgets.controls import Caption, button, label
from ..widgets.layouts import row


class WhatIfStrip(QFrame):
    """Says plainly that what is on screen is not the model's own doing, and undoes that in one click."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setObjectName("whatif")
        self._title, self.words = label(tr("What if"), "title"), Caption("")
        self._title.setProperty("tone", "what_if")
        self.undo = button(tr("Undo"), self._undo, "small")
        compare = button(tr("Before and after"), partial(session.feed.asked.emit, ShowView("what-if")), "small")
        self.setLayout(row(self._title, (self.words, 1), compare, self.undo, margins=(12, 3, 4, 3)))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        session.feed.changed.connect(self.refresh)
        session.feed.touched.connect(self.refresh)

    def refresh(self) -> None:
        if not (scene := self._session.scene):
            return
        settings = scene.run.settings
        phrases = wording.changes(scene)
        text = " · ".join(phrases)
        if (settings.what_ifs or scene.hypothesis.branched) and not scene.display.guess:
            with suppress(AttnscopeError):
                text += "      " + summary(scene, self._session.feed.computed.effect(scene))
        self.words.say(text, " · ".join(phrases))
        self.setVisible(bool(phrases))

    def _undo(self) -> None:
        if scene := self._session.scene:
            settings = scene.run.settings
            if settings.what_ifs or settings.target is not None or settings.no_cache:
                self._session.set_options(**WHAT_IFS, target=None, no_cache=False)
            else:
                path = scene.run.path
                self._session.feed.move(navigation.select, path[min(scene.index, len(path) - 1)], path[-1])
