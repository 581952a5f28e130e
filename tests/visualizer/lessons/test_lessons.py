import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from picture import Picture
from PySide6.QtCore import Qt

from attnscope.model import decode, explain, load
from attnscope.model.analysis.hypothesis.beam_cache import beam_cache
from attnscope.model.analysis.inside.lens import lens
from attnscope.model.analysis.inside.operations import operations
from attnscope.model.checkpoint.catalog import split_snapshot
from attnscope.model.decoding.passes import attention_at
from attnscope.model.formats.huggingface import hub
from attnscope.model.support.errors import AttnscopeError
from attnscope.visualizer.control.folders import kept_models
from attnscope.visualizer.control.session import Session
from attnscope.visualizer.lessons.lesson import MAX_BYTES, PLACEHOLDER, LessonCard, bundled_lessons, read_lesson
from attnscope.visualizer.lessons.placeholders import PLACEHOLDERS
from attnscope.visualizer.shell.application import application
from attnscope.visualizer.shell.window import MainWindow
from attnscope.visualizer.state.preferences import Preferences
from attnscope.visualizer.state.selection import versus_label
from attnscope.visualizer.style.resources import resource
from attnscope.visualizer.style.translation import LANGUAGES, current_language, use_language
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
    window.resize(1456, 819)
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
    def play(lesson, index=0, click=0):
        window.player.play(lesson, index, click)
        qtbot.waitUntil(lambda: bool(window.player.scene or errors), timeout=60_000)
        assert not errors
        return window.session.scene

    return play


@pytest.fixture
def card(window, play):
    """The scene of a bundled card, by the numbers that the window shows."""

    def card(language, lesson, number, click=0):
        if language != current_language():
            window.player.stop()
            window.set_language(language)
        return play(bundled_lessons(language)[lesson - 1], number - 1, click)

    return card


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


def assert_showing(window, card):
    scene = window.session.scene
    assert window.session.runs.shown.checkpoint == card.checkpoint
    assert scene.run.typed == card.sentence
    assert scene.step.number == (card.step if card.step > 0 else len(scene.hypothesis) + card.step + 1)
    assert (scene.spotlight, scene.display.stage) == (card.spotlight, card.stage)
    for kind, place in card.heads.items():
        assert (scene.heads[kind].layer, scene.heads[kind].head) == place
    if card.view == "inside":
        assert operations(scene.run.checkpoint.model.config)[scene.display.operation].key == card.operation
    assert window.page_name == (
        VIEWS[card.view].page if card.view in VIEWS else card.view.replace("patching", "compare")
    )
    in_sight = [name.removesuffix(" beside") for name, each in window.page.cards.items() if each.isVisible()]
    assert card.view in in_sight or card.view not in VIEWS

    words = window.lesson_bar.words.text()
    assert re.fullmatch(".+".join(map(re.escape, PLACEHOLDER.split(card.say)[::2])), words)
    assert not set(words) & set("{}–")
    assert len(words) <= THREE_LINES


def focus(scene, kind):
    return scene.hypothesis.focus(scene.index, scene.heads[kind])[0]


@pytest.mark.parametrize(("language", "translator"), [("en", "en-de"), ("zh_CN", "zh-en")])
def test_a_course_is_whole_and_explains_each_word_before_it_uses_it(language, translator):
    course = bundled_lessons(language)
    assert [len(lesson.cards) for lesson in course] == [len(lesson.cards) for lesson in LESSONS] and len(course) == 11
    clicks = [[click for card in lesson.cards for click in (card.offline or card).clicks(1, 1)] for lesson in course]
    assert {split_snapshot(each.checkpoint)[0] for lesson in clicks for each in lesson} == {
        translator,
        "tiny-gpt",
        "dates",
    }
    assert all(lesson[-1].say[-1] in "?？" for lesson in clicks)
    introductions = {
        "en": {
            "token": "called tokens",
            "vector": "called a vector",
            "layer": "called layers",
            "attention": "That is attention",
            "head": "is a head",
        },
        "zh_CN": {
            "词元": "叫作词元",
            "向量": "叫作向量",
            "一层": "叫作一层",
            "注意力": "这就是注意力",
            "个头": "叫作一个头",
        },
    }
    for word, introduction in introductions[language].items():
        pattern = rf"\b{word}s?\b" if word.isascii() else word
        assert introduction in next(each.say for lesson in clicks for each in lesson if re.search(pattern, each.say))


