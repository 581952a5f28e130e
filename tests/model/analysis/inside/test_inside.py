"""Each value of the Inside a step page, recomputed from the values before it."""

import numpy as np
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.hypothesis.effect import effect_of
from attnscope.model.analysis.inside.arithmetic import arithmetic
from attnscope.model.analysis.inside.forcing import force
from attnscope.model.analysis.inside.lens import lens
from attnscope.model.analysis.inside.padded_batch import padded_batch
from attnscope.model.analysis.inside.trace import trace
from attnscope.model.analysis.inside.work import cached_matrices, measure_work
from attnscope.model.decoding.passes import attention_at, replay
from attnscope.model.export.report import as_arrays


def finish(job):
    while True:
        try:
            next(job)
        except StopIteration as stop:
            return stop.value


def close(found, expected):
    np.testing.assert_allclose(found, expected, atol=2e-4)


def matrix(layer):
    return layer.weight.numpy()


def linear(layer, x):
    return x @ matrix(layer).T + (0 if layer.bias is None else layer.bias.numpy())


def normed(norm, x):
    centres = isinstance(norm, torch.nn.LayerNorm)
    x = x - x.mean() if centres else x
    scaled = x / np.sqrt((x * x).mean() + norm.eps) * norm.weight.numpy()
    return scaled + norm.bias.numpy() if centres and norm.bias is not None else scaled


def softmax(x):
    return np.exp(x - x.max(-1, keepdims=True)) / np.exp(x - x.max(-1, keepdims=True)).sum(-1, keepdims=True)


def test_the_walk(tiny):
    run, model, config = decode(tiny, "我爱你", min_steps=5, max_steps=5), tiny.model, tiny.model.config
    step, group = run.path[3].step, config.heads // config.key_heads
    values = trace(run, step)
    x = values["input", 0, "embedding"]
    close(x, matrix(model.embedding)[step.token] * config.width**0.5)
    x = x + values["input", 0, "positions"] if config.positions in ("learned", "sinusoidal") else x
    close(values["input", 0, "stream"], x := normed(model.decoder.embedding_norm, x) if config.embedding_norm else x)
    for index, layer in enumerate(model.decoder.layers):
        for part, residual in [
            ("self", layer.self_attention),
            ("cross", layer.cross_attention),
            ("feed-forward", layer.feed_forward),
        ]:
            seen, block = (
                {name: value for (*site, name), value in values.items() if site == [part, index]},
                residual.block,
            )
            close(seen["input"], normed(residual.norm, x) if config.norm_first else x)
            if part == "feed-forward":
                close(seen["up"], linear(block.up, seen["input"]))
                bent = getattr(torch.nn.functional, config.activation)(torch.tensor(seen["up"])).numpy()
                close(seen["activated"], bent * (linear(block.gated, seen["input"]) if config.gated else 1))
                close(seen["output"], linear(block.down, seen["activated"]))
            else:
                projected = linear(block.query if part == "cross" else block.query_key_value, seen["input"]).reshape(
                    -1, config.head_width
                )
                close(seen.get("unrotated_queries", seen["queries"]), projected[: config.heads])
                if part == "self":
                    close(seen["values"][:, -1], projected[-config.key_heads :])
                close(seen["scores"], np.einsum("hd,hkd->hk", seen["queries"], seen["keys"].repeat(group, 0)))
                close(seen["scaled"], seen["scores"] / config.head_width**0.5)
                close(
                    seen["weights"],
                    softmax(seen["scaled"] + (values["input", 0, "positions"] if "biased" in seen else 0)),
                )
                close(seen["weights"], getattr(step.record, f"{part}_attention")[index])
                close(seen["heads"], np.einsum("hk,hkd->hd", seen["weights"], seen["values"].repeat(group, 0)))
                close(seen["output"], linear(block.output, seen["heads"].ravel()))
            close(seen["sum"], x + seen["output"])
            close(x := seen["stream"], seen["sum"] if config.norm_first else normed(residual.norm, seen["sum"]))
    close(
        values["output", 0, "logits"],
        linear(model.unembedding, normed(model.decoder.norm, x) if config.norm_first else x),
    )
    close(values["output", 0, "probabilities"][step.record.top_ids], np.exp(step.record.top_log_probabilities))


@pytest.mark.parametrize("kind", ["self", "cross"])
def test_attention_as_arithmetic(tiny, kind):
    run = decode(tiny, "我爱你", target="Love")
    worked = arithmetic(run, run.path[2].step, kind, 1, 3)
    close(worked.stages["scores"], worked.queries @ worked.keys.T)
    close(worked.terms(2, 1).sum(), worked.stages["scores"][2, 1])
    *_, before_softmax, weights = worked.stages.values()
    assert np.array_equal(np.isneginf(before_softmax), ~np.tri(*weights.shape, dtype=bool) & (kind == "self"))
    close(weights, softmax(before_softmax))
    close(worked.weighted, weights[2, :, None] * worked.values)
    close(worked.head, worked.weighted.sum(0))
    output = getattr(tiny.model.decoder.layers[1], f"{kind}_attention").block.output
    close(worked.projected, linear(output, worked.joined))
    close(worked.contributions, np.linalg.norm(worked.weighted @ matrix(output)[:, 24:32].T, axis=1))


