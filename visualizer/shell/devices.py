"""Choosing the device, and saying so when the best one lies idle."""

import sys
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from ...model.support.devices import why_not
from ...model.support.errors import AttnscopeError
from ...model.support.language import tr
from ..control.graphics_card import ask_after_card
from ..widgets.controls import add_choices
from .frame import Frame


def fill_devices(menu: QMenu, frame: Frame) -> None:
    devices = {"auto": tr("Automatic"), "cpu": "CPU", "cuda": "CUDA"}
    if sys.platform == "darwin":
        devices["mps"] = "MPS"
    add_choices(menu, devices.items(), frame.session.checkpoints.device, partial(set_device, frame))


def set_device(frame: Frame, name: Any) -> None:
    session = frame.session
    if name != "auto" and (reason := why_not(name)):
        ask_after_card(session, lambda advice: session.feed.failed.emit(AttnscopeError(advice or reason)), urgent=True)
    else:
        frame.preferences.device = name
        session.set_device(name)


def tell_of_idle_card(frame: Frame) -> None:
    def settle_for_cpu() -> None:
        frame.preferences.device = "cpu"
        frame.notice.dismiss()

    def tell(advice: str) -> None:
        if advice:
            frame.notice.post("hint", advice, [(tr("The CPU will do"), settle_for_cpu)])

    ask_after_card(frame.session, tell, urgent=False)
