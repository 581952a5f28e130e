"""The repetition penalty, min-p and a limited cache, against transformers."""

import numpy as np
import pytest
import torch
import transformers

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.cache_scale import PUBLISHED, shape_of
from attnscope.model.analysis.inside.filtering import filtering
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.export.report import as_arrays, as_json

TEXT = "the cat sat on the old mat"
FAMILIES = {"t5": {}, "bart": {}, "gpt2": {}, "llama": {"num_key_value_heads": 2}}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("penalty", [0.6, 1.8])
def test_a_models_own_repetition_penalty(tiny, oracle_of, same_run, family, penalty):
    folder = tiny(family, {"repetition_penalty": penalty, "min_p": 0.1, "do_sample": False})
    checkpoint, oracle = load(folder, "cpu"), oracle_of(folder)
    for strategy in ("greedy", "beam"):
        same_run(checkpoint, oracle, TEXT, strategy=strategy, max_steps=14)
    run = decode(checkpoint, TEXT, max_steps=14)
    assert run.settings.min_p == 0.1 and run.path[-1].total == pytest.approx(
        sum(each.log_probability for each in run.path if not each.forced), abs=1e-4
    )


@pytest.mark.parametrize("family", ["t5", "gpt2"])
def test_each_filter_in_turn(tiny, oracle_of, family):
    folder = tiny(family)
    options = {"repetition_penalty": 1.5, "temperature": 1.4, "top_k": 30, "top_p": 0.9, "min_p": 0.3}
    run, oracle = (
        decode(load(folder, "cpu"), TEXT, strategy="sample", max_steps=6, min_steps=6, **options),
        oracle_of(folder),
    )
    processors = {
        "repetition_penalty": transformers.RepetitionPenaltyLogitsProcessor(1.5),
        "rules": transformers.SuppressTokensLogitsProcessor([2]),
        "temperature": transformers.TemperatureLogitsWarper(1.4),
        "top_k": transformers.TopKLogitsWarper(30),
        "top_p": transformers.TopPLogitsWarper(0.9),
        "min_p": transformers.MinPLogitsWarper(0.3),
    }
    for choice in run.path:
        read, source = torch.tensor([run.read_in_pass(choice.step)]), torch.tensor([run.source.ids])
        with torch.no_grad():
            scores = (oracle(source, decoder_input_ids=read) if family == "t5" else oracle(read)).logits[:, -1]
        _, *stages = filtering(run, choice.step)
        assert [each.name for each in stages] == list(processors)
        for stage in stages:
            before, scores = scores, processors[stage.name](read, scores.clone())
            np.testing.assert_allclose(stage.probabilities, scores.softmax(-1)[0], atol=1e-4)
            gone = scores.isinf() & ~before.isinf()
            assert (stage.left, stage.removed) == (scores.isfinite().sum(), gone.sum())
            assert stage.lost == pytest.approx(float(before.softmax(-1)[gone].sum()), abs=1e-4)
        np.testing.assert_allclose(
            choice.step.draw_probabilities, scores.softmax(-1)[0, choice.step.record.top_ids], atol=1e-4
        )


def visible(count, window=0, sinks=0, evict=()):
    def sees(query, key):
        return key == query or (
            key < query and key not in evict and (not window or query - key < window or key < sinks)
        )

    return torch.tensor([[sees(query, key) for key in range(count)] for query in range(count)])


