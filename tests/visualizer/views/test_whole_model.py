"""The picture of the whole model, and the views that hang from it, against the oracle."""

import numpy as np
import pytest
from legibility import faults_in
from picture import Picture, centre, number, rgb

from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.decoding.run import Fate
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.selection import operation_shown


def test_each_layers_tints_and_guess(look_at, truth):
    picture, now = look_at("model"), truth.step - 1
    names = [picture.one(f"Layer {layer}") for layer in range(4)]
    assert [each.y for each in names] == sorted((each.y for each in names), reverse=True)
    for layer, name in enumerate(names):
        band = picture.within(name.x - 5, name.y - 15, bottom=name.y + 85)
        for kind, labels in [("cross", truth.source), ("self", truth.reads[: truth.step])]:
            expected = truth.seen[kind, layer, "w"][:, now, : len(labels)].mean(0)
            tints = [picture.level(kind, centre(each), each.y - 9, 5) for each in band.across(labels)]
            np.testing.assert_allclose(tints, expected, atol=0.02)
        guess = truth.oracle.lens(truth.seen["feed-forward", layer, "sum"][now])
        _, word, p = sorted(band.within(left=band.one("would say").x - 1, right=1380).texts, key=lambda each: each.y)
        assert word.text == truth.label(int(guess.argmax())) and number(p.text) == pytest.approx(guess.max(), abs=0.011)
    top = picture.within(bottom=20, left=1000)
    p = truth.seen["chosen"][now]
    label = top.one(truth.predicts[now])
    assert picture.bar(label.x + label.width + 3, label.y) == pytest.approx(p, abs=0.015)


def test_the_encoders_links(user, look_at, truth):
    picture = look_at("model")
    links = user.session.feed.computed.encoder_links(user.scene)
    for layer, found in enumerate(links):
        mean = truth.seen["encoder", layer, "w"].mean(0)
        assert [weight for *_, weight in found] == pytest.approx(
            [mean[query, key] for query, key, _ in found], abs=1e-4
        )
        assert found[-1].weight == pytest.approx(mean.max(), abs=1e-4)
    # The last layer's strongest link passes midway between its key, below, and its query, above.
    xs = [centre(picture.within(right=390).one(label)) for label in truth.source]
    filled = np.flatnonzero((picture.pixels[60:, int(xs[2])] == rgb("encoder")).all(-1))[0] + 68
    bottom = min(picture.within(right=390).one(label).y for label in truth.source) - 27
    query, key, weight = links[-1][-1]
    x, y = int((xs[query] + xs[key]) / 2), int(filled + (bottom - filled) / 8)
    darkest = max(picture.level("encoder", x + dx, y + dy) for dx in range(-3, 4) for dy in range(-3, 4))
    assert darkest > min(1, 0.12 + 1.3 * weight) * 0.8


def click_on(user, view, tip, index=0):
    user.click(view, [spot for spot in view.spots if tip in spot.tip][index].rect)


def test_a_click_goes_into_a_part_and_escape_comes_back(user):
    view = user.open(step=3).view("model")
    click_on(user, view, "Cross-attention", 2)
    assert (user.window.page.topic, operation_shown(user.scene).key) == ("inside", "cross:2:project")
    user.press("Escape")
    click_on(user, view, "Encoder layer 1")
    assert (user.scene.display.walked, operation_shown(user.scene).key) == ("encoder", "self:1:project")
    user.press("Escape")
    user.click(view, [spot for spot in view.spots if spot.closer][2].rect)
    assert (user.window.page.topic, user.scene.display.attention, user.scene.heads["self"].layer) == ("work", "self", 1)
    user.press("2")
    band = next(spot for spot in view.spots if spot.tip.startswith("Layer 3")).rect
    user.click(view, band.adjusted(0, 0, 60 - band.width(), 20 - band.height()))
    assert (user.window.page.enlarged, user.scene.heads["cross"].layer) == ("grid", 3)


def test_a_step_is_animated_until_any_key(user):
    view, feed = user.open(step=2).view("model"), user.session.feed
    user.window.transitions.finish()
    user.window.transitions._stepped_at = 0
    feed.move(navigation.advance)
    assert (user.scene.step.number, feed.journey) == (3, 0)
    assert "would say" not in user.texts(view)
    user.press("x")
    assert feed.journey == 1 and user.scene.predicted in user.texts(view)
    user.window.preferences.transitions, user.window.transitions._stepped_at = False, 0
    feed.move(navigation.advance)
    assert feed.journey == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tiny-gpt", "Yesterday my sister"),
        ("paper-base:layers=30,width=32,heads=4,feed_forward=32", "The cat sat."),
        ("en-de", "The children ran out to play in the garden. " * 30),
        ("examples/nn_transformer/adapter.py", None),
    ],
)
def test_any_model_gets_a_legible_picture_with_its_strongest_token(user, monkeypatch, pytestconfig, name, text):
    monkeypatch.chdir(pytestconfig.rootpath)
    view = user.open(name, text, step=3, max_steps=4).view("model")
    for size in [(1024, 768), (1920, 1080)]:
        user.window.resize(*size)
        user.settle().window.notice.dismiss()
        assert not view.pending and not [fault for fault in faults_in(user.window) if fault.startswith("The model")]
        kind = "cross" if "cross" in user.scene.heads else "self"
        record = user.scene.step.record
        mean = (record.cross_attention if kind == "cross" else record.self_attention).mean(1)
        labels = user.scene.run.source.labels if kind == "cross" else user.scene.hypothesis.labels
        assert labels[mean.max(0).argmax()] in user.texts(view)
    assert not user.errors


