"""The bottom bar: moving through the steps."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from ...model.decoding.run import Fate, is_cut
from ...model.support.language import tr
from ..control.session import Session
from ..widgets.controls import Caption, Picker, Slider, add_choices, button
from ..widgets.layouts import row, wide

SPEEDS = (0.5, 1, 2, 4, 8, 16)  # steps a second


class Transport(QFrame):
    def __init__(self, session: Session, *extras: QWidget) -> None:
        super().__init__()
        self._session, self.speed = session, 1.0
        self.setObjectName("transport")
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.restart = button(tr("Restart"), lambda: session.go(0), tip="Home")
        self.back = button(tr("← Back"), session.back, tip="←")
        self.step = button(tr("Step →"), session.advance, "primary", "→")
        self.play = wide(button(tr("Play"), self.toggle_play, tip=tr("Space")), 74)
        self._speeds = Picker(
            tr("Speed"),
            lambda menu: add_choices(menu, [(each, _speed(each)) for each in SPEEDS], self.speed, self.set_speed),
        )
        self.finish = button(tr("Finish"), session.finish, tip="End")
        self.scrubber = Slider(tr("Step"))
        self.scrubber.valueChanged.connect(session.go)
        self.count = wide(Caption("", Qt.AlignmentFlag.AlignRight), 160)
        controls = self.restart, self.back, self.step, self.play, self.finish, self._speeds
        self.setLayout(row(*controls, (self.scrubber, 1), self.count, *extras, margins=(12, 9, 12, 9)))
        self.set_speed(self.speed)
        session.changed.connect(self.refresh)
        self.refresh()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._timer.setInterval(round(1000 / speed))
        self._speeds.say(_speed(speed))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_playing(self, playing: bool) -> None:
        self._timer.start() if playing else self._timer.stop()
        self.play.setText(tr("Pause") if playing else tr("Play"))

    def toggle_play(self) -> None:
        scene = self._session.scene
        self.set_playing(bool(scene) and not self.playing)
        if scene and self.playing:
            if scene.index == len(scene.hypothesis) - 1 and not (scene.hypothesis.growing or scene.concealed):
                self._session.go(0)
            else:
                self._tick()

    def _tick(self) -> None:
        if not self._session.advance():
            self.toggle_play()

    def refresh(self) -> None:
        if not (scene := self._session.scene):
            return
        hypothesis, last = scene.hypothesis, scene.index == len(scene.hypothesis) - 1 and not scene.hypothesis.growing
        text = tr("Step {n} of {count}") + "…" * hypothesis.growing
        if scene.display.guess:  # the length would give the end away
            text = tr("Step {n}")
        elif hypothesis.tip.fate is Fate.FAILED:
            text = tr("Step {n} of {count} (failed)")
        elif is_cut(hypothesis.tip, scene.run.settings):
            text = tr("Step {n} of {count} (limit)")
        self.count.say(text.format(n=scene.index + 1, count=len(hypothesis)))
        self.scrubber.show_value(0 if scene.display.guess else scene.index, len(hypothesis) - 1)
        self.scrubber.setEnabled(not scene.display.guess)
        self.step.setEnabled(scene.concealed or not last)


def _speed(speed: float) -> str:
    return tr("{n} a second").format(n=f"{speed:g}")
