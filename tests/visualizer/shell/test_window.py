"""The Decode and Search tree pages, worked with real keys and clicks, against the run's own numbers."""

import gc
import re
import shutil
import threading
import weakref

import numpy as np
import pytest
import torch
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QLabel,
    QLineEdit,
    QMenu,
    QScrollBar,
    QTableView,
)

from attnscope.model import decode
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.decoding.passes import attention_at
from attnscope.model.decoding.run import Fate
from attnscope.model.export.report import as_arrays
from attnscope.visualizer.pages.registry import PAGES
from attnscope.visualizer.state import navigation, preferences
from attnscope.visualizer.style import wording
from attnscope.visualizer.style.theme import LIGHT, color
from attnscope.visualizer.views.view import View

BOOK = "I have read the book that you gave me."
CONTROL = Qt.KeyboardModifier.ControlModifier


def weights_on_screen(view):
    """Each cell's weight, read back from the colour of a pixel near its corner."""
    image, placed = view.grab().toImage(), view.placed
    white, full = color(LIGHT.card).greenF(), color(LIGHT.of(view.kind)).greenF()
    weights = np.zeros(placed.map.values.shape)
    for cell in np.ndindex(weights.shape):
        point = (placed.rect(*cell).topLeft() + QPointF(3.5, 3.5)) * view.look.scale
        share = (white - image.pixelColor(point.toPoint()).greenF()) / (white - full)
        weights[cell] = (share - 0.03) / 0.97
    return weights


def test_each_key_press_draws_the_runs_numbers(user, en_de):
    run = decode(en_de, "The cat sat.")
    arrays, cards = as_arrays(run), user.window.page.cards
    frames = set()
    for step, choice in enumerate(run.path, 1):
        for kind in ("self", "cross"):
            view, head = cards[kind].view, user.scene.heads[kind]
            expected = arrays[f"{kind}_attention"][head.layer, head.head, :step]
            seen = np.tri(*expected.shape, dtype=bool) | (kind == "cross")
            np.testing.assert_allclose(weights_on_screen(view)[seen], expected[seen], atol=0.015)
            assert np.array_equal(view.placed.map.masked, ~seen)
            frames.add((kind, view.placed.rect(0, 0).getRect()))
        listed = [text for text in user.texts(cards["next"].view) if text != "why?"]
        assert listed[:2] == [run.output_tokens[step - 1], wording.probability(choice.probability)]
        assert f"{8 * step} KiB" in user.texts(cards["cache"].view)[0]
        assert user.window.transport.count.words == f"Step {step} of {len(run.path)}"
        user.press("Right")
    assert len(frames) == 2  # the cells never moved
    user.press("Left", "Left")
    assert user.scene.step.number == len(run.path) - 2
    user.press("Home")
    assert user.scene.index == 0


def test_play_stops_at_the_end(user):
    user.window.transport.set_speed(100)
    user.press("Space")
    user.until(lambda: user.window.transport.play.text() == "Play")
    assert user.scene.choice.fate is Fate.FINISHED


def test_hovering_a_cell_tells_its_weight_and_lights_its_token(user):
    user.press("End")
    view = user.view("cross")
    cell = view.placed.rect(1, 1)
    user.hover(view, cell)
    assert (user.session.feed.hover.source, user.session.feed.hover.query) == (1, 1)
    assert (
        f"{user.scene.hypothesis.row(1, user.scene.heads['cross'])[1]:.4g} on “cat”" in view.spot_at(cell.center()).tip
    )


def test_heads_are_chosen_independently_and_means_are_means(user):
    own = user.scene.heads["self"]
    overview = user.view("all-cross")
    user.click(overview, overview.spots[1 * 4 + 3].rect)
    assert (user.scene.heads["cross"], user.scene.heads["self"]) == (Head("cross", 1, 3), own)
    user.session.feed.move(navigation.with_head, Head("cross", None, 2))
    np.testing.assert_allclose(
        user.view("cross").placed.map.values[0], user.scene.step.record.cross_attention[:, 2].mean(0)
    )
    encoder = user.view("encoder")
    np.testing.assert_allclose(
        encoder.placed.map.values, attention_at(user.scene.run, user.scene.step)["encoder"][0, 0]
    )


def test_clicking_a_candidate_branches_and_the_first_path_stays(user):
    user.press("Right")
    first, view = user.scene.hypothesis, user.view("next")
    user.click(view, view.spots[2].rect)
    assert user.scene.choice.by_user
    assert user.scene.choice.token == user.scene.step.record.top_ids[2]
    assert "you took" in user.window.what_if.words.words
    user.press("Down")
    assert user.scene.hypothesis.tip is first.tip
    assert user.window.what_if.isHidden()


