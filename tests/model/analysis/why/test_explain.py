import json
from typing import get_args

import numpy as np
import pytest
import torch
from oracle import Oracle

from attnscope.model import AttnscopeError, decode, explain, load, untrained
from attnscope.model.analysis.why.evidence import evidence_for
from attnscope.model.analysis.why.methods import Method
from attnscope.model.analysis.why.patching import patching
from attnscope.model.checkpoint.settings import MISTAKES
from attnscope.model.decoding.passes import replay
from attnscope.model.support.progress import finish

SENTENCE = "We sold the lamp because it was old."
WHAT_IFS = [
    {},
    {"ablate": ["cross:1:0", "self:0:all", "encoder:0:1"]},
    {"hide": [1]},
    {"no_cache": True, "strategy": "sample"},
    {"target": "1999-01-02"},
    {"target": "1999-01-02", "mistake": "no-mask"},
    *({"mistake": each} for each in MISTAKES),
]


@pytest.mark.parametrize("options", WHAT_IFS, ids=str)
def test_what_ifs_are_part_of_the_model(dates, options):
    """The oracle is the run's own pass, with a hook that blanks or fades one embedding."""
    run = decode(dates, "3 May 99", **{"min_steps": 5, "max_steps": 11} | options)
    choice, sizes = run.path[3], [len(run.source.ids), len(run.read_in_pass(run.path[3].step))]

    def value_with(position, gate):
        gates = torch.ones(sum(sizes))
        gates[position] = gate
        parts = iter(gates.split(sizes))
        with dates.model.embedding.register_forward_hook(lambda _, __, x: x * next(parts)[:, None]):
            return float(replay(run, choice.step)[3].double().log_softmax(-1)[choice.token])

    found = {method: explain(run, method).steps for method in (*get_args(Method), "parts")}
    for method in get_args(Method):
        assert [each.value for each in found[method]] == pytest.approx([c.log_probability for c in run.path], abs=1e-3)
    blanked, sloped, shares = (found[method][3].source + found[method][3].output for method in get_args(Method))
    assert len(blanked) == sizes[0] + (4 if run.causal else sizes[1]) == len(shares)
    np.testing.assert_allclose(blanked, [value_with(0, 1) - value_with(at, 0) for at in range(len(blanked))], atol=1e-3)
    slopes = [(value_with(at, 1.002) - value_with(at, 0.998)) / 0.004 for at in range(len(sloped))]
    np.testing.assert_allclose(sloped, slopes, atol=0.05 * np.abs(slopes).max() + 3e-3)
    assert sum(shares) == pytest.approx(1, abs=1e-5)
    assert (sum(shares[: sizes[0]]) == 0) == (options.get("mistake") == "cross-to-decoder")
    for each in found["parts"]:
        assert sum(part.value for part in each.parts) == pytest.approx(each.value, abs=1e-3)
    off = [part.value for part in found["parts"][3].parts if part.name.startswith(("cross:1:0", "self:0:"))]
    assert any(off) != ("ablate" in options)


