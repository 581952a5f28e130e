"""Models that run on transformers' own module. tests/benchmarks/sweep.py does the same for every architecture."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from architectures import tiny_model
from parity import TEXT, check_all, open_oracle, same_numbers, write_tokenizer

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.hypothesis.heatmaps import mask_of
from attnscope.model.analysis.hypothesis.hypothesis import Hypothesis
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.analysis.inside.lens import lens
from attnscope.model.decoding.passes import forward
from attnscope.model.export.read_run import read_run, revive
from attnscope.model.export.report import as_arrays, as_json


@pytest.fixture
def both(tmp_path):
    def make(kind, **options):
        (model := tiny_model(kind, **options)).save_pretrained(tmp_path / kind)
        write_tokenizer(tmp_path / kind, wraps=model.config.is_encoder_decoder)
        return load(tmp_path / kind, "cpu"), open_oracle(tmp_path / kind)

    return make


@pytest.mark.parametrize(
    ("kind", "engine", "without"),
    [
        ("mistral", True, []),  # its window is shorter than the text
        ("qwen2", True, []),
        ("qwen3", True, []),
        ("mt5", True, []),
        ("gemma2", False, []),  # a window in every other layer, and capped scores
        ("bloom", False, []),  # heads folded into the batch
        ("m2m_100", False, []),
        ("gpt_oss", False, ["sinks"]),
        ("lfm2", False, ["some layers attend"]),
        ("openai-gpt", False, ["no cache"]),
        ("longt5", False, ["encoder not drawn"]),
    ],
)
def test_the_same_as_transformers(both, kind, engine, without):
    checkpoint, oracle = both(kind)
    assert checkpoint.traits.engine == engine
    assert check_all(checkpoint, oracle) == without


def test_an_option_that_the_engine_lacks(tiny, oracle_of, same_run):
    folder = tiny("llama", rope_parameters={"rope_type": "yarn", "factor": 2.0, "rope_theta": 50.0})
    assert same_run(load(folder, "cpu"), oracle_of(folder), TEXT, max_steps=4).checkpoint.traits.hosted


@pytest.mark.parametrize(("kind", "reason"), [("mamba", "no softmax attention"), ("t5gemma2", "5 queries by 12 keys")])
def test_refused_with_the_reason(both, kind, reason):
    with pytest.raises(AttnscopeError, match=reason):
        both(kind)


def test_a_training_that_diverged_opens(tmp_path):
    (model := tiny_model("gpt_neox")).gpt_neox.layers[1].input_layernorm.weight.data[0] = torch.nan
    model.save_pretrained(tmp_path)
    write_tokenizer(tmp_path, wraps=False)
    run = decode(load(tmp_path, "cpu"), TEXT)
    assert run.output_tokens == ["NaN"]
    assert np.isnan(run.path[0].step.record.self_attention).any(axis=(1, 2)).tolist() == [False, True]


def test_a_step_reads_one_token(both):
    checkpoint, _ = both("gpt_neox")
    lengths = []
    checkpoint.model.module.get_input_embeddings().register_forward_pre_hook(
        lambda _, ids: lengths.append(ids[0].shape)
    )
    run = decode(checkpoint, TEXT, min_steps=3, max_steps=3, strategy="beam", beams=2)
    assert run.cached
    assert lengths == [(1, len(run.lead)), (2, 1), (2, 1)]


def test_a_pass_in_one_thread_leaves_anothers_alone(both):
    checkpoint, oracle = both("gpt_neox")
    runs = []

    def meanwhile(site, name, value):
        if name == "weights" and not runs:
            with ThreadPoolExecutor() as pool:
                runs.append(pool.submit(decode, checkpoint, TEXT, max_steps=2).result())
        return value * 0 if name == "heads" else value

    forward(checkpoint, [], [5, 6, 7], meanwhile)
    same_numbers(oracle, runs[0])


@pytest.mark.parametrize("kind", ["gemma2", "gpt_neo", "mistral"])
@pytest.mark.parametrize("options", [{}, {"no_cache": True}, {"target": "sat on a mat"}])
def test_hatching_is_the_real_mask(both, tmp_path, kind, options):
    checkpoint, oracle = both(kind)
    run = decode(checkpoint, TEXT, max_steps=4, **options)
    run.save(tmp_path / "run")
    read = torch.tensor([run.read_in_pass(run.path[-1].step)])
    hidden = (torch.cat(oracle(read, output_attentions=True).attentions) == 0).all(1).numpy()  # (layers, T, T)
    assert np.tril(hidden).any()
    for each in (run, read_run(tmp_path / "run").run):
        hypothesis = Hypothesis(each, each.path[-1])
        for layer, expected in [*enumerate(hidden), (None, hidden.all(0))]:
            np.testing.assert_array_equal(mask_of(hypothesis, Head("self", layer, 0), *expected.shape), expected)
    assert revive(read_run(tmp_path / "run").run, checkpoint)


def test_very_low_scores_are_no_mask(both):
    """Pythia's reach -100,000."""
    checkpoint, _ = both("gpt_neox")
    checkpoint.model.module.gpt_neox.layers[0].attention.query_key_value.weight.data *= 1000
    run = decode(checkpoint, TEXT, max_steps=3)
    assert Hypothesis(run, run.path[-1]).mask(Head("self", 0, 0)) is None


