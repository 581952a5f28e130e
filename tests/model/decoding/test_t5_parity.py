"""The engine against transformers' eager t5-small."""

import copy

import numpy as np
import pytest
import torch

from attnscope.model import decode
from attnscope.model.analysis.hypothesis.maps import rows_along, stack
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.decoding.run import Fate
from attnscope.model.export.report import as_arrays

TEXT = "translate English to German: I have read the book that you gave me."


def assert_matches(oracle, run, choice):
    """The oracle for any path is one teacher-forced pass over that path."""
    path = choice.path()
    with torch.no_grad():
        expected = oracle(
            input_ids=torch.tensor([run.source.ids]),
            decoder_input_ids=torch.tensor([[each.step.token for each in path]]),
            output_attentions=True,
        )
    log_probabilities = expected.logits[0].log_softmax(-1).numpy()
    for row, each in zip(log_probabilities, path):
        record = each.step.record
        assert each.log_probability == pytest.approx(row[each.token], abs=2e-4)
        np.testing.assert_allclose(np.exp(record.top_log_probabilities), np.exp(np.sort(row)[::-1][:100]), atol=1e-4)
        np.testing.assert_allclose(record.top_log_probabilities, row[record.top_ids], atol=5e-4)
    np.testing.assert_allclose(stack(rows_along(run, path, "self")), torch.cat(expected.decoder_attentions), atol=1e-4)
    np.testing.assert_allclose(stack(rows_along(run, path, "cross")), torch.cat(expected.cross_attentions), atol=1e-4)
    return expected


@pytest.mark.parametrize(
    ("text", "ours", "theirs"),
    [
        (TEXT, {}, {}),
        (TEXT, {"no_cache": True}, {}),
        (TEXT, {"strategy": "beam"}, {"num_beams": 4}),
        (
            "translate English to French: It was not what we expected",
            {"strategy": "beam", "beams": 7},
            {"num_beams": 7},
        ),
        (
            "summarize: The cat sat. It purred.",
            {"strategy": "beam", "length_penalty": 2.5},
            {"num_beams": 4, "length_penalty": 2.5},
        ),
        (
            "translate English to German: Go",
            {"strategy": "beam", "length_penalty": -1.0},
            {"num_beams": 4, "length_penalty": -1.0},
        ),
        (TEXT, {"strategy": "beam", "max_steps": 6}, {"num_beams": 4, "max_new_tokens": 6}),
        (
            "translate English to German: Yes",
            {"min_steps": 12, "no_repeat_ngram": 2},
            {"min_new_tokens": 12, "no_repeat_ngram_size": 2},
        ),
        (
            "translate English to German: no no no no no",
            {"strategy": "beam", "min_steps": 9, "no_repeat_ngram": 1},
            {"num_beams": 4, "min_new_tokens": 9, "no_repeat_ngram_size": 1},
        ),
    ],
)
def test_same_tokens_and_numbers(t5, t5_oracle, text, ours, theirs):
    run = decode(t5, text, **{"max_steps": 30} | ours)
    expected = t5_oracle.generate(torch.tensor([run.source.ids]), **{"max_new_tokens": 30} | theirs)[0].tolist()
    assert [0, *(choice.token for choice in run.path)] == expected
    assert_matches(t5_oracle, run, run.path[-1])


def test_pruned_beams_and_encoder(t5, t5_oracle):
    run = decode(t5, TEXT, strategy="beam")
    pruned = [choice for round_ in run.searches[0].rounds for choice in round_ if choice.fate is Fate.PRUNED]
    assert len(pruned) > 20
    for choice in pruned[::5]:
        expected = assert_matches(t5_oracle, run, choice)
    np.testing.assert_allclose(as_arrays(run)["encoder_attention"], torch.cat(expected.encoder_attentions), atol=1e-4)


def test_branch_and_given_target(t5, t5_oracle):
    decoder = Decoder(decode(t5, TEXT))
    step = decoder.run.path[3].step
    searches = [decoder.take(step, int(step.record.top_ids[1])), decoder.take(step, 31_000)]
    decoder.finish()
    for search in searches:
        assert_matches(t5_oracle, decoder.run, search.best)
    given = decode(t5, TEXT, target="Das Buch habe ich gelesen.")
    assert given.text == "Das Buch habe ich gelesen."
    assert_matches(t5_oracle, given, given.path[-1])


def test_switching_off_a_head_is_zeroing_its_output_columns(t5, t5_oracle):
    oracle = copy.deepcopy(t5_oracle).requires_grad_(False)
    oracle.decoder.block[4].layer[1].EncDecAttention.o.weight[:, 3 * 64 : 4 * 64] = 0
    oracle.decoder.block[1].layer[0].SelfAttention.o.weight[:] = 0
    oracle.encoder.block[2].layer[0].SelfAttention.o.weight[:, :64] = 0
    run = decode(t5, TEXT, ablate=["cross:4:3", "self:1:all", "encoder:2:0"], max_steps=12)
    assert_matches(oracle, run, run.path[-1])
