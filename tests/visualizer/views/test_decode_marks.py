"""What the views of the Decode and Search tree pages draw, against the oracle."""

import numpy as np
import pytest
from oracle import softmax
from picture import Picture, assert_map, centre, number, rgb

from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.decoding.run import Fate
from attnscope.visualizer.state import navigation


def weights(truth, head):
    every = truth.seen[head.kind, head.layer, "w"][head.head]
    return every if head.kind == "encoder" else every[: truth.step, : truth.step if head.kind == "self" else None]


@pytest.mark.parametrize("head", [Head("self", 1, 2), Head("cross", 3, 0), Head("encoder", 2, 1)], ids=lambda h: h.kind)
def test_a_heatmap(user, look_at, truth, head):
    user.session.feed.move(navigation.with_head, head)
    assert_map(look_at(head.kind), truth, head.kind, weights(truth, head))


BANDED = """
from zoo import Stock, adapter, future

def load(weights=None):
    return adapter(Stock(masks=lambda s, t: {"src_mask": future(s, s, 2) | future(s, s, 3).T}))
"""


@pytest.mark.parametrize("layer", [1, None])
def test_a_mask_in_the_encoder_is_hatched(user, tmp_path, layer):
    (tmp_path / "banded.py").write_text(BANDED)
    user.open(str(tmp_path / "banded.py"), "a b c d")
    user.session.feed.move(navigation.with_head, Head("encoder", layer, 0))
    view = user.view("encoder")
    picture, centres = Picture(view), [view.placed.rect(each, each).center() for each in range(6)]
    ahead = np.arange(6) - np.arange(6)[:, None]
    hatched = picture.hatched([each.x() for each in centres], [each.y() for each in centres])
    np.testing.assert_array_equal(hatched, (ahead >= 2) | (ahead <= -3))
    assert picture.all("masked")


def test_the_grid(user, look_at, truth):
    user.session.feed.move(navigation.with_head, Head("cross", 1, 0))
    picture = look_at("grid")
    for head in range(4):
        title = picture.one(f"Cross-attention · layer 1 · head {head}")
        part = picture.within(title.x, title.y, title.x + 690, title.y + 215)
        assert_map(part, truth, "cross", weights(truth, Head("cross", 1, head)))


@pytest.mark.parametrize("kind", ["self", "cross", "encoder"])
def test_all_heads(user, look_at, truth, kind):
    user.press("End")
    user.session.feed.move(navigation.with_head, Head(kind, 1, 3))
    picture = look_at(f"all-{kind}")
    lefts, tops = [centre(picture.one(f"H{n}")) for n in range(4)], [picture.one(f"L{n}").y for n in range(4)]
    width, height = lefts[1] - lefts[0] - 5, tops[1] - tops[0] - 5
    assert picture.outlined(lefts, tops) == [(1, 3)]
    for layer, head in np.ndindex(4, 4):
        expected = truth.seen[kind, layer, "w"][head]
        ys, xs = ((np.arange(count) + 0.5) / count - 0.5 for count in expected.shape)
        found = picture.cells(lefts[head] + xs * width, tops[layer] + ys * height, kind)
        np.testing.assert_allclose(found, expected, atol=0.025)


def test_the_ribbon(user, look_at, truth):
    for head in (Head("cross", 3, 1), Head("self", 2, 0)):
        user.session.feed.move(navigation.with_head, head)
    picture = Picture(user.settle().window.page.ribbon)
    cross, own = (weights(truth, user.scene.heads[kind])[-1] for kind in ("cross", "self"))
    source = picture.across(truth.source)
    output = picture.across([*truth.reads[: truth.step], "→", truth.predicts[truth.step - 1]])
    for chips, tone, expected in [(source, "cross", cross), (output[:-2], "self", own)]:
        np.testing.assert_allclose(
            [picture.level(tone, centre(each), each.y - 11) for each in chips], expected, atol=0.02
        )
    # Just under each chip, a link is as wide as its weight, and darker with it.
    under = [picture.pixels[int(each.y) + 17, int(centre(each)) - 6 : int(centre(each)) + 7] for each in source]
    ink = np.array([(rgb("card") - each).sum() / (rgb("card") - rgb("cross")).sum() for each in under])
    assert (cross > 0.05).sum() > 1
    np.testing.assert_allclose(
        ink, (cross >= 0.03) * (0.6 + 5.5 * cross) * (0.3 + 0.7 * cross**0.5), atol=0.35, rtol=0.25
    )
    said = " ".join(each.text for each in picture.within(left=centre(output[-1]) + 300).texts)
    assert f"{cross.max():.0%} on “{truth.source[cross.argmax()]}”" in said


def test_the_next_token_when_sampling(user, look_at, truth):
    user.open(text="He never called back.", strategy="sample", temperature=1.5, top_k=4, step=2)
    run = user.scene.run
    own = truth.oracle.run(run.source.ids, [each.token for each in run.path])["probabilities"][1]
    top = np.argsort(-own)[:6]
    drawn = np.append(softmax(np.log(own[top[:4]]) / 1.5), [0, 0, 0])
    picture = Picture(user.view("next"))
    left, right = picture.one("the model").x, picture.one("drawn from").x
    labels = picture.down([*map(truth.label, top), "all others"], right=left)
    for label, p, q in zip(labels, [*own[top], 1 - own[top].sum()], drawn):
        assert [picture.bar(x - 2, label.y) for x in (left, right)] == pytest.approx([p, q], abs=0.05)
        written = [0 if each.text == "cut" else number(each.text) for each in picture.line(label.y)[1:3]]
        assert written == pytest.approx([p, q], abs=0.001)


