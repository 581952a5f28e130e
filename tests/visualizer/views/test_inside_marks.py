"""What the views of the Inside a step page draw, against the oracle."""

import numpy as np
import pytest
from picture import centre, number

from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.visualizer.state import navigation

LAYER, HEAD = 2, 1


@pytest.fixture(autouse=True)
def heads(user, look_at):
    for kind in ("self", "cross"):
        user.session.feed.move(navigation.with_head, Head(kind, LAYER, HEAD))


def attention(truth, part):
    """One head's values up to the step."""
    found = {name: truth.seen[part, LAYER, name][HEAD] for name in ("q", "k", "v", "scores", "scaled", "w", "h")}
    keys = truth.step if part == "self" else None
    rows = {name: each[: keys if name in "kv" else truth.step] for name, each in found.items()}
    return rows | {name: rows[name][:, :keys] for name in ("scores", "scaled", "w")}


@pytest.mark.parametrize("part", ["self", "cross"])
def test_the_walk_through_attention(user, look_at, truth, part):
    own, now = attention(truth, part), truth.step - 1
    x, y, before = (truth.seen[part, LAYER, name][now] for name in ("x", "y", "before"))
    keys = truth.reads[: truth.step] if part == "self" else truth.source
    made = {"k": own["k"][now], "v": own["v"][now]} if part == "self" else {"K": own["k"], "V": own["v"]}
    panels = {
        "norm": {"x": before, "norm(x)": x},
        "project": {"x": x, "q": own["q"][now]} | made,
        "scores": {"q": own["q"][now], "K": own["k"], "q Kᵀ / √64": own["scaled"][now]},
        "softmax": {"scores": own["scaled"][now], "w": own["w"][now]},
        "mix": {"w": own["w"][now], "V": own["v"], "h": own["h"][now]},
        "join": {"h": truth.seen[part, LAYER, "h"][:, now], "y": y},
        "add": {"x": before, "y": y, "x + y": before + y},
    }
    for operation, expected in panels.items():
        user.session.feed.move(navigation.to_operation, f"{part}:{LAYER}:{operation}")
        picture = look_at("inside").within(left=360, top=90)
        for name, values in expected.items():
            heading = picture.one(name)
            xs, ys = picture.assert_matrix(heading, values, part if name == "w" else None)
            if name in "KV":
                labels = picture.within(top=ys[0] - 6, bottom=ys[-1] + 6, right=heading.x).texts
                assert len(labels) > 3
                assert all(each.text == keys[np.abs(ys - each.y).argmin()] for each in labels)
            elif name == "w":
                assert list(map(centre, picture.within(top=heading.y).across(keys))) == pytest.approx(xs, abs=2)


def test_the_walk_at_both_ends(user, look_at, truth):
    now = truth.step - 1
    user.session.feed.move(navigation.to_operation, "input:0:position")
    picture = look_at("inside").within(left=360, top=90)
    for name, key in [("x", "x"), (f"P[{now}]", "positions"), (f"x + P[{now}]", "sum")]:
        picture.assert_matrix(picture.one(name), truth.seen["input", 0, key][now])
    user.session.feed.move(navigation.to_operation, "output:0:choice")
    picture, own = look_at("inside").within(left=360, top=90), truth.seen["probabilities"][now]
    top = np.argsort(-own)[:8]
    xs, _ = picture.assert_matrix(picture.one("the largest entries of p"), own[top], "predict")
    assert list(map(centre, picture.across(list(map(truth.label, top))))) == pytest.approx(xs, abs=2)


