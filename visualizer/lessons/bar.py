"""The bar that shows a lesson's present card."""

from PySide6.QtWidgets import QFrame

from ...model.support.language import tr
from ..widgets.controls import Caption, button, label
from ..widgets.layouts import column, row
from .player import LessonPlayer


class LessonBar(QFrame):
    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self.setObjectName("lesson")
        self._heading, self.words = Caption(), label("", "prose", wrap=True)
        self.download = button(tr("Download the model"), lambda: player.come_back(may_download=True), "small")
        self.come_back = button(tr("Back to the card"), player.come_back, "small")
        self.previous = button("←", lambda: player.move_on(-1), tip=tr("Previous card (Page Up)"))
        self.next = button(tr("Next"), lambda: player.move_on(1), "primary", "Page Down")
        leave = button("✕", player.stop, "quiet", tr("Leave the lesson"))
        text = column(self._heading, self.words, spacing=1)
        self.setLayout(
            row((text, 1), self.download, self.come_back, self.previous, self.next, leave, margins=(14, 7, 8, 8))
        )
        self.hide()
        player.changed.connect(self.refresh)

    def refresh(self) -> None:
        player = self._player
        self.setVisible(player.lesson is not None and not player.editing)
        if player.lesson:
            self._heading.say(player.heading())
            if (
                player.scene or player.refused or not player.card
            ):  # until then the last words stay, so that the page doesn't jump
                self.words.setText(player.words())
            self.download.setVisible(bool(player.download))
            self.previous.setEnabled(player.can_move(-1))
            self.next.setEnabled(player.can_move(1))
