from collections import Counter

import numpy as np
import pytest
import torch
from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.hypothesis.candidates import candidates
from attnscope.model.checkpoint.settings import Settings
from attnscope.model.decoding.batching import translate
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.decoding.filters import sampling_distribution
from attnscope.model.decoding.ranking import largest
from attnscope.model.decoding.run import Fate
from attnscope.model.decoding.run_size import peak_bytes

SENTENCES = ["The cat sat.", "We never showed up.", "Why", "My sister doesn't like long walks in the rain."]


def tokens(path):
    return [choice.token for choice in path]


@pytest.mark.parametrize("text", SENTENCES)
def test_one_beam_is_greedy(en_de, text):
    assert tokens(decode(en_de, text, strategy="beam", beams=1).path) == tokens(decode(en_de, text).path)


@pytest.mark.parametrize("strategy", ["greedy", "beam", "sample"])
def test_a_batch_equals_its_sentences_alone(en_de, strategy):
    ended = list(translate(en_de, SENTENCES, Settings(strategy=strategy)))
    batch = {index: path for paths in ended for index, path in paths.items()}
    assert len(ended) >= max(map(len, batch.values())), "it must give way after each step"
    for index, text in enumerate(SENTENCES):
        assert tokens(batch[index]) == tokens(decode(en_de, text, strategy=strategy).path)


def test_every_step_has_a_choice_and_only_kept_ones_are_fed_back(en_de):
    run = decode(en_de, SENTENCES[3], strategy="beam", beams=3)
    for choice in (each for choices in run.searches[0].rounds for each in choices):
        assert (choice.fate is Fate.KEPT) == bool(choice.child and choice.child.choices)
        assert not (choice.token == en_de.vocabulary.end_id and choice.child)


@pytest.mark.parametrize(
    ("temperature", "top_k", "top_p"), [(0.7, 0, 1.0), (1.5, 5, 1.0), (2.0, 0, 0.6), (1.2, 20, 0.9)]
)
def test_filters_equal_transformers(temperature, top_k, top_p):
    scores = (3 * torch.randn(1, 300, generator=torch.Generator().manual_seed(0))).log_softmax(-1)
    expected = scores
    for warper in (TemperatureLogitsWarper(temperature), TopKLogitsWarper(top_k or 300), TopPLogitsWarper(top_p)):
        expected = warper(None, expected)
    found = sampling_distribution(scores[0], Settings(temperature=temperature, top_k=top_k, top_p=top_p))
    torch.testing.assert_close(found, expected[0].softmax(-1))


def test_sampled_frequencies_match_the_displayed_distribution():
    checkpoint, draws = load("textbook:layers=1", "cpu"), 1500
    options = {"strategy": "sample", "max_steps": 1, "temperature": 2.5, "top_k": 8}
    runs = [decode(checkpoint, "我", seed=seed, **options) for seed in range(draws)]
    counts, listed = Counter(run.path[0].token for run in runs), candidates(runs[0], runs[0].path[0], 10)
    assert sum(each.draw_probability > 0 for each in listed) == 8
    assert sum(each.probability for each in listed) == pytest.approx(1)
    for each in listed:
        p = each.draw_probability
        assert abs(counts[each.token] / draws - p) <= 4 * np.sqrt(p * (1 - p) / draws)


def test_draws_depend_on_the_seed_and_step_alone(en_de):
    options = {"strategy": "sample", "temperature": 1.5, "max_steps": 12}
    first, again, other = (decode(en_de, SENTENCES[3], seed=seed, **options) for seed in (3, 3, 4))
    assert tokens(first.path) == tokens(again.path) != tokens(other.path)
    decoder = Decoder(again)
    branch = decoder.take(again.path[2].step, again.path[2].token)
    decoder.finish()
    assert tokens(branch.best.path()) == tokens(first.path)


def test_a_branch_can_interrupt_a_beam_search(en_de):
    decoder = Decoder.start(en_de, SENTENCES[3], Settings(strategy="beam"))
    for _ in range(3):
        decoder.advance()
    step = decoder.run.path[1].step
    decoder.take(step, int(step.record.top_ids[5]))
    alone = decode(en_de, SENTENCES[3], strategy="beam")
    assert tokens(decoder.finish().path) == tokens(alone.path)
    assert decoder.run.path[-1].total == pytest.approx(alone.path[-1].total, abs=1e-4)


def test_a_run_too_large_for_the_machine_is_refused_before_it_starts(en_de, monkeypatch):
    monkeypatch.setattr("attnscope.model.decoding.run_size.total_memory", lambda: 4 * 2**30)
    with pytest.raises(AttnscopeError, match="more than half"):
        decode(en_de, "word " * 900, strategy="beam", beams=64, max_steps=1024)
    assert decode(en_de, "Go.", strategy="beam", beams=64).text


def test_the_memory_guard_counts_the_prompt_in_every_beams_cache():
    gpt = load("distilbert/distilgpt2", "cpu")
    decoder = Decoder.start(gpt, "the " * 200, gpt.settings(strategy="beam", beams=24, max_steps=3))
    run = decoder.finish()
    held = 2 * decoder._stepper._cache.filled.nbytes + sum(row.nbytes for row in run.prefill.self_attention)
    assert held < peak_bytes(gpt, len(run.source.ids), run.settings) < 2 * held


def test_limits(en_de):
    assert decode(en_de, SENTENCES[0], max_steps=2).hit_limit
    assert not decode(en_de, SENTENCES[0]).hit_limit
    long = tokens(decode(en_de, SENTENCES[0], min_steps=20, no_repeat_ngram=1).path)
    assert len(set(long)) == len(long) > 20


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "empty"),
        ("word " * 1500, {}, "1,024 at most"),
        ("x" * 10_000_000, {}, "1,024 tokens at most"),
        ("\udcff", {}, "not valid Unicode"),
        ("Hi", {"beams": 0}, "beams must be a whole number from 1 to 64"),
        ("Hi", {"beams": 2.5}, "whole number"),
        ("Hi", {"temperature": float("nan")}, "temperature must be"),
        ("Hi", {"strategy": "best"}, "Unknown strategy"),
        ("Hi", {"min_steps": 9, "max_steps": 3}, "can't be more"),
        ("Hi", {"ablate": "cross:9:0"}, "layers 0 to 3"),
        ("Hi", {"ablate": "cross"}, "LAYER:HEAD"),
        ("Hi", {"hide": [7]}, "can't be hidden"),
        ("Hi", {"target": ""}, "target is empty"),
    ],
    ids=range(13),
)
def test_bad_input_is_named(en_de, text, options, message):
    with pytest.raises(AttnscopeError, match=message):
        decode(en_de, text, **options)


def test_the_largest_few_are_those_of_a_full_sort():
    generator = np.random.default_rng(0)
    for length, count in [(5, 100), (62, 62), (401, 100), (6400, 100), (6400, 3)]:
        values = generator.integers(0, length, (3, length)).astype(np.float32)  # with ties
        values[1, ::2], values[2] = -np.inf, np.nan
        values[0, [1, 3]] = length
        for rows in (values, values[1:2], generator.random((3, length), np.float32)):
            found, indices = largest(torch.from_numpy(rows), count)
            np.testing.assert_array_equal(found, -np.sort(-rows)[:, :count])
            np.testing.assert_array_equal(found, np.take_along_axis(rows, indices, 1))
            assert np.array_equal(indices[:, 0], rows.argmax(1))
