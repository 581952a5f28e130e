import random
import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from attnscope.model.analysis.inside.operations import operations
from attnscope.model.checkpoint.catalog import BUNDLED, split_snapshot
from attnscope.model.formats.huggingface import hub
from attnscope.model.support.errors import AttnscopeError
from attnscope.visualizer.control.session import Session
from attnscope.visualizer.lessons.lesson import MAX_BYTES, PLACEHOLDER, Lesson, LessonCard, bundled_lessons, read_lesson
from attnscope.visualizer.lessons.placeholders import PLACEHOLDERS
from attnscope.visualizer.shell.application import application
from attnscope.visualizer.shell.menu import copy_lesson_card
from attnscope.visualizer.shell.window import MainWindow
from attnscope.visualizer.state.preferences import Preferences
from attnscope.visualizer.state.request import Moment, Request
from attnscope.visualizer.style.resources import resource
from attnscope.visualizer.style.translation import LANGUAGES, use_language
from attnscope.visualizer.views.registry import VIEWS

LESSONS = bundled_lessons()
GPT = "distilbert/distilgpt2"
MANUAL = (Path(__file__).parents[3] / "docs" / "lessons.md").read_text(encoding="utf-8")
SMALLEST = 'title = "A"\n[[card]]\nsay = "Step {step}."\n'
THREE_LINES = 225  # characters, on a 1024x768 projector


@pytest.fixture(scope="module")
def window(qapp):
    application()
    session = Session("cpu")
    window = MainWindow(session, Preferences(theme="light", language="en"))
    window.resize(1280, 720)
    window.show()
    yield window
    window.close()
    session.close()
    window.deleteLater()
    use_language("en")


@pytest.fixture
def errors(window):
    raised = []
    note = raised.append
    window.session.feed.failed.connect(note)
    yield raised
    window.session.feed.failed.disconnect(note)


@pytest.fixture
def play(window, qtbot, errors):
    def play(lesson, index=0):
        window.player.play(lesson, index)
        qtbot.waitUntil(lambda: bool(window.player.scene or errors), timeout=60_000)
        assert not errors
        return window.session.scene

    return play


@pytest.fixture
def card(play):
    """The scene of a bundled card, by the numbers that the window shows."""
    return lambda lesson, number: play(LESSONS[lesson - 1], number - 1)


@pytest.fixture
def offline(monkeypatch):
    def fetch(*_):
        raise AssertionError("A lesson started a download.")

    monkeypatch.setattr(hub, "is_cached", lambda _: False)
    monkeypatch.setattr(hub, "fetch", fetch)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "lesson.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_lesson(path)

    return read


def assert_showing(window, card, language):
    scene = window.session.scene
    assert window.session.runs.shown.checkpoint == card.checkpoint
    assert scene.run.typed == card.sentence
    assert scene.step.number == (card.step if card.step > 0 else len(scene.hypothesis) + card.step + 1)
    for kind, place in card.heads.items():
        assert (scene.heads[kind].layer, scene.heads[kind].head) == place
    if card.view == "inside":
        assert operations(scene.run.checkpoint.model.config)[scene.display.operation].key == card.operation
    assert window.page_name == VIEWS[card.view].page
    assert card.view in [name.removesuffix(" beside") for name, each in window.page.cards.items() if each.isVisible()]
    window.repaint()

    words = window.lesson_bar.words.text()
    assert re.fullmatch(".+".join(map(re.escape, PLACEHOLDER.split(card.say[language])[::2])), words)
    assert not set(words) & set("{}–")
    assert len(words) <= THREE_LINES


def focus(scene, kind):
    return scene.hypothesis.focus(scene.index, scene.heads[kind])[0]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title["en"])
