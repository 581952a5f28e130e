"""A lesson is made in the window, with keys and clicks, and read back from its file."""

import shutil
import tomllib

import numpy as np
import pytest
from PySide6.QtCore import QModelIndex, QPointF, QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QPushButton
from user import User

from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.visualizer.lessons.lesson import bundled_files, read_lesson
from attnscope.visualizer.lessons.placeholders import MEANINGS, PLACEHOLDERS
from attnscope.visualizer.state.intents import AddCard, EditLesson
from attnscope.visualizer.state.scene import Hover

BOOK = "I have read the book that you gave me."
CTRL = Qt.KeyboardModifier.ControlModifier


class Author:
    def __init__(self, user):
        self.user, self.window, self.editor, self.player = (
            user,
            user.window,
            user.window.services.editor,
            user.window.player,
        )

    @property
    def bar(self):
        return self.window.authoring.bar

    @property
    def cards(self):
        return tomllib.loads(self.editor.path.read_text("utf-8")).get("card", [])

    def ask(self, intent):
        self.user.session.feed.asked.emit(intent)
        self.user.settle()

    def add(self, words="", view=None):
        if view:
            self.window.show_view(view)
        self.ask(AddCard(view))
        QTest.keyClicks(self.bar.words, words)
        self.user.settle()

    def click_button(self, text):
        self.user.click(
            next(
                each for each in self.window.page.findChildren(QPushButton) if each.isVisible() and each.text() == text
            )
        )


@pytest.fixture
def author(user):
    return Author(user.open(text=BOOK, step=5))


def test_a_lesson_is_on_disk_as_it_is_typed_and_plays_in_another_window(author, home):
    user = author.user
    user.window.show_page("lessons")
    user.click(user.window.page.own.new)
    user.click(user.view("cross"), QRectF(1, 1, 2, 2))
    user.click(author.bar.add)
    QTest.keyClicks(author.bar.words, "A {set} <b>of</b> ")
    author.bar.values.menu().aboutToShow.emit()
    entries = [action for menu in author.bar.values.findChildren(QMenu) for action in menu.actions()]
    next(each for each in entries if each.text() == "the token that it writes\tgelesen").trigger()
    assert user.scene.step.number == 5 and author.bar.status.words == "A {set} <b>of</b> gelesen"
    user.type(author.bar.headings["title"], "Week 3: verbs")

    other = User().open()  # the first is never closed, as after a crash
    other.window.show_page("lessons")
    Author(other.settle()).click_button("Play")
    assert (other.window.player.words(), other.window.player.card.view) == ("A {set} <b>of</b> gelesen", "cross")
    other.window.present()
    other.surface.strip.lessons.menu().aboutToShow.emit()
    assert "Week 3: verbs" in [each.text() for each in other.surface.strip.lessons.menu().actions()]
    other.close()
    user.click(author.bar.done)
    assert [path.name for path in (home / "lessons").iterdir()] == ["Week 3 verbs.toml"]


def test_every_placeholder_is_in_the_list():
    assert {name for group in MEANINGS.values() for name in group} == set(PLACEHOLDERS)


@pytest.mark.parametrize(("lesson", "index"), [(3, 0), (5, 2), (6, 1), (7, 3), (8, 3), (9, 2), (8, 1)])
def test_a_card_comes_back_to_what_was_on_screen(author, lesson, index):
    user, player = author.user, author.player
    player.play(player.course()[lesson - 1], index)
    user.settle()
    moment, view, before = user.session.moment(), player.card.view, user.scene
    author.add()
    author.editor.close()
    user.open("dates")
    player.play(read_lesson(author.editor.path))
    assert user.settle().session.moment() == moment and player.card.view == view
    assert user.scene.hypothesis.labels == before.hypothesis.labels
    assert (user.scene.display.operation, user.scene.display.stage) == (before.display.operation, before.display.stage)