def test_the_lens_ends_in_the_real_distribution(tiny):
    choice = (run := decode(tiny, "我爱你", max_steps=3)).path[-1]
    seen = lens(run, choice.step, choice.token)
    assert len(seen.sites) == 1 + 3 * 3
    assert (seen.top_ids[-1], seen.ranks[-1]) == (choice.step.record.top_ids[:5].tolist(), 1)
    close(seen.probabilities[-1], choice.probability)


def test_one_pass_equals_stepping_unless_the_mask_leaks(en_de):
    for mistake, equal in [(None, True), ("no-mask", False)]:
        run = decode(en_de, "The cat sat.", target="Der Kater saß da.", mistake=mistake)
        forced = finish(force(run, [choice.token for choice in run.path]))
        close(forced.losses, [-choice.log_probability for choice in run.path])
        assert (forced.difference < 1e-5) == equal


def test_a_padded_batch(en_de):
    run = decode(en_de, "The cat sat on the table.")
    batch = padded_batch(run, [choice.token for choice in run.path], "Go.", "Geh.")
    assert batch.read[:4] == ("⟨start⟩", "Geh", ".", "⟨pad⟩")
    assert np.array_equal(batch.combined, batch.causal | batch.target_padding)
    assert batch.source_padding[0].tolist() == [label == "⟨pad⟩" for label in batch.source]
    assert batch.difference < 1e-5


def test_work_is_counted_as_torch_counts_it(dates):
    run = decode(dates, "3 March 2021")
    work = finish(measure_work(run, [choice.token for choice in run.path]))
    source = dates.model.encode(torch.tensor([run.source.ids]))
    with FlopCounterMode(display=False) as counter:
        dates.model.decode(torch.tensor([[1]]), source)
    assert work.multiplications[True][0] == work.multiplications[False][0] == counter.get_total_flops() // 2
    assert set(np.diff(work.multiplications[True])) == {2 * 3 * 32}  # one more key and value in each of 3 layers
    assert work.multiplications[False][-1] > 9 * work.multiplications[True][-1]
    assert max(work.differences) < 1e-5


def test_cached_rows_are_those_of_a_fresh_pass(dates):
    run = decode(dates, "3 March 2021", strategy="beam")
    fresh = trace(run, run.path[-1].step)
    for kind in ("self", "cross"):
        keys, values = cached_matrices(run, run.path, kind, 1)
        close(keys, np.hstack(fresh[kind, 1, "keys"]))
        close(values, np.hstack(fresh[kind, 1, "values"]))


def test_each_what_if_does_what_it_says(dates):
    def attention(text="3 March 2021", **options):
        run = decode(dates, text, target="2021-03-03", **options)
        return attention_at(run, run.path[0].step) | {"logits": replay(run, run.path[0].step).numpy(), "run": run}

    sound, future = attention(), ~np.tri(11, dtype=bool)
    assert not attention(hide=[2])["cross"][..., 2].any()
    assert attention(mistake="no-mask")["self"][..., future].all()
    assert not attention(mistake="upside-down-mask")["self"][..., future.T].any()
    run = attention(mistake="zero-mask")["run"]
    stages = arithmetic(run, run.path[0].step, "self", 0, 0).stages
    close(stages["weights"], softmax(np.where(future, 0, stages["scaled"])))
    close(attention(mistake="no-scale")["encoder"][0], softmax(np.log(sound["encoder"][0].astype(float)) * 8**0.5))
    close(*(attention(text, mistake="no-positions")["logits"] for text in ("3 March 2021", "1202 hcraM 3")))
    close(*(attention(text, mistake="cross-to-decoder")["logits"] for text in ("3 March 2021", "9 May 1900")))
    close(
        *(attention(mistake="early-encoder", ablate=off)["logits"] for off in ([], ["encoder:1:all", "encoder:2:all"]))
    )
    assert np.abs(attention(mistake="early-encoder")["logits"] - sound["logits"]).max() > 1
    with pytest.raises(AttnscopeError, match="never divides"):
        decode(load("textbook:scale_scores=false", "cpu"), "我", mistake="no-scale")


def test_a_leak_is_drawn_from_the_pass_and_not_from_the_steps(dates):
    assert np.triu(as_arrays(decode(dates, "3 March 2021", mistake="no-mask"))["self_attention"], 1).any()


def test_the_effect_sets_the_original_beside_the_change(dates):
    run = decode(dates, "3 March 2021", ablate="cross:all:all", max_steps=12)
    effect = finish(effect_of(run, run.path[-1]))
    assert (effect.original.text, effect.changed.text) == ("2021-03-03", run.text)
    assert effect.diverges_at == next(i for i, (a, b) in enumerate(zip("2021-03-03", run.text)) if a != b)
    given = decode(dates, "3 March 2021", ablate="cross:all:all", target="2021-03-03")
    close(effect.after.probabilities, [choice.probability for choice in given.path])
