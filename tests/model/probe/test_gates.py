"""Occlusion and gradients of users' own modules, against hooks on those modules."""

import numpy as np
import pytest
import torch

from attnscope.model import AttnscopeError, decode, explain, load


def value_at(net, run, step, gates):
    source = None if run.checkpoint.traits.decoder_only else torch.tensor([run.source.ids])
    read = torch.tensor([[*run.lead, *(each.token for each in run.path[: step - 1])]])
    parts = iter([gates[-read.shape[1] :], gates[: -read.shape[1]]])  # this net embeds its target first

    def scale(_, __, x):
        whole, part = torch.ones(x.shape[1]), next(parts)
        whole[net.real(len(part))] = part
        return x * whole[:, None]

    with net.tokens.register_forward_hook(scale):
        return net(source, read)[0, net.real(read.shape[1])][-1].log_softmax(-1)[run.path[step - 1].token]


def check(net, run, step=3):
    blanked, sloped = (explain(run, method).steps[step - 1] for method in ("occlusion", "gradient"))
    gates = torch.ones(len(blanked.source + blanked.output), requires_grad=True)
    value = value_at(net, run, step, gates)
    np.testing.assert_allclose(sloped.source + sloped.output, torch.autograd.grad(value, gates)[0], atol=1e-4)
    expected = [(value - value_at(net, run, step, 1 - shut)).item() for shut in torch.eye(len(gates))]
    np.testing.assert_allclose(blanked.source + blanked.output, expected, atol=1e-4)
    assert all(each.grad is None for each in net.parameters())


def test_every_way_of_writing_attention(make, way, monkeypatch):
    if way.__name__ == "dropout_always":  # which the probe leaves out
        monkeypatch.setattr(torch.nn.functional, "dropout", lambda x, *_, **__: x)
    net, adapter = make(way)
    check(net, decode(load(adapter, "cpu"), "a b c", target="a b c"))


@pytest.mark.parametrize(
    "options",
    [
        {"pad": "left"},
        {"pad": "right"},
        {"future": torch.zeros_like},
        {"cross": False, "given": {"source_vocab": None}},
    ],
)
def test_padding_a_leak_and_no_encoder(make, options):
    net, adapter = make(**options)
    check(net, decode(load(adapter, "cpu"), "a b c d", min_steps=4))


def test_a_source_that_is_the_same_as_the_target(make):
    net, adapter = make(given={"encode": lambda text: [1, 4, 5], "encode_target": lambda text: [4, 5, 2]})
    check(net, decode(load(adapter, "cpu"), "a b", target="a b"))


def test_what_ifs_are_part_of_the_model(make, way):
    run = decode(load(make(way)[1], "cpu"), "a b c", min_steps=3, ablate=["cross:all:all"])
    for method in ("occlusion", "gradient"):
        step = explain(run, method, 3).steps[0]
        assert step.value == pytest.approx(run.path[2].log_probability, abs=1e-5)
        assert np.abs(step.source).max() < 1e-6 < 1e-3 < np.abs(step.output).max()
    changed = decode(run.checkpoint, "a b c", min_steps=3, ablate=["cross:0:1"], hide=[1])
    assert np.abs(explain(changed, "gradient", 3).steps[0].source).min() > 0


def test_refusals(make, wrap):
    net, adapter = make()
    run = decode(load(adapter, "cpu"), "a b")
    for method in ("flow", "parts"):
        with pytest.raises(AttnscopeError, match="attention alone"):
            explain(run, method)
    run = decode(load(wrap(net, forward=torch.no_grad()(net.forward)), "cpu"), "a b")
    assert explain(run, "occlusion").steps
    with pytest.raises(AttnscopeError, match="No gradient"):
        explain(run, "gradient")
    net.tokens.forward = lambda ids: net.tokens.weight[ids]
    with pytest.raises(AttnscopeError, match=r"nn\.Embedding"):
        explain(decode(load(adapter, "cpu"), "a b"), "occlusion")