def test_the_arithmetic(user, look_at, truth):
    user.session.feed.set_display(attention="cross")
    picture, own = look_at("arithmetic"), attention(truth, "cross")
    weighted = own["w"][-1][:, None] * own["v"]
    expected = {"Q": own["q"], "Q Kᵀ": own["scores"], "÷ √64": own["scaled"], "K": own["k"], "V": own["v"]}
    expected |= {f"“{truth.reads[truth.step - 1]}”: weight × V": weighted, "their sum": own["h"][-1]}
    places = {name: picture.assert_matrix(picture.one(name), values) for name, values in expected.items()}
    xs, _ = picture.assert_matrix(softmax := picture.one("softmax"), own["w"], "cross")
    assert list(map(centre, picture.within(left=softmax.x).across(truth.source))) == pytest.approx(xs, abs=2)
    for name, labels in [("Q", truth.reads[: truth.step]), ("K", truth.source)]:
        ys = places[name][1]
        found = picture.within(top=ys[0] - 5, bottom=ys[-1] + 5).down(labels, right=picture.one(name).x)
        assert [each.y for each in found] == pytest.approx(ys, abs=2)
    left, right = picture.one("weight").x, picture.one("contribution").x
    written = picture.within(left, ys[0] - 5, right).texts
    assert [number(each.text) for each in written] == pytest.approx(own["w"][-1], abs=0.006)
    bars = [picture.inked[int(y), int(left) : int(right) - 42].mean() for y in ys]
    assert bars == pytest.approx(own["w"][-1], abs=0.03)
    projection = truth.oracle.weights[f"decoder.layers.{LAYER}.cross_attention.block.output.weight"]
    lengths = np.linalg.norm(weighted @ projection[:, 64 * HEAD : 64 * (HEAD + 1)].T, axis=1)
    written = picture.within(right, ys[0] - 5, 2 * right - left).texts
    assert [number(each.text) for each in written] == pytest.approx(lengths, abs=0.006)
    bars = [picture.inked[int(y), int(right) : int(2 * right - left) - 44].mean() for y in ys]
    assert bars == pytest.approx(lengths / lengths.max(), abs=0.03)


def test_the_step_table(look_at, truth):
    picture, cross = look_at("steps"), truth.seen["cross", LAYER, "w"][HEAD]
    rows = picture.table("step")
    assert len(rows) == len(truth.output)
    assert picture.outlined([300], [row[0].y for row in rows]) == [(truth.step - 1, 0)]
    for index, (row, own) in enumerate(zip(rows, truth.seen["probabilities"])):
        top = np.argsort(-own)[:3]
        assert (number(row[0].text), row[1].text) == (index + 1, " ".join(truth.reads[: index + 1]))
        labels = [*map(truth.label, top), truth.predicts[index], truth.source[cross[index].argmax()]]
        assert [each.text for each in row[2::2]] == labels
        assert [number(each.text) for each in row[3::2]] == pytest.approx(
            [*own[top], own.max(), cross[index].max()], abs=0.011
        )
        shaded = [picture.shading(row[2], 150), picture.shading(row[4], 150), picture.shading(row[-2], 170)]
        assert shaded == pytest.approx([*own[top[:2]], cross[index].max()], abs=0.03)


def test_the_lens(look_at, truth):
    names = {"self": "Self-attention", "cross": "Cross-attention", "feed-forward": "Feed-forward"}
    streams = {"Embedding": truth.seen["input", 0, "sum"]}
    streams |= {f"L{n} {name}": truth.seen[part, n, "sum"] for n in range(4) for part, name in names.items()}
    rows, chosen = look_at("lens").table("after"), truth.output[truth.step - 1]
    assert [row[0].text for row in rows] == list(streams)
    for row, stream in zip(rows, streams.values()):
        own = truth.oracle.lens(stream[truth.step - 1])
        assert (row[1].text, number(row[-2].text)) == (truth.label(int(own.argmax())), 1 + (own > own[chosen]).sum())
        assert [number(row[2].text), number(row[-1].text)] == pytest.approx([own.max(), own[chosen]], abs=0.011)


def test_all_positions_at_once(look_at, truth):
    rows = look_at("forcing").table("reads (shifted right)")
    assert [[each.text for each in row[:2]] for row in rows] == list(map(list, zip(truth.reads, truth.predicts)))
    written = [[number(each.text) for each in row[2:4]] for row in rows]
    np.testing.assert_allclose(written, [[p, -np.log(p)] for p in truth.seen["chosen"]], atol=0.0011)


