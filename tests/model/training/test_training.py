import math
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.inspection.scores import evaluate
from attnscope.model.checkpoint.catalog import BUNDLED
from attnscope.model.training import saving
from attnscope.model.training.folder import beside, claimed
from attnscope.model.training.recipe import Recipe, read_recipe
from attnscope.model.training.tasks import TASKS
from attnscope.model.training.trainer import DivergedError, Training
from attnscope.model.training.vocabularies import learn_vocabularies

CPU = torch.device("cpu")
PAIRS = [pair for pair in TASKS["reverse"].pairs(4000) if len(pair[0]) <= 4]
RECIPE = TASKS["reverse"].recipe.changed(
    encoder_layers=1, decoder_layers=1, steps=20, batch=32, dropout=0.1, consistency=1
)


def trained(recipe=RECIPE, steps=None):
    training = Training(PAIRS, recipe, CPU)
    for _ in range(steps or recipe.steps):
        training.advance()
    return training


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_loss_is_the_cross_entropy_of_each_pair_alone():
    training = Training(PAIRS[:20], RECIPE.changed(dropout=0, casual=0, label_smoothing=0.1), CPU)
    before, losses = training.publish("before"), []
    for source, target in PAIRS[:20]:
        ids = before.vocabulary.encode(target).ids
        encoded = before.model.encode(torch.tensor([before.read(source).ids]))
        logits = before.model.decode(torch.tensor([[before.vocabulary.start_id, *ids[:-1]]]), encoded)
        losses += F.cross_entropy(logits[0], torch.tensor(ids), reduction="none").tolist()
    training.advance()
    assert training.losses == [pytest.approx(sum(losses) / len(losses), abs=1e-4)]


def test_it_learns_and_a_leaking_mask_only_seems_to():
    recipe = RECIPE.changed(steps=350, dropout=0, consistency=0, learning_rate=0.01)
    sound, leaking = trained(recipe), trained(recipe.changed(mistake="no-mask"))
    unseen = [pair for pair in TASKS["reverse"].pairs(400, unseen=True) if len(pair[0]) <= 4]
    exact = [
        evaluate(each, unseen, each.settings(max_steps=8), int)["exact"]
        for each in (sound.publish("a"), leaking.publish("b"))
    ]
    assert exact[0] > 80
    assert exact[1] < exact[0]
    assert leaking.losses[-1] < 0.5


def test_a_resumed_training_equals_an_unbroken_one(tmp_path):
    saving.save_training(trained(steps=8), tmp_path / "model")
    assert saving.resume(tmp_path / "model", PAIRS[1:], RECIPE, CPU) is None
    resumed, whole = saving.resume(tmp_path / "model", PAIRS, RECIPE, CPU), trained()
    while not resumed.finished:
        resumed.advance()
    torch.testing.assert_close(resumed.weights(), whole.weights(), atol=0, rtol=0)
    saving.save_training(resumed, tmp_path / "model", replace=True)
    assert not (tmp_path / "model" / saving.RESUME).exists()
    loaded = load(tmp_path / "model", "cpu")
    assert [stage.step for stage in loaded.timeline.snapshots] == [0, 2, 6, 20]
    assert (
        decode(loaded, "abc", max_steps=4).path[-1].total
        == decode(whole.publish("a"), "abc", max_steps=4).path[-1].total
    )


def test_saving_never_destroys_anything(tmp_path, monkeypatch):
    folder, training = tmp_path / "model", trained(steps=3)
    saving.save_training(training, folder)
    (folder / "snapshots" / "notes.txt").write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(saving.OccupiedError):
        saving.save_training(training, folder)
    with pytest.raises(AttnscopeError, match="not an attnscope checkpoint"):
        saving.save_training(training, tmp_path, replace=True)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    training.advance()
    with monkeypatch.context() as patch, pytest.raises(AttnscopeError, match="No space left"):
        patch.setattr("os.fsync", full_disk)
        saving.save_training(training, folder, replace=True)
    assert files_in(tmp_path) == before
    saving.save_training(training, folder, replace=True)
    assert (folder / "snapshots" / "notes.txt").read_text() == "mine"
    assert load(folder, "cpu").timeline.snapshots[-1].step == 4


