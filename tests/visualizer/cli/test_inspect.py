import csv
import io
import json
import runpy
from pathlib import Path

import pytest
import torch

from attnscope.visualizer.cli.entry import main

REVERSER = str(Path(__file__).parents[2] / "model" / "analysis" / "reverser.py")


@pytest.fixture
def inspect(capsys):
    def run(*words, status=0):
        assert main(["inspect", *map(str, words), "--device", "cpu"]) == status
        return capsys.readouterr()

    return run


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_json_with_no_file(inspect):
    report = strict_json(inspect("-c", "dates", "--json").out)
    assert report["findings"] == [] and report["scores"] is None
    best = max((each for each in report["heads"] if each["kind"] == "cross"), key=lambda each: each["alignment"])
    assert report["alignment_head"] == {"layer": best["layer"], "head": best["head"]}
    assert len(report["heads"]) == 36 and report["sampled"]["importance"] == report["sentences"]


def test_a_mistake_applies_and_is_explained(inspect):
    text = inspect("-c", "dates", "--mistake", "zero-mask", "--max-steps", 12).out
    assert "future-leak" in text and "likely cause" in text and "see: step" in text


def test_files_of_pairs_and_of_sentences_even_after_the_checkpoint(inspect, tmp_path):
    (pairs := tmp_path / "a.tsv").write_text("3 March 2021\t2021-03-03\nJuly 20, 1969\twrong\n")
    (sentences := tmp_path / "a.txt").write_text("July 20, 1969\nMay 1, 2000\n")
    scores = strict_json(inspect("-c", "dates", pairs, "--json").out)["scores"]
    assert scores["exact"] == 50 and [each["output"] for each in scores["worst"]] == ["1969-07-20"]
    assert "BLEU" in inspect(pairs, "-c", "dates").out
    report = strict_json(inspect(sentences, "-c", "dates", "--json").out)
    assert (report["sentences"], report["scores"]) == (2, None)


def test_many_checkpoints_go_on_past_a_failure(inspect):
    result = inspect("-c", "dates@0", "=missing", "dates", "--max-steps", 30, status=1)
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["checkpoint"] for row in rows] == ["dates@0", "'=missing", "dates"]
    assert "flat-attention" in rows[0]["findings"] and "no checkpoint" in rows[1]["error"]
    assert rows[2]["findings"] == rows[2]["error"] == ""
    assert "1 of 3" in result.err


def test_one_adapter_with_many_weight_files(inspect, tmp_path):
    weights = runpy.run_path(REVERSER)["trained"](0)
    torch.save({"weights": weights, "fault": "no-mask"}, leaky := tmp_path / "leaky.pt")
    (corrupt := tmp_path / "corrupt.pt").write_text("not weights")
    torch.save({"weights": weights | {"output.bias": weights["output.bias"] * torch.nan}}, nan := tmp_path / "nan.pt")
    table = tmp_path / "report.csv"
    result = inspect("-c", REVERSER, "--weights", leaky, corrupt, nan, "--csv", table, "--json", status=1)
    rows = list(csv.DictReader(io.StringIO(table.read_text(encoding="utf-8-sig"))))
    assert "future-leak" in rows[0]["findings"] and rows[1]["error"] and "not-finite" in rows[2]["findings"]
    assert [each["weights"] for each in strict_json(result.out)["checkpoints"]] == [row["weights"] for row in rows]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.tsv"], "absent.tsv is missing"),
        (["-c", "dates", "--target", "x"], "file of pairs"),
        (["-c", "dates", "--ablate", "cross:9:0"], "layers 0 to 2"),
        (["--csv", "absent/report.csv"], "no folder"),
        (["-c", "a.py", "b.py", "--weights", "c.pt"], "one adapter"),
    ],
)
def test_bad_arguments(inspect, words, message):
    assert message in inspect(*words, status=1).err