@torch.no_grad()
def masked_pass(oracle, run, path, **limits):
    read = torch.tensor([[*run.lead, *(each.token for each in path[:-1])]])
    seen = visible(read.shape[1], **limits)
    mask = torch.zeros(seen.shape).masked_fill(~seen, -1e30)[None, None]
    if not oracle.config.is_encoder_decoder:
        found = oracle(read, attention_mask=mask, output_attentions=True)
        return found.logits[0].log_softmax(-1), torch.cat(found.attentions), seen
    found = oracle(
        torch.tensor([run.source.ids]),
        decoder_input_ids=read,
        decoder_attention_mask=mask,
        output_attentions=True,
        use_cache=False,
    )
    return found.logits[0].log_softmax(-1), torch.cat(found.decoder_attentions), seen


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "limits", [{"window": 1}, {"window": 4, "sinks": 2}, {"evict": (0, 9)}, {"window": 5, "evict": (8,)}], ids=str
)
def test_a_limited_cache_is_one_masked_pass(tiny, oracle_of, family, limits):
    folder = tiny(family, **FAMILIES[family])
    checkpoint, oracle = load(folder, "cpu"), oracle_of(folder)
    given = {name if name == "evict" else f"cache_{name}": value for name, value in limits.items()}
    for options in ({}, {"strategy": "beam"}, {"no_cache": True}, {"target": "a dog ran to the old house"}):
        decoder = Decoder.start(checkpoint, TEXT, checkpoint.settings(min_steps=12, max_steps=12, **given, **options))
        run, sizes = decoder.run, []
        while decoder.advance():
            sizes.append(run.cached and decoder._stepper._cache.filled[:, :, 0].nbytes)
        branch = decoder.take(step := run.path[5].step, int(step.record.top_ids[9]))
        decoder.finish()
        for path in (branch.best.path(), run.path):
            expected, weights, seen = masked_pass(oracle, run, path, **limits)
            rows = expected[-len(path) :]
            np.testing.assert_allclose(
                [each.log_probability for each in path],
                rows[range(len(path)), [each.token for each in path]],
                atol=5e-4,
            )
        np.testing.assert_allclose(as_arrays(run)["self_attention"], weights, atol=1e-4)
        kept = (seen.sum(1)[-len(run.path) :] * step.record.cache_bytes).tolist()
        if run.cached:
            assert [each["cache_bytes"]["self"] for each in as_json(run)["steps"]] == kept
            assert sizes == kept[: len(sizes)]  # the entries really go


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cache_window": -1}, "cache-window must be"),
        ({"cache_sinks": 1.5}, "cache-sinks must be"),
        ({"evict": [-1]}, "evict must be"),
        ({"cache_window": 2, "mistake": "no-mask"}, "none to limit"),
        ({"min_p": 2}, "min-p must be"),
        ({"repetition_penalty": 0}, "repetition-penalty must be"),
    ],
)
def test_refusals(en_de, options, message):
    with pytest.raises(AttnscopeError, match=message):
        decode(en_de, "Go", **options)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_formula_gives_the_measured_bytes(tiny, family):
    run = decode(
        load(tiny(family, **FAMILIES[family]), "cpu"), TEXT, min_steps=9, max_steps=9, cache_window=6, cache_sinks=1
    )
    for choice, step in zip(run.path, as_json(run)["steps"]):
        assert shape_of(run, "").cache_bytes(run.position(choice.step) + 1, 1, "float32") == step["cache_bytes"]["self"]


@pytest.mark.parametrize("shape", PUBLISHED, ids=lambda shape: shape.name)
def test_a_published_shape_has_its_published_number_of_parameters(shape):
    family, vocabulary, feed_forward = {
        "GPT-2 XL": ("gpt2", 50257, 6400),
        "Llama 2 7B": ("llama", 32000, 11008),
        "Falcon 7B": ("falcon", 65024, 18176),
        "Mistral 7B v0.1": ("mistral", 32000, 14336),
        "Llama 3.1 8B": ("llama", 128256, 14336),
        "Llama 3.1 70B": ("llama", 128256, 28672),
    }[shape.name]
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=vocabulary,
        intermediate_size=feed_forward,
        hidden_size=shape.heads * shape.head_width,
        num_hidden_layers=shape.layers,
        num_attention_heads=shape.heads,
        num_key_value_heads=shape.key_value_heads,
    )
    with torch.device("meta"):
        assert transformers.AutoModelForCausalLM.from_config(config).num_parameters() == shape.parameters