def test_a_card_keeps_a_branch_the_display_and_an_awkward_sentence(author):
    user = author.user.open(text='He said "no" \\ <b>&\t😀', step=2, max_steps=6)
    user.take(int(user.scene.step.record.top_ids[3]))
    user.settle().session.feed.set_display(merge_words=True, top_k=3, grid="pinned", pinned=(user.scene.heads["self"],))
    moment, display = user.session.moment(), user.scene.display
    author.add(view="grid")
    other = User().open("dates")
    own = other.scene.display
    other.window.documents.open_path(author.editor.path)
    assert moment.tokens and other.settle().session.moment() == moment
    assert all(
        getattr(other.scene.display, name) == getattr(display, name) for name in ("merge_words", "top_k", "pinned")
    )
    other.window.player.stop()
    assert (other.settle().scene.display.merge_words, other.scene.display.top_k) == (own.merge_words, own.top_k)
    other.close()


def test_reordering_duplicating_deleting_and_undoing_all_of_it(author):
    user, seen = author.user, []

    def expect(words):
        assert "".join(card["say"] for card in author.cards) == words
        seen.append(words)

    for words in "abc":
        author.add(words)
    expect("abc")
    author.bar.strip.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)  # as a drag ends
    user.settle()
    expect("bca")
    user.pick(author.bar.card, "Move earlier")
    expect("bac")
    user.pick(author.bar.card, "Duplicate")
    expect("baac")
    QTest.keyClicks(author.bar.words, "xyz")
    expect("baaxyzc")
    QTest.mouseClick(
        author.bar.strip.viewport(),
        Qt.MouseButton.LeftButton,
        pos=author.bar.strip.visualItemRect(author.bar.strip.item(0)).center(),
    )
    assert user.settle() and author.bar.words.toPlainText() == "b"
    for words in ("aaxyzc", "axyzc", "c", ""):
        user.pick(author.bar.card, "Delete")
        expect(words)
    for words in seen[-2::-1]:
        user.click(author.bar.undo)
        expect(words)
    author.bar.words.setFocus()
    user.press("Z", modifier=CTRL | Qt.KeyboardModifier.ShiftModifier)
    expect("bca")


def test_pointing_by_clicking(author):
    user, feed = author.user, author.user.session.feed
    author.add(view="cross")
    view = user.view("cross")

    def point(button, view, rect):
        user.click(button)
        user.click(view, rect)
        author.player.come_back()
        user.settle().session.feed.point_at(Hover())
        return feed.hover, user.scene.spotlight

    def word(view, text):
        written = next(each for each in view.texts if each.text == text)
        return QRectF(QPointF(written.x + 1, written.y - 2), QPointF(written.x + 3, written.y))

    assert point(author.bar.point, view, view.placed.rect(1, 4)) == (Hover(source=4, query=1), ())
    assert user.scene.step.number == 5  # which the same click would otherwise have changed
    assert point(author.bar.point, view, word(view, "gave")) == (Hover(source=7), ())
    assert point(author.bar.spotlight, view, word(view, "gelesen")) == (Hover(query=4), ("row",))
    ribbon = user.window.page.ribbon
    assert point(author.bar.point, ribbon, word(ribbon, "read"))[0] == Hover(source=2)
    assert author.cards[0]["view"] == "cross"
    model = user.view("model")
    assert point(author.bar.spotlight, model, word(model, "Encoder")) == (Hover(), ("encoder",))
    user.pick(author.bar.card, "Point at nothing")
    assert author.cards[0]["view"] == "model" and not {"point", "spotlight"} & author.cards[0].keys()
    user.click(author.bar.point)
    user.press("Escape")
    assert not author.bar.pointing.mode


def test_a_card_is_changed_and_given_a_click(author):
    user = author.user
    author.add("first", "cross")
    author.window.setFocus()
    user.press("Right", "]")
    user.click(author.bar.retake)
    assert (author.cards[0]["step"], author.cards[0]["heads"]["cross"]) == (6, [1, 1])
    user.press("Right")
    user.pick(author.bar.card, "Add this view as the card's next click")
    QTest.keyClicks(author.bar.words, " and second")
    (card,) = author.cards
    assert (card["say"], card["step"], card["then"][0]["say"], card["then"][0]["step"]) == (
        "first",
        6,
        "first and second",
        7,
    )
    user.pick(author.bar.card, "Delete this click")
    assert "then" not in author.cards[0] and user.scene.step.number == 6


