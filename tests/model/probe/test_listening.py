from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.testing import assert_close

from attnscope.model import decode, load
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.decoding.passes import attention_of, forward
from attnscope.model.export.report import as_arrays, as_json
from attnscope.visualizer.style.remarks import worded_warnings

TEXT, SOURCE = "a b c d", [4, 5, 6, 7, 2]
READ = [1, 9, 8, 4, 11]  # as long as the source, so that lengths can't tell the kinds apart


def own(net, read=READ, source=SOURCE):
    with torch.no_grad():
        return net(torch.tensor([source]), torch.tensor([read]))[0]


def tapped(checkpoint, read):
    seen = {}

    def tap(site, name, value):
        seen.setdefault((site.kind, site.layer), []).append((name, value))
        return value

    return forward(checkpoint, SOURCE, read, tap), seen


def check_against_the_module(net, checkpoint, read):
    logits, seen = tapped(checkpoint, read)
    assert_close(logits, forward(checkpoint, SOURCE, read))
    if not any("Dropout" in warning for warning in worded_warnings(checkpoint.traits)):
        assert_close(logits, own(net, read)[net.real(len(read))])
    assert list(seen) == [("encoder", 0), ("encoder", 1), ("self", 0), ("cross", 0), ("self", 1), ("cross", 1)]
    for (kind, layer), pairs in seen.items():
        names = ["queries", "keys", "values", "scores", "scaled", "mask", "masked", "weights", "heads"]
        assert [name for name, _ in pairs] == names
        got, attention = dict(pairs), net.kinds[kind][layer]
        rows = net.real(len(SOURCE if kind == "encoder" else read))
        columns = net.real(len(read if kind == "self" else SOURCE))
        q, k, v = (each[:, :, real] for each, real in zip(attention.qkv, (rows, columns, columns)))
        weights = attention.weights[:, :, rows, columns]
        expected = {"queries": q, "keys": k, "values": v, "scores": q @ k.mT, "scaled": q @ k.mT / 2}
        for name, value in (expected | {"weights": weights, "heads": weights @ v}).items():
            assert_close(got[name], value, msg=f"{name} of {kind} {layer}")
        assert_close(got["masked"].softmax(-1), weights)


def test_every_value_is_the_modules_own(make, way):
    net, adapter = make(way)
    checkpoint = load(adapter)
    traits = checkpoint.traits
    assert traits.heads == {"encoder": (2, 4), "self": (2, 4), "cross": (2, 4)}
    assert (traits.causal, traits.self_mask, traits.engine, traits.key_value_heads) == (True, "future", False, 4)
    assert ["Dropout" in each for each in worded_warnings(traits)] == [True] * (way.__name__ == "dropout_always")
    for length in (1, 4, 5):
        check_against_the_module(net, checkpoint, READ[:length])


@pytest.mark.parametrize("pad", ["left", "right"])
def test_fixed_padding_is_cropped(make, pad):
    net, adapter = make(pad=pad, given={"max_source": None, "max_steps": None})
    checkpoint = load(adapter)
    assert (checkpoint.traits.max_source, checkpoint.traits.max_positions, checkpoint.traits.warnings) == (12, 12, ())
    check_against_the_module(net, checkpoint, READ[:3])


@pytest.mark.parametrize("pad", [None, "left"])
def test_what_ifs_reach_the_module(make, way, pad):
    net, adapter = make(way, pad=pad)
    checkpoint = load(adapter)
    what_ifs = {"ablate": ["encoder:0:1", "self:1:3", "cross:all:0"], "hide": [1]}
    plain, changed = (decode(checkpoint, TEXT, target="f e a h", **options) for options in ({}, what_ifs))

    oracle, _ = make(pad=pad)
    oracle.kinds["encoder"][0].off, oracle.kinds["self"][1].off = 1, 3
    for attention in oracle.kinds["cross"]:
        attention.off, attention.hidden = 0, [-4 if pad else 1]
    expected = own(oracle)[net.real(5)].log_softmax(-1)[range(5), [*READ[1:], 2]]
    assert_close(torch.tensor([choice.log_probability for choice in changed.path]), expected)
    assert abs(plain.path[-1].total - changed.path[-1].total) > 1e-3
    assert not as_arrays(changed)["cross_attention"][..., 1].any()


