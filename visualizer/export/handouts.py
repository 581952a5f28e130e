"""A lesson as a PDF, or as a page for a browser."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QSize

from ...model.support.errors import AttnscopeError
from ...model.support.files import write_atomically
from ...model.support.language import tr
from ..control.outbox import Delivery, in_worker
from ..control.session import Session
from ..lessons.lesson import Lesson, in_language
from ..projector.screen import HEIGHT, WIDTH
from ..projector.slides import Slides
from ..style.theme import PROJECTED, Look, Palette
from ..style.translation import current_language
from .formats import LESSON_FORMATS
from .painting import Pdf
from .web.lesson_page import LessonPage

SLIDE = QSize(1280, 720)  # 13⅓ by 7½ inches, as slide programs have it


def export_lesson(
    lesson: Lesson, session: Session, path: Path, palette: Palette, size: QSize = SLIDE
) -> Delivery[None]:
    if path.suffix.lower() not in LESSON_FORMATS:
        raise AttnscopeError(tr("A lesson is handed out as .html or .pdf, and {path} is neither.").format(path=path))
    if path.suffix.lower() == ".pdf":
        data = yield from _pdf(lesson, session, PROJECTED[palette], size)
    else:
        data = yield from _page(lesson, session, PROJECTED[palette])
    yield from in_worker(session.worker, lambda: write_atomically(path, data))


def _pdf(lesson: Lesson, session: Session, palette: Palette, size: QSize) -> Delivery[bytes]:
    look = Look(palette, min(size.height() / HEIGHT, size.width() / WIDTH), presenting=True, medium="paper")
    title = in_language(lesson.title, current_language())
    with closing(Slides(session, look)) as slides, closing(Pdf(size, title)) as pdf:
        for news in _clicks(slides, lesson):
            if news is not True:
                yield news
            elif not slides.player.plays_on:  # of the steps that share their words, paper gets the last
                yield from slides.settle(size.width(), size.height())
                pdf.add_page(slides)
        return pdf.close()


def _page(lesson: Lesson, session: Session, palette: Palette) -> Delivery[bytes]:
    look = Look(palette, presenting=True, medium="browser")
    with closing(Slides(session, look)) as slides:
        page = LessonPage(lesson, slides, palette)
        for news in _clicks(slides, lesson):
            yield from page.add_click() if news is True else [news]
        return page.html().encode()


def _clicks(slides: Slides, lesson: Lesson) -> Generator[float | bool | None]:
    """Yields True each time that a click is set up, and the progress in between."""
    player = slides.player
    for index in range(len(lesson.cards)):
        yield index / len(lesson.cards)
        yield from slides.play(lesson, index)
        yield True
        for _ in range(1, player.click_count):
            player.move_on(1)
            yield True