def test_a_pruned_node_shows_its_own_hypothesis_everywhere(user):
    user.open(text=BOOK, strategy="beam", step=5)
    tree = user.view("tree")
    user.window.page.enlarge("tree")
    user.settle()
    made, own = user.scene.run.searches[0].rounds[4], user.scene.step
    rank = next(rank for rank, each in enumerate(made) if each.fate is Fate.PRUNED and each.step is not own)
    right = max(spot.rect.left() for spot in tree.spots)
    beside_the_winner = [spot for spot in tree.spots if spot.rect.left() == right][rank]
    user.click(tree, beside_the_winner.rect)
    scene = user.scene
    assert scene.choice.fate is Fate.PRUNED
    assert scene.step not in [choice.step for choice in scene.run.path]
    expected = scene.heads["self"].pick(attention_at(scene.run, scene.step)["self"])
    np.testing.assert_allclose(user.view("self").placed.map.values, expected, atol=1e-4)


def test_sampling_bars_follow_the_slider(user):
    user.click(user.window.header.strategy.buttons["sample"])
    slider = user.window.settings_bar.sliders["temperature"]
    slider.sliderPressed.emit()
    for value in range(21, 32):
        slider.setValue(value)
    user.settle()
    temperature, step = user.scene.run.settings.temperature, user.scene.step
    assert temperature == pytest.approx(5 ** (11 / 20), abs=0.01)
    ratio = np.exp((step.record.top_log_probabilities[1] - step.record.top_log_probabilities[0]) / temperature)
    assert step.draw_probabilities[1] / step.draw_probabilities[0] == pytest.approx(ratio, rel=1e-3)
    assert wording.probability(step.draw_probabilities[0]) in user.texts(user.view("next"))
    user.session.undo()  # the whole drag
    assert user.settle().scene.run.settings.temperature == 1


def test_the_limits_popup(user):
    bar = user.window.settings_bar
    bar.limits.menu().popup(QPoint())
    user.settle()
    assert bar.boxes["max_steps"].isVisible()
    user.type(bar.boxes["max_steps"].lineEdit(), "3")
    bar.limits.menu().close()
    assert user.window.transport.count.words == "Step 1 of 3 (limit)"


def test_a_long_map_opens_legible_and_follows_the_newest_row(user):
    user.open(text="word " * 90, min_steps=120, max_steps=120)
    view = user.view("cross")
    for key, row in [("Right", 1), ("End", 119)]:
        user.press(key)
        assert row in view.placed.rows
        assert min(view.placed.cell) >= 11
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=QPoint(2, 2))
    user.settle()
    assert (len(view.placed.rows), len(view.placed.columns)) == (120, 91)


def test_undo_brings_back_the_sentence_the_branch_and_the_step(user):
    user.press("Right")
    user.take(int(user.scene.step.record.top_ids[3]))
    user.settle().press("Right")
    before = user.scene
    user.type(user.window.header.sentence, BOOK)
    assert (user.scene.run.typed, user.scene.index) == (BOOK, 0)
    user.window.activateWindow()
    user.settle().press("z", modifier=CONTROL)
    assert (user.scene.hypothesis.labels, user.scene.index) == (before.hypothesis.labels, 2)
    assert user.window.header.sentence.text() == "The cat sat."
    user.session.redo()
    assert user.settle().scene.run.typed == BOOK


def test_typing_fires_no_key_and_half_composed_text_is_not_decoded(user):
    edit = user.window.header.sentence
    user.press("t")
    QTest.keyClicks(edit, "go 2 [x]")
    user.press("PageDown")
    assert (user.window.page_name, user.scene.index, user.session.feed.display.guess) == ("decode", 0, False)
    user.app.sendEvent(edit, QInputMethodEvent("ni", []))
    QTest.qWait(500)
    assert user.session.runs.request.text == "The cat sat."
    committed = QInputMethodEvent()
    committed.setCommitString("你")
    user.app.sendEvent(edit, committed)
    user.until(lambda: user.scene.run.typed == "go 2 [x]你")
    assert user.window.notice.kind == "hint"


@pytest.mark.parametrize(
    ("blunder", "message"),
    [
        (lambda user: user.type(user.window.header.sentence, "  "), "empty"),
        (lambda user: user.type(user.window.header.sentence, "word " * 9000), "1,024 at most"),
        (lambda user: user.window.settings_bar.boxes["max_steps"].setValue(5000), "from 1 to 1024"),
        (lambda user: user.session.set_checkpoint("/no/such/<b>folder"), "no checkpoint “/no/such/<b>folder”"),
    ],
)
def test_bad_input_gets_a_message_and_the_run_stays(user, blunder, message):
    user.press("Right")
    before = user.scene
    blunder(user)
    assert user.settle().scene is before
    assert message in user.window.notice.message.text()
    assert user.window.notice.isVisible()
    assert user.window.settings_bar.boxes["max_steps"].value() == 128


def test_an_unexpected_exception_offers_its_details(user, monkeypatch):
    before = user.scene
    monkeypatch.setattr(Decoder, "advance", lambda self: 1 / 0)
    user.type(user.window.header.sentence, BOOK)
    assert user.scene is before
    user.click(user.window.notice.buttons()[-1])
    assert "ZeroDivisionError" in user.app.clipboard().text()
    user.errors.clear()


def test_a_view_that_fails_to_draw_says_so_once(user, monkeypatch):
    view = user.view("cache")
    monkeypatch.setattr(view, "draw", lambda *_: 1 / 0)
    user.press("Right", "Right")
    assert "ZeroDivisionError" in user.settle().window.notice.message.text()
    assert isinstance(user.errors.pop(), ZeroDivisionError)
    assert not user.errors


