"""A faulty model opens, with a warning. One that can't be heard is refused, with the cause."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.decoding.run import Fate
from attnscope.model.export.report import as_arrays
from attnscope.visualizer.style.remarks import worded_warnings

TEXT, SOURCE = "a b c d", torch.tensor([[4, 5, 6, 7, 2]])


def warnings_of(checkpoint):
    return " ".join(worded_warnings(checkpoint.traits))


@pytest.mark.parametrize(
    ("future", "hidden"),
    [(torch.zeros_like, "nothing"), (lambda ones: ones.triu(2), "nothing"), (lambda ones: ones.tril(-1), "past")],
)
def test_a_leak_is_drawn_and_flagged(make, future, hidden):
    net, adapter = make(future=future)
    checkpoint = load(adapter)
    assert (checkpoint.traits.causal, checkpoint.traits.self_mask) == (False, hidden)
    assert "later tokens" in warnings_of(checkpoint)
    arrays = as_arrays(decode(checkpoint, TEXT, min_steps=4, max_steps=4))
    net(SOURCE, torch.tensor(arrays["output_ids"][None, :-1]))
    weights = torch.cat([attention.weights for attention in net.kinds["self"]]).detach()
    np.testing.assert_allclose(arrays["self_attention"], weights, atol=1e-6)
    assert np.triu(arrays["self_attention"], 1).max() > 0.1


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_leak_outside_attention(make, dtype):
    net, adapter = make()
    net.to(dtype).generator.bias.data[0] = -1e9
    checkpoint = load(replace(adapter, forward=lambda *ids: (logits := net(*ids)) + logits.mean(1) / 5))
    assert (checkpoint.traits.causal, checkpoint.traits.self_mask) == (False, "future")
    assert "not through the attention" in warnings_of(checkpoint)


@pytest.mark.parametrize("pad", [None, "right"])
@pytest.mark.parametrize("broken", ["tokens.weight", "kinds.self.1.q.bias", ""])
def test_a_diverged_model_opens(make, broken, pad):
    net, adapter = make(pad=pad)
    for name, parameter in net.named_parameters():
        if name.startswith(broken):
            parameter.data.fill_(torch.nan)
    checkpoint = load(adapter)
    assert checkpoint.traits.heads == {"encoder": (2, 4), "self": (2, 4), "cross": (2, 4)}
    assert checkpoint.traits.causal
    assert worded_warnings(checkpoint.traits) == [f"The parameter {broken or 'tokens.weight'} holds NaN or infinity."]
    (choice,) = decode(checkpoint, TEXT).path
    assert choice.fate is Fate.NOT_FINITE
    assert np.isnan(choice.step.record.self_attention[1]).all()


def test_a_mask_that_hides_a_whole_row(make):
    checkpoint = load(make(future=torch.triu)[1])
    assert "hides every key" in warnings_of(checkpoint)
    assert decode(checkpoint, TEXT).path[0].fate is Fate.NOT_FINITE


def test_no_cross_attention(make):
    checkpoint = load(make(cross=False)[1])
    assert "No cross-attention was found. The output ignores the source." in worded_warnings(checkpoint.traits)
    assert set(as_arrays(decode(checkpoint, TEXT))) == {
        "source_ids",
        "output_ids",
        "self_attention",
        "encoder_attention",
    }


def test_masking_after_the_softmax(make):
    def late(q, k, v, hide):
        weights = (q @ k.mT).softmax(-1) * ~hide
        return weights @ v, weights

    net, adapter = make(late)
    checkpoint = load(adapter)
    assert "changed after the softmax" in warnings_of(checkpoint)
    assert not checkpoint.traits.causal
    drawn = as_arrays(decode(checkpoint, TEXT, target="a b"))["self_attention"]
    np.testing.assert_allclose(drawn[1], net.kinds["self"][1].weights[0], atol=1e-6)


def test_a_layer_that_is_not_followed_is_reported(make):
    def summed(q, k, v, hide):
        weights = (q @ k.mT).softmax(-1)
        return (weights[..., None] * v[:, :, None]).sum(-2), weights

    net, adapter = make()
    net.kinds["cross"][1].way = summed
    assert "could not be followed" in warnings_of(load(adapter))
    net.kinds["cross"][0].way = summed
    assert "its cross-attention could not be followed" in warnings_of(load(adapter))


@pytest.mark.parametrize(("dim", "axis"), [(-2, "queries"), (1, "heads"), (0, "batch")])
def test_a_softmax_over_the_wrong_axis_is_drawn_and_named(make, dim, axis):
    def askew(q, k, v, hide):
        weights = (q @ k.mT).softmax(dim) * ~hide
        return weights @ v, weights

    net, adapter = make()
    for attention in net.kinds["cross"]:
        attention.way = askew
    checkpoint = load(adapter)
    assert f"wrong axis, the {axis} instead of the keys, in this attention: cross." in warnings_of(checkpoint)
    run = decode(checkpoint, TEXT, target="a b", hide=[1])
    for attention in net.kinds["cross"]:
        attention.hidden = [1]
    expected = net(SOURCE, torch.tensor([[1, 4, 5]]))[0].log_softmax(-1)[range(3), [4, 5, 2]].sum()
    assert run.path[-1].total == pytest.approx(expected.item(), rel=1e-5)
    np.testing.assert_allclose(as_arrays(run)["cross_attention"][1], attention.weights[0].detach(), atol=1e-5)


def test_a_vocabulary_of_another_size(make):
    checkpoint = load(make(given={"target_vocab": list("0123456789")})[1])
    assert "scores 16 tokens, but target_vocab has 10" in warnings_of(checkpoint)
    assert (len(checkpoint.vocabulary), checkpoint.vocabulary.label(15)) == (16, "⟨unused 15⟩")
    with pytest.raises(AttnscopeError, match="scores only 16"):
        load(make(given={"target_vocab": list("x" * 20), "end_id": 19})[1])


def test_values_narrower_than_keys(make):
    def narrow(q, k, v, hide):
        return F.pad(F.scaled_dot_product_attention(q, k, v[..., :3], ~hide), (0, 1)), None

    checkpoint = load(make(narrow)[1])
    assert "different widths" in warnings_of(checkpoint)
    assert len(decode(checkpoint, TEXT, target="a b").path) == 3


def test_noise_is_seeded_without_touching_the_users_generator(make):
    net, adapter = make()
    checkpoint = load(replace(adapter, forward=lambda *ids: net(*ids) + torch.randn(16)))
    assert "random numbers" in warnings_of(checkpoint)
    state = torch.get_rng_state()
    assert decode(checkpoint, TEXT).path[-1].total == decode(checkpoint, TEXT).path[-1].total
    assert torch.get_rng_state().equal(state)


def by_hand(q, k, v, hide):
    scores = (q @ k.mT).masked_fill(hide, -1e9)
    powers = torch.exp(scores - scores.max(-1, keepdim=True).values)
    weights = powers / powers.sum(-1, keepdim=True)
    return weights @ v, weights


SCRIPT = """
def attend(q, k, v, hide):
    weights = torch.matmul(q, k.transpose(-2, -1)).masked_fill(hide, -1e9).softmax(-1)
    return torch.matmul(weights, v), weights
