"""The KV cache page, twenty samples and the gauges of sureness: what they draw, and what a click does."""

from collections import Counter

import numpy as np
import pytest
from picture import Picture, centre, number
from PySide6.QtCore import QRectF

from attnscope.model import decode
from attnscope.model.analysis.hypothesis.beam_cache import beam_cache
from attnscope.visualizer.state.scene import Shown

A_POSITION = 2 * 4 * 256 * 4  # of en-de, in bytes


def click_at(user, view, x, y):
    user.click(view, QRectF(x, y, 0, 0).adjusted(-1, -1, 1, 1))


def test_the_contents_and_a_cells_numbers(user, look_at, truth):
    picture, view = look_at("cache-contents"), user.window.page.cards["cache-contents"].view
    for kind, labels, newest in [("self", truth.reads[: truth.step], 1), ("cross", truth.source, 0.3)]:
        columns = picture.across(labels)
        rows = [next(each for each in picture.all(f"L{layer}") if each.y > columns[0].y) for layer in range(4)]
        tints = [picture.level(kind, centre(each), rows[1].y - 12) for each in columns]
        assert tints == pytest.approx([0.3] * (len(labels) - 1) + [newest], abs=0.02)
        click_at(user, view, centre(columns[3]), rows[2].y)
        opened = Picture(view)
        assert opened.one(f"“{labels[3]}”, layer 2")
        for name, key in [("Its keys", "k"), ("Its values", "v")]:
            heading = opened.one(name)
            panel = opened.within(left=heading.x - 40, top=heading.y)
            written = [[number(each.text) for each in panel.line(panel.all(f"H{head}")[0].y)[1:]] for head in range(4)]
            expected = truth.seen[kind, 2, key][:, 3, : len(written[0])]
            assert expected.size >= 16
            np.testing.assert_allclose(written, expected, atol=0.051)


def test_a_prompt_fills_it_at_once_and_shared_heads_are_drawn_sharing(user):
    user.open(
        "paper-base:layers=2,width=64,key_value_heads=2,encoder_layers=0", "the cat sat", min_steps=3, max_steps=3
    )
    picture = Picture(view := user.view("cache-contents"))
    columns = picture.across(user.scene.run.source.labels)
    assert [picture.level("self", centre(each), each.y + 16) for each in columns] == pytest.approx([1] * len(columns))
    assert len(view.table(user.scene)) == 1 + 2 * 2 and any("8 heads share 2" in each.text for each in picture.texts)
    user.press("Right")
    picture = Picture(view)
    assert picture.level("self", centre(columns[0]), columns[0].y + 16) == pytest.approx(0.3, abs=0.02)


def test_the_beams_tree(user):
    user.open(text="Friends are very important.", strategy="beam", beams=3, step=3)
    run, picture = user.scene.run, Picture(user.view("cache-beams"))

    def beginnings(steps):
        """What each hypothesis in the cache has read, by the search's own rounds."""
        kept = [each for each in run.searches[0].rounds[steps - 2] if each.child]
        return [("⟨start⟩", *run.labels_of(each.path())) for each in kept]

    now, before = (Counter(path[:n] for path in beginnings(step) for n in range(1, step + 1)) for step in (3, 2))
    for path in {*now, *before}:
        node = picture.one(path[-1])
        assert centre(node) == pytest.approx(centre(picture.one(f"step {len(path)}")), abs=1)
        notes = [each.text for each in picture.line(node.y + 19, 4) if abs(centre(each) - centre(node)) < 2]
        assert notes == (["freed"] if path not in now else [f"×{now[path]}"] if now[path] > 1 else [])
    sizes = [
        number(picture.line(picture.one(name).y)[1].text)
        for name in ("Really held: a copy for each beam", "If beginnings were shared")
    ]
    assert (
        sizes == [9 * A_POSITION, len(now) * A_POSITION]
        and beam_cache(run, user.scene.step).freed == 8192 * len(before.keys() - now.keys()) > 0
    )


def test_limiting_it(user, look_at, truth):
    look_at("cache-limit")
    page = user.window.page
    page.enlarge(None)
    page.limits.window_size.setValue(3)
    user.settle().window.page.limits.sinks.setValue(1)
    view = user.settle().window.page.cards["cache-limit"].view
    user.click(view, view.spots[3].rect)
    settings, labels = user.scene.run.settings, user.scene.hypothesis.labels[: truth.step]
    assert (settings.cache_window, settings.cache_sinks, settings.evict) == (3, 1, (3,))

    picture = Picture(view)
    kept = [picture.level("self", each.x - 3, each.y - 8) > 0.2 for each in picture.across(labels)]
    assert kept == [True, False, False, False, True, True]
    picture.assert_curve("limited", range(1, 7), np.array([1, 2, 3, 4, 3, 3]) * A_POSITION)
    heatmap = Picture(page.cards["limited self"].view)
    columns = heatmap.across(labels)
    hatched = heatmap.hatched(
        list(map(centre, columns)), [each.y for each in heatmap.within(top=columns[0].y + 12).all("→")]
    )
    rows = ["o#####", "oo####", "ooo###", "oooo##", "o#o#o#", "o###oo"]
    assert hatched.tolist() == [[mark == "#" for mark in row] for row in rows]
    assert "The loss goes from" in " ".join(user.texts(page.cards["limited what-if"].view))
    user.click(page.limits.restore)
    assert not user.scene.run.settings.what_ifs