def test_flow_and_parts_of_a_pre_norm_model(en_de):
    run, oracle = decode(en_de, SENTENCE), Oracle("en-de")
    tokens = [each.token for each in run.path]
    seen, source = oracle.run(run.source.ids, tokens), len(run.source.ids)

    def mixing(stack, part, layer):
        name = f"{stack}.layers.{layer}.{'cross' if part == 'cross' else 'self'}_attention.block.output.weight"
        return oracle.weights[name].reshape(256, 4, 64)

    def shares(values, stack, part, layer):
        w, v, before, after = (values[part, layer, name] for name in ("w", "v", "before", "sum"))
        terms = np.einsum("hqk,hkc,dhc->qkd", w, v, mixing(stack, part, layer), optimize=True)
        if part == "cross":
            terms = np.concatenate([terms, before[:, None]], 1)
        else:
            terms[range(len(terms)), range(len(terms))] += before
        near = np.maximum(0, np.abs(after).sum(-1)[:, None] - np.abs(after[:, None] - terms).sum(-1))
        return near / near.sum(-1, keepdims=True)

    memory, own = np.split(np.eye(source + len(tokens)), [source])
    for layer in range(oracle.config["encoder_layers"]):
        memory = shares(seen["encoder"], "encoder", "encoder", layer) @ memory
    for layer in range(4):
        crossed = shares(seen, "decoder", "cross", layer)
        own = crossed[:, :-1] @ memory + crossed[:, -1:] * (shares(seen, "decoder", "self", layer) @ own)
    step = explain(run, "flow", 8).steps[0]
    np.testing.assert_allclose(step.source + step.output, own[7, : source + 8], atol=1e-4)

    def logit_of(vector):
        spread = np.sqrt(seen["feed-forward", 3, "sum"][7].var() + 1e-5)
        return (vector - vector.mean()) / spread * oracle.weights["decoder.norm.weight"] @ oracle._embedding[tokens[7]]

    parts = {part.name: part.value for part in explain(run, "parts", 8).steps[0].parts}
    assert parts["embedding"] == pytest.approx(logit_of(seen["input", 0, "sum"][7]), abs=1e-3)
    assert parts["feed-forward:2"] == pytest.approx(logit_of(seen["feed-forward", 2, "y"][7]), abs=1e-3)
    for part in ("self", "cross"):
        expected = logit_of(mixing("decoder", part, 3)[:, 1] @ seen[part, 3, "h"][1, 7])
        assert parts[f"{part}:3:1"] == pytest.approx(expected, abs=1e-3)


def test_a_prompt_is_the_source():
    run = decode(load("tiny-gpt", "cpu"), "Lisa called her mother because", max_steps=3)
    for method in get_args(Method):
        steps = explain(run, method).steps
        assert [(len(each.source), len(each.output)) for each in steps] == [(6, 0), (6, 1), (6, 2)]


def test_a_long_input_goes_in_short_batches():
    run = decode(untrained("paper-base", layers=1, width=32), "word " * 60, min_steps=40, max_steps=40)
    for method in ("occlusion", "gradient"):
        progress = []
        whole = finish(
            evidence_for(run, run.path, method), lambda done, total, seen=progress: seen.append(done / total)
        )
        assert len(progress) > 4 and progress == sorted(progress) and progress[-1] == 1
        (alone,) = finish(evidence_for(run, run.path[29:30], method))
        np.testing.assert_allclose(whole[29].scores, alone.scores, atol=1e-4)


def test_the_result_is_json_whatever_mode_torch_is_in(en_de):
    run = decode(en_de, "The cat sat.")
    with torch.inference_mode():
        result = explain(run, method="gradient", versus="Hund")
    assert json.loads(json.dumps(result)) == result and result["steps"] is result.steps
    assert (result.method, result.versus, result.output_tokens) == ("gradient", "Hund", run.output_tokens)
    assert all(each.grad is None for each in en_de.model.parameters())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lime"}, "occlusion, gradient, flow, parts"),
        ({"step": 0}, "steps 1 to 5"),
        ({"step": 6}, "steps 1 to 5"),
        ({"step": "2"}, "steps 1 to 5"),
        ({"versus": "Donaudampfer"}, "not one token"),
        ({"versus": ""}, "not one token"),
        ({"versus": -1}, "token ids 0 to"),
    ],
)
def test_refusals(en_de, options, message):
    with pytest.raises(AttnscopeError, match=message):
        explain(decode(en_de, "The cat sat."), **options)


def test_patching_sentences_of_different_lengths(en_de, dates):
    first, second = (decode(en_de, f"The {noun} is old.") for noun in ("lamp", "strawberry cake"))
    assert len(first.source.ids) < len(second.source.ids)
    found = finish(patching(first, first.path[0], second))
    assert (
        found.first > 0 > found.second
        and first.label(found.versus) == "Der"
        and found.table("decoder", "cross").shape == (4, 5)
    )
    # The first layer's self-attention has seen nothing of the source.
    assert np.abs(found.table("decoder", "self")[0]).max() < 1e-4 < 0.2 < found.table("decoder", "cross").max()
    assert not finish(patching(first, first.path[0], first)).restored
    with pytest.raises(AttnscopeError, match="one checkpoint"):
        finish(patching(first, first.path[0], decode(dates, "3 May 1999")))