def test_thumbnails_show_each_cards_own_view(author):
    user, thumbnails = author.user, author.window.authoring.thumbnails
    for view in ("self", "cross"):
        author.add(view=view)
    scene = user.scene

    def tone(card):
        user.until(lambda: not isinstance(thumbnails.of(card, user.window.look.palette), str))
        image = thumbnails.of(card, user.window.look.palette)
        blue, _, red, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).mean(axis=0)
        return "blue" if blue > red else "orange"

    assert list(map(tone, author.editor.lesson.cards)) == ["blue", "orange"]
    assert user.scene is scene


def test_a_copy_of_a_bundled_lesson_leaves_that_alone(author, home):
    user, original = author.user, bundled_files("en")[1]
    text = original.read_text("utf-8")
    user.window.show_page("lessons")
    user.pick(user.window.page.copy, "2. Attention")
    QTest.keyClicks(author.bar.words, " Mine.")
    assert author.editor.path.parent == home / "lessons" and original.read_text("utf-8") == text
    cards = tomllib.loads(text)["card"]
    assert author.cards == [cards[0] | {"say": cards[0]["say"] + " Mine."}, *cards[1:]]


def test_a_file_from_elsewhere_is_edited_in_place_and_never_over_another_change(author, tmp_path):
    user, path = author.user, tmp_path / "mine.toml"
    path.write_bytes(b'\xef\xbb\xbf# my notes\r\ntitle = "Mine"\r\n[[card]]\r\nsay = "a"  # too short\r\n')
    user.window.documents.open_path(path)
    user.settle().window.show_page("lessons")
    user.settle()
    author.click_button("Edit")
    QTest.keyClicks(author.bar.words, "b")
    assert path.read_text("utf-8") == '# my notes\ntitle = "Mine"\n[[card]]\nsay = "ab"  # too short\n'
    path.write_text(theirs := 'title = "Changed"\n[[card]]\nsay = "theirs"\n')
    QTest.keyClicks(author.bar.words, "c")
    assert path.read_text() == theirs and author.cards[0]["say"] == "abc"
    assert "changed elsewhere" in user.window.notice.message.text()


def test_removing_a_lesson_can_be_undone_and_a_damaged_one_is_named(author, home):
    user = author.user
    author.add("kept")
    author.editor.close()
    user.settle().window.show_page("lessons")
    user.settle()
    author.click_button("✕")
    assert not list((home / "lessons").glob("*.toml"))
    user.click(user.window.notice.buttons()[0])
    assert author.cards[0]["say"] == "kept"
    (home / "lessons" / "bad.toml").write_text("title = ")
    user.window.page.own.refresh()
    assert any("bad.toml" in getattr(each, "words", "") for each in user.window.page.own.findChildren(object))


def test_what_no_card_could_show_again_is_refused(author, home, tmp_path, monkeypatch, pytestconfig):
    user = author.user
    user.open(str(pytestconfig.rootpath / "examples" / "nn_transformer" / "adapter.py"), "abc", max_steps=3)
    author.ask(AddCard())
    assert "adapter" in user.window.notice.message.text() and not (home / "lessons").exists()
    shutil.copytree(bundled_folder("dates"), tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    user.open("./mine")
    author.add()
    assert author.cards[0]["checkpoint"] == str(tmp_path / "mine")


def test_a_change_of_language_keeps_the_editor_and_its_history(author):
    author.add("one")
    author.window.set_language("zh_CN")
    assert author.user.settle() and author.bar.isVisible() and author.bar.words.toPlainText() == "one"
    author.user.click(author.bar.undo)
    assert author.cards[0]["say"] == ""
    author.ask(EditLesson())
    assert not author.editor.lesson.cards
