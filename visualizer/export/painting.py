"""Painting a view, or any widget, on an image, an SVG or a PDF."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QPoint, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from ...model.support.errors import AttnscopeError
from ..control.feed import SceneFeed
from ..control.outbox import Delivery
from ..views.view import View

VIEW_UNITS = 960, 540  # the room that a view usually gets


def image_of(subject: QWidget, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint(subject, painter, size)
    return image


def settle(subject: QWidget, feed: SceneFeed, size: QSize) -> Delivery[None]:
    """Draw until nothing that is drawn is still being computed."""
    while True:
        feed.touched.emit()  # captions that changed meanwhile did so in the window's language, and not the file's
        image_of(subject, size.boundedTo(QSize(2000, 2000)))
        if not feed.answers.busy:
            break
        while feed.answers.busy:
            yield 0.0
    if isinstance(subject, View) and subject.pending:
        raise AttnscopeError(subject.pending)


def paint(subject: QWidget, painter: QPainter, size: QSize) -> None:
    painter.save()
    if isinstance(subject, View):
        subject.exporting = True
        try:
            subject.paint(painter, size, replace(subject.look, scale=_scale(subject, size)))
        finally:
            subject.exporting = False
    else:
        for _ in range(4):  # a change of layout spreads outwards a widget at a time
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        painter.scale(size.width() / subject.width(), size.height() / subject.height())
        subject.render(painter, QPoint())
    painter.restore()


def _scale(view: View, size: QSize) -> float:
    """Text grows with a large figure, and shrinks only if the view would otherwise not fit."""
    least = VIEW_UNITS
    with suppress(AttnscopeError):
        least = view.least_room(view.feed.scene) if view.feed.scene else least
    usual, tightest = (min(size.width() / width, size.height() / height) for width, height in (VIEW_UNITS, least))
    return min(max(1.0, usual), tightest)


def svg_of(size: QSize, draw: Callable[[QPainter], object]) -> bytes:
    buffer, generator = open_buffer(), QSvgGenerator()  # SVG Tiny: Qt's SVG 1.1 misplaces clips, so views use none
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle("attnscope")
    generator.setDescription("")
    with QPainter(generator) as painter:
        draw(painter)
    return bytes(buffer.data().data())


class Pdf:
    """Pages of one size, in pixels of 1/96 inch."""

    def __init__(self, size: QSize, title: str = "") -> None:
        self._size, self._buffer = size, open_buffer()
        self._writer = writer = QPdfWriter(self._buffer)
        writer.setCreator("attnscope")
        writer.setTitle(title)
        writer.setResolution(96)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(QSizeF(size) * 0.75, QPageSize.Unit.Point, "", exact))
        writer.setPageMargins(QMarginsF())
        self._painter = QPainter()

    def add_page(self, subject: QWidget) -> None:
        self._writer.newPage() if self._painter.isActive() else self._painter.begin(self._writer)
        paint(subject, self._painter, self._size)

    def close(self) -> bytes:
        if self._painter.isActive():
            self._painter.end()
        return bytes(self._buffer.data().data())


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
