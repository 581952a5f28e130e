"""No text is clipped or overlaps: every page, view and lesson card, at three sizes, in both languages."""

import pytest
from legibility import faults_in
from PySide6.QtWidgets import QPushButton

from attnscope.visualizer.lessons.lesson import bundled_files
from attnscope.visualizer.pages.registry import PAGES
from attnscope.visualizer.projector.screens import KEYS
from attnscope.visualizer.state.intents import AddCard, EditLesson
from attnscope.visualizer.style.translation import current_language
from attnscope.visualizer.views.registry import VIEWS

LONG = "When I came home, my brother had already eaten the whole cake."
SIZES = [(1024, 768), (1280, 720), (1920, 1080)]
FILTERS = {"repetition_penalty": 1.25, "min_steps": 4, "temperature": 1.25, "top_k": 100, "top_p": 0.95, "min_p": 0.05}


@pytest.fixture(params=["en", "zh_CN"])
def check(request, user):
    """Notes the faults of what is on screen, at each size. The test fails at its end, with all of them."""
    user.window.set_language(request.param)
    found = {}

    def check(where, surface=None):
        surface = surface or user.surface
        for size in SIZES[:: -1 if surface.size().toTuple() == SIZES[-1] else 1]:  # to and fro, since restyling is slow
            surface.resize(*size)
            if surface.size().toTuple() != size:  # the larger type held it back, and has shrunk since
                user.settle()
                surface.resize(*size)
            user.settle().window.notice.dismiss()
            assert surface.size().toTuple() == size
            for fault in faults_in(surface):
                found.setdefault(fault, f"{where}, at {size}")

    check.found = found
    return check


def report(check):
    assert not check.found, "\n" + "\n".join(f"@{where}: {fault}" for fault, where in check.found.items())


def present(user):
    user.window.preferences.transitions = False
    user.window.present()
    user.surface.showNormal()


def test_every_page_and_view(user, check):
    work = user.window.work
    work.training.change(steps=2, mistake="no-mask")
    work.training.start()
    for text, options in [
        ("Go", {"strategy": "sample", "max_steps": 6, **FILTERS, "cache_window": 2}),
        (LONG, {"strategy": "beam", "ablate": ("self:0:0",)}),
    ]:
        user.open(text=text, step=-1, **options)
        for name in [*(page for page in PAGES if page != "heads"), *VIEWS]:
            user.window.show_view(name)
            check(name)
        user.window.show_page("decode")
        user.window.page.enlarge("next")
        check("the filters")
    present(user)
    for key in [*KEYS, "?", "?"]:
        user.press(key)
        check(f"projector {key}")
    user.press("s")
    screens = "cache-contents cache-beams cache-limit cache-scale cache-formula "
    screens += "tokens positions arithmetic why why-map why-parts compare patching train endings what-if"
    for name in (*screens.split(), "train maps"):
        user.surface.show_screen(name)
        check(f"projector {name}, with the strip")
    user.surface.close()
    user.open("dates", "1 May 2000", max_steps=12, mistake="no-mask").window.show_page("heads")
    work.inspection.corpus = "sentence"
    for topic in ("survey", "health"):
        user.window.page.show_topic(topic)
        check(topic)
    report(check)


def test_with_glosses_and_notes(user, check):
    user.session.feed.set_display(glosses=True)
    cases = [("en-de", f"{LONG.upper()} Priya Quokka Zorblat"), ("zh-en", "你明天想和我一起去公園嗎？")]
    for checkpoint, text in cases:
        user.open(checkpoint, text, step=-2, strategy="beam", ablate=("self:0:0",))
        for name in ("decode", "encoder", "tree", "what-if", "forcing", "why", "compare"):
            user.window.show_view(name)
            check(f"{checkpoint} {name}")
    present(user)
    for checkpoint, text in cases:
        user.open(checkpoint, text, step=-2)
        for key in "1346":
            user.press(key)
            check(f"{checkpoint} projector {key}")
    report(check)


def test_every_lesson_card(user, check):
    player = user.window.player
    present(user)
    for number, lesson in enumerate(player.course(), 1):
        for index, card in enumerate(lesson.cards):
            player.play(lesson, index)
            user.until(lambda: player.scene and (not player.card.train or user.window.work.training.previews))
            user.window.work.training.pause()
            check(f"lesson {number}, card {index + 1}", user.window)
            for click in range(player.click_count):
                if click == 0 or click >= player.click_count - len(card.then):
                    check(f"projected lesson {number}, card {index + 1}")
                if click + 1 < player.click_count:
                    player.move_on(1)
    report(check)


def test_the_editor_under_every_view(user, check):
    window, ask = user.window, user.session.feed.asked.emit
    ask(EditLesson())
    check("a new lesson")
    user.open(text="I have read the book that you gave me.", step=5)
    for name in ("decode", *VIEWS, "compare", "train", "lessons"):
        window.show_view(name)
        if name in ("next", "model", "tree"):
            ask(AddCard())
        check(name)
    ask(EditLesson(bundled_files(current_language())[1]))
    window.player.play(window.player.lesson, 1)
    user.settle().press("Right")
    check("a card with clicks, after wandering off")
    window.services.editor.close()
    user.settle().window.show_page("lessons")
    check("my lessons")
    report(check)


def test_the_check_sees_each_kind_of_fault(user, monkeypatch):
    view = user.view("next")

    def draw(canvas, area, scene):
        canvas.text(area.right() - 10, 20, "off the edge")
        canvas.text(10, 50, "one")
        canvas.text(20, 60, "turned", angle=-90)
        canvas.text(10, 90, "far too long", fit=40)

    monkeypatch.setattr(view, "draw", draw)
    next(each for each in user.window.findChildren(QPushButton) if each.text() == "Restart").setFixedWidth(20)
    said = " ".join(faults_in(user.settle().window))
    for fault in ("cut by the edge", "'one' lies on 'turned'", "is shortened", "'Restart' doesn't fit"):
        assert fault in said