def test_a_full_gpu_offers_the_cpu(user, monkeypatch):
    def full(self):
        raise torch.OutOfMemoryError("CUDA out of memory")

    with monkeypatch.context() as patch:
        patch.setattr(Decoder, "advance", full)
        user.type(user.window.header.sentence, BOOK)
    user.session.checkpoints.device = "cuda"
    user.click(user.window.notice.buttons()[0])
    assert (user.scene.run.typed, user.scene.run.checkpoint.device) == (BOOK, "cpu")
    user.errors.clear()


def test_dropping_a_folder_opens_it_and_frees_the_old_model(user, tmp_path):
    for page in ("tree", "inside", "decode"):
        user.window.show_page(page)
        user.settle()
    old, data = weakref.ref(user.scene.run.checkpoint), QMimeData()
    data.setUrls([QUrl.fromLocalFile(shutil.copytree(bundled_folder("dates"), tmp_path / "mine"))])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *none))
    assert user.settle().scene.hypothesis.text == "2021-03-03"
    assert user.window.preferences.recent[0] == str(tmp_path / "mine")
    gc.collect()
    assert old() is None


def test_the_timeline_slider_keeps_the_sentence(user):
    user.open("dates", "5 May 1955")
    user.click(user.window.timeline)
    outputs = []
    for stage in (0, user.window.page.snapshots.slider.maximum()):
        user.window.page.snapshots.slider.setValue(stage)
        outputs.append(user.settle().scene.hypothesis.text)
    assert outputs[0] != outputs[1] == "1955-05-05"


def test_an_adapter_that_hangs_can_be_abandoned(user, tmp_path):
    gate = threading.attnscope_gate = threading.Event()
    (tmp_path / "adapter.py").write_text("import threading\nthreading.attnscope_gate.wait(60)\n")
    user.session.set_checkpoint(str(tmp_path / "adapter.py"))
    user.until(lambda: user.window.notice.kind == "waiting")
    user.click(user.window.notice.buttons()[0])
    user.type(user.window.header.sentence, BOOK)
    assert user.scene.run.typed == BOOK
    gate.set()
    del threading.attnscope_gate


def test_bare_weights_offer_a_starter(user, tmp_path):
    torch.save({"w": torch.ones(1)}, tmp_path / "model.pt")
    user.window.documents.open_path(tmp_path / "model.pt")
    assert [each.text() for each in user.settle().window.notice.buttons()] == ["Pick an adapter…", "Write a starter…"]


def test_a_decoder_only_model_has_no_cross_cards(user):
    user.open("distilbert/distilgpt2", "The capital of France is", max_steps=3)
    cards = user.window.page.cards
    assert cards["cross"].isHidden()
    assert cards["self"].view.placed.map.prompt_rows == 4
    assert "no encoder" in user.view("cross").pending


def test_every_control_has_a_name_and_takes_the_keyboard(user):
    for page in PAGES:
        user.window.show_page(page)
    for kind in (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QLineEdit, View):
        for widget in user.window.findChildren(kind):
            part_of_another = isinstance(widget.parent(), QAbstractSpinBox | QTableView) or isinstance(
                widget, QScrollBar
            )
            if not (part_of_another or widget.objectName().startswith("qt_")):
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget
    view = user.view("next")
    user.window.activateWindow()
    view.setFocus(Qt.FocusReason.TabFocusReason)
    user.settle().press("Down", "Return")
    assert user.scene.choice.token == user.scene.step.record.top_ids[1]


@pytest.mark.parametrize(
    "damage", [b"", b"[1]", b'{"options": {"beams": 0}}', b'{"options": {"prefix": 3}}', b'{"theme": 7}', b"\xff\x00"]
)
def test_preferences_come_back_unless_damaged(user, tmp_path, damage):
    path = tmp_path / "preferences.json"
    user.open("dates", "1 May 2000", strategy="beam", mistake="no-scale")
    preferences.write_preferences(user.window.preferences, path)
    read = preferences.read_preferences(path)
    assert (read.checkpoint, read.text, read.options) == ("dates", "1 May 2000", {"strategy": "beam"})
    path.write_bytes(damage)
    assert preferences.read_preferences(path) == preferences.Preferences()


def test_every_card_says_what_it_shows_in_two_sentences(user):
    for name in PAGES:
        user.window.show_page(name)
        for card in user.window.page.cards.values():
            assert len(re.findall(r"\.(?: |$)", card.help.text_shown)) == 2, card.help.text_shown
    user.window.show_page("decode")
    user.click(button := user.window.page.cards["cross"].help)
    menu = button.findChild(QMenu)
    assert menu.isVisible() and "Each row is one step" in menu.findChild(QLabel).text()
    menu.close()


def test_start_here_leads_to_the_first_lesson_and_goes_for_good(user):
    user.window.welcome.show()
    user.click(user.window.welcome.begin)
    assert user.window.player.heading().startswith("1. ")
    assert user.window.welcome.isHidden() and not user.window.preferences.welcome
