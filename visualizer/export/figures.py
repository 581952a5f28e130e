"""Views as files. The format follows the file's name."""

import io
import re
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QPoint, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from ...model.export.report import save_arrays
from ...model.export.tables import csv_bytes
from ...model.support.errors import AttnscopeError
from ...model.support.files import write_atomically
from ...model.support.language import tr
from ..control.feed import SceneFeed
from ..control.outbox import Delivery, in_worker
from ..views.view import View
from .formats import FORMATS

VIEW_UNITS = 960, 540  # the room that a view usually gets
SECONDS_A_STEP, SECONDS_AT_END = 0.9, 2.5
MOVES, SECONDS_A_MOVE = 14, 0.09  # the frames of the token's journey through the model
MAX_GIF_PIXELS = 600_000_000


def export(subject: QWidget, feed: SceneFeed, path: Path, size: QSize, *, every_step: bool = False) -> Delivery[None]:
    """Write a view, or the whole window. A GIF always has every step, and a PDF has if asked.

    It moves `feed` from step to step, so that must not be the one that the user is looking at.
    """
    suffix, scene = path.suffix.lower(), feed.scene
    if suffix not in FORMATS:
        raise AttnscopeError(
            tr("Can't tell the format of {path}. End its name in {list}.").format(path=path, list=", ".join(FORMATS))
        )
    if suffix == ".npz" and scene:
        yield from in_worker(feed.answers.worker, lambda: save_arrays(scene.run, path, scene.hypothesis.path))
        return
    yield from settle(subject, feed, size)
    steps = range(len(scene.hypothesis)) if scene and (every_step or suffix == ".gif") else [None]
    if suffix == ".csv":
        data = csv_bytes(_table(subject, feed))
    elif suffix == ".gif":
        data = yield from _gif(subject, feed, size, steps)
    elif suffix == ".pdf":
        data = yield from _pdf(subject, feed, size, steps)
    else:
        data = _svg(subject, size) if suffix == ".svg" else _png(subject, size)
    yield from in_worker(feed.answers.worker, lambda: write_atomically(path, data))


def picture(subject: QWidget, feed: SceneFeed, size: QSize) -> Delivery[QImage]:
    yield from settle(subject, feed, size)
    return image_of(subject, size)


def image_of(subject: QWidget, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        _paint(subject, painter, size)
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


def _paint(subject: QWidget, painter: QPainter, size: QSize) -> None:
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


def _frames(
    subject: QWidget, feed: SceneFeed, size: QSize, steps: range | list[None]
) -> Generator[float | None, None, None]:
    """Yields None each time that a step is ready to be painted, and the progress in between."""
    scene = feed.scene
    for count, index in enumerate(steps):
        if scene and index is not None:
            feed.show(replace(scene, index=index, revealed=True))
            yield from (count / len(steps) for _ in settle(subject, feed, size))
        yield None
        yield (count + 1) / len(steps)


def _png(subject: QWidget, size: QSize) -> bytes:
    buffer = _buffer()
    image_of(subject, size).save(buffer, "PNG")  # pyright: ignore[reportCallIssue, reportArgumentType]
    return bytes(buffer.data().data())


def _svg(subject: QWidget, size: QSize) -> bytes:
    buffer, generator = _buffer(), QSvgGenerator()  # SVG Tiny: Qt's SVG 1.1 misplaces clips, so views use none
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle("attnscope")
    generator.setDescription("")
    with QPainter(generator) as painter:
        _paint(subject, painter, size)
    # Qt names one family, and a viewer that lacks it would fall back to a serif.
    others = rb'font-family="\1, Helvetica, Arial, Noto Sans CJK SC, sans-serif"'
    return re.sub(rb'font-family="([^"<]+)"(?= font-size)', others, bytes(buffer.data().data()))


def _pdf(subject: QWidget, feed: SceneFeed, size: QSize, steps: range | list[None]) -> Generator[float, None, bytes]:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setCreator("attnscope")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QSizeF(size) * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        pages = 0
        for progress in _frames(subject, feed, size, steps):
            if progress is not None:
                yield progress
                continue
            if pages:
                writer.newPage()
            _paint(subject, painter, size)
            pages += 1
    return bytes(buffer.data().data())


def _gif(subject: QWidget, feed: SceneFeed, size: QSize, steps: range | list[None]) -> Delivery[bytes]:
    from PIL import Image

    def reduce(moves: list[Image.Image]) -> None:
        """One palette for a step, which holds its commonest colours, or the backgrounds would flicker."""
        last = moves[-1]
        counted: list[Any] = sorted(last.getcolors(last.width * last.height) or [], reverse=True)
        colors, distinct = [rgb for _, rgb in counted], Image.new("RGB", (len(counted), 1))
        distinct.putdata(colors)
        palette = distinct.quantize(224, Image.Quantize.MAXCOVERAGE)
        palette.putpalette([*chain(*colors[:32]), *(palette.getpalette() or [])])
        frames.extend(each.quantize(palette=palette, dither=Image.Dither.NONE) for each in moves)

    pixels = len(steps) * size.width() * size.height()
    count = MOVES if getattr(subject, "travels", False) and pixels * MOVES <= MAX_GIF_PIXELS else 1
    if pixels > MAX_GIF_PIXELS:
        raise AttnscopeError(tr("That GIF would be too large. Choose a smaller size, or a PDF."))
    frames, file = [], io.BytesIO()
    for progress in _frames(subject, feed, size, steps):
        if progress is not None:
            yield progress
            continue
        moves = []
        for number in range(1, count + 1):
            feed.journey = number / count
            image = image_of(subject, size)
            moves.append(Image.frombytes("RGB", (size.width(), size.height()), bytes(image.constBits()), "raw", "BGRX"))
            yield None
        yield from in_worker(feed.answers.worker, partial(reduce, moves))
    a_step = [1000 * SECONDS_A_MOVE] * (count - 1) + [1000 * SECONDS_A_STEP]
    durations = [*(a_step * len(steps))[:-1], 1000 * SECONDS_AT_END]
    yield from in_worker(
        feed.answers.worker,
        lambda: frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0),
    )
    return file.getvalue()


def _table(subject: QWidget, feed: SceneFeed) -> list[list[object]]:
    rows = subject.table(feed.scene) if isinstance(subject, View) else []  # pyright: ignore[reportArgumentType]
    if not rows:
        raise AttnscopeError(tr("This view has no table of numbers. Choose another view, or an image format."))
    return rows


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