@pytest.mark.parametrize("language", LANGUAGES)
def test_page_down_alone_gives_the_whole_course_offline(window, qtbot, play, offline, errors, language):
    window.player.stop()
    window.set_language(language)
    player, seen = window.player, []
    play(player.course()[0])
    while True:
        assert_showing(window, player.card)
        seen.append((player.lesson, player.index))
        if not player.can_move(1):
            break
        qtbot.keyClick(window, Qt.Key.Key_PageDown)
        qtbot.waitUntil(lambda: bool(player.scene or errors), timeout=60_000)
    assert list(dict.fromkeys((id(lesson), index) for lesson, index in seen)) == [
        (id(lesson), index) for lesson in player.course() for index in range(len(lesson.cards))
    ]
    assert not errors and not window.work.training.running and not kept_models()


def test_a_stand_in_plays_offline_and_offers_the_download(window, play, read, offline):
    scene = play(read(f'{SMALLEST}checkpoint = "{GPT}"\n[card.offline]\nsay = "B"\ncheckpoint = "dates"'))
    assert scene.run.checkpoint.name == "dates"
    assert window.player.download == GPT and window.lesson_bar.download.isVisible()


def test_a_spotlight_dims_the_rest_until_the_student_wanders_off(window, qtbot, card):
    def inks():
        picture = Picture(window.page.cards["cross"].view)
        return [
            picture.pixels[int(y) - 6 : int(y) + 6, :200].min()
            for y in (picture.one("Buch").y, picture.all("Ich")[0].y)
        ]

    scene = card("en", 2, 2)
    qtbot.wait(50)
    lit, dimmed = inks()
    assert lit < 100 and dimmed > 190
    qtbot.keyClick(window, "]")
    assert window.player.wandered and max(inks()) < 100
    qtbot.keyClick(window, Qt.Key.Key_PageUp)
    qtbot.waitUntil(lambda: bool(window.player.scene), timeout=60_000)
    assert (window.player.index, window.session.scene.heads, window.session.scene.spotlight) == (
        1,
        scene.heads,
        ("row",),
    )


@pytest.mark.parametrize(
    ("place", "kind", "looked_at", "predicted"),
    [
        (("en", 2, 1), "cross", "book", "Buch"),
        (("en", 2, 3), "cross", "read", "gelesen"),
        (("en", 2, 4), "self", "habe", "gelesen"),
        (("en", 2, 6), "self", "die", "sie"),
        (("en", 4, 2), "cross", "read", "gelesen"),
        (("en", 4, 2, 1), "cross", "you", "gelesen"),
        (("en", 4, 3), "cross", "⟨end⟩", "hast"),
        (("en", 10, 3), "self", "Lisa", "she"),
        (("zh_CN", 2, 1), "cross", "书", "book"),
        (("zh_CN", 2, 3), "cross", "看", "read"),
        (("zh_CN", 2, 4), "self", "at", "the"),
        (("zh_CN", 2, 6), "cross", "伟", "We"),
        (("zh_CN", 4, 2), "cross", "看", "read"),
        (("zh_CN", 4, 2, 1), "cross", "昨", "read"),
        (("zh_CN", 4, 3), "cross", "⟨end⟩", "at"),
    ],
)
def test_heads_look_where_the_cards_say(card, place, kind, looked_at, predicted):
    scene = card(*place)
    assert (focus(scene, kind), scene.predicted) == (looked_at, predicted)


@pytest.mark.parametrize(
    ("language", "wrong", "right"),
    [
        ("en", "Freundschaft ist sehr wichtig.", "Freunde sind sehr wichtig."),
        ("zh_CN", "Whose book is this?", "Whose books are these?"),
    ],
)
def test_beam_wins(card, language, wrong, right):
    greedy, beam = card(language, 7, 1).hypothesis, card(language, 7, 2).hypothesis
    assert (greedy.text, beam.text) == (wrong, right) and beam.tip.total > greedy.tip.total + 0.5
    fork = card(language, 7, 3)
    assert fork.choice.token == fork.step.record.top_ids[1] != greedy.path[fork.index].token
    assert beam.path[fork.index + 1].total > greedy.path[fork.index + 1].total


