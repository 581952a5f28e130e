"""Glosses, the output as text, and the notes on the source: what is written, and where."""

import pytest
from PySide6.QtWidgets import QApplication
from user import written_in

GERMAN = "Der Hund trinkt Wasser."
MEANINGS = {"Hund": "dog", "Wasser": "water"}


def middle(written):
    return written.x + written.width / 2


def find(view, text):
    return [each for each in written_in(view) if each.text == text]


@pytest.fixture
def reader(user):
    user.open(text="Hello.", target=GERMAN, step=-1)  # the source has none of the glosses' words
    user.click(user.window.page.output.glosses)
    return user


def test_each_gloss_stands_under_its_word(reader):
    ribbon = reader.window.page.ribbon
    for word, meaning in MEANINGS.items():
        (chip,), (gloss,) = find(ribbon, word), find(ribbon, meaning)
        assert middle(gloss) == pytest.approx(middle(chip), abs=1) and 15 < gloss.y - chip.y < 35
    reader.press("w")
    assert not find(ribbon, "dog") and not reader.window.page.output.glosses.isChecked()


@pytest.mark.parametrize("name", ["self", "cross"])
def test_a_heatmaps_gloss_is_on_the_row_that_predicts_its_word(reader, name):
    view = reader.view(name)
    for word, meaning in MEANINGS.items():
        row = reader.scene.run.output_tokens.index(word)
        assert find(view, meaning)[0].y == pytest.approx(view.placed.rect(row, 0).center().y(), abs=1)


@pytest.mark.parametrize("name", ["tree", "what-if", "forcing"])
def test_other_views_of_the_sentence_have_them(reader, name):
    reader.open(text="Hello.", target=GERMAN, step=2)
    view = reader.view(name)
    reader.window.page.enlarge(name if name in reader.window.page.cards else None)
    assert "dog" in reader.settle().texts(view)


def test_no_gloss_for_half_a_word_or_a_hidden_one(reader):
    ribbon = reader.window.page.ribbon
    reader.open(text="Hello.", target="Das Wasserglas", step=2)
    assert reader.scene.predicted == "Wasser"
    assert not [view for view in (ribbon, reader.view("cross"), reader.view("next")) if find(view, "water")]
    reader.open(text="Hello.", target=GERMAN, step=2)
    assert find(ribbon, "dog")
    reader.press("g")
    assert not find(ribbon, "dog") and reader.window.page.output.text.text() == "Der"


def test_they_are_in_the_interfaces_language(reader):
    reader.open("zh-en", "我的朋友喜欢狗。")
    ribbon = reader.window.page.ribbon
    span = [middle(find(ribbon, character)[0]) for character in "朋友"]
    (gloss,) = [each for each in written_in(ribbon) if each.text.startswith("friend")]
    assert middle(gloss) == pytest.approx(sum(span) / 2, abs=2)
    reader.window.set_language("zh_CN")
    reader.open(text="The cat.", target=GERMAN, step=-1)
    assert {"猫", "狗", "水"} <= set(reader.texts(reader.window.page.ribbon))


def test_a_model_of_no_known_language_has_no_switch(reader):
    assert reader.window.page.output.glosses.isVisible()
    assert reader.open("dates").window.page.output.glosses.isHidden()


def test_the_output_as_text_goes_as_far_as_the_step_and_copies_whole(user):
    line = user.open(text="Hello.", target=GERMAN, step=2).window.page.output
    assert line.text.text() == "Der Hund"
    user.click(line.copy)
    assert QApplication.clipboard().text() == GERMAN
    user.click(line.whole)
    assert line.text.text() == GERMAN


def test_rare_words_are_named_beside_the_result(user):
    def said():
        return " ".join(user.texts(user.window.page.ribbon))

    user.open(text="The cat saw a quokka.")
    assert "Rare or absent in training: quokka." in said()
    user.open(text="The cat saw a dog.")
    assert "Rare" not in said()