"""


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize("everywhere", [True, False])
@pytest.mark.parametrize("cause", ["hand-written softmax, made with exp", "inside TorchScript"])
def test_attention_that_cannot_be_heard(make, cause, everywhere):
    way = by_hand if "exp" in cause else torch.jit.CompilationUnit(SCRIPT).attend
    net, adapter = make(way) if everywhere else make()
    net.kinds["cross"][1].way = way
    with pytest.raises(AttnscopeError, match=cause):
        load(adapter)


@pytest.mark.parametrize(
    ("forward", "cause"),
    [
        (lambda net, source, target: net.generator(net.tokens(target)).softmax(-1), "No attention was heard"),
        (lambda net, source, target: net(source, target).mean(1), r"\(1, 6, V\) here.*\(1, 16\)"),
        (lambda net, source, target: net(source, target).mT, "must give"),
        (lambda net, source, target: None, "gave NoneType"),
        (lambda net, source, target: net(source, target).argmax(-1), "int64"),
        (lambda net, source, target: net(source, source.repeat(1, 2)), "encoder-only"),
        (lambda net, source, target, calls=itertools.count(): net(source, target) + next(calls), "state"),  # noqa: B008
        (lambda net, source, target: net(source, target) + torch.overrides.has_torch_function([source]), "changes"),
        (
            lambda net, source, target: torch.stack(
                [net(source, target[:, : end + 1])[:, -1] for end in range(target.shape[1])], 1
            ),
            "whole target at once",
        ),
    ],
)
def test_a_forward_that_is_no_use(make, forward, cause):
    net, adapter = make()
    with pytest.raises(AttnscopeError, match=cause):
        load(replace(adapter, forward=lambda source, target: forward(net, source, target)))


@pytest.mark.filterwarnings("ignore:.*nested")
def test_forgetting_batch_first(wrap):
    net = torch.nn.ModuleList([torch.nn.Embedding(16, 16), torch.nn.TransformerEncoderLayer(16, 2, 8)]).eval()
    with pytest.raises(AttnscopeError, match="batch_first"):
        load(wrap(net, source_vocab=None, forward=lambda _, target: net[1](net[0](target))))


@pytest.mark.parametrize(
    "given",
    [
        {"module": None},
        {"forward": None},
        {"detokenize": "text"},
        {"target_vocab": {"a": 0, "b": 1}},
        {"source_vocab": [1, 2]},
        {"start_id": None},
        {"end_id": 16},
        {"max_steps": 0},
    ],
)
def test_a_bad_field_is_named(make, given):
    with pytest.raises(AttnscopeError, match=f"^{next(iter(given))} must"):
        make(given=given)
