"""Asking after an NVIDIA card that torch can't use takes a second, so the worker does it."""

from collections.abc import Callable

from ...model.support.devices import idle_card
from .session import Session
from .worker import Priority


def ask_after_card(session: Session, tell: Callable[[str], object], *, urgent: bool) -> None:
    """`tell` is given the advice, or "" if there is no such card."""
    priority = Priority.NOW if urgent else Priority.BACKGROUND
    session.worker.submit("card", idle_card, tell, session.feed.failed.emit, priority=priority)
