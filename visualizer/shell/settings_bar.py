"""The chosen strategy's settings, under its switch."""

import math
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from ...model.checkpoint.settings import OF_STRATEGY
from ...model.support.language import mark, tr
from ..cli.arguments import SETTING_HELP
from ..control.session import Session
from ..widgets.controls import NumberBox, Picker, Slider, label
from ..widgets.layouts import column, panel, row, show_only, wide

# The label, whether it is a whole number, and the step of the arrow keys.
BOXES: dict[str, tuple[str, bool, float]] = {
    "beams": (mark("Beams"), True, 1),
    "length_penalty": (mark("Length penalty"), False, 0.25),
    "temperature": (mark("Temperature"), False, 0.1),
    "top_k": (mark("Top-k"), True, 1),
    "top_p": (mark("Top-p"), False, 0.05),
    "seed": (mark("Seed"), True, 1),
    "max_steps": (mark("Max steps"), True, 1),
    "min_steps": (mark("Min steps"), True, 1),
    "no_repeat_ngram": (mark("No repeats of this many tokens"), True, 1),
}
LIMITS = "max_steps", "min_steps", "no_repeat_ngram"
TOP_K_STOPS = (1, 2, 3, 4, 5, 7, 10, 20, 50, 100, 0)
# The values along each slider. The temperature's are even in ratio, with 1 in the middle.
STOPS: dict[str, tuple[Any, ...]] = {
    "temperature": tuple(round(5 ** (i / 20), 2) for i in range(-20, 21)),
    "top_k": TOP_K_STOPS,
    "top_p": tuple(i / 50 for i in range(1, 51)),
}


class SettingsBar(QWidget):
    refreshed = Signal()  # its width may have changed

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._waiting: dict[str, Any] = {}  # slider moves that came while the last one was being decoded
        self._gesture: object = None
        self.boxes = {name: self._box(name) for name in BOXES}
        self.sliders = {name: self._slider(name) for name in STOPS}
        self._groups = {
            name: panel(
                row(
                    label(tr(BOXES[name][0]), "muted"),
                    *filter(None, [self.sliders.get(name)]),
                    self.boxes[name],
                    spacing=5,
                )
            )
            for name in (*OF_STRATEGY["beam"], *OF_STRATEGY["sample"])
        }
        self.limits = Picker(tr("Limits"), lambda menu: None, "small")
        self._own = label("", "muted", wrap=True)
        rows = [row(label(tr(BOXES[name][0]), "muted"), None, self.boxes[name]) for name in LIMITS]
        self.limits.setMenu(menu := QMenu(self.limits))
        action = QWidgetAction(menu)
        action.setDefaultWidget(wide(panel(column(*rows, self._own, margins=(8, 8, 8, 8))), 290))
        menu.addAction(action)
        self.setLayout(row(*self._groups.values(), self.limits, spacing=12))
        session.settled.connect(self.refresh)
        self.refresh()

    def _box(self, name: str) -> NumberBox:
        text, whole, step = BOXES[name]
        box = NumberBox(tr(text), whole, step, 46)
        box.setToolTip(tr(SETTING_HELP[name]))
        box.entered.connect(lambda value: self._session.set_options(**{name: value}))
        return box

    def _slider(self, name: str) -> Slider:
        slider = wide(Slider(tr(BOXES[name][0]), len(STOPS[name]) - 1), 84)
        slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        slider.valueChanged.connect(lambda index: self._slide(name, STOPS[name][index]))
        return slider

    def _slide(self, name: str, value: float) -> None:
        self.boxes[name].show_value(value)
        self._waiting[name] = value
        # Starting afresh at every pixel would keep a slow model from ever showing anything during a drag.
        if self._session.request == self._session.shown:
            self._send()

    def _send(self) -> None:
        changes, self._waiting = self._waiting, {}
        self._session.set_options(self._gesture, **changes)

    def refresh(self) -> None:
        scene = self._session.scene
        strategy = scene.run.settings.strategy if scene else "greedy"
        show_only(list(self._groups.values()), [self._groups[name] for name in OF_STRATEGY[strategy]])
        if self._waiting:
            self._send()
        elif scene:
            for name, box in self.boxes.items():
                box.show_value(getattr(scene.run.settings, name))
            for name, slider in self.sliders.items():
                value, stops = getattr(scene.run.settings, name) or math.inf, [each or 1e9 for each in STOPS[name]]
                slider.show_value(min(range(len(stops)), key=lambda i: abs(math.log(stops[i] / min(value, 1e9)))))
            own = scene.run.checkpoint.own_settings()
            self._own.setText(tr("The model's own settings: {list}").format(list="; ".join(own)))
            self._own.setVisible(bool(own))
            self.limits.say(
                tr("Limits, and the model's own") if own else tr("Max {n} steps").format(n=scene.run.settings.max_steps)
            )
        self.refreshed.emit()