def test_the_masks(user, look_at, truth, en_de):
    user.session.feed.set_display(second_pair=("Go home.", "Geh nach Hause."))
    picture, source = look_at("forcing", "masks"), list(en_de.read("Go home.").labels)
    read = ["⟨start⟩", *en_de.vocabulary.encode("Geh nach Hause.").labels[:-1]]
    rows, columns = np.indices((len(truth.output), len(truth.output)))
    masks = {
        "Causal mask": (read, columns > rows),
        "Target padding": (read, columns >= len(read)),
        "Both together: self-attention": (read, (columns > rows) | (columns >= len(read))),
        "Source padding: cross-attention": (source, columns[:, : len(truth.source)] >= len(source)),
    }
    for name, (keys, expected) in masks.items():
        title = picture.one(name)
        part = picture.within(title.x - 4, title.y + 5, title.x + 690, title.y + 250)
        across = part.across([*keys, *["⟨pad⟩"] * (expected.shape[1] - len(keys))])
        down = part.within(top=across[0].y + 9).down([*read, *["⟨pad⟩"] * (len(expected) - len(read))])
        assert np.array_equal(picture.hatched(list(map(centre, across)), [each.y for each in down]), expected)


def test_the_work(look_at, truth):
    picture, steps = look_at("work"), np.arange(1, len(truth.output) + 1)
    a_position = 4 * (6 * 256 * 256 + 2 * 256 * 640 + 2 * 256 * len(truth.source))
    cached = a_position + 4 * 2 * 256 * steps + 6400 * 256
    redone = steps * (a_position + 4 * 2 * 256 * steps) + 6400 * 256
    for name, summed in [("Multiplications in each step", np.array), ("Multiplications in total", np.cumsum)]:
        title = picture.one(name)
        chart = picture.within(title.x - 4, title.y + 5, bottom=title.y + len(picture.pixels) / 2 - 24)
        place = chart.assert_curve("cache", steps, summed(cached))
        marked = [step for step in steps if chart.has_marker(*place(step, 0.9 * summed(redone)[-1]))]
        assert marked == [truth.step]
        chart.assert_curve("no cache", steps[1:], summed(redone)[1:])


def test_the_cached_matrices(look_at, truth):
    picture = look_at("matrices")
    for name in "KV":
        whole = truth.seen["self", LAYER, name.lower()].swapaxes(0, 1).reshape(len(truth.output), -1)
        shown = np.where(np.arange(len(whole))[:, None] < truth.step, whole, 0)  # the rest is left blank
        _, ys = picture.assert_matrix(heading := picture.one(name), shown, extent=np.abs(whole).max())
        labels = picture.within(top=ys[0] - 5, bottom=ys[-1]).down(truth.reads[: truth.step], right=heading.x)
        assert [each.y for each in labels] == pytest.approx(ys[: truth.step], abs=2)


def test_before_and_after(user, look_at, truth):
    off = "cross", 3, 0
    user.session.set_options(ablate=("cross:3:0",))
    picture, changed = look_at("what-if"), truth.oracle.greedy(truth.ids, off)
    rows = [("Original", truth.output, None), ("Changed", changed, off), ("Changed, but", truth.output, off)]
    for name, output, switched_off in rows:
        y = next(each.y for each in picture.texts if each.text.startswith(name))
        chips = picture.within(left=100, top=y - 20).across(list(map(truth.label, output)))
        expected = truth.oracle.run(truth.ids, output, switched_off)["chosen"]
        written = picture.within(left=100).line(chips[0].y + 9 + chips[0].size)
        assert list(map(centre, written)) == pytest.approx(list(map(centre, chips)), abs=1)
        assert [number(each.text) for each in written] == pytest.approx(expected, abs=0.011)
        tints = [picture.level("predict", centre(each), each.y - 11) / 0.3 for each in chips]
        assert tints == pytest.approx(expected, abs=0.03)


def test_the_walk_begins_at_the_tokens_place_in_the_vocabulary(look_at, truth):
    picture, token = look_at("inside").within(left=360), truth.output[truth.step - 2]
    for entry in range(token - 2, token + 3):
        assert picture.across([str(entry), truth.label(entry)])
    marked, other = (picture.one(str(entry)) for entry in (token, token + 1))
    assert picture.level("self", marked.x - 4, marked.y) > 0.9 > picture.level("self", other.x - 4, other.y)
