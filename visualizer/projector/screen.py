"""The views of one of the projector's screens, side by side."""

from PySide6.QtWidgets import QBoxLayout, QFrame

from ..control.workspace import Workspace
from ..style.theme import Look
from ..views.view import View
from ..widgets.layouts import column, row, show_only
from .screens import OF_INSPECTION, make_presented, views_of

HEIGHT = 504  # of a whole projector in units, so that a 14-unit label is 1/36 of it
WIDTH = 672  # at least: 4:3


class Screen(QFrame):
    def __init__(self, work: Workspace) -> None:
        super().__init__()
        self._work, self._look = work, Look()
        self.name = ""
        self.upright = False  # on a phone, views stand one above another
        self.made: dict[str, View] = {}  # each is made when it is first wanted
        self._bands, self._body = column(spacing=0), row(spacing=0)
        self.setObjectName("plain")
        self.setLayout(column(self._bands, (self._body, 1), spacing=0))

    def set_look(self, look: Look) -> None:
        self._look = look

    def in_sight(self) -> list[View]:
        return [view for view in self.made.values() if view.isVisible()]

    def show_named(self, name: str) -> None:
        self.name, views = name, [self.view(each) for each in views_of(name)]
        stacked = self.upright or name == "train"
        self._body.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)
        show_only(list(self.made.values()), views)
        if name in OF_INSPECTION:
            self._work.inspection.want(OF_INSPECTION[name][0])

    def view(self, name: str) -> View:
        if name not in self.made:
            self.made[name] = view = make_presented(name, self._work)
            view.titled = True
            view.hide()
            # "self" stands left of "cross", whichever was made first.
            place = 0 if name.endswith("self") or name == "loss" else -1
            self._bands.addWidget(view) if view.fixed_height else self._body.insertWidget(place, view, 1)
            view.set_look(self._look)
        return self.made[name]
