"""What all pages share: cards by name, any of which can be enlarged to fill the page."""

from copy import deepcopy
from functools import partial
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from ...model.support.language import tr
from ..state.intents import AddCard
from ..style.help import HELP
from ..views.registry import VIEWS
from ..views.view import View
from ..widgets.controls import Segments
from ..widgets.layouts import collapse_empty, show_only
from .card import Card
from .services import Services


class Page(QWidget):
    topic = ""  # on a page that has several
    has_steps = True  # whether the transport bar belongs under it
    choices: tuple[str, ...] = ("enlarged",)  # the attributes that the user sets

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.session = services, services.work.session
        self.cards: dict[str, Card] = {}
        self.enlarged: str | None = None

    def add(self, name: str, card: Card) -> Card:
        self.cards[name] = card
        card.enlarged.connect(partial(self._toggle, name))
        card.offer_export(self.ask)
        if (view := name.removesuffix(" beside")) in VIEWS:
            card.view.shows_heads = VIEWS[view].shows_heads
            card.view.more_entries.append((tr("Add this view to my lesson"), partial(self.ask, AddCard(view))))
        card.help.text_shown = tr(HELP[name])
        return card

    def ask(self, intent: object) -> None:
        self.session.feed.asked.emit(intent)

    def views(self) -> list[View]:
        return self.findChildren(View)

    def chosen(self) -> list[dict[str, Any]]:
        """All that the user has set on the page and in its views, for another page of this kind to `take_on`."""
        return [{name: deepcopy(getattr(each, name)) for name in each.choices} for each in (self, *self.views())]

    def take_on(self, chosen: list[dict[str, Any]]) -> None:
        for each, values in zip((self, *self.views()), chosen):
            for name, value in values.items():
                setattr(each, name, value)
        self.arrange()

    def usual_cards(self) -> list[str]:
        return list(self.cards)

    def usual_views(self) -> list[str]:
        return [name.removesuffix(" beside") for name in self.usual_cards()]

    def enlarge(self, name: str | None) -> None:
        self.enlarged = name
        self.arrange()

    def bring(self, name: str) -> None:
        """Make sure that a card is in sight."""
        self.enlarge(None if name in self.usual_cards() else name)

    def arrange(self) -> None:
        shown = [self.enlarged] if self.enlarged else self.usual_cards()
        show_only(list(self.cards.values()), [self.cards[name] for name in shown])
        for name, card in self.cards.items():
            card.set_enlarged(name == self.enlarged)
        collapse_empty(self.layout())

    def go_up(self) -> None:
        """Back to the page's front."""
        self.enlarge(None)

    def _toggle(self, name: str) -> None:
        self.enlarge(None if self.enlarged == name else name)


class TopicPage(Page):
    """One topic's cards at a time. The first topic is the page's front."""

    TOPICS: ClassVar[dict[str, tuple[str, list[str]]]]  # each one's name and cards
    choices = "enlarged", "topic"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.topic = next(iter(self.TOPICS))
        self.topics = Segments({key: tr(name) for key, (name, _) in self.TOPICS.items()}, "small")
        self.topics.chosen.connect(self.bring)

    def usual_cards(self) -> list[str]:
        return self.TOPICS[self.topic][1]

    def bring(self, name: str) -> None:
        self.topic = next(topic for topic, (_, cards) in self.TOPICS.items() if name in cards)
        self.enlarge(None)

    def arrange(self) -> None:
        self.topics.choose(self.topic)
        super().arrange()

    def go_up(self) -> None:
        self.enlarge(None) if self.enlarged else self.bring(next(iter(self.TOPICS)))