@pytest.mark.parametrize("kind", ["gemma2", "deepseek_v3", "mistral", "pegasus"])
def test_cache_sizes_are_those_of_transformers_cache(both, kind):
    checkpoint, oracle = both(kind)
    run = decode(checkpoint, TEXT, min_steps=6, max_steps=6)
    read = torch.tensor([run.read_in_pass(run.path[-1].step)])
    inputs = {"input_ids": read}
    if oracle.config.is_encoder_decoder:
        inputs = {"input_ids": torch.tensor([run.source.ids]), "decoder_input_ids": read}
    cache = oracle(**inputs, use_cache=True).cache

    def size(cache):  # between steps a sliding layer already drops what the next one won't see
        layers = [(each.keys.nbytes + each.values.nbytes, each.keys.shape[2], each.is_sliding) for each in cache.layers]
        return sum(count // positions * (positions + sliding) for count, positions, sliding in layers)

    parts = [cache.self_attention_cache, cache.cross_attention_cache] if "decoder_input_ids" in inputs else [cache]
    assert as_json(run)["steps"][-1]["cache_bytes"] == {"cross": 0} | dict(zip(["self", "cross"], map(size, parts)))


def test_ablation_zeroes_the_head(both):
    checkpoint, oracle = both("pegasus")
    run = decode(checkpoint, TEXT, max_steps=4, ablate=["cross:1:2", "encoder:0:1", "self:0:3"])
    encoder, decoder = oracle.model.encoder.layers, oracle.model.decoder.layers
    for attention, head in [(decoder[1].encoder_attn, 2), (encoder[0].self_attn, 1), (decoder[0].self_attn, 3)]:
        attention.out_proj.weight.data[:, 8 * head : 8 * head + 8] = 0
    same_numbers(oracle, run)


def test_hiding_and_evicting(both):
    checkpoint, _ = both("pegasus")
    arrays = as_arrays(decode(checkpoint, TEXT, min_steps=5, max_steps=5, hide=2, cache_window=2))
    assert not arrays["cross_attention"][..., 2].any()
    np.testing.assert_array_equal(arrays["self_attention"][1, 0] > 0, np.tri(5) > np.tri(5, k=-2))
    np.testing.assert_allclose(arrays["self_attention"].sum(-1), 1, atol=1e-5)


def test_the_lens_reads_each_layer_through_the_models_own_head(both):
    checkpoint, oracle = both("gemma2", final_logit_softcapping=2.0)
    choice = (run := decode(checkpoint, TEXT, max_steps=1)).path[0]
    early = torch.cat(oracle(torch.tensor([run.lead]), output_hidden_states=True).hidden_states[:-1])[:, -1]
    expected = (2 * (oracle.lm_head(oracle.model.norm(early)) / 2).tanh()).softmax(-1)[:, choice.token].tolist()
    assert lens(run, choice.step, choice.token).probabilities == pytest.approx(
        [*expected, choice.probability], abs=1e-5
    )