@pytest.mark.parametrize(
    "finish",
    [
        lambda logits: logits.log_softmax(-1),
        lambda logits: logits.softmax(-1),
        lambda logits: logits.transpose(0, 1),
        lambda logits: (logits[0], "something else"),
    ],
)
def test_any_kind_of_output(make, finish):
    net, adapter = make()
    checkpoint = load(replace(adapter, forward=lambda source, target: finish(net(source, target))))
    assert checkpoint.traits.warnings == ()
    assert_close(forward(checkpoint, SOURCE, READ).log_softmax(-1), own(net).log_softmax(-1))


@pytest.mark.parametrize("strategy", ["greedy", "beam", "sample"])
def test_strategies_and_branches_follow_the_module(make, strategy):
    net, adapter = make()
    checkpoint = load(adapter)
    decoder = Decoder.start(checkpoint, TEXT, checkpoint.settings(strategy=strategy, min_steps=4))
    run = decoder.finish()
    branch = decoder.take(run.path[1].step, 15)
    decoder.finish()
    assert branch.best.path()[1].token == 15
    for path in (run.path, branch.best.path()):
        tokens = [choice.token for choice in path]
        expected = own(net, [1, *tokens[:-1]]).log_softmax(-1)[range(len(path)), tokens]
        assert_close(torch.tensor([choice.log_probability for choice in path]), expected)
        for row, choice in enumerate(path):
            weights = torch.cat([attention.weights for attention in net.kinds["cross"]])[:, :, row]
            np.testing.assert_allclose(choice.step.record.cross_attention, weights, atol=1e-6)
    assert as_json(run)["steps"][2]["cache_bytes"] == {"self": 2 * 2 * 3 * 16 * 4, "cross": 2 * 2 * 5 * 16 * 4}


class Torchs(nn.Module):
    def __init__(self, batch_first, padded=0, masks_memory=True):
        super().__init__()
        torch.manual_seed(0)
        self.embedding, self.generator = nn.Embedding(16, 16), nn.Linear(16, 16)
        self.transformer = nn.Transformer(16, 2, 2, 3, 32, batch_first=batch_first)
        self.turn, self.padded, self.masks_memory = not batch_first, padded, masks_memory

    def forward(self, source, target):
        source = F.pad(source, (0, self.padded))
        masks = {"tgt_mask": nn.Transformer.generate_square_subsequent_mask(target.shape[1])}
        masks |= {"src_key_padding_mask": source == 0, "memory_key_padding_mask": (source == 0) & self.masks_memory}
        embedded = [self.embedding(each.T if self.turn else each) for each in (source, target)]
        return self.generator(self.transformer(*embedded, **masks))


