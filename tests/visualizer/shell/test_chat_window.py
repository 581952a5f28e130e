"""The chat switch, the folded template, the language pickers, and text of several lines."""

import numpy as np
import pytest
import torch
from legibility import faults_in
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from small_models import write_chat_model, write_many_languages

from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.request import Moment, Request

TEXT = "the cat sat\non the mat"
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    model, _ = write_chat_model(folder := tmp_path_factory.mktemp("models") / "chat")
    return str(folder), model


def tick(user, box):
    box.click()
    user.settle()


def test_the_switch_is_on_for_a_model_with_a_template(user, chat):
    switch = user.window.header.reading.chat
    assert not switch.isVisible()
    user.session.set_options(max_steps=3)
    user.settle().session.set_checkpoint(chat[0])
    assert user.settle().scene.run.source.template and switch.isVisible() and switch.isChecked()
    tick(user, switch)
    user.type(user.window.header.sentence, "the dog")
    assert user.scene.run.source.text == "the dog" and not switch.isChecked()
    tick(user, switch)
    user.session.set_checkpoint("dates")
    assert not user.settle().scene.run.settings.chat and not switch.isVisible() and not user.errors
    for launching, options, on in [(True, {}, True), (True, {"chat": False}, False), (False, {}, False)]:
        user.session.ask(Moment(Request(chat[0], TEXT, options | {"max_steps": 1}), launching=launching))
        assert user.settle().scene.run.settings.chat == on


@pytest.mark.parametrize("merged", [False, True])
def test_a_folded_template_holds_the_sum_of_its_tokens(user, chat, merged):
    user.open(chat[0], TEXT, step=3, chat=True, min_steps=3, max_steps=3)
    user.session.feed.move(navigation.with_head, Head("self", 1, 2))
    user.session.feed.set_display(fold_template=True, merge_words=merged)
    run, ribbon, view = user.settle().scene.run, user.window.page.ribbon, user.view("self")
    (_, head), (tail, stop) = run.source.template
    with torch.no_grad():
        read = torch.tensor([run.read_in_pass(user.scene.step)])
        weights = chat[1](read, output_attentions=True).attentions[1][0, 2].numpy()
    first, second = f"⟨chat ×{head}⟩", f"⟨chat ×{stop - 1 - tail}⟩"
    header, *rows = view.table(user.scene)
    row, folded = (
        next(row for row in rows if row[0] == "↵" and rows[rows.index(row) - 1][0] == second),
        header.index(second),
    )
    assert header[2] == first and rows[0][0] == first
    assert [row[2], row[folded]] == pytest.approx(
        [weights[stop - 1, :head].sum(), weights[stop - 1, tail : stop - 1].sum()], abs=1e-4
    )
    assert rows[folded - 2][2] == pytest.approx(weights[tail : stop - 1, :head].sum(1).mean(), abs=1e-4)
    np.testing.assert_allclose([sum(row[2:]) for row in rows], 1, atol=1e-4)
    assert {first, second} <= set(user.texts(ribbon)) and "brief" not in user.texts(ribbon)
    assert any(f"{head + stop - 1 - tail} template tokens folded" in text for text in user.texts(view))
    assert not faults_in(user.window)
    chip = next(spot for spot in ribbon.spots if "be brief" in spot.tip)
    assert f"weight {weights[-1, :head].sum():.3g}"[:-1] in chip.tip
    user.click(ribbon, chip.rect)
    assert "brief" in user.texts(ribbon)


def test_several_lines_are_typed_and_pasted_without_moving_the_page(user, chat):
    user.open(chat[0], "the", max_steps=1)
    window, field = user.window, user.window.header.sentence
    window.activateWindow()
    user.until(window.isActiveWindow)
    place = window.page.mapTo(window, window.page.rect().topLeft())
    user.press("t", "a")
    user.press("Return", modifier=SHIFT)
    user.press("g", "1")
    assert field.opened.toPlainText() == "a\ng1" and field.opened.height() > 2 * field.fontMetrics().lineSpacing()
    assert field.opened.verticalScrollBar().maximum() == 0
    assert window.page.mapTo(window, window.page.rect().topLeft()) == place
    user.press("Return")
    assert user.scene.run.typed == "a\ng1" and not field.opened and not user.scene.display.guess
    assert "↵" in user.texts(user.window.page.ribbon)

    for before in ("the", "a\nb"):  # into the one line, and into the opened editor
        user.session.set_text(before)
        QApplication.clipboard().setText("<b>🦜\r\n\r\n\tb\u00a0c")
        user.settle().press("t")
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        user.press("d", "Return")
        assert user.scene.run.typed == "<b>🦜\n\n\tb\u00a0cd"

    for key, modifier in [
        ("Tab", Qt.KeyboardModifier.NoModifier),
        ("Backtab", SHIFT),
        ("Escape", Qt.KeyboardModifier.NoModifier),
    ]:
        user.press("t")
        assert field.opened
        user.press(key, modifier=modifier)
        assert not field.opened and not field.hasFocus()


def test_languages_are_picked_and_swapped(user, tmp_path):
    write_many_languages(tmp_path / "nllb", "nllb")
    user.open(text="the cat", max_steps=3).session.set_checkpoint(str(tmp_path / "nllb"))
    controls = user.settle().window.header.reading
    assert not user.errors
    assert (controls.source.text(), controls.target.text()) == ("eng_Latn ▾", "deu_Latn ▾")
    user.pick(controls.target, "French · fra_Latn")
    assert (user.scene.run.source.labels[0], user.scene.run.output_tokens[0]) == ("⟨eng_Latn⟩", "⟨fra_Latn⟩")
    user.click(controls.swap)
    assert (user.scene.run.source.labels[0], user.scene.run.output_tokens[0]) == ("⟨fra_Latn⟩", "⟨eng_Latn⟩")
    assert not faults_in(user.window)
