import numpy as np

from attnscope.model import decode
from attnscope.model.analysis.heatmaps import Thumbnails, heatmap
from attnscope.model.analysis.line import Line
from attnscope.model.analysis.maps import Head, shrink


def test_shrinking_keeps_every_peak():
    generator = np.random.default_rng(0)
    for _ in range(30):
        matrix = np.zeros(generator.integers(1, 300, 2), np.float32)
        matrix[tuple(generator.integers(matrix.shape))] = 1
        assert shrink(matrix, *generator.integers(1, 40, 2)).sum() == 1


def test_thumbnails_show_no_row_before_its_step():
    generator, thumbnails = np.random.default_rng(0), Thumbnails()
    rows = list(generator.random((50, 2, 3, 70), np.float32))
    for count in (50, 1, 17, 18, 50, 17):
        so_far = np.zeros((2, 3, 50, 70), np.float32)
        so_far[:, :, :count] = np.stack(rows[:count], axis=2)
        np.testing.assert_array_equal(thumbnails.of(rows[:count], (50, 70), (8, 9)), shrink(so_far, 8, 9))


def test_merging_words_and_hiding_special_tokens(en_de):
    run = decode(en_de, "The grasshopper sat", target="Der Grashüpfer saß")
    line, head = Line(run, run.path[-1]), Head("cross", None, None)
    plain = line.matrix(head)
    merged = heatmap(line, len(line) - 1, head, plain, merge_words=True, hide_special=True)
    assert merged.columns.labels == ("The", "grasshopper", "sat")
    assert merged.rows.labels == ("Der", "Grashüpfer", "saß", "⟨end⟩")
    assert plain.shape > (4, 4)
    np.testing.assert_allclose(merged.values[1, 1], plain[1:-2, 1:-2].sum(axis=1).mean(), rtol=1e-5)
    np.testing.assert_allclose(merged.values[0].sum(), 1 - plain[0, -1], rtol=1e-5)
