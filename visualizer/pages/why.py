"""The Why page: the evidence for the selected step's token."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from ...model.analysis.hypothesis.candidates import candidates
from ...model.checkpoint.typed_token import token_for
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..state import navigation
from ..state.scene import Scene
from ..state.selection import evidence_head, versus_label, versus_of
from ..style import reasons, wording
from ..views.why.maps import WhyMapView
from ..views.why.parts import PartsView
from ..views.why.words import WhyView
from ..widgets.controls import Picker, Segments, add_choices, button, field, label
from ..widgets.layouts import column, row, wide
from .card import Card
from .page import Page
from .scene_controls import AttentionPicker, Follower
from .services import Services


class WhyPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        session, feed = self.session, self.session.feed
        self.question = Question(feed)
        larger = button(tr("maps alone"), lambda: self.enlarge("why-map"), "quiet")
        words = Card(WhyView(feed), links=[AttentionPicker(session, evidence_head, "compared"), larger], subtitle=False)
        maps = Card(WhyMapView(feed), AttentionPicker(session, evidence_head, "compared"), subtitle=False)
        cards = (
            (self.add("why", words), 64),
            (self.add("why-map", maps), 1),
            (self.add("why-parts", Card(PartsView(feed))), 36),
        )
        self.setLayout(column(self.question, (row(*cards), 1)))
        session.runs.settled.connect(self.arrange)
        self.arrange()

    def usual_cards(self) -> list[str]:
        scene = self.session.scene
        return ["why", "why-parts"] if not scene or scene.run.checkpoint.traits.engine else ["why"]

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.feed.answers.leave_off()


class Question(Follower):
    """Why this token, and not which other; and by what method."""

    def __init__(self, feed: SceneFeed) -> None:
        super().__init__(feed)
        self._asked, self.versus = label("", "title"), Picker(tr("Another token"), self._fill, "small")
        self.typed = wide(field(tr("Another token"), self._take_typed, tr("or type a token")), 130)
        self.methods = Segments({key: tr(name) for key, name in reasons.METHODS.items()}, "small")
        self.methods.chosen.connect(lambda name: feed.set_display(method=name))
        self.setLayout(row(self._asked, self.versus, self.typed, None, self.methods, spacing=8, margins=(4, 0, 0, 0)))

    def refresh(self, scene: Scene) -> None:
        self._asked.setText(tr("Why “{token}”").format(token=scene.predicted[:30]))
        versus = None if scene.concealed else versus_label(scene)
        self.versus.say(tr("and not…") if versus is None else tr("and not “{token}”?").format(token=versus), 34)
        self.methods.choose(scene.display.method)
        self.methods.buttons["flow"].setEnabled(scene.run.checkpoint.traits.engine)

    def _fill(self, menu: QMenu) -> None:
        if (scene := self.feed.scene) and not scene.concealed:
            listed = [
                each for each in candidates(scene.run, scene.choice, 12) if each.token not in (None, scene.choice.token)
            ]
            choices = [(each.token, f"{each.label}    {wording.probability(each.probability)}") for each in listed]
            add_choices(menu, [(None, tr("anything else")), *choices], versus_of(scene), self._choose)

    def _choose(self, token: int | None) -> None:
        self.feed.move(navigation.with_versus, token)

    def _take_typed(self, text: str) -> None:
        if scene := self.feed.scene:
            try:
                self._choose(token_for(scene.run.checkpoint, text) if text else None)
                self.typed.clear()
            except AttnscopeError as error:
                self.feed.failed.emit(error)
