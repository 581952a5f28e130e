"""The way in, for somebody who has never seen the window."""

from PySide6.QtWidgets import QFrame

from ...model.support.language import tr
from ..lessons.player import LessonPlayer
from ..state.preferences import Preferences
from ..state.request import Moment, Request
from ..widgets.controls import button, label
from ..widgets.layouts import row

# A step at which the word order changes, so that attention has something to show.
OPENINGS = {
    "en": Moment(Request("en-de", "I have read the book that you gave me."), 5),
    "zh_CN": Moment(Request("zh-en", "我昨天在图书馆看了一本书。"), 4),
}


class Welcome(QFrame):
    def __init__(self, preferences: Preferences, player: LessonPlayer) -> None:
        super().__init__()
        self._preferences, self._player = preferences, player
        self.setObjectName("lesson")
        text = tr("A real model is translating, one word at a time. Press → for its next word, and “?” on any card.")
        self.begin = button(tr("Take the first lesson"), self._begin, "small")
        self.dismiss = button("✕", self._dismiss, "quiet", tr("Don't show this again"))
        parts = label(tr("Start here"), "title"), (label(text, wrap=True), 1), self.begin, self.dismiss
        self.setLayout(row(*parts, spacing=12, margins=(14, 4, 6, 4)))
        self.setVisible(False)

    def _begin(self) -> None:
        self._dismiss()
        self._player.play(self._player.course()[0])

    def _dismiss(self) -> None:
        self._preferences.welcome = False
        self.hide()
