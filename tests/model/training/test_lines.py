"""Training a decoder-only model."""

import json
import math

import pytest
import torch
import torch.nn.functional as F

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.training.pairs.reader import read_lines
from attnscope.model.training.tasks import TASKS
from attnscope.model.training.trainer import Training
from attnscope.visualizer.cli.entry import main

STORIES = TASKS["stories"]
LINES = [line for _, line in STORIES.pairs(2000)]


def surprises(checkpoint, line):
    """In nats, of each token of the line and of its end."""
    ids = checkpoint.vocabulary.tokenizer.encode(line).ids
    return F.cross_entropy(checkpoint.model(torch.tensor([[1, *ids[:-1]]]))[0], torch.tensor(ids), reduction="none")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lines")
    (folder / "lines.txt").write_text("\n".join(LINES), encoding="utf-8")
    shape = ["encoder_layers=0", "decoder_layers=2", "width=32", "feed_forward=64", "batch=32", "learning_rate=0.01"]
    words = ["train", str(folder / "lines.txt"), "-o", str(folder / "gpt"), "--steps", "200", "--device", "cpu"]
    assert main([*words, *(word for each in shape for word in ("--set", each))]) == 0
    return folder


def test_the_loss_is_the_cross_entropy_of_each_line_alone():
    training = Training(STORIES.pairs(20), STORIES.recipe, torch.device("cpu"))
    losses = torch.cat([surprises(training.publish("before"), line) for line in LINES[:20]])
    training.advance()
    assert training.losses == [pytest.approx(losses.mean().item(), abs=1e-4)]


def test_a_prompt_is_the_start_of_a_line_and_the_output_its_rest(folder):
    run = decode(load(folder / "gpt", "cpu"), " Anna found a red hat ")
    assert run.source.labels == ("⟨start⟩", "Anna", "found", "a", "red", "hat")
    assert run.text.startswith(", and now it is") and run.output_tokens[-1] == "⟨end⟩"
    assert decode(run.checkpoint, "Anna found").text.startswith(" a ")
    assert decode(run.checkpoint, "Anna found", target="a red hat, and").output_tokens == [
        "a",
        "red",
        "hat",
        ",",
        "and",
    ]


def test_evaluate_gives_bits_a_character(folder, capsys):
    (folder / "few.txt").write_text("\n".join([*LINES[:30], "Anna"]), encoding="utf-8")
    assert main(["evaluate", str(folder / "few.txt"), "-c", str(folder / "gpt"), "--json", "--device", "cpu"]) == 0
    checkpoint = load(folder / "gpt", "cpu")
    nats = sum(surprises(checkpoint, line)[1:-1].sum().item() for line in LINES[:30])
    bits = nats / math.log(2) / sum(len(line) - line.index(" ") for line in LINES[:30])
    assert json.loads(capsys.readouterr().out) == {"bits_per_character": pytest.approx(bits, abs=1e-4), "lines": 30}


def test_it_can_go_on(folder):
    words = ["train", str(folder / "lines.txt"), "--from", str(folder / "gpt"), "-o", str(folder / "more")]
    assert main([*words, "--steps", "2", "--device", "cpu"]) == 0
    assert load(folder / "more", "cpu").timeline.snapshots[-1].step == 202


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffYes, I do.\r\n\r\nx -> y\r\nOne\ttab\r\n"),
        ("a.csv", '"Yes, I do."\nx -> y\nOne tab\n'),
        ("a.jsonl", '{"text": "Yes, I do."}\n{"text": "x -> y"}\n{"text": "One tab"}\n'),
    ],
)
def test_lines_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert [line for _, line in read_lines(tmp_path / name).pairs] == ["Yes, I do.", "x -> y", "One tab"]


def test_a_table_is_not_taken_for_lines(tmp_path):
    (tmp_path / "a.tsv").write_text("Hi\tHallo\nBye\tTschüss\n", encoding="utf-8")
    with pytest.raises(AttnscopeError, match="is a table"):
        read_lines(tmp_path / "a.tsv")
