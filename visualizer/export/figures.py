"""Views as files. The format follows the file's name."""

import io
import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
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
from .painting import Pdf, image_of, open_buffer, paint, settle, svg_of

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
    if suffix == ".html":
        page = yield from _page(subject, feed)
        yield from in_worker(feed.answers.worker, lambda: write_atomically(path, page.encode()))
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


def _frames(subject: QWidget, feed: SceneFeed, size: QSize, steps: range | list[None]) -> Generator[float | None]:
    """Yields None each time that a step is ready to be painted, and the progress in between."""
    scene = feed.scene
    for count, index in enumerate(steps):
        if scene and index is not None:
            feed.show(replace(scene, index=index, revealed=True))
            yield from (count / len(steps) for _ in settle(subject, feed, size))
        yield None
        yield (count + 1) / len(steps)


def _png(subject: QWidget, size: QSize) -> bytes:
    buffer = open_buffer()
    image_of(subject, size).save(buffer, "PNG")  # pyright: ignore[reportCallIssue, reportArgumentType]
    return bytes(buffer.data().data())


def _svg(subject: QWidget, size: QSize) -> bytes:
    # Qt names one family, and a viewer that lacks it would fall back to a serif.
    others = rb'font-family="\1, Helvetica, Arial, Noto Sans CJK SC, sans-serif"'
    return re.sub(rb'font-family="([^"<]+)"(?= font-size)', others, svg_of(size, partial(paint, subject, size=size)))


def _page(subject: QWidget, feed: SceneFeed) -> Delivery[str]:
    from .web.run_page import run_page

    if not feed.scene:
        raise AttnscopeError(tr("This view has no steps to go through. Choose an image format."))
    return run_page(feed, subject.look.palette, subject if isinstance(subject, View) else None)  # pyright: ignore[reportAttributeAccessIssue]


def _pdf(subject: QWidget, feed: SceneFeed, size: QSize, steps: range | list[None]) -> Delivery[bytes]:
    with closing(Pdf(size)) as pdf:
        for progress in _frames(subject, feed, size, steps):
            if progress is None:
                pdf.add_page(subject)
            yield progress
        return pdf.close()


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
