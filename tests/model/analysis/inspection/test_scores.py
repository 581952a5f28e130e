"""Scores against sacrebleu, for any script and length."""

import json
import random

import pytest
import sacrebleu

from attnscope.model import decode
from attnscope.model.analysis.inspection.fitting import settings_for
from attnscope.model.analysis.inspection.scores import _text_scores, evaluate
from attnscope.visualizer.cli.entry import main

TINY = ["--set", "width=48", "--set", "feed_forward=96", "--set", "encoder_layers=1", "--set", "decoder_layers=1"]


def test_scores_are_sacrebleus(en_de):
    pairs = [
        ("The dog ran home.", "Der Hund lief nach Hause."),
        ("I don't like green tea at all.", "Ich mag gar keinen grünen Tee."),
    ]
    outputs, references = [decode(en_de, source).text for source, _ in pairs], [[target for _, target in pairs]]
    scores = evaluate(en_de, pairs, en_de.settings(), int)
    assert scores["bleu"] == pytest.approx(sacrebleu.corpus_bleu(outputs, references).score)
    assert scores["chrf"] == pytest.approx(sacrebleu.corpus_chrf(outputs, references).score)


@pytest.mark.parametrize(
    ("reference", "output", "tokenize"),
    [
        ("私は猫が好きです。", "私は犬が好きです。", "char"),
        ("ฉันชอบแมวมาก", "ฉันชอบหมามาก", "char"),
        ("Tom 今天在图书馆看书。", "Tom 昨天在图书馆看书。", "zh"),
        ("나는 오늘 학교에 가서 책을 읽었다.", "나는 오늘 학교에 가서 밥을 먹었다.", "13a"),
    ],
)
def test_each_script_is_split_into_what_it_has_for_words(reference, output, tokenize):
    expected = sacrebleu.corpus_bleu([output], [[reference]], tokenize=tokenize).score
    assert 20 < _text_scores([output], [reference])["bleu"] == pytest.approx(expected)


def test_perfect_short_outputs_score_100():
    assert _text_scores(["cba", "ein Hund"], ["cba", "ein Hund"]) == pytest.approx(
        dict.fromkeys(["bleu", "chrf", "exact"], 100)
    )
    assert _text_scores(["cba", "x"], ["cba", "fed"])["bleu"] == pytest.approx(50)


def test_a_model_that_was_taught_plain_quotation_marks_is_not_held_to_others(en_de):
    output = decode(en_de, source := 'Tom said, "I am tired."').text
    assert output.count('"') == 2
    reference = output.replace('"', "„", 1).replace('"', "“")
    assert evaluate(en_de, [(source, reference)], en_de.settings(), int)["exact"] == 100


def test_a_memorised_file_scores_100_and_cut_outputs_are_counted(tmp_path, capsys):
    long = "".join(random.Random(0).choices("あいうえおかきくけこさしすせそたちつてと", k=150))
    rows = ["one\t私は猫が好きです。", "two\t„2⁵“ は ３２ ？", f"three\t{long}"]
    (pairs := tmp_path / "pairs.tsv").write_text("\n".join(rows), encoding="utf-8")
    training = ["--steps", "300", "--set", "tokens=characters", "--set", "learning_rate=0.01", "--set", "casual=0"]
    assert main(["train", str(pairs), "-o", str(tmp_path / "model"), *TINY, *training]) == 0

    def scores(command, *words):
        capsys.readouterr()
        assert main([command, str(pairs), "-c", str(tmp_path / "model"), "--json", *words]) == 0
        out, err = capsys.readouterr()
        return json.loads(out), err

    for found in (scores("evaluate")[0], scores("inspect")[0]["scores"]):
        assert [found[name] for name in ("bleu", "chrf", "exact", "cut")] == pytest.approx([100, 100, 100, 0])
    found, said = scores("evaluate", "--max-steps", "128")
    assert found["cut"] == 1
    assert "cut at the step limit, which lowers the scores: 1 of 3" in said
    assert "1 of 3" in scores("inspect", "--max-steps", "128")[0]["notes"][-1]


@pytest.mark.parametrize(
    ("source", "target", "options", "prefix"),
    [
        ("The house is wonderful.", "Das Haus ist wunderbar.", {}, "translate English to German: "),
        ("The house is wonderful.", "La maison est merveilleuse.", {}, "translate English to French: "),
        ("The house is wonderful.", "Das Haus ist wunderbar.", {"prefix": ""}, ""),
        ("translate English to German: Thank you.", "Danke.", {}, ""),
    ],
)
def test_t5_gets_the_prefix_that_its_pairs_need(t5, source, target, options, prefix):
    settings, notes = settings_for(t5, [(source, target)], options)
    assert (settings.prefix, len(notes)) == (prefix, bool(prefix))
