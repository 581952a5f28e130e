"""Small pictures of cards, drawn as the projector would draw them, one after another and only when asked for."""

from contextlib import closing
from functools import partial

import msgspec
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from ...model.support.language import tr
from ..control.outbox import Delivery, Outbox
from ..control.session import Session
from ..lessons.lesson import Lesson, LessonCard
from ..projector.screen import WIDTH
from ..projector.slides import Slides
from ..style.theme import Look, Palette

HEIGHT, PIXELS = 403, 340  # the slide's, in units; and the picture's width


class CardPictures(QObject):
    arrived = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.outbox = Outbox(self)  # its own, since nobody waits for these
        self._made: dict[tuple[bytes, Palette], QImage | str] = {}

    def of(self, card: LessonCard, palette: Palette) -> QImage | str:
        """The picture, or a word on why there is none. `arrived` tells when to ask again."""
        card = msgspec.structs.replace(card, say="", then=(), until=None)
        key = msgspec.json.encode(card), palette
        if key not in self._made and not self.outbox.busy:
            failed = partial(self._store, key, tr("Can't be shown"))
            delivery = self._draw(card, palette)
            self.outbox.send("", delivery, partial(self._store, key), lambda _: failed(), cancellable=True)
        return self._made.get(key, "…")

    def forget(self) -> None:
        self.outbox.cancel()
        self._made.clear()

    def _store(self, key: tuple[bytes, Palette], picture: QImage | str) -> None:
        self._made[key] = picture
        self.arrived.emit()

    def _draw(self, card: LessonCard, palette: Palette) -> Delivery[QImage]:
        yield None  # out of the painting that asked
        with closing(Slides(self._session, Look(palette, presenting=True, medium="paper"))) as slides:
            slides.caption.hide()
            yield from slides.play(Lesson(title="", cards=(card,)), 0)
            yield from slides.settle(WIDTH, HEIGHT)
            return slides.grab().toImage().scaledToWidth(PIXELS, Qt.TransformationMode.SmoothTransformation)