def test_tokens_and_positions(look_at, truth):
    picture, seen = look_at("tokens"), truth.seen["encoder"]
    for position, chip in enumerate(picture.across(truth.source)):
        under = sorted(picture.within(centre(chip) - 3, chip.y + 9, centre(chip) + 3).texts, key=lambda each: each.y)
        assert under[0].text == str(truth.ids[position])
        assert [number(each.text) for each in under[1:6]] == pytest.approx(
            seen["input", 0, "x"][position, :5], abs=0.006
        )
    picture = look_at("positions")
    count = int(next(each.text for each in picture.texts if "numbers of each" in each.text).split()[2])
    parts = {"which token it is": "x", "where it stands": "positions", "what the layers get": "sum"}
    extent = max(np.abs(seen["input", 0, name][:, :count]).max() for name in parts.values())
    for title, name in parts.items():
        picture.assert_matrix(picture.one(title), seen["input", 0, name][:, :count], extent=extent)


def test_the_walk_through_the_encoder(user, look_at, truth):
    feed, seen = user.session.feed, truth.seen["encoder"]
    feed.set_display(source_token=4)
    feed.move(navigation.with_head, Head("encoder", 1, 2))
    expected = {
        "self:1:mix": {"w": seen["encoder", 1, "w"][2, 4], "h": seen["encoder", 1, "h"][2, 4]},
        "feed-forward:2:add": {"x + y": seen["feed-forward", 2, "sum"][4]},
        "output:0:memory": {"x": seen["memory"][4]},
    }
    for key, panels in expected.items():
        feed.move(navigation.to_operation, f"encoder:{key}")
        look_at("inside")
        shown = {
            each.name: each.values for each in user.window.page.cards["inside"].view.explanation(user.scene).panels
        }
        for name, values in panels.items():
            np.testing.assert_allclose(shown[name], values, atol=2e-3)
    user.press("PageDown")
    assert (user.scene.display.walked, user.scene.display.operation) == ("decoder", 0)


@pytest.mark.parametrize(
    ("stage", "name"), [("scores", "scores"), ("scaled", "scaled"), ("masked", "scaled"), ("weights", "w")]
)
def test_one_stage_of_the_arithmetic(user, look_at, truth, stage, name):
    user.session.feed.move(navigation.with_head, Head("self", 2, 1))
    user.session.feed.set_display(stage=stage)
    picture, labels = look_at("arithmetic"), truth.reads[: truth.step]
    expected = truth.seen["self", 2, name][1, : truth.step, : truth.step]
    columns = picture.across(labels)
    rows = picture.within(top=columns[0].y + 12).down(labels, right=centre(columns[0]) - 45)
    for query, row in enumerate(rows):
        written = [each.text for each in picture.line(row.y)[1 : 1 + truth.step]]
        shown = query + 1 if stage == "masked" else truth.step
        assert list(map(number, written[:shown])) == pytest.approx(expected[query, :shown], abs=0.051)
        assert set(written[shown:]) <= {"−∞"}


def test_the_tree_grows_and_keeps_its_winner_until_the_end(user):
    tree = user.open(text="He never called back.", strategy="beam", step=3).view("tree")

    def green():
        return (Picture(tree).pixels[:-30] == rgb("predict")).all(-1).any()

    assert "step 3" in user.texts(tree) and "step 4" not in user.texts(tree) and not green()
    made = [each for choices in user.scene.run.searches[0].rounds[:3] for each in choices]
    assert any(each.fate is Fate.PRUNED for each in made) and len(tree.table(user.scene)) == 1 + len(made)
    user.press("End")
    assert green()


def test_many_heads_are_counted_by_where_they_look(user):
    user.open("paper-base:layers=24,width=36,heads=9,feed_forward=32", "The cat sat.", step=3, max_steps=3)
    keys = user.scene.step.record.cross_attention.argmax(-1)
    said = " ".join(user.texts(user.view("all-cross")))
    counts, labels = np.bincount(keys.ravel(), minlength=5), user.scene.run.source.labels
    assert f"Of 216 heads, {counts[4]} rest on “⟨end⟩”" in said
    assert f"{counts[:4].max()} look most at “{labels[counts[:4].argmax()]}”" in said
