"""A lesson as a page: a picture for each click, with its words as text."""

from html import escape

from PySide6.QtCore import QPoint

from ....model.support.language import tr
from ...control.outbox import Delivery
from ...lessons.lesson import Lesson, in_language
from ...projector.screen import WIDTH
from ...projector.slides import Slides
from ...style.theme import Palette
from ...style.translation import current_language
from .document import Document, Leaf
from .picture import Picture, picture_of

WIDE = 896, 414  # a projector's room above its caption
UPRIGHT, UPRIGHT_WIDE = (480, 520), (WIDTH, 640)  # a phone's, and that for a view that can't be so narrow
NEED_WIDTH = ("model", "positions", "inside", "arithmetic", "steps", "lens", "masks", "grid", "train")


class LessonPage:
    def __init__(self, lesson: Lesson, slides: Slides, palette: Palette) -> None:
        self._lesson, self._slides = lesson, slides
        self._document = Document(in_language(lesson.title, current_language()), palette)
        self._stills: list[str] = []
        slides.caption.hide()

    def add_click(self) -> Delivery[None]:
        """The one that the slides are at."""
        slides, player = self._slides, self._slides.player
        wide, narrow = (yield from self._picture(*WIDE)), (yield from self._picture(*self._upright()))
        assert player.scene
        model, changes = slides.caption.subject(player.scene)
        texts = {
            "words": player.words(),
            "model": model,
            "changes": changes,
            "notes": "  ".join(slides.caption.asides(player.scene)),
            "count": f"{player.index + 1} / {len(self._lesson.cards)}",
        }
        self._document.leaves.append(self._document.pack(Leaf(texts, {"screen": [wide, narrow]})))
        if not player.plays_on:
            self._stills.append(f"<figure>{wide.svg}<figcaption>{escape(texts['words'])}</figcaption></figure>")

    def html(self) -> str:
        title, summary = (
            escape(in_language(text, current_language())) for text in (self._lesson.title, self._lesson.summary)
        )
        body = (
            f'<header><h1>{title}</h1><p class="muted">{summary}</p></header>'
            '<main><section class="card">'
            f'<div class="picture" id="screen" role="img" aria-label="{escape(tr("View"))}">'
            '</div><p id="words" aria-live="polite"></p>'
            '<p class="small"><b id="model"></b> <b id="changes"></b> <span id="notes"></span></p></section></main>'
        )
        return self._document.html("lesson", body, "".join(self._stills), start=0)

    def _upright(self) -> tuple[int, int]:
        return UPRIGHT_WIDE if self._slides.views.name in NEED_WIDTH else UPRIGHT

    def _picture(self, width: int, height: int) -> Delivery[Picture]:
        slides = self._slides
        slides.views.upright = height > WIDE[1]
        slides.views.show_named(slides.views.name)
        yield from slides.settle(width, height)
        return picture_of(slides, slides.size(), lambda painter: slides.render(painter, QPoint()))
