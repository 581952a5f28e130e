import numpy as np
import pytest

from attnscope.model import decode
from attnscope.model.analysis.hypothesis.heads import (
    alignment_rows,
    alignment_scores,
    best_head,
    measure_rows,
    pick_heads,
)
from attnscope.model.analysis.hypothesis.maps import rows_along, stack
from attnscope.model.analysis.inspection.survey import LABELS, refine_heads, survey_heads
from attnscope.model.support.progress import finish
from attnscope.visualizer.style.reports import label_definition

PAIRS = [("3 March 2021", "2021-03-03"), ("Thursday, 9 November 1989", "1989-11-09"), ("July 20, 1969", "1969-07")]


@pytest.fixture(scope="module")
def survey(dates):
    return finish(survey_heads(dates, PAIRS))


def forced(checkpoint, pairs, **options):
    return [decode(checkpoint, source, target=target, **options) for source, target in pairs]


def loss(runs):
    return -np.mean([choice.log_probability for run in runs for choice in run.path])


def test_measures_of_known_patterns():
    even = np.tril(np.ones((6, 6))) / np.arange(1, 7)[:, None]
    previous, sink = np.eye(6)[[0, 0, 1, 2, 3, 4]], np.eye(6)[[0] * 6]
    rows = measure_rows("self", np.array([[previous, np.eye(6), sink, even]], np.float32), (), causal=True)
    means = {name: np.nanmean(each[0], axis=-1) for name, each in rows.items()}
    share = np.mean([1 / 3, 1 / 4, 1 / 5, 1 / 6])
    np.testing.assert_allclose(means["sharpness"], [1, 1, 1, 0], atol=1e-6)
    np.testing.assert_allclose(means["previous"], [1, 0, 0, share], atol=1e-6)
    np.testing.assert_allclose(means["itself"], [0, 1, 0, share], atol=1e-6)
    np.testing.assert_allclose(means["sink"], [0, 0, 1, share], atol=1e-6)


def test_alignment_prefers_the_predicted_word_to_a_sharper_head_on_the_word_just_read():
    order = [2, 0, 3, 1, 4]
    aligned, lagging, sink = 0.6 * np.eye(6)[order] + 0.4 / 6, np.eye(6)[[5, *order[:-1]]], np.eye(6)[[5] * 5]
    scores = alignment_scores(np.array([[lagging, sink], [np.full((5, 6), 1 / 6), aligned]], np.float32))
    assert best_head(scores) == (1, 1)
    assert scores[1, 1] > 0.9 and scores[0, 1] == scores[1, 0] == 0


def test_t5_opens_on_a_head_that_matches_human_alignments(t5):
    # tests/benchmarks/alignment.py finds these within 5 points of the best alignment error rate.
    good = {(4, 3), (5, 5)}
    assert finish(refine_heads(t5))["cross"] in good
    assert pick_heads(decode(t5, "translate English to German: The house is wonderful."))["cross"] in good


def test_picking_survives_one_step_and_one_token(dates):
    assert pick_heads(decode(dates, "1", max_steps=1)).keys() == {"self", "cross"}


def test_batched_measures_equal_those_of_single_runs(dates, survey):
    runs = forced(dates, PAIRS)
    on_end = [row[..., -1] for run in runs for row in rows_along(run, run.path, "cross")]
    on_previous = [row[..., -2] for run in runs for row in rows_along(run, run.path, "self")[2:]]
    np.testing.assert_allclose(survey.grids["cross"]["sink"], np.mean(on_end, axis=0), atol=1e-4)
    np.testing.assert_allclose(survey.grids["self"]["previous"], np.mean(on_previous, axis=0), atol=1e-4)


@pytest.mark.parametrize("kind", ["self", "cross", "encoder"])
def test_importance_is_the_loss_that_ablating_adds(dates, survey, reverser, kind):
    words = [("abcd", "dcba"), ("jihgf", "fghij")]
    adapted = reverser()
    for checkpoint, pairs, result in [(dates, PAIRS, survey), (adapted, words, finish(survey_heads(adapted, words)))]:
        grid = result.grids[kind]["importance"]
        layer, head = best_head(np.abs(grid))
        added = loss(forced(checkpoint, pairs, ablate=f"{kind}:{layer}:{head}")) - loss(forced(checkpoint, pairs))
        assert added != 0
        assert grid[layer, head] == pytest.approx(added, rel=1e-2, abs=1e-5)


def test_a_head_that_is_already_off_is_unused(dates, survey):
    layer, head = best_head(survey.grids["self"]["importance"])
    ablated = finish(survey_heads(dates, PAIRS, dates.settings(ablate=f"self:{layer}:{head}")))
    for result, unused in [(survey, False), (ablated, True)]:
        (report,) = (each for each in result.heads if (each.kind, each.layer, each.head) == ("self", layer, head))
        assert ("unused" in report.labels) == unused


def test_a_reversers_alignment_head_points_at_the_mirrored_letter(reverser):
    checkpoint = reverser(targets=False)
    result = finish(survey_heads(checkpoint))
    run = decode(checkpoint, "abcdef")
    assert stack(rows_along(run, run.path, "cross"))[result.alignment_head].argmax(-1)[:6].tolist() == [
        5,
        4,
        3,
        2,
        1,
        0,
    ]
    assert "alignment" in {each.label for each in result.heads}


def test_best_sentences_open_on_the_row_that_shows_the_measure(dates):
    result = finish(survey_heads(dates, PAIRS * 2))
    report = next(each for each in result.heads if each.label == "alignment")
    assert sorted(each.link.source for each in report.best) == sorted(source for source, _ in PAIRS)  # none twice
    for showcase in report.best:
        run = decode(dates, showcase.link.source, target=showcase.link.target)
        rows = alignment_rows(stack(rows_along(run, run.path, "cross")))[report.layer, report.head]
        assert rows[showcase.link.step - 1] == pytest.approx(rows.max(), abs=1e-4)
        assert showcase.value == pytest.approx(rows.mean(), abs=1e-4)


def test_a_large_file_is_sampled_for_importance_only(dates):
    result = finish(survey_heads(dates, [(f"{day} May {year}", "1") for day in range(1, 11) for year in range(10)]))
    assert (result.sentences, result.importance_sentences) == (100, 64)
    assert all(len(each.best) in (0, 5) for each in result.heads)


def test_the_table_has_a_row_for_every_head(survey):
    header, *rows = survey.rows()
    assert len(rows) == 3 * 3 * 4 and {len(row) for row in rows} == {len(header)}
    assert all("{" not in label_definition(label) for label in LABELS)
