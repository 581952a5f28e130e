"""The chosen strategy's settings, under its switch."""

import math
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from ...model.checkpoint.settings import OPTIONS, options_of
from ...model.support.language import tr
from ..control.session import Session
from ..style.models import own_settings
from ..widgets.controls import NumberBox, Picker, Slider, label
from ..widgets.layouts import column, panel, row, show_only, wide

STOPS = {name: option.stops for name, option in OPTIONS.items() if option.stops}


class SettingsBar(QWidget):
    refreshed = Signal()  # its width may have changed

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._waiting: dict[str, Any] = {}  # slider moves that came while the last one was being decoded
        self._gesture: object = None
        self.boxes = {name: self._box(name) for name in OPTIONS}
        self.sliders = {name: self._slider(name) for name in STOPS}
        self._groups = {
            name: panel(
                row(
                    label(tr(OPTIONS[name].label), "muted"),
                    *filter(None, [self.sliders.get(name)]),
                    self.boxes[name],
                    spacing=5,
                )
            )
            for name, option in OPTIONS.items()
            if option.strategy
        }
        self.limits = Picker(tr("Limits"), lambda menu: None, "small")
        self._own = label("", "muted", wrap=True)
        rows = [row(label(tr(OPTIONS[name].label), "muted"), None, self.boxes[name]) for name in options_of(None)]
        self.limits.setMenu(menu := QMenu(self.limits))
        action = QWidgetAction(menu)
        action.setDefaultWidget(wide(panel(column(*rows, self._own, margins=(8, 8, 8, 8))), 290))
        menu.addAction(action)
        self.setLayout(row(*self._groups.values(), self.limits, spacing=12))
        session.runs.settled.connect(self.refresh)
        self.refresh()

    def _box(self, name: str) -> NumberBox:
        option = OPTIONS[name]
        box = NumberBox(tr(option.label), option.whole, option.step, 46)
        box.setToolTip(tr(option.help))
        box.entered.connect(lambda value: self._session.set_options(**{name: value}))
        return box

    def _slider(self, name: str) -> Slider:
        slider = wide(Slider(tr(OPTIONS[name].label), len(STOPS[name]) - 1), 64)
        slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        slider.valueChanged.connect(lambda index: self._slide(name, STOPS[name][index]))
        return slider

    def _slide(self, name: str, value: float) -> None:
        self.boxes[name].show_value(value)
        self._waiting[name] = value
        # Starting afresh at every pixel would keep a slow model from ever showing anything during a drag.
        if self._session.runs.request == self._session.runs.shown:
            self._send()

    def _send(self) -> None:
        changes, self._waiting = self._waiting, {}
        self._session.set_options(self._gesture, **changes)

    def refresh(self) -> None:
        scene = self._session.scene
        strategy = scene.run.settings.strategy if scene else "greedy"
        show_only(list(self._groups.values()), [self._groups[name] for name in options_of(strategy)])
        if self._waiting:
            self._send()
        elif scene:
            for name, box in self.boxes.items():
                box.show_value(getattr(scene.run.settings, name))
            for name, slider in self.sliders.items():
                value, stops = getattr(scene.run.settings, name) or math.inf, [each or 1e9 for each in STOPS[name]]
                slider.show_value(min(range(len(stops)), key=lambda i: abs(math.log(stops[i] / min(value, 1e9)))))
            own = own_settings(scene.run.checkpoint)
            self._own.setText(tr("The model's own settings: {list}").format(list="; ".join(own)))
            self._own.setVisible(bool(own))
            settings = scene.run.settings
            text = tr("Limits, and the model's own") if own else tr("Max {n} steps").format(n=settings.max_steps)
            penalty = f"{tr('Penalty')} {settings.repetition_penalty:g}"
            self.limits.say(text if settings.repetition_penalty == 1 else penalty)
        self.refreshed.emit()
