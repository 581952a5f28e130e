import numpy as np
import pytest

from attnscope.model import decode, load
from attnscope.model.analysis.compare import compare_runs, first_divergence
from attnscope.model.analysis.hypothesis.maps import rows_along, stack
from attnscope.model.decoding.passes import log_probabilities_at
from attnscope.model.support.progress import finish
from attnscope.visualizer.style.remarks import worded

DATE = "3 March 2021"


def test_a_run_does_not_differ_from_itself(dates):
    result = finish(compare_runs(decode(dates, DATE), decode(dates, DATE, strategy="beam")))
    assert result.first.diverges_at is None
    assert not result.no_difference and result.divergence.max() < 1e-6
    assert all(not difference.any() for difference in result.differences.values())


def test_two_snapshots_along_the_first_output(dates):
    early = load("dates@0", "cpu")
    first = decode(dates, DATE)
    result = finish(compare_runs(first, decode(early, DATE, max_steps=5)))
    second = decode(early, DATE, target=first.text)
    for index, choices in enumerate(zip(first.path, second.path)):
        p, q = (np.exp(log_probabilities_at(*each)) for each in zip((first, second), (c.step for c in choices)))
        expected = sum((x * np.log2(np.maximum(x, 1e-30) / ((p + q) / 2))).sum() for x in (p, q)) / 2
        assert result.divergence[index] == pytest.approx(expected, abs=1e-4)
        assert result.second.target_probabilities[index] == pytest.approx(choices[1].probability, abs=1e-5)
        assert result.first.other_probabilities[index, 0] == pytest.approx(q[p.argmax()], abs=1e-5)
    a, b = (stack(rows_along(run, run.path, "cross")) for run in (first, second))
    np.testing.assert_allclose(result.differences["cross"], b - a, atol=1e-4)


def test_two_sentences_of_different_lengths(dates):
    result = finish(compare_runs(decode(dates, DATE), decode(dates, "3 May 2021")))
    assert (result.first.diverges_at, result.second.diverges_at) == (7, 7)  # 2021-03 and 2021-05
    assert result.divergence.argmax() == 6
    assert result.differences.keys() == {"self"}
    assert "13 against 11" in worded(result.no_difference["cross"])


def test_each_side_keeps_its_what_ifs_under_a_given_target(dates):
    result = finish(compare_runs(decode(dates, DATE), decode(dates, DATE, mistake="no-mask", max_steps=3), "1999"))
    assert result.first.target_labels == (*"1999", "⟨end⟩")
    assert not np.triu(result.first.attention["self"], 1).any() and np.triu(result.second.attention["self"], 1).any()


def test_different_vocabularies_go_side_by_side(dates, en_de):
    first, second = decode(dates, DATE, target="2021-03"), decode(en_de, DATE, target="2021-04")
    result = finish(compare_runs(first, second))
    assert result.divergence is None and not result.differences
    assert "vocabularies" in worded(result.no_difference["self"])
    assert [run.output_tokens[step - 1][-1] for run, step in zip((first, second), first_divergence(first, second))] == [
        "3",
        "4",
    ]


def test_different_shapes_have_a_divergence_but_no_difference_map():
    runs = [decode(load(f"textbook:layers={layers}", "cpu"), "你好", max_steps=3) for layers in (1, 2)]
    result = finish(compare_runs(*runs))
    assert len(result.divergence) == 3
    assert "1 × 4 against 2 × 4" in worded(result.no_difference["cross"])


def test_an_adapter_that_cannot_follow_a_target_keeps_its_own_output(dates, reverser):
    result = finish(compare_runs(decode(dates, DATE), decode(reverser(targets=False), "abc")))
    assert result.second.target_labels[:3] == tuple("cba")
    assert "encode_target" in worded(result.no_divergence)