@pytest.mark.filterwarnings("ignore:.*nested")
@pytest.mark.parametrize(("batch_first", "padded"), [(True, 0), (False, 0), (True, 3)])
@pytest.mark.parametrize("need_weights", [False, True])
def test_nn_transformer(wrap, batch_first, padded, need_weights, monkeypatch):
    monkeypatch.delattr(torch.overrides, "redispatch_function", raising=False)  # as in torch 2.10
    net, exposed = Torchs(batch_first, padded).eval(), []
    attentions = [each for each in net.modules() if isinstance(each, nn.MultiheadAttention)]

    def ask_for_weights():
        for each in attentions:
            asked = {"need_weights": True, "average_attn_weights": False}
            each.register_forward_pre_hook(
                lambda _, args, kwargs, asked=asked: (args, kwargs | asked), with_kwargs=True
            )
            each.register_forward_hook(lambda _, args, output: exposed.append(output[1].detach()))

    if need_weights:
        ask_for_weights()
    checkpoint = load(wrap(net))
    assert checkpoint.traits.warnings == ()
    heard, (logits, seen) = attention_of(checkpoint, SOURCE, READ), tapped(checkpoint, READ)
    first = dict(seen["self", 0])
    assert_close(first["scaled"], first["scores"] / 8**0.5)

    ask_for_weights()
    exposed.clear()
    assert_close(logits, net(torch.tensor([SOURCE]), torch.tensor([READ])).detach().view(5, 16))
    exposed = exposed[:: 1 + need_weights]
    for kind, layers in {"encoder": exposed[:2], "self": exposed[2::2], "cross": exposed[3::2]}.items():
        np.testing.assert_allclose(heard[kind], torch.cat(layers)[..., :5, :5], atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*nested")
def test_padding_that_is_not_masked_is_reported(wrap):
    warnings = " ".join(worded_warnings(load(wrap(Torchs(True, padded=3, masks_memory=False).eval())).traits))
    assert "cross attention gives weight to padding" in warnings
    assert "fused path" in warnings


def test_a_compiled_module_runs_as_plain_python(make):
    net, adapter = make()
    compiled = torch.compile(net, backend="eager", fullgraph=True)
    check_against_the_module(net, load(replace(adapter, module=compiled, forward=compiled)), READ)


def test_training_mode_is_off_for_a_pass_and_no_longer(make):
    net, adapter = make()
    expected = own(net)
    net.train()
    checkpoint = load(adapter)
    assert "training mode" in worded_warnings(checkpoint.traits)[0]
    assert_close(forward(checkpoint, SOURCE, READ), expected)
    assert all(module.training for module in net.modules())


def test_decoder_only_with_grouped_queries(make):
    def grouped(q, k, v, hide):
        return F.scaled_dot_product_attention(q, k[:, :2], v[:, :2], is_causal=True, enable_gqa=True, scale=0.3), None

    net, adapter = make(grouped, given={"source_vocab": None, "start_id": None})
    checkpoint = load(adapter)
    assert (checkpoint.traits.heads, checkpoint.traits.key_value_heads) == ({"self": (2, 4)}, 2)
    run = decode(checkpoint, TEXT, min_steps=3, max_steps=3)
    arrays = as_arrays(run)
    assert run.self_cache_bytes(run.path[-1].step) == 2 * 2 * 7 * 8 * 4
    net(None, torch.tensor(arrays["output_ids"][None, :-1]))
    for layer, attention in enumerate(net.kinds["self"]):
        q, k, _ = (each.detach() for each in attention.qkv)
        scores = q @ k[:, [0, 0, 1, 1]].mT * 0.3 + torch.full((7, 7), -torch.inf).triu(1)
        np.testing.assert_allclose(arrays["self_attention"][layer], scores.softmax(-1)[0], atol=1e-6)


def test_layers_of_one_head_are_not_taken_for_heads_of_one_layer(make):
    def one_head(q, k, v, hide):
        weights = (q[:, 0] @ k[:, 0].mT).masked_fill(hide[0], -torch.inf).softmax(-1)
        return (weights @ v[:, 0])[:, None].expand_as(q), weights

    net, adapter = make(one_head)
    for attention in net.kinds["encoder"]:
        nn.init.zeros_(attention.out.weight)
    assert load(adapter).traits.heads == {"encoder": (2, 1), "self": (2, 1), "cross": (2, 1)}


def test_scores_added_into_another_tensor_are_added_once(make):
    def accumulated(q, k, v, hide):
        scores = torch.zeros(1, 4, *hide.shape[-2:])
        scores += q @ k.mT / 2
        weights = scores.masked_fill(hide, -torch.inf).softmax(-1)
        return weights @ v, weights

    net, adapter = make(accumulated)
    check_against_the_module(net, load(adapter), READ)


def test_a_short_table_of_positions_sets_the_limits(make):
    net, adapter = make(positions=9, given={"max_source": None, "max_steps": None})
    net.generator.bias.data[2] = -100
    checkpoint = load(adapter)
    assert (checkpoint.traits.max_source, checkpoint.traits.max_positions, checkpoint.traits.warnings) == (9, 9, ())
    assert len(decode(checkpoint, TEXT).path) == 9
