"""The bottom bar: moving through the steps."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from ...model.decoding.run import Fate, is_cut
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..state import navigation
from ..widgets.controls import Caption, Picker, Slider, add_choices, button
from ..widgets.layouts import row, wide

SPEEDS = (0.5, 1, 2, 4, 8, 16)  # steps a second


class Transport(QFrame):
    def __init__(self, feed: SceneFeed, *extras: QWidget) -> None:
        super().__init__()
        self._feed, self.speed = feed, 1.0
        self.setObjectName("transport")
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.restart = button(tr("Restart"), lambda: feed.move(navigation.go, 0), tip="Home")
        self.back = button(tr("← Back"), partial(feed.move, navigation.back), tip="←")
        self.step = button(tr("Step →"), partial(feed.move, navigation.advance), "primary", "→")
        self.play = wide(button(tr("Play"), self.toggle_play, tip=tr("Space")), 74)
        self._speeds = Picker(
            tr("Speed"),
            lambda menu: add_choices(menu, [(each, _speed(each)) for each in SPEEDS], self.speed, self.set_speed),
        )
        self.finish = button(tr("Finish"), partial(feed.move, navigation.to_end), tip="End")
        self.scrubber = Slider(tr("Step"))
        self.scrubber.valueChanged.connect(partial(feed.move, navigation.go))
        self.count = wide(Caption("", Qt.AlignmentFlag.AlignRight), 160)
        controls = self.restart, self.back, self.step, self.play, self.finish, self._speeds
        self.setLayout(row(*controls, (self.scrubber, 1), self.count, *extras, margins=(12, 9, 12, 9)))
        self.set_speed(self.speed)
        feed.changed.connect(self.refresh)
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
        scene = self._feed.scene
        self.set_playing(bool(scene) and not self.playing)
        if scene and self.playing:
            self._feed.move(navigation.go, 0) if scene.at_end else self._tick()

    def _tick(self) -> None:
        if self._feed.scene and not self._feed.scene.at_end:
            self._feed.move(navigation.advance)
        else:
            self.set_playing(False)

    def refresh(self) -> None:
        if not (scene := self._feed.scene):
            return
        hypothesis = scene.hypothesis
        text = tr("Step {n} of {count}") + ("…" if hypothesis.growing else "")
        if scene.display.guess:  # the length would give the end away
            text = tr("Step {n}")
        elif hypothesis.tip.fate is Fate.FAILED:
            text = tr("Step {n} of {count} (failed)")
        elif is_cut(hypothesis.tip, scene.run.settings):
            text = tr("Step {n} of {count} (limit)")
        self.count.say(text.format(n=scene.index + 1, count=len(hypothesis)))
        self.scrubber.show_value(0 if scene.display.guess else scene.index, len(hypothesis) - 1)
        self.scrubber.setEnabled(not scene.display.guess)
        self.step.setEnabled(not scene.at_end)


def _speed(speed: float) -> str:
    return tr("{n} a second").format(n=f"{speed:g}")
