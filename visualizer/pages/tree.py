"""The Search tree page."""

from ..control.session import Session
from ..views.decode.endings import EndingsView
from ..views.decode.next_token import NextTokenView
from ..views.decode.tree import TreeView
from ..widgets.layouts import column, row
from .card import Card
from .page import Page


class TreePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tree = self.add("tree", Card(TreeView(session)))
        endings = self.add("endings", Card(EndingsView(session)))
        candidates = self.add("candidates", Card(NextTokenView(session)))
        self.setLayout(column((tree, 68), (row((endings, 3), (candidates, 1)), 32)))
