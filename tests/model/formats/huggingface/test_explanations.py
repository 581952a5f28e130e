"""Each way of explaining a step, against transformers' own modules, a step and a token at a time."""

from contextlib import contextmanager

import numpy as np
import pytest
import torch

from attnscope.model import decode, explain, load
from attnscope.model.analysis.why.patching import patching
from attnscope.model.support.progress import finish

TEXT = "the cat sat on a mat"
FAMILIES = {
    "t5": {},
    "bart": {"encoder_layers": 2},  # post-norm
    "marian": {"scale_embedding": True},
    "gpt2": {},
    "llama": {"num_key_value_heads": 2},
}


@pytest.fixture
def pair(tiny, oracle_of):
    def make(family, **options):
        folder = tiny(family, **FAMILIES[family])
        return decode(load(folder, "cpu"), TEXT, min_steps=8, max_steps=8, **options), oracle_of(folder)

    return make


@contextmanager
def hooked(hooks):
    yield
    for hook in hooks:
        hook.remove()


def logits_of(oracle, run, step, change=lambda embeddings, first: embeddings, **options):
    """`change` is given each stack's embeddings (T, D), and where they stand among all the inputs."""
    read, source = [*run.lead, *(each.token for each in run.path[: step - 1])], list(run.source.ids)
    if not oracle.config.is_encoder_decoder:
        own = change(oracle.get_input_embeddings()(torch.tensor(read)), 0)
        return oracle(inputs_embeds=own[None], **options)
    starts = iter([0, len(source)])
    tables = {stack.embed_tokens for stack in (oracle.get_encoder(), oracle.get_decoder())}
    with hooked([each.register_forward_hook(lambda _, __, x: change(x[0], next(starts))[None]) for each in tables]):
        return oracle(torch.tensor([source]), decoder_input_ids=torch.tensor([read]), **options)


def value_of(oracle, run, step, versus, *change):
    row = logits_of(oracle, run, step, *change).logits[0, -1].log_softmax(-1)
    return row[run.path[step - 1].token] - (0 if versus is None else row[versus])


@torch.no_grad()
def occluded(oracle, run, step, versus, position):
    def blank(embeddings, first):
        return torch.stack([row * (first + index != position) for index, row in enumerate(embeddings)])

    return float(value_of(oracle, run, step, versus) - value_of(oracle, run, step, versus, blank))


def gradient_times_input(oracle, run, step, versus):
    seen = []
    value = value_of(oracle, run, step, versus, lambda embeddings, _: (seen.append(embeddings), embeddings)[1])
    return torch.cat([(slope * each).sum(-1) for slope, each in zip(torch.autograd.grad(value, seen), seen)]).detach()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("versus", "options"), [(None, {}), (7, {"strategy": "beam"})])
def test_occlusion_and_gradients(pair, family, versus, options):
    run, oracle = pair(family, **options)
    found = {method: explain(run, method, versus=versus) for method in ("occlusion", "gradient")}
    for step in (1, 4, 8):
        expected = {"gradient": gradient_times_input(oracle, run, step, versus)}
        expected["occlusion"] = [occluded(oracle, run, step, versus, at) for at in range(len(expected["gradient"]))]
        for method, whole in found.items():
            for given in (whole.steps[step - 1], *explain(run, method, step, versus).steps):
                assert len(given.source) == len(run.source.ids) and given.token == run.output_tokens[step - 1]
                assert given.value == pytest.approx(value_of(oracle, run, step, versus).item(), abs=1e-4)
                np.testing.assert_allclose(given.source + given.output, expected[method], atol=2e-4, rtol=1e-3)