def test_a_nan_loss_leaves_the_last_good_weights():
    training = Training(PAIRS, RECIPE.changed(learning_rate=1e25, warmup=0), CPU)
    history = [training.weights()]
    with pytest.raises(DivergedError, match="last good weights"):
        while not training.finished:
            training.advance()
            history.append(training.weights())
    torch.testing.assert_close(training.weights(), history[training.step])
    assert math.isfinite(decode(training.publish("a"), "abc", max_steps=2).path[-1].total)


@pytest.mark.parametrize("kind", ["subwords", "characters"])
@pytest.mark.parametrize("shared", [True, False])
def test_targets_are_spelled_as_the_pairs_spell_them_and_sources_are_tidied(kind, shared):
    targets = [
        *("你好，世界！", "Tom 是 学生。", "私は猫が好きです。", "„Geh“ – sagte er … 2⁵ ½ ﬁ", "Ça va ? Oui\u202f!"),
        *("می\u200cخواهم", "a  b\nc", "ＡＢＣ１２３　ｱ", "e\u0301 👩\u200d💻", *["<s> <unk> </s>"] * 9),
    ]
    pairs = [("It's 2⁵, not 25.", target) for target in targets]
    source, target = learn_vocabularies(pairs, RECIPE.changed(tokens=kind, shared_vocabulary=shared))
    assert [target.text(target.encode(text).ids) for text in targets] == targets
    assert source.encode(" It’s  2⁵ ，not ２５。").ids == source.encode("It's 2⁵,not 25.").ids
    assert source.encode("2⁵").ids != source.encode("25").ids


def test_a_refused_rename_is_tried_again_and_never_costs_the_new_weights(tmp_path, monkeypatch):
    folder, training, real = tmp_path / "model", trained(steps=3), Path.replace
    saving.save_training(training, folder)
    (folder / "mine.txt").write_text("mine")
    monkeypatch.setattr("attnscope.model.support.files.RENAME_PAUSES", (0, 0))

    def refuse(which, times):
        calls = []

        def replace(path, to):
            calls.append(path)
            if which <= len(calls) < which + times:
                raise PermissionError(13, "Access is denied")
            return real(path, to)

        monkeypatch.setattr(Path, "replace", replace)
        training.advance()
        return calls

    calls = refuse(0, 0)
    saving.save_training(training, folder, replace=True)
    for which in range(1, len(calls) + 1):  # each of a save's renames, once
        refuse(which, 1)
        saving.save_training(training, folder, replace=True)
        assert load(folder, "cpu").timeline.snapshots[-1].step == training.step
    for which in (len(calls) - 2, len(calls) - 1):  # the old folder's and the new one's, for good
        training = trained(steps=4 + which % 2)
        refuse(which, 99)
        with pytest.raises(AttnscopeError, match="The new checkpoint is safe in") as raised:
            saving.save_training(training, folder, replace=True)
        assert str(beside(folder, "new")) in str(raised.value)
        monkeypatch.setattr(Path, "replace", real)
        with claimed(folder):
            assert load(folder, "cpu").timeline.snapshots[-1].step == training.step
    assert (folder / "mine.txt").read_text() == "mine"
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_read_only_checkpoint_is_not_replaced(tmp_path):
    saving.save_training(training := trained(steps=1), tmp_path / "model")
    (tmp_path / "model" / "model.safetensors").chmod(0o444)
    with pytest.raises(AttnscopeError, match="read-only"):
        saving.save_training(training, tmp_path / "model", replace=True)


@pytest.mark.parametrize("name", BUNDLED)
def test_recipes_describe_the_bundled_models(name, pytestconfig):
    paths = sorted((pytestconfig.rootpath / "recipes").glob(f"{name}.*toml"), key=lambda path: len(path.name))
    (recipe, *later), checkpoint = (Recipe().changed(**read_recipe(path)) for path in paths), load(name, "cpu")
    assert recipe.architecture(len(checkpoint.source_vocabulary), len(checkpoint.vocabulary)) == checkpoint.model.config
    steps = sorted({0, *recipe.snapshots, recipe.steps, recipe.steps + sum(each.steps for each in later)})
    assert [stage.step for stage in checkpoint.timeline.snapshots] == steps
    assert checkpoint.about.languages == recipe.languages
    for path in recipe.extra_pairs:
        with open(path, encoding="utf-8") as file:  # noqa: PTH123
            sources = {line.split("\t")[0].lower().rstrip(".。?？") for line in file}
        assert not sources & {example.lower().rstrip(".。?？") for example in recipe.examples}