def test_a_lesson_is_complete_in_both_languages(lesson):
    cards = [*lesson.cards, *(card.offline for card in lesson.cards if card.offline)]
    assert 5 <= len(lesson.cards) <= 8
    for text in (lesson.title, lesson.summary, *(card.say for card in cards)):
        assert text.keys() == LANGUAGES.keys()
        assert re.search("[一-鿿]", text["zh_CN"])
        assert set(PLACEHOLDER.findall(text["en"])) == set(PLACEHOLDER.findall(text["zh_CN"]))
    for card in lesson.cards:
        assert split_snapshot((card.offline or card).checkpoint)[0] in BUNDLED
    for last in filter(None, [lesson.cards[-1], lesson.cards[-1].offline]):
        assert last.say["en"].endswith("?") and last.say["zh_CN"].endswith("？")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_card_plays(window, play, language):
    hub.fetch(GPT)
    window.set_language(language)
    assert len(LESSONS) == 10
    for lesson in LESSONS:
        for index, card in enumerate(lesson.cards):
            play(lesson, index)
            assert_showing(window, card, language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_stand_ins_play_offline_and_offer_the_download(window, play, offline, language):
    window.set_language(language)
    for index, card in enumerate(LESSONS[9].cards):
        play(LESSONS[9], index)
        assert_showing(window, card.offline, language)
        assert window.player.download == GPT and window.lesson_bar.download.isVisible()


@pytest.mark.parametrize(
    ("lesson", "number", "kind", "looked_at", "predicted"),
    [
        (1, 4, "cross", "cat", "Katze"),
        (3, 2, "cross", "book", "Buch"),
        (3, 4, "cross", "read", "gelesen"),
        (3, 5, "cross", "看", "read"),
        (3, 6, "cross", "昨", "yesterday"),
        (4, 2, "cross", "read", "gelesen"),
        (4, 3, "cross", "you", "gelesen"),
        (4, 4, "self", "habe", "gelesen"),
        (4, 5, "cross", "⟨end⟩", "hast"),
    ],
)
def test_heads_look_where_the_cards_say(card, lesson, number, kind, looked_at, predicted):
    scene = card(lesson, number)
    assert (focus(scene, kind), scene.predicted) == (looked_at, predicted)


def test_gpt_has_a_head_that_looks_one_token_back(card):
    hub.fetch(GPT)
    scene = card(10, 3)
    assert "cross" not in scene.heads
    assert np.argmax(scene.hypothesis.row(scene.index, scene.heads["self"])) == scene.position - 1


def test_beam_wins(card):
    greedy, fork, beam = card(7, 2), card(7, 3), card(7, 4)
    assert greedy.hypothesis.text == "Er hat nie zurückgeworfen."
    assert beam.hypothesis.text == "Er rief nie zurück."
    assert beam.hypothesis.tip.total > greedy.hypothesis.tip.total + 1
    assert fork.choice.token != fork.step.record.top_ids[0]


def test_sampling_varies_and_then_falls_apart(card):
    mild, wild = card(7, 5), card(7, 6)
    assert mild.hypothesis.text == "Ich habe das Buch gelesen, das Sie mir gegeben haben."
    assert mild.predicted == "Sie" and mild.choice.token != mild.step.record.top_ids[0]
    assert wild.choice.probability < 0.01 and "Buch" not in wild.hypothesis.text


def test_the_repeats_repeat(card):
    for scene in (card(7, 7), card(8, 2)):
        assert scene.predicted == scene.read
    circling = card(9, 3)
    assert circling.run.hit_limit and circling.hypothesis.text.count("das Buch") >= 3


def test_the_early_ending_drops_half_the_source(card):
    scene = card(7, 8)
    assert scene.predicted == "⟨end⟩"
    assert "Buch" in scene.hypothesis.text and not {"du", "mir", "gegeben"} & set(scene.hypothesis.labels)


def test_the_leaks_leak(card):
    for scene in (card(2, 4), card(9, 5)):
        assert scene.hypothesis.row(scene.index, scene.heads["self"])[scene.position + 1 :].sum() > 0.25
    sound, leaking = card(8, 4).hypothesis, card(9, 6).hypothesis
    assert leaking.text == sound.text and leaking.tip.total < 2 * sound.tip.total


def test_training_brings_the_alignment(card):
    untrained, trained = card(8, 1), card(8, 4)
    assert untrained.hypothesis.matrix(untrained.heads["cross"]).max() < 0.25
    assert trained.hypothesis.matrix(trained.heads["cross"]).max(-1).mean() > 0.6
    assert card(8, 6).choice.probability > 0.99
    date = card(8, 7).hypothesis.text
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", date) and date != "2021-03-03"


def test_what_ifs_have_the_effects_that_the_cards_say(card, play):
    sound = card(8, 4).hypothesis.text
    assert card(6, 5).hypothesis.text == card(9, 1).hypothesis.text == sound
    assert "Buch" not in card(9, 2).hypothesis.text
    swapped = LessonCard(say="", sentence="Tom loves Mary.", options={"mistake": "no-positions"})
    assert card(9, 4).hypothesis.text == play(Lesson(title="", cards=(swapped,))).hypothesis.text == "Tom liebt Maria."


@pytest.mark.parametrize(("lesson", "number"), [(3, 1), (6, 2), (7, 5), (8, 3), (9, 3), (9, 6)])
@pytest.mark.parametrize("enlarged", [False, True])
def test_a_copied_card_reads_back_to_the_same_moment(window, card, play, read, lesson, number, enlarged):
    before = card(lesson, number)
    moment, view = window.session.moment(), window.player.card.view
    if enlarged:
        window.page.enlarge(view)
    copy_lesson_card(window)
    copy = read('title = "Copy"\n' + QApplication.clipboard().text())
    card(1, 2)
    after = play(copy)
    assert window.session.moment() == moment
    assert after.hypothesis.labels == before.hypothesis.labels
    assert after.display.operation == before.display.operation
    assert copy.cards[0].view == view


def test_a_copied_card_keeps_a_branch_and_an_awkward_sentence(window, qtbot, card, play, read):
    session, arrived = window.session, []
    session.ask(
        Moment(Request("en-de", 'He said "no" \\ <b>&\t😀', {"max_steps": 6}), 2), then=lambda: arrived.append(1)
    )
    qtbot.waitUntil(lambda: bool(arrived), timeout=60_000)
    session.runs.take(int(session.scene.step.record.top_ids[3]), session.scene.step)
    qtbot.waitUntil(lambda: session.scene.hypothesis.branched and not session.scene.hypothesis.growing, timeout=60_000)
    moment = session.moment()
    copy_lesson_card(window)
    card(1, 2)
    play(read('title = "Copy"\n' + QApplication.clipboard().text()))
    assert moment.tokens and session.moment() == moment


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "title"),
        ('title = "A"', "card"),
        ("title = ", "Can't read"),
        (SMALLEST.encode("utf-16"), "Can't read"),
        ("format = 2\nnovelty = true\n" + SMALLEST, "newer attnscope"),
        (SMALLEST + 'colour = "red"', "colour"),
        (SMALLEST + 'view = "crosss"', "card 1: unknown view “crosss”"),
        (SMALLEST + '[[card]]\nsay = "{nothing}"', "card 2: unknown placeholder “nothing”"),
        (SMALLEST + '[card.offline]\nsay = "{nothing}"', "card 1: unknown placeholder"),
        (SMALLEST + "options = { beam = 2 }", "unknown option “beam”"),
        (SMALLEST + "options = { beams = 0 }", "beams must be"),
        (SMALLEST + 'options = { beams = "two" }', "beams"),
        (SMALLEST + 'heads = { self = [0, "all"] }', "unknown layer or head"),
        (SMALLEST + 'point = "row"', "point at “row”"),
        (SMALLEST + 'operation = "cross:2:sofmax"', "unknown operation “cross:2:sofmax”"),
        (SMALLEST + "step = 0", "steps count from 1"),
        pytest.param(SMALLEST + "#" * MAX_BYTES, "1 MiB", id="too large"),
    ],
)
def test_a_bad_lesson_gets_a_clear_message(window, read, content, message):
    window.set_language("en")
    with pytest.raises(AttnscopeError, match=message) as raised:
        read(content)
    assert "lesson.toml" in str(raised.value)


