import csv
import io
import json

import pytest
from epochs import write_epochs

from attnscope.visualizer.cli.entry import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    def run(words, status=0):
        assert main(words.split()) == status
        return capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    run.losses = write_epochs(tmp_path)
    return run


def test_inspect_scores_a_folder_in_order_and_names_the_best(run):
    result = run("inspect dev.tsv -c adapter.py --weights runs")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [float(row["loss"]) for row in rows] == pytest.approx(list(run.losses.values()), abs=1e-5)
    assert [(row["step"], row["best"]) for row in rows] == [("1", ""), ("2", "best"), ("10", ""), ("", "")]
    assert f"epoch_2.pt (loss {run.losses['epoch_2.pt']:.4g})" in result.err


def test_a_wildcard_is_in_numeric_order_too(run, tmp_path):
    (tmp_path / "adapter.py").write_text("def load(weights): raise ValueError")
    report = json.loads(run("inspect dev.tsv -c adapter.py --weights runs/epoch*.pt --json", 1).out)
    assert [each["weights"][5:] for each in report["checkpoints"]] == list(run.losses)[:3] and not report["best"]


def test_against_other_weights_or_a_snapshot(run):
    found = json.loads(run("evaluate dev.tsv -c adapter.py --weights runs --against @1 --json").out)
    assert found["better"] and all(each["chrf"] > each["other_chrf"] for each in found["better"])
    text = run("evaluate dev.tsv -c adapter.py --weights runs/epoch_1.pt --against runs/epoch_10.pt").out
    assert f"A is worse ({len(found['better'])})" in text and "B: epoch_10.pt" in text


def test_bare_weights_lead_to_a_starter(run, tmp_path):
    assert "adapter.py --weights" in run("decode a -c runs", 1).err
    (tmp_path / "adapter.py").unlink()
    assert "attnscope starter" in run("decode a -c runs/best.pt", 1).err
    assert run("starter runs/epoch_1.pt -o mine.py").out.strip() == str(tmp_path / "mine.py")
    assert "encode_target" in (text := (tmp_path / "mine.py").read_text()) and "epoch_1.pt['model']" in text
    assert "never replaces" in run("starter runs -o mine.py", 1).err
