"""A view in a frame, with its title and its own controls."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QWidget

from ...model.support.language import tr
from ..views.view import ExportView, View
from ..widgets.controls import Caption, HelpButton, Picker, button, label, pop_up
from ..widgets.layouts import column, restyle, row, show_only


class Card(QFrame):
    enlarged = Signal()  # or back again

    def __init__(
        self,
        view: View,
        *controls: QWidget,
        links: Sequence[QWidget] = (),
        below: QLayout | None = None,
        subtitle: bool = True,
    ) -> None:
        super().__init__()
        self.view = view
        self.setObjectName("card")
        self._title, self._subtitle = label(view.title(), "title"), Caption()
        restyle(self._title, "tone", view.tone())
        self._subtitled, self.note = subtitle, ""
        self.toggle = button("↗", self.enlarged.emit, "quiet", tr("Enlarge this card"))
        self.help = HelpButton()
        self._links = [link for link in links if isinstance(link, QPushButton)]
        self._more = Picker(tr("more"), lambda menu: [menu.addAction(link.text(), link.click) for link in self._links])
        self._more.hide()
        heading = row(
            self._title, *controls, (self._subtitle, 1), *links, self._more, self.help, self.toggle, spacing=5
        )
        self._heading = heading
        self.setLayout(column(heading, *filter(None, [below]), (view, 1), spacing=3, margins=(12, 7, 9, 7)))
        view.feed.changed.connect(self.refresh)
        view.feed.touched.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible() and (scene := self.view.feed.scene or not self.view.needs_scene):
            subtitle = self.view.subtitle(scene) if self._subtitled else ""  # pyright: ignore[reportArgumentType]
            self._subtitle.say(self.note or subtitle, " ")  # half a hint is worse than none

    def set_enlarged(self, enlarged: bool) -> None:
        self.toggle.setText(tr("✕ Back") if enlarged else "↗")
        self.toggle.setToolTip(tr("Show the other cards again (Esc)") if enlarged else tr("Enlarge this card"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():  # showing a link lays the page out again, and the layout under way would then undo that
            QTimer.singleShot(0, self, self._fold_links)
        else:
            self._fold_links()

    def _fold_links(self) -> None:
        """Those that don't fit go into a menu."""
        parts = (self._heading.itemAt(index) for index in range(self._heading.count()))
        widgets = [
            widget
            for part in parts
            if part and (widget := part.widget()) and widget not in (self._more, self._subtitle)
        ]
        folded = bool(self._links) and sum(each.sizeHint().width() + 8 for each in widgets) + 24 > self.width()
        show_only([self._more, *self._links], [self._more] if folded else self._links)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def offer_export(self, ask: Callable[[object], object]) -> None:
        self.view.more_entries = [
            (tr("Copy as an image"), partial(ask, ExportView(self.view, to_clipboard=True))),
            (tr("Export…"), partial(ask, ExportView(self.view))),
        ]

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self, self.view.more_entries, event.globalPos())
