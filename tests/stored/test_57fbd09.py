"""Files that commit 57fbd09 wrote, with what that commit read from them. They must open whole for good."""

import hashlib
import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from attnscope.model import decode, load
from attnscope.model.export.read_run import read_run
from attnscope.model.export.report import as_json
from attnscope.model.export.save_run import save_run
from attnscope.model.formats.weights import seeded_weights
from attnscope.model.transformer.architecture import Architecture
from attnscope.visualizer.cli.entry import main
from attnscope.visualizer.lessons.lesson import read_lesson
from attnscope.visualizer.style.models import worded_summary
from attnscope.visualizer.style.remarks import worded_warnings

FILES = Path(__file__).with_name("57fbd09")
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED["checkpoints"])
def test_a_checkpoint_and_each_snapshot_give_what_they_gave(name):
    run, expected = decode(load(FILES / name, "cpu"), "3 March 2021", target="2021-03"), EXPECTED["checkpoints"][name]
    assert list(run.source.labels) == expected["source"]
    np.testing.assert_allclose([each.log_probability for each in run.path], expected["log_probabilities"], atol=1e-4)


def test_an_unfinished_training_goes_on_as_it_would_have(tmp_path, capsys):
    folder = shutil.copytree(FILES / "unfinished", tmp_path / "model")
    recipe = ["--recipe", str(FILES / "unfinished.toml"), "--device", "cpu"]
    assert main(["train", str(FILES / "pairs.tsv"), "-o", str(folder), *recipe]) == 0
    assert "Resuming from step 12." in capsys.readouterr().err
    training = json.loads((folder / "config.json").read_text(encoding="utf-8"))["training"]
    assert training["snapshots"] == [5, 20]
    np.testing.assert_allclose([loss for _, loss in training["losses"]], EXPECTED["losses"], atol=2e-3)


@pytest.mark.parametrize("name", EXPECTED["runs"])
def test_a_saved_run_opens_whole_and_can_be_saved_again(name, tmp_path):
    first, expected = read_run(FILES / f"{name}.attnrun"), EXPECTED["runs"][name]
    assert (first.tip, first.step) == (first.run.searches[-1].best, 2)
    save_run(first.run, tmp_path / "again.attnrun")
    for run in (first.run, read_run(tmp_path / "again.attnrun").run):
        found, traits = as_json(run), run.checkpoint.traits
        assert [run.text_of(search.best.path()) for search in run.searches] == expected["texts"]
        assert (found["source_tokens"], found["output_tokens"]) == (expected["source"], expected["output"])
        assert worded_summary(traits) == expected["summary"].replace("1 layers", "1 layer")
        assert worded_warnings(traits) == expected["warnings"]
        last_row = run.path[-1].step.record.self_attention[-1, -1]
        np.testing.assert_allclose([each["probability"] for each in found["steps"]], expected["probabilities"], 0, 1e-6)
        np.testing.assert_allclose(last_row, expected["last_self_row"], atol=1e-6)


@pytest.mark.parametrize("name", ["beams", "sampled", "leaking", "prompt", "dates"])
def test_a_saved_run_finds_its_checkpoint_again(user, monkeypatch, name):
    monkeypatch.chdir(FILES)
    if name == "prompt":
        load("distilbert/distilgpt2", "cpu")  # opening a run never downloads
    user.window.documents.open_run(FILES / f"{name}.attnrun")
    run = user.settle().scene.run
    assert run.text == EXPECTED["runs"].get(name, {"texts": ["2021"]})["texts"][0]
    assert run.checkpoint.has_weights


def test_a_lesson_plays_every_card(user):
    lesson = read_lesson(FILES / "lesson.toml")
    user.window.player.play(lesson)
    scene, words = user.settle().scene, user.window.player.words()
    assert (scene.run.settings.top_p, scene.run.settings.hide, scene.heads["self"].layer) == (0.9, (0,), None)
    assert "3 March 2021" in words and not set(words) & set("{}–")
    for card in lesson.cards[1:]:
        user.press("PageDown")
        assert user.window.player.words() == card.view
        assert not [view.pending for view in user.window.views_in_sight() if view.pending]
    assert len(lesson.cards) == 21 and not user.errors


@pytest.mark.parametrize("digest", EXPECTED["seeds"])
def test_a_seed_gives_the_same_weights(digest):
    made = EXPECTED["seeds"][digest]
    weights = seeded_weights(msgspec.convert(made["architecture"], Architecture), made["seed"])
    joined = b"".join(name.encode() + weight.numpy().tobytes() for name, weight in sorted(weights.items()))
    assert hashlib.sha256(joined).hexdigest() == digest
