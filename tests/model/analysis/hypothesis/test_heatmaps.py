import numpy as np
import pytest

from attnscope.model import decode, load
from attnscope.model.analysis.hypothesis.heatmaps import heatmap
from attnscope.model.analysis.hypothesis.hypothesis import Hypothesis
from attnscope.model.analysis.hypothesis.maps import Head, shrink
from attnscope.model.analysis.hypothesis.thumbnails import Thumbnails
from attnscope.model.analysis.hypothesis.words import is_start_or_end, words_of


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


@pytest.fixture(scope="module")
def gpt():
    return load("distilbert/distilgpt2", "cpu")


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("The dog-walkers unhesitatingly don't", ["The", "dog", "-", "walkers", "unhesitatingly", "don't"]),
        ("Привет мир", ["Привет", "мир"]),
        ("今天 我们学习", ["今天", "我们", "学习"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("私は猫が好き", ["私", "は", "猫", "が", "好き"]),
        ("Seán 🙂 3.25\nok", ["Seán", "🙂", "3.25", "↵", "ok"]),
    ],
)
def test_merged_words_are_whole_and_never_see_a_later_one(gpt, prompt, words):
    run = decode(gpt, prompt, target=", antidisestablishmentarianism")
    line, head = Hypothesis(run, run.path[-1]), Head("self", None, None)
    for index in range(len(line)):
        merged = heatmap(line, index, head, line.matrix(head), merge_words=True)
        assert list(merged.columns.labels[: len(words)]) == words
        assert merged.reads == merged.columns.labels
        assert np.array_equal(merged.masked, ~np.tri(*merged.values.shape, dtype=bool))
        assert not np.triu(merged.values, 1).any()
        np.testing.assert_allclose(merged.values.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("labels", "in_letters", "words"),
    [
        ("[CLS] walk ##ing dog ##s , a [SEP]", False, "[CLS] walking dogs , a [SEP]"),
        ("⟨start⟩ walk@@ ing a do@@ g", False, "⟨start⟩ walking a dog"),
        ("walk ing</w> a</w> dog</w>", False, "walking a dog"),
        ("Buch ␣ ·gelesen ⟨unk_🙂⟩ ·s ⟨end⟩", False, "Buch gelesen ⟨unk_🙂⟩ s ⟨end⟩"),
        ("3 ␣ M a y ␣ 2 0 2 1 ⟨end⟩", True, "3 May 2021 ⟨end⟩"),
        ("a b c", False, "a b c"),
    ],
)
def test_each_way_of_marking_pieces(labels, in_letters, words):
    assert [word.label for word in words_of(labels.split(), in_letters)] == words.split()


def test_only_start_and_end_tokens_are_hidden(t5):
    run = decode(t5, "The <extra_id_0> sat", max_steps=3)
    line, head = Hypothesis(run, run.path[-1]), Head("cross", 0, 0)
    assert heatmap(line, 0, head, line.matrix(head), hide_special=True).columns.labels == run.source.labels[:-1]
    assert all(map(is_start_or_end, ["[CLS]", "[SEP]", "⟨s⟩", "</s>", "<sos>", "⟨start/end⟩", "⟨begin_of_text⟩"]))
    assert not any(map(is_start_or_end, ["⟨mask⟩", "[MASK]", "⟨unk x⟩", "⟨pad⟩", "<b>", "end", "⟨E8 BF⟩"]))


def test_merging_words_and_hiding_special_tokens(en_de):
    run = decode(en_de, "The grasshopper sat", target="Der Grashüpfer saß")
    line, head = Hypothesis(run, run.path[-1]), Head("cross", None, None)
    plain = line.matrix(head)
    merged = heatmap(line, len(line) - 1, head, plain, merge_words=True, hide_special=True)
    assert merged.columns.labels == ("The", "grasshopper", "sat")
    assert merged.rows.labels == ("Der", "Grashüpfer", "saß", "⟨end⟩")
    assert plain.shape > (4, 4)
    np.testing.assert_allclose(merged.values[1, 1], plain[1:-2, 1:-2].sum(axis=1).mean(), rtol=1e-5)
    np.testing.assert_allclose(merged.values[0].sum(), 1 - plain[0, -1], rtol=1e-5)
