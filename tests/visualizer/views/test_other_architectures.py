"""The walk and the cache's views on models that norm their heads, slide a window, or store their cache compressed."""

import numpy as np
import pytest
import torch
from architectures import tiny_model
from legibility import faults_in
from parity import write_tokenizer
from picture import Picture, centre

from attnscope.model.analysis.cache_scale import shape_of
from attnscope.model.analysis.hypothesis.beam_cache import beam_cache
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.visualizer.state import navigation
from attnscope.visualizer.style import wording
from attnscope.visualizer.style.captions import caption

WINDOW = 4


@pytest.fixture
def opened(user, tmp_path):
    """transformers' own model, once the window shows its fifth step."""

    def opened(kind):
        (model := tiny_model(kind)).save_pretrained(folder := tmp_path / kind)
        write_tokenizer(folder, False)
        user.open(str(folder), "The cat", step=5, min_steps=6, max_steps=6)
        assert not user.errors
        return model

    return opened


def read(scene):
    return torch.tensor([scene.run.read_in_pass(scene.step)])


def walked(user, operation):
    view = user.view("inside")
    user.session.feed.move(navigation.to_operation, operation)
    assert not faults_in(user.settle().window)
    return Picture(view).within(left=360)


@torch.no_grad()
def test_queries_and_keys_are_normed_before_their_rotation(user, opened):
    attention, seen = (model := opened("qwen3")).model.layers[1].self_attn, {}
    for norm in (attention.q_norm, attention.k_norm):
        norm.register_forward_hook(lambda norm, given, made: seen.update({norm: (given[0][0, -1], made[0, -1])}))
    key = model(read(user.scene)).past_key_values.layers[1].keys[0, 1, -1]
    (q, normed), (k, _) = seen[attention.q_norm], seen[attention.k_norm]
    user.session.feed.move(navigation.with_head, Head("self", 1, 3))
    expected = {
        "project": {"q": q[3], "k": k[1]},
        "head-norm": {"q": q[3], "norm(q)": normed[3], "norm(k), rotated": key},
    }
    for operation, panels in expected.items():
        picture = walked(user, f"self:1:{operation}").within(top=90)
        for name, values in panels.items():
            picture.assert_matrix(picture.one(name), values.numpy())
    assert {"Q, normed", "Q, rotated", "K, normed and rotated"} <= set(user.texts(user.view("arithmetic")))


def test_the_walk_tells_of_a_window_and_of_no_bias_that_is_not_there(user, opened):
    opened("mistral")
    assert f"only the last {WINDOW} tokens" in " ".join(each.text for each in walked(user, "self:0:softmax").texts)
    opened("qwen2")
    for operation, biased in [("project", True), ("join", False)]:
        assert any("+ b" in each.text for each in walked(user, f"self:0:{operation}").texts) == biased


@pytest.mark.parametrize(("kind", "windows"), [("mistral", [4, 4]), ("gemma2", [4, 0]), ("deepseek_v3", [0, 0])])
@torch.no_grad()
def test_the_cache_is_drawn_and_counted_as_each_layer_keeps_it(user, opened, kind, windows):
    model, scene = opened(kind), user.scene
    count = scene.position + 1
    kept = np.array([np.arange(count) >= count - (window or count) for window in windows])
    layers = model(read(scene)).past_key_values.layers
    size = sum((each.keys[:, :, 0].nbytes + each.values[:, :, 0].nbytes) * row.sum() for each, row in zip(layers, kept))
    assert shape_of(scene.run, "").cache_bytes(count, 1, "float32") == beam_cache(scene.run, scene.step).held == size

    picture = Picture(user.view("cache-contents"))
    assert picture.all(f"Self: {wording.size(size)}, {'limited' if all(windows) else 'growing'}")
    cells = picture.all("K V")
    xs = sorted({round(centre(each)) for each in cells})
    xs = xs[-1] - np.diff(xs).mean() * np.arange(count)[::-1]
    assert len(cells) == kept.sum()
    assert (picture.hatched(xs, sorted({each.y for each in cells})) == ~kept).all()

    clickable = [
        bool(spot.click) for spot in user.view("cache-limit").spots if spot.hover and spot.hover.key is not None
    ]
    assert clickable == kept.any(0).tolist()
    assert ("struck" in caption("cache-limit", scene)) == all(windows)
    assert f"gives {wording.size(size)}. Measured: {wording.size(size)}." in " ".join(
        user.texts(user.view("cache-formula"))
    )
    assert not faults_in(user.window)