def test_the_next_token_through_each_filter(user, look_at, truth):
    options = {"temperature": 1.5, "top_k": 5, "min_p": 0.2}
    user.open(text="He never called back.", strategy="sample", step=2, **options)
    run = user.scene.run
    own = truth.oracle.run(run.source.ids, [each.token for each in run.path])["probabilities"][1]
    top, warm = np.argsort(-own)[:6], softmax(np.log(own) / 1.5)
    five = np.where(np.isin(range(len(own)), top[:5]), warm, 0) / warm[top[:5]].sum()
    last = np.where(five >= 0.2 * five.max(), five, 0)
    picture = look_at("next")
    lefts = [picture.one(name).x for name in ("the model", "→ Temperature 1.5", "→ Top-k 5", "→ Min-p 0.2")]
    for label, token in zip(picture.down([*map(truth.label, top), "all others"], right=lefts[0]), top):
        expected = [own[token], warm[token], five[token], last[token] / last.sum()]
        assert [picture.bar(x - 2, label.y) for x in lefts] == pytest.approx(expected, abs=0.012)
        written = [0 if each.text == "cut" else number(each.text) for each in picture.line(label.y)[1:5]]
        assert written == pytest.approx(expected, abs=0.001)
    assert picture.one(f"removes {len(own) - 5:,}, with {1 - warm[top[:5]].sum():.0%}").x == lefts[2]
    assert picture.one(f"removes {5 - np.count_nonzero(last)}, with {1 - last.sum():.0%}").x == lefts[3]


def test_the_cache(look_at, truth):
    picture, a_position = look_at("cache"), 2 * 4 * 256 * 4
    for labels, tone, newest in [(truth.reads[: truth.step], "self", 1), (truth.source, "cross", 0.38)]:
        columns = picture.across(labels)
        beyond = 2 * centre(columns[-1]) - centre(columns[-2])
        levels = [picture.level(tone, x, columns[0].y - 20) for x in (*map(centre, columns), beyond)]
        assert levels == pytest.approx([0.38] * (len(labels) - 1) + [newest, 0], abs=0.02)
    steps = np.arange(1, truth.step + 1)
    picture.assert_curve("self, one", steps, steps * a_position)
    picture.assert_curve("cross", steps, np.full(len(steps), len(truth.source) * a_position))


def test_the_timeline(user, look_at, truth):
    history = truth.oracle.stored["training"]
    (steps, losses), shown = np.array(history["losses"]).T, history["snapshots"][-1]
    user.open(f"en-de@{shown}", max_steps=3)
    picture = look_at("timeline")
    place = picture.assert_curve("loss in training", steps, losses, power=2)
    for step, fill in [(shown, "predict"), (history["step"], "card")]:
        assert np.array_equal(picture.colour(*place(step, np.interp(step, steps, losses)), 2, 2), rgb(fill))


def test_the_search_tree_its_endings_and_the_live_beams(user, look_at, truth):
    user.open(text="He never called back.", strategy="beam", beams=3, step=3)
    run = user.scene.run

    def logs(choice):
        return np.log(truth.oracle.run(run.source.ids, [each.token for each in choice.path()])["chosen"])

    beams = Picture(user.window.page.beams).texts[1:]
    alive = [each for each in run.searches[0].rounds[2] if each.fate is not Fate.PRUNED]
    assert [each.text for each in beams[::2]] == [run.text_of(each.path()) for each in alive]
    assert [number(each.text) for each in beams[1::2]] == pytest.approx([logs(each).sum() for each in alive], abs=0.006)

    user.session.feed.set_display(whole_tree=True)
    picture, places = look_at("tree"), {}
    for step, choices in enumerate(run.searches[0].rounds[:5], 1):
        x = centre(picture.one(f"step {step}"))
        texts = sorted(picture.within(x - 2, 20, x + 2, len(picture.pixels) - 26).texts, key=lambda each: each.y)
        assert [each.text for each in texts[::2]] == [truth.label(each.token) for each in choices]
        for choice, scores in zip(choices, texts[1::2]):
            written = [number(each) for each in scores.text.split("  Σ ")]
            assert written == pytest.approx([logs(choice)[-1], logs(choice).sum()], abs=0.006)
            places[choice] = np.array([x, scores.y - 9])
            if choice.step.parent:  # an S-curve leaves its parent level, and passes midway between its ends
                parent, gap = places[choice.step.parent], (x - places[choice.step.parent][0]) / 2
                for across, down in [(places[choice] + parent) / 2, parent + np.array([gap - 15, 0])]:
                    assert picture.inked[int(down) - 3 : int(down) + 4, int(across) - 1 : int(across) + 2].any()

    ended = [each for choices in run.searches[0].rounds for each in choices if each.fate is Fate.FINISHED]
    expected = sorted((-logs(each).mean(), run.text_of(each.path()), logs(each).sum()) for each in ended)
    rows = look_at("tree", "endings").table("output")
    assert [row[0].text for row in rows] == [text for _, text, _ in expected]
    written = [[number(each.text) for each in row[-2:]] for row in rows]
    np.testing.assert_allclose(written, [[total, -score] for score, _, total in expected], atol=0.001)


def test_another_head_repaints_only_what_shows_heads(user):
    views = {name: user.view(name) for name in ("next", "cross")}
    painted = {name: view.texts for name, view in views.items()}
    user.press("]")
    assert [name for name, view in views.items() if view.texts is not painted[name]] == ["cross"]
    assert views["next"].spots
    user.press("Right")
    assert views["next"].texts is not painted["next"]