@pytest.mark.parametrize(
    ("language", "looked_at", "clues", "parts"),
    [
        ("en", "it", ["it", "door", "die"], ["feed-forward:3", "feed-forward:2"]),
        ("zh_CN", "牙", ["她"], ["cross:2:2", "cross:3:3"]),
    ],
)
def test_the_pronouns_evidence_is_as_the_cards_say(card, language, looked_at, clues, parts):
    scene, versus = card(language, 11, 2), {"en": "er", "zh_CN": "his"}[language]
    assert (focus(scene, "cross"), versus_label(scene)) == (looked_at, versus)
    blanked, sloped, added = (
        explain(scene.run, method, scene.step.number, versus).steps[0] for method in ("occlusion", "gradient", "parts")
    )
    labels, scores = [*scene.run.source.labels, *scene.hypothesis.labels], blanked.source + blanked.output
    assert [labels[each] for each in np.argsort(scores)[::-1][: len(clues)]] == clues
    assert np.argmax(sloped.source + sloped.output) != np.argmax(scores)
    assert scene.hypothesis.row(scene.index, scene.heads["cross"])[labels.index(clues[language == "en"])] < 0.05
    assert [each.name for each in sorted(added.parts, key=lambda each: -each.value)[:2]] == parts
    last = card(language, 11, 6)
    assert last.predicted == versus
    if language == "zh_CN":
        assert max(np.abs(explain(last.run, "occlusion", 4, "her").steps[0].source[1:3])) < 0.3


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cache_lessons_claims_hold(window, card, qtbot, language):
    load(GPT, "cpu")
    scene = card(language, 6, 6)
    assert (found := beam_cache(scene.run, scene.step)).freed and found.held > found.shared
    scene = card(language, 6, 7)
    assert "she" in decode(scene.run.checkpoint, scene.run.typed).text and "she" not in scene.run.text
    assert len(set(card(language, 6, 8).run.output_tokens)) == 1
    qtbot.waitUntil(lambda: not window.session.worker.is_busy(), timeout=60_000)
    assert not window.player.wandered


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_other_claims_hold(window, card, play, language):
    def at(*place):
        return card(language, *place)

    def weights(scene, kind):
        return scene.hypothesis.matrix(scene.heads[kind])

    scene = at(2, 5)
    rows = attention_at(scene.run, scene.step)["encoder"][scene.heads["encoder"].layer, scene.heads["encoder"].head]
    row, labels = int(window.player.card.point[4:]), scene.run.source.labels
    assert re.findall("“(.+?)”", window.player.words()) == [labels[row], labels[rows[row].argmax()]]
    assert weights(at(3, 2), "self").max(-1).mean() > 0.95 > weights(at(3, 1), "self").max(-1).mean()
    assert weights(at(3, 3), "self")[0, 1:].sum() > 0.25 and np.triu(weights(at(9, 4), "self"), 1).sum(1).max() > 0.5
    scene = at(4, 4)
    assert lens(scene.run, scene.step, scene.choice.token).top_ids[3][0] != scene.choice.token

    scene = at(5, 2)
    opposite = {"en": "Tom loves Mary.", "zh_CN": "汤姆爱玛丽。"}[language]
    assert decode(scene.run.checkpoint, opposite, mistake="no-positions", max_steps=8).text == scene.hypothesis.text
    assert at(5, 4).run.checkpoint.model.config.norm_first and not at(5, 5).run.checkpoint.model.config.norm_first

    assert at(7, 4).choice.probability < 0.2
    drawn, cold, hot = at(7, 5), at(7, 6), at(7, 7)
    assert drawn.choice.token != drawn.step.record.top_ids[0]
    assert cold.step.draw_probabilities[0] > 0.4 and hot.step.draw_probabilities.sum() < 0.5
    assert weights(at(8, 1), "cross").max() < 0.4 and weights(at(8, 5), "cross").max(-1).mean() > 0.6

    sound = at(4, 1).hypothesis.text
    assert at(8, 4).hypothesis.text != sound == at(9, 1).hypothesis.text
    assert not {"Katze", "love"} & set(at(9, 2).hypothesis.labels)
    assert max(Counter(at(9, 3).hypothesis.labels).values()) >= 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "title"),
        ('title = "A"', "no cards"),
        ("title = ", "Can't read"),
        (SMALLEST.encode("utf-16"), "Can't read"),
        ("format = 3\nnovelty = true\n" + SMALLEST, "newer attnscope"),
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
        (SMALLEST + 'spotlight = ["encoder"]', "unknown part “encoder”. Choose from: row"),
        (SMALLEST + '[[card.then]]\nview = "crosss"', "unknown view"),
        (SMALLEST + 'train = { task = "my-pairs.tsv" }', "task"),
        (SMALLEST + 'compare = { checkpoint = "adapter.py" }', "compare with an adapter"),
        pytest.param(SMALLEST + "#" * MAX_BYTES, "1 MiB", id="too large"),
    ],
)
def test_a_bad_lesson_gets_a_clear_message(window, read, content, message):
    window.set_language("en")
    with pytest.raises(AttnscopeError, match=message) as raised:
        read(content)
    assert "lesson.toml" in str(raised.value)


def test_a_byte_order_mark_and_crlf_change_nothing(read):
    text = (resource("lessons") / "en/02-attention.toml").read_text(encoding="utf-8")
    assert read(text.replace("\n", "\r\n").encode("utf-8-sig")) == LESSONS[1]


def test_a_damaged_lesson_is_read_or_refused_by_name(read):
    rng, refused = random.Random(0), 0
    lines = (resource("lessons") / "en/09-break-it.toml").read_bytes().splitlines()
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