def test_at_real_scale(user, look_at):
    look_at("cache-scale")
    page = user.window.page
    page.enlarge(None)
    for name, index in [("context", 8), ("batch", 1), ("number_type", 2)]:  # 32,768 tokens, 2 texts, and a byte each
        page.sizing.sliders[name].setValue(index)
    picture = Picture(view := user.settle().window.page.cards["cache-scale"].view)
    expected = {
        "Llama 2 7B *": "16 GiB",
        "Llama 3.1 8B": "4 GiB",
        "Mistral 7B v0.1": "512 MiB",
        "Falcon 7B *": "256 MiB",
    }
    for name, size in expected.items():
        assert picture.line(picture.one(name).y + 7)[-1].text == size
    laptop, gpu = (centre(picture.one(name)) for name in ("a laptop, 16 GiB", "a large GPU, 80 GiB"))
    y = picture.one("Llama 2 7B *").y + 7
    blue = [x for x in range(int(laptop) - 60, int(gpu)) if picture.level("self", x, y) == pytest.approx(1)]
    assert [16 + (x - laptop) * 64 / (gpu - laptop) for x in (blue[0], blue[-1])] == pytest.approx(
        [6.28, 22.28], abs=0.5
    )

    formula = page.cards["cache-formula"].view
    assert "it gives 48 KiB. Measured: 48 KiB." in " ".join(user.texts(formula))
    user.click(view, view.spots[2].rect)
    picture = Picture(formula)
    assert picture.one("= 16 GiB") and picture.line(picture.one("Single: 32 heads share 1").y)[-1].text == "512 MiB"


def test_a_run_saved_on_the_old_topic_opens_on_the_page(user):
    user.window.show_as(Shown(page="inside", topic="work", enlarged="matrices"))
    assert [type(each).__name__ for each in user.settle().window.views_in_sight()] == ["CachedMatricesView"]


def test_twenty_samples(user):
    user.open("tiny-gpt", "I want to", strategy="sample", temperature=0.3, seed=23, max_steps=8)
    user.click(user.window.page.output.sample)
    view, checkpoint = user.window.page.cards["spread"].view, user.scene.run.checkpoint
    texts = [
        decode(checkpoint, "I want to", strategy="sample", temperature=0.3, seed=seed, max_steps=8).text
        for seed in range(20, 40)
    ]
    rows = [[each.text for each in row] for row in Picture(view).table("how often")]
    assert [row[:2] for row in rows[:4]] == [
        [f"{count} / 20", f"I want to{text}"] for text, count in Counter(texts).most_common(4)
    ]
    before = view.outcomes(user.scene)
    user.click_row(view, 2, 1)
    assert f"I want to{user.scene.run.text}" == rows[2][1] and user.scene.at_end and view.outcomes(user.scene) is before


def test_every_column_of_a_long_sentence_has_its_token_on_a_projector(user):
    text = "When I came home yesterday evening, my little brother had eaten the whole cake that our grandmother baked."
    user.open(text=text, step=-1).window.present()
    user.surface.showNormal()
    user.surface.resize(1024, 768)
    user.surface.show_screen("cache-contents")
    (view,) = user.settle().surface.views_in_sight()
    labels = [*user.scene.hypothesis.labels[:-1], *user.scene.run.source.labels]
    assert len(labels) > 44 and [each.text for each in view.texts if each.angle] == labels


def test_sampling_stops_when_its_card_is_left(user):
    user.open("tiny-gpt", "I want to")
    with user.slow_steps():
        user.window.show_view("spread")
        assert user.session.feed.answers.busy
        user.window.show_view("next")
        assert not user.session.feed.answers.busy


def test_unsure_steps_stand_out_and_a_key_finds_them(user, truth):
    user.open(text="He never called the plumber back.", step=-1)
    run, ribbon = user.scene.run, user.window.page.ribbon
    sure = truth.oracle.run(run.source.ids, [each.token for each in run.path])["chosen"]
    picture, chips = Picture(ribbon), [each.rect for each in ribbon.spots if "written with" in each.tip]
    for rect, p in zip(chips, sure[:-1], strict=True):
        xs = range(int(rect.left()) + 4, int(rect.right()) - 4)
        dark = np.mean([picture.level("ink", x, rect.bottom() + 1.5) > 0.9 for x in xs])
        assert dark == pytest.approx(p if p < 0.7 else 0, abs=0.08)
    unsure, visited = (np.flatnonzero(sure < 0.7) + 1).tolist(), []
    for _ in range(len(unsure) + 1):
        user.press("n")
        visited.append(user.scene.step.number)
    assert len(unsure) > 1 and visited == [*unsure, unsure[0]]
