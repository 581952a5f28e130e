"""Copying and exporting a view or the window. Each is drawn in a twin that nobody sees, so the user can go on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from ...model.support.files import write_atomically
from ...model.support.language import mark, tr
from ..control.feed import SceneFeed
from ..control.outbox import Delivery, in_worker
from ..control.session import Session
from ..export.figures import export, picture
from ..export.formats import FORMATS, LESSON_FORMATS, MAX_FIGURE_SIDE
from ..lessons.lesson import Lesson, parse_lesson
from ..lessons.library import file_name
from ..state.intents import HandOut
from ..style.theme import Look
from ..views.view import ExportView, View
from ..widgets.controls import Picker, add_choices, label
from ..widgets.dialog import ask, bounded_box
from ..widgets.layouts import row, wide
from .frame import Frame
from .notices import saving_title

KINDS_OF_FILE = {
    ".png": mark("PNG image"),
    ".svg": mark("SVG, with real text"),
    ".pdf": mark("PDF of this step"),
    "steps.pdf": mark("PDF with a page for each step"),
    ".html": mark("Web page that steps through the whole decode"),
    ".gif": mark("Animated GIF of the whole decode"),
    ".csv": mark("CSV of this view's numbers"),
    ".npz": mark("npz of all the attention"),
}


def ask_export(parent: QWidget, look: Look, what: str, size: QSize, then: Callable[[str, QSize], object]) -> QDialog:
    kind = ".png"

    def choose(chosen: str) -> None:
        nonlocal kind
        kind = chosen
        picker.say(tr(KINDS_OF_FILE[kind]))

    choices = [(key, tr(text)) for key, text in KINDS_OF_FILE.items()]
    picker = wide(Picker(tr("Format"), lambda menu: add_choices(menu, choices, kind, choose), "strong"), 320)
    choose(kind)
    width = bounded_box(tr("Width"), size.width(), 200, MAX_FIGURE_SIDE)
    height = bounded_box(tr("Height"), size.height(), 200, MAX_FIGURE_SIDE)
    body = [picker, row(label(tr("Size in pixels"), "muted"), None, width, label("×"), height)]
    title = tr("Export: {what}").format(what=what)
    return ask(
        parent, look, title, body, tr("Export…"), lambda: then(kind, QSize(int(width.value()), int(height.value())))
    )


class Exports(QObject):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._frame = frame
        frame.session.feed.asked.connect(self._carry_out)

    def take_away(self, subject: QWidget, to_clipboard: bool) -> None:
        frame = self._frame
        frame.transport.set_playing(False)
        size = subject.size() if subject is frame else QSize(1600, 1000)

        def copied(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            frame.notice.post("note", tr("Copied to the clipboard."))

        def choose_file(kind: str, size: QSize) -> None:
            suffix = kind.removeprefix("steps")
            then = partial(self.export, subject, size=size, every_step=kind.startswith("steps"))
            frame.files.pick(tr("Export"), f"{suffix[1:].upper()} (*{suffix})", then, "attnscope" + suffix, FORMATS)

        if to_clipboard:
            self._send(tr("Copying…"), subject, partial(picture, size=size), copied)
        else:
            what = subject.title() if isinstance(subject, View) else tr("the window")
            ask_export(frame, frame.look, what, size, choose_file)

    def export(self, subject: QWidget, path: Path, size: QSize, every_step: bool = False) -> None:
        draw = partial(export, path=path, size=size, every_step=every_step)
        self._send(saving_title(path), subject, draw, lambda _: self._frame.notice.confirm_saved(path))

    def choose_page(self) -> None:
        """The run as one HTML file."""
        export_to = partial(self.export, self._frame, size=self._frame.size())
        self._frame.files.pick(tr("Export"), "HTML (*.html)", export_to, "run.html")

    def hand_out(self, lesson: Lesson, path: Path) -> None:
        from ..export.handouts import export_lesson

        frame = self._frame
        delivery = export_lesson(lesson, frame.session, path, frame.look.palette)
        done, failed = lambda _: frame.notice.confirm_saved(path), frame.session.feed.failed.emit
        frame.work.outbox.send(saving_title(path), delivery, done, failed, cancellable=True)

    def _copy_lesson(self, text: str, path: Path) -> None:
        write_atomically(path, text.encode())
        self._frame.notice.confirm_saved(path)

    def _carry_out(self, intent: object) -> None:
        match intent:
            case HandOut(text, suffix):
                lesson = parse_lesson(text, Path())
                then = partial(self.hand_out, lesson) if suffix in LESSON_FORMATS else partial(self._copy_lesson, text)
                files, name = f"{suffix[1:].upper()} (*{suffix})", file_name(lesson.title) + suffix
                self._frame.files.pick(tr("Export"), files, then, name)
            case ExportView(view, path=Path() as path):
                self.export(view, path, view.size())
            case ExportView(view, to_clipboard):
                self.take_away(view, to_clipboard)

    def _send(
        self,
        title: str,
        subject: QWidget,
        draw: Callable[[QWidget, SceneFeed], Delivery[Any]],
        done: Callable[[Any], Any],
    ) -> None:
        def delivery() -> Delivery[Any]:
            with self._twin_of(subject) as (twin, session):
                feed = twin.feed if isinstance(twin, View) else session.feed
                if feed is session.feed and feed.scene and not feed.scene.run.done:
                    feed.show((yield from in_worker(session.worker, session.runs.finishing)))
                return (yield from draw(twin, feed))

        self._frame.work.outbox.send(title, delivery(), done, self._frame.session.feed.failed.emit, cancellable=True)

    @contextmanager
    def _twin_of(self, subject: QWidget) -> Iterator[tuple[QWidget, Session]]:
        frame = self._frame
        page = next((name for name, page in frame.pages.items() if page.isAncestorOf(subject)), frame.page_name)
        twin = Frame(Session(original=frame.session), deepcopy(frame.preferences))
        try:
            twin.copy_from(frame, page)
            twin.build()
            if isinstance(subject, View):
                view = twin.page.views()[frame.pages[page].views().index(subject)]
                view.set_look(frame.look)
                yield view, twin.session
            else:
                twin.show_unseen(frame.width(), frame.height())
                yield twin, twin.session
        finally:
            twin.session.close()
            twin.hide()
            twin.deleteLater()
