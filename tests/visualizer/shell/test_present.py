import pytest
from PySide6.QtGui import QGuiApplication
from user import written_in

from attnscope.visualizer.drawing import canvas
from attnscope.visualizer.drawing.text import text_width
from attnscope.visualizer.projector.screens import KEYS, OF_INSPECTION, SCREENS
from attnscope.visualizer.state import navigation
from attnscope.visualizer.style.theme import PROJECTED, contrast
from attnscope.visualizer.views.view import View

BOOK = "I have read the book that you gave me."


@pytest.fixture
def teacher(user):
    user.open(text=BOOK, step=4)
    user.window.present()
    user.window.presentation.showNormal()
    user.window.presentation.resize(1280, 720)
    user.window.preferences.transitions = False
    return user.settle()


def everything_drawn(user):
    return [text for view in user.surface.findChildren(View) if view.isVisible() for text in user.texts(view)]


def test_a_clicker_is_enough(teacher):
    teacher.press("PageDown", "PageDown", "PageUp")
    assert teacher.scene.step.number == 5
    teacher.press(".")
    assert teacher.surface.grab().toImage().pixelColor(300, 300).name() == "#000000"
    teacher.press("PageDown")  # only lifts the blind
    assert teacher.scene.step.number == 5
    teacher.press("7", "PageDown")
    assert (teacher.scene.step.number, teacher.session.feed.display.operation) == (5, 1)
    teacher.press("Escape")
    assert teacher.window.presentation is None


def test_typing_a_sentence_fires_no_key(teacher):
    teacher.press("t", *"big 2.", "PageDown", "Return")
    assert (teacher.scene.run.typed, teacher.scene.index, teacher.surface.shown) == ("big 2.", 0, "next")
    assert not (teacher.surface.blind.isVisible() or teacher.session.feed.display.guess)
    teacher.press("PageDown")
    assert teacher.scene.index == 1


def test_guessing_hides_the_answer_and_the_length_everywhere(teacher):
    teacher.press("g")
    ahead = {"Buch", "gelesen", "gegeben"}
    assert ahead <= set(teacher.scene.hypothesis.labels[4:])
    for name in [each for each in SCREENS if each not in OF_INSPECTION]:  # which is about other sentences
        teacher.surface.show_screen(name)
        assert not [text for text in everything_drawn(teacher.settle()) if any(word in text for word in ahead)], name
    assert teacher.window.transport.count.words == "Step 4"
    teacher.surface.show_screen("next")
    teacher.press("PageDown")
    assert teacher.scene.step.number == 4
    assert "Buch" in everything_drawn(teacher)
    teacher.press("PageDown")
    assert teacher.scene.concealed


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080), (3840, 2160)])
def test_token_labels_can_be_read_from_the_back_row(teacher, size):
    teacher.surface.resize(*size)
    teacher.press("End")
    words = {label for label in (*teacher.scene.hypothesis.labels, *teacher.scene.run.source.labels) if label.isalpha()}
    for key in KEYS:
        teacher.press(key)
        for view in (each for each in teacher.surface.views.made.values() if each.isVisible()):
            heights = [each.size * view.look.scale for each in written_in(view) if each.text in words]
            assert min(heights, default=size[1]) >= size[1] / 36 - 0.01, view.title()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_has_a_contrast_of_seven(user, theme, monkeypatch):
    """Each text's ink against the pixel that lies behind it, read from a painting with no text."""
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)  # WCAG's own example
    user.window.set_theme(theme)
    user.open(text=BOOK, step=7, strategy="beam")
    user.window.present()
    user.surface.showNormal()
    user.surface.resize(1280, 720)
    assert user.settle().surface.look.palette in PROJECTED.values()
    drawn, faults = [], set()

    def note(self, x, baseline, text, size, bold, angle):
        middle = self.painter.transform().map(x + text_width(text, size, bold) / 2, baseline - size * 0.36)
        drawn.append((text, self.painter.pen().color().name(), *map(int, middle)))

    monkeypatch.setattr(canvas.Canvas, "_draw_text", note)
    for key in KEYS:
        user.press(key)
        for view in (each for each in user.surface.findChildren(View) if each.isVisible()):
            drawn.clear()
            image = view.grab().toImage()
            faults |= {
                (view.title(), text)
                for text, ink, x, y in drawn
                if text and contrast(ink, image.pixelColor(x, y).name()) < 7
            }
    assert not faults


def test_a_transition_never_delays_a_key(teacher):
    teacher.window.preferences.transitions = True
    teacher.session.feed.move(navigation.advance)
    assert (teacher.scene.step.number, teacher.session.feed.motion) == (5, 0)
    assert teacher.scene.predicted in teacher.texts(teacher.window.page.ribbon)  # the laptop's own screen doesn't wait
    teacher.session.feed.move(navigation.back)
    assert (teacher.scene.step.number, teacher.session.feed.motion) == (4, 1)


def test_unplugging_the_projector_brings_the_window_back(teacher):
    QGuiApplication.instance().screenRemoved.emit(teacher.surface.screen())
    assert teacher.settle().window.presentation is None
    assert teacher.window.isVisible()


def test_every_screen_draws_and_names_the_model_and_the_what_if(teacher):
    teacher.open(text=BOOK, step=-1, strategy="beam", hide=(1,))
    captions = {}
    for name in SCREENS:
        teacher.surface.show_screen(name)
        said = teacher.settle().texts(teacher.surface.caption)
        if not name.startswith("train"):
            assert not [
                view.pending
                for view in teacher.surface.views_in_sight()
                if view.pending and name not in ("worst", "patching")
            ]
            assert "en-de · Beam" in said and "What if: “have” hidden" in said, name
        captions[name] = " ".join(said)
    assert "cross head" in captions["cross"] and "self head" in captions["self"]
    assert not [name for name in ("cache", "encoder", "tree", "lens", "model") if "cross head" in captions[name]]


def test_the_strip_changes_everything_without_leaving(teacher):
    strip = teacher.surface.strip
    assert strip.isHidden()
    teacher.press("9", "]", "s")
    assert teacher.scene.heads["encoder"].head == 1
    teacher.pick(strip.heads.pickers["layer"], "layer 2")
    assert teacher.scene.heads["encoder"].layer == 2
    teacher.pick(strip.snapshot, "after 200 training steps")
    teacher.click(strip.strategy.buttons["sample"])
    strip.temperature.setValue(1.5)
    teacher.settle().pick(strip.what_if, "No positions")
    settings = teacher.scene.run.settings
    assert (teacher.scene.run.checkpoint.name, settings.temperature, settings.mistake) == (
        "en-de@200",
        1.5,
        "no-positions",
    )
    teacher.pick(strip.model, "tiny-gpt: continues everyday English, decoder only")
    teacher.pick(strip.screens, "Live training")
    assert teacher.scene.run.checkpoint.name == "tiny-gpt" and strip.training.isVisible()
    teacher.pick(strip.lessons, "2. Attention")
    teacher.press("PageDown")
    assert teacher.window.player.index == 1 and strip.isHidden() and teacher.window.presentation


def test_a_wrapped_sentence_keeps_its_strongest_token_in_sight(teacher):
    teacher.surface.resize(1024, 768)
    teacher.open(text="When I came home, my brother had already eaten the whole cake. " * 3)
    for index in range(len(teacher.scene.hypothesis)):
        teacher.session.feed.move(navigation.go, index)
        focus, _ = teacher.scene.hypothesis.focus(index, teacher.scene.heads["cross"])
        assert {focus, teacher.scene.predicted} <= set(teacher.texts(teacher.surface.views.made["ribbon"]))