def test_a_byte_order_mark_and_crlf_change_nothing(read):
    text = (resource("lessons") / "02-causal-mask.toml").read_text(encoding="utf-8")
    assert read(text.replace("\n", "\r\n").encode("utf-8-sig")) == LESSONS[1]


def test_a_damaged_lesson_is_read_or_refused_by_name(read):
    rng, refused = random.Random(0), 0
    lines = (resource("lessons") / "09-break-it.toml").read_bytes().splitlines()
    values = [b"-1", b"1e400", b"nan", b"true", b'""', b"[]", b"[[1]]", b"{}", b"{ a = 1 }", b"2020-01-01", b"9" * 30]
    for _ in range(300):
        damaged, at = list(lines), rng.randrange(len(lines))
        key, cut = lines[at].partition(b"=")[0], rng.randint(0, len(lines[at]))
        option = rng.choice([b"ablate", b"hide", b"mistake", b"target", b"seed", b"banned"])
        damaged[at] = rng.choice(
            [
                key + b"= " + rng.choice(values),
                b"options = { %s = %s }" % (option, rng.choice(values)),
                lines[at][:cut] + rng.randbytes(2) + lines[at][cut:],
                b"",
            ]
        )
        try:
            read(b"\n".join(damaged))
        except AttnscopeError as error:
            assert "lesson.toml" in str(error)
            refused += 1
    assert 100 < refused < 300


@pytest.mark.parametrize("ending", ["", "/", "/.", "@0"])
@pytest.mark.parametrize("as_stand_in", [False, True])
def test_a_lesson_never_runs_an_adapter(window, qtbot, errors, offline, tmp_path, ending, as_stand_in):
    adapter, trace, lesson = tmp_path / "adapter.py", tmp_path / "ran", tmp_path / "lesson.toml"
    adapter.write_text(f"open({str(trace)!r}, 'w').close()\n", encoding="utf-8")
    stand_in = f'checkpoint = "{GPT}"\n[card.offline]\nsay = "B"\n' * as_stand_in
    lesson.write_text(f"{SMALLEST}{stand_in}checkpoint = '{adapter}{ending}'", encoding="utf-8")
    window.documents.open_path(lesson)
    for pressed_download in (False, not as_stand_in):
        window.player.come_back(may_download=pressed_download)
        qtbot.waitUntil(lambda: not window.session.worker.is_busy(), timeout=60_000)
    assert not trace.exists()
    assert window.player.lesson == read_lesson(lesson) and window.player.card is None
    assert errors or as_stand_in

    window.documents.open_path(adapter)  # the same file does run when the user opens it
    qtbot.waitUntil(lambda: trace.exists() and not window.session.worker.is_busy(), timeout=60_000)


def test_the_manual_names_everything_and_its_example_plays(window, play, read):
    names = [*VIEWS, *LessonCard.__struct_fields__, *(f"{{{name}}}" for name in PLACEHOLDERS)]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []
    window.set_language("en")
    play(read(MANUAL.split("```toml")[1].split("```")[0]))
    assert re.fullmatch(r"To write “gelesen”, this head puts \d\d% on “read”\.", window.player.words())
