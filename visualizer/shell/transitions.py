"""The animations of a step. They only ever follow the scene, so no key waits for one."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from ..control.feed import SceneFeed
from ..state.preferences import Preferences
from ..views.view import View

SLIDE, JOURNEY = 280, 900  # milliseconds
EASED = QEasingCurve(QEasingCurve.Type.OutCubic)


class Transitions(QObject):
    def __init__(
        self, feed: SceneFeed, preferences: Preferences, in_sight: Callable[[], list[View]], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._feed, self._preferences, self._in_sight = feed, preferences, in_sight
        self._last, self._stepped_at, self._travels = feed.scene, 0.0, False
        self._clock = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._clock.valueChanged.connect(self._tick)
        feed.changed.connect(self._follow)

    def finish(self) -> None:
        self._clock.stop()
        if self._feed.motion < 1 or self._feed.journey < 1:
            self._tick(1.0)

    def _follow(self) -> None:
        before, now = self._last, self._feed.scene
        self._last = now
        if before and now and before.choice is now.choice:
            return
        self.finish()
        hurried, self._stepped_at = time.monotonic() - self._stepped_at < JOURNEY / 1000, time.monotonic()
        if not (before and now and now.step.parent is before.choice and self._preferences.transitions):
            return
        views = self._in_sight()
        self._travels = not hurried and any(view.travels for view in views)
        if self._travels or any(view.slides and view.look.presenting for view in views):
            self._clock.setDuration(JOURNEY if self._travels else SLIDE)
            self._tick(0.0)
            self._clock.start()

    def _tick(self, share: float) -> None:
        self._feed.motion = EASED.valueForProgress(min(1, share * self._clock.duration() / SLIDE))
        self._feed.journey = share if self._travels else 1.0
        self._feed.moved.emit()