def test_on_t5_small(t5, t5_oracle):
    run = decode(t5, "translate English to German: We sold the lamp because it was old.")
    step = run.output_tokens.index("sie") + 1
    (other,) = t5.vocabulary.tokens_for("er")[:1]
    (blanked,), (sloped,) = (explain(run, method, step, "er").steps for method in ("occlusion", "gradient"))
    np.testing.assert_allclose(
        sloped.source + sloped.output, gradient_times_input(t5_oracle, run, step, other), atol=1e-3
    )
    lamp = run.source.labels.index("lamp")
    assert blanked.source[lamp] == pytest.approx(occluded(t5_oracle, run, step, other, lamp), abs=1e-3)
    for each in explain(run, "parts").steps:
        assert sum(part.value for part in each.parts) == pytest.approx(each.value, abs=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("versus", [None, 7])
def test_parts_add_up_to_the_logit(pair, family, versus):
    run, oracle = pair(family)
    for choice, each in zip(run.path, explain(run, "parts", versus=versus).steps, strict=True):
        row = logits_of(oracle, run, choice.step.number).logits[0, -1].tolist()
        logit = row[choice.token] - (0 if versus is None else row[versus])
        assert each.value == pytest.approx(logit, abs=1e-4)
        assert sum(part.value for part in each.parts) == pytest.approx(logit, abs=1e-4)


@torch.no_grad()
def test_each_part_is_its_own_output_carried_through_the_later_norms(pair):
    run, oracle = pair("bart")
    seen, layers = {}, oracle.get_decoder().layers
    watched = [module for layer in layers for module in layer.modules()]
    with hooked([each.register_forward_hook(lambda m, given, _: seen.update({m: given})) for each in watched]):
        logits_of(oracle, run, 5)
    blocks = [
        (name, index, last, norm)
        for index, layer in enumerate(layers)
        for name, last, norm in [
            ("self", layer.self_attn.out_proj, layer.self_attn_layer_norm),
            ("cross", layer.encoder_attn.out_proj, layer.encoder_attn_layer_norm),
            ("feed-forward", layer.fc2, layer.final_layer_norm),
        ]
    ]
    expected = {}
    for place, (name, index, last, _) in enumerate(blocks):
        given = seen[last][0][0, -1]
        outputs = (
            {
                f"{name}:{index}:{head}": last.weight[:, at] @ given[at]
                for head, at in enumerate(np.arange(24).reshape(3, 8))
            }
            if name != "feed-forward"
            else {f"{name}:{index}": last.forward(given)}
        )
        for title, vector in outputs.items():
            for *_, norm in blocks[place:]:
                spread = (seen[norm][0][0, -1].var(unbiased=False) + norm.eps).sqrt()
                vector = (vector - vector.mean()) / spread * norm.weight
            expected[title] = float(vector @ oracle.lm_head.weight[run.path[4].token])
    parts = {part.name: part.value for part in explain(run, "parts", 5).steps[0].parts}
    assert list(parts) == ["embedding", *expected, "biases"]
    assert {name: parts[name] for name in expected} == pytest.approx(expected, abs=1e-4)


@torch.no_grad()
def test_flow_is_alti_plus_on_a_post_norm_model(pair):
    run, oracle = pair("bart")
    seen = {}
    watched = [each for each in oracle.modules() if isinstance(each, torch.nn.Linear | torch.nn.LayerNorm)]
    with hooked([each.register_forward_hook(lambda m, i, o: seen.update({m: (i[0][0], o[0])})) for each in watched]):
        given = logits_of(oracle, run, 8, output_attentions=True)

    def shares(attention, norm, weights, crossing=False):
        (total, result), before, values = seen[norm], seen[attention.q_proj][0], seen[attention.v_proj][1]
        rows = []
        for i, y in enumerate(result):
            terms = [
                attention.out_proj.weight @ (weights[0, :, i, j].repeat_interleave(8) * v) for j, v in enumerate(values)
            ]
            terms += [0 * y] * crossing
            terms[-1 if crossing else i] = terms[-1 if crossing else i] + before[i]
            terms = [(t - t.mean()) / (total[i].var(unbiased=False) + norm.eps).sqrt() * norm.weight for t in terms]
            near = np.array([max(0, float(y.abs().sum() - (y - t).abs().sum())) for t in terms])
            rows.append(near / near.sum())
        return np.array(rows)

    encoder, count = np.eye(len(run.source.ids)), 8
    for layer, weights in zip(oracle.get_encoder().layers, given.encoder_attentions):
        encoder = shares(layer.self_attn, layer.self_attn_layer_norm, weights) @ encoder
    source, prefix = np.zeros((count, len(encoder))), np.eye(count)
    for layer, own, cross in zip(oracle.get_decoder().layers, given.decoder_attentions, given.cross_attentions):
        crossed = shares(layer.encoder_attn, layer.encoder_attn_layer_norm, cross, True)
        kept = crossed[:, -1:] * shares(layer.self_attn, layer.self_attn_layer_norm, own)
        source, prefix = kept @ source + crossed[:, :-1] @ encoder, kept @ prefix
    for index, each in enumerate(explain(run, "flow").steps):
        np.testing.assert_allclose(each.source + each.output, [*source[index], *prefix[index, : index + 1]], atol=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_flow_adds_up_to_one(pair, family):
    for each in explain(pair(family)[0], "flow").steps:
        assert sum(each.source + each.output) == pytest.approx(1, abs=1e-5) and min(each.source + each.output) >= 0


@torch.no_grad()
def test_patching(t5, t5_oracle):
    first, second = (decode(t5, f"translate English to German: The {noun} is old.") for noun in ("lamp", "dog"))
    found = finish(patching(first, first.path[0], second))
    assert (first.output_tokens[0], first.label(found.versus)) == ("Die", "Der")

    def lead_of(run):
        row = logits_of(t5_oracle, run, 1).logits[0, -1]
        return float(row[first.path[0].token] - row[found.versus])

    assert (found.first, found.second) == pytest.approx((lead_of(first), lead_of(second)), abs=1e-3)
    encoder, decoder = t5_oracle.encoder.block, t5_oracle.decoder.block
    cross = found.table("decoder", "cross")
    layer, head = np.unravel_index(cross[:, :-1].argmax(), (6, 8))
    for share, module, part in [
        (cross[layer, head], decoder[layer].layer[1].EncDecAttention.o, slice(64 * head, 64 * head + 64)),
        (cross[4, -1], decoder[4].layer[1].EncDecAttention.o, slice(None)),
        (found.table("encoder", "self")[1, 2], encoder[1].layer[0].SelfAttention.o, slice(128, 192)),
        (found.table("encoder", "feed-forward")[0, 0], encoder[0].layer[1].DenseReluDense.wo, slice(None)),
    ]:
        kept = []

        def swap(_, given, kept=kept, part=part):
            kept.append(given[0].clone())
            given[0][..., part] = kept[0][..., part]

        with hooked([module.register_forward_pre_hook(swap)]):
            lead_of(first)
            assert share == pytest.approx((lead_of(second) - found.second) / (found.first - found.second), abs=1e-3)
    assert cross.max() > 0.2
