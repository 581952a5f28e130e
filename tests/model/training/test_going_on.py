"""attnscope train --from"""

import json
import shutil

import pytest
import torch
import torch.nn.functional as F

from attnscope.model import decode, load
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.model.training import saving
from attnscope.model.training.origin import origin_of
from attnscope.model.training.tasks import TASKS
from attnscope.model.training.trainer import Training
from attnscope.visualizer.cli.entry import main

CPU = torch.device("cpu")
YEARS = [(source, target[:4]) for source, target in TASKS["dates"].pairs(600)]


@pytest.fixture
def train(tmp_path):
    def train(origin, *options, pairs=YEARS, into="new"):
        (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
        words = ["train", tmp_path / "pairs.tsv", "--from", origin, "-o", tmp_path / into, "--device", "cpu", *options]
        return main(list(map(str, words)))

    return train


def same_weights(first, second):
    one, other = (load(each, "cpu").model.state_dict() for each in (first, second))
    return all(torch.equal(one[name], other[name]) for name in one)


def steps_of(folder):
    return [each.step for each in load(folder, "cpu").timeline.snapshots]


def test_the_first_loss_is_that_of_the_origin(dates):
    origin, losses = origin_of(dates), []
    for source, target in YEARS[:20]:
        ids = dates.vocabulary.encode(target).ids
        logits = dates.model(torch.tensor([dates.read(source).ids]), torch.tensor([[1, *ids[:-1]]]))
        losses += F.cross_entropy(logits[0], torch.tensor(ids), reduction="none").tolist()
    before = dates.model.embedding.weight.clone()
    training = Training(YEARS[:20], origin.recipe(20).changed(casual=0), CPU, origin=origin)
    training.advance()
    assert training.losses == [pytest.approx(sum(losses) / len(losses), abs=1e-4)]
    assert torch.equal(dates.model.embedding.weight, before)


def test_it_learns_the_new_pairs_and_keeps_the_whole_timeline(train, tmp_path):
    assert train("dates", "--steps", 40, "--set", "snapshots=10") == 0
    new = tmp_path / "new"
    assert decode(load(new, "cpu"), "3 March 2021").text == "2021"
    assert steps_of(new) == [0, 100, 300, 1000, 5000, 5010, 5040]
    assert all(same_weights(f"{new}@{step}", f"dates@{step}") for step in (0, 300, 5000))
    losses = load(new, "cpu").timeline.losses
    assert losses[: len(old := load("dates", "cpu").timeline.losses)] == old and losses[-1][0] == 5040


@pytest.mark.parametrize(
    ("origin", "options", "steps"),
    [
        ("dates@300", [], [0, 100, 300, 302]),
        ("dates@0", ["--seed", 5], [0, 2]),
        ("dates", ["--set", "mistake=no-mask"], [0, 2]),
        ("paper-base:layers=1,width=16,heads=2,feed_forward=16", [], [0, 2]),
    ],
)
def test_any_native_checkpoint_is_a_start_that_can_be_opened_again(train, tmp_path, origin, options, steps):
    assert train(origin, "--steps", 2, "--set", "snapshots=", *options) == 0
    assert steps_of(tmp_path / "new") == steps
    assert same_weights(f"{tmp_path / 'new'}@{steps[-2]}", origin)


def test_a_resumed_one_equals_an_unbroken_one(dates, tmp_path):
    origin = origin_of(dates)
    recipe = origin.recipe(0).changed(steps=6, batch=16)
    broken, whole = (Training(YEARS, recipe, CPU, origin=origin) for _ in range(2))
    for training, steps in [(broken, 3), (whole, 6)]:
        for _ in range(steps):
            training.advance()
    saving.save_training(broken, tmp_path / "new")
    assert saving.resume(tmp_path / "new", YEARS, recipe, CPU, origin_of(load("dates@300", "cpu"))) is None
    resumed = saving.resume(tmp_path / "new", YEARS, recipe, CPU, origin)
    while not resumed.finished:
        resumed.advance()
    torch.testing.assert_close(resumed.weights(), whole.weights(), atol=0, rtol=0)


def test_in_place_needs_overwrite_and_loses_nothing(train, tmp_path, capsys):
    own = shutil.copytree(bundled_folder("dates"), tmp_path / "own")
    assert train(own, "--steps", 2, into="own") != 0
    assert "--overwrite" in capsys.readouterr().err and same_weights(own, "dates")
    assert train(own, "--steps", 2, "--overwrite", into="own") == 0
    assert same_weights(f"{own}@5000", "dates") and not same_weights(own, "dates")


def test_what_it_knew_of_words_is_kept_and_added_to(train, tmp_path, en_de):
    pairs = [(f"The zorblat has {n} legs.", f"Der Zorblat hat {n} Beine.") for n in range(6)]
    assert train("en-de@200", "--steps", 1, "--set", "snapshots=", pairs=pairs) == 0
    new = load(tmp_path / "new", "cpu")
    assert en_de.lexicon.rare_in("The zorblat sat.") == ("zorblat",) and new.lexicon.rare_in("The zorblat sat.") == ()
    assert new.read("THE ZORBLAT SAT.").text == "The zorblat sat."
    assert (new.about.languages, new.lexicon.glossaries) == (("en", "de"), en_de.lexicon.glossaries)


def test_without_the_origins_counts_no_word_is_called_rare(train, tmp_path, pytestconfig):
    assert train(pytestconfig.rootpath / "tests/stored/57fbd09/subwords", "--steps", 1) == 0
    assert json.loads((tmp_path / "new/words.json").read_text(encoding="utf-8"))["counts"] == {}


@pytest.mark.parametrize(
    ("origin", "options", "pairs", "message"),
    [
        ("dates", ["--set", "width=64"], YEARS, "has width = 32"),
        ("dates", [], [("третье марта", "три")], "no tokens for much of this text"),
        ("google-t5/t5-small", [], YEARS, "is neither"),
        ("./nowhere", [], YEARS, "no checkpoint"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_written(
    train, tmp_path, capsys, origin, options, pairs, message
):
    assert train(origin, *options, pairs=pairs) != 0
    assert message in capsys.readouterr().err and not (tmp_path / "new").exists()
