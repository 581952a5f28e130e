import json
import math
import random
import shutil

import pytest
from epochs import PAIRS, write_epochs
from sacrebleu import sentence_chrf

from attnscope.model import AttnscopeError, compare_sentences, decode, load, score_snapshots
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.model.formats import series
from attnscope.model.formats.trust import needs_download, opens_unasked
from attnscope.model.loading import series_of
from attnscope.model.support.errors import NeedsAdapterError


def timeline_of(folder, names):
    for name in names:
        (folder / name).touch()
    return series_of("adapter.py", str(folder))


@pytest.mark.parametrize(
    ("unit", "files"),
    [
        ("epoch", {"epoch_1.pt": 1, "epoch_2.pt": 2, "epoch_10.pt": 10, "best.pt": None, "last.pt": None}),
        ("epoch", {"epoch=9-step=500.ckpt": 9, "epoch=10-step=550-v1.ckpt": 10, "last-v1.ckpt": None}),
        ("step", {"epoch=0-step=900.ckpt": 900, "epoch=0-step=1000.ckpt": 1000}),
        ("epoch", {"model_e2_loss_3.91.pth": 2, "model_e11_loss_0.52.pth": 11}),
        ("number", {"weights.02-1.95.pt": 2, "weights.10-0.45.pt": 10}),
        ("number", {"t5_v2_9.safetensors": 9, "t5_v2_10.safetensors": 10}),
        ("step", {"iter_500.bin": 500, "iter_2k.bin": 2000, "model_best.pth.tar": None}),
        ("epoch", {"epoch_1.pt": 1, "epoch_2.pt": 2, "epoch_3.pt": 3, "best_epoch_2.pt": None}),
        ("number", {"m_20240101_2300.pt": 1, "m_20240102_0100.pt": 2, "m_20240102_0200.pt": 3}),
        ("number", {"model_best.pt": None, "model_final.pt": None}),
    ],
)
def test_files_are_put_in_the_order_of_their_training(tmp_path, unit, files):
    others = ["optimizer_3.pt", "vocab.pt", "training_args.bin", "notes.txt", ".epoch_4.pt"]
    timeline = timeline_of(tmp_path, [*files, *others])
    assert [(each.file, each.step if each.numbered else None) for each in timeline.snapshots] == list(files.items())
    assert timeline.unit == unit and not timeline.starts_untrained
    shuffled = [str(tmp_path / name) for name in random.Random(1).sample(list(files), len(files))]
    if any(files.values()):
        assert series.in_numeric_order(shuffled) == [str(tmp_path / name) for name in files]


@pytest.mark.parametrize("files", [["encoder.pt", "decoder.pt"], [f"model-0000{n}-of-00002.safetensors" for n in "12"]])
def test_the_parts_of_one_model_are_no_series(tmp_path, files):
    assert not timeline_of(tmp_path, files).snapshots


def test_a_score_in_the_names_is_a_curve(tmp_path):
    names = [f"epoch={n}-loss={9 - n}.5-val_loss={loss}.ckpt" for n, loss in enumerate([2.25, 1.5, 1.75])]
    timeline = timeline_of(tmp_path, names)
    assert timeline.losses == ((0, 9.5), (1, 8.5), (2, 7.5))
    assert (timeline.validation.curve, timeline.validation.best) == (((0, 2.25), (1, 1.5), (2, 1.75)), 1)


def trainers_folder(folder, top=None, config="config.json", **state):
    log = [{"step": 5, "loss": math.nan, "grad_norm": math.inf}]
    for step, loss, bleu in [(20, 2.0, 11.0), (100, 1.0, 12.0), (300, 1.5, 19.0)]:
        log += [{"step": step, "loss": 3 / step}, {"step": step, "eval_loss": loss, "eval_bleu": bleu}]
        (member := folder / f"checkpoint-{step}").mkdir()
        after = [{"step": step, "train_runtime": 1}, {"step": step, "eval_loss": 0.5}]
        (member / "trainer_state.json").write_text(json.dumps({"log_history": log + after} | state))
    weights = "model.safetensors" if config == "config.json" else "adapter_model.safetensors"
    for member in [*folder.iterdir(), *([folder] if top else [])]:
        (member / config).write_text('{"model_type": "gpt2", "base_model_name_or_path": "nobody/nothing"}')
        (member / weights).write_text(top if member == folder else member.name)
    return series_of(str(folder))


def test_a_trainers_log_gives_both_curves_and_the_best(tmp_path):
    timeline = trainers_folder(tmp_path)
    assert timeline.losses == ((20, 0.15), (100, 0.03), (300, 0.01))
    assert (timeline.validation.measure, timeline.validation.values) == ("eval_loss", (2.0, 1.0, 1.5))
    assert (timeline.validation.best, timeline.current) == (1, 2)
    assert series.pick("x", tmp_path, series.models_in(tmp_path), "best")[0].name == "checkpoint-100"


def test_the_measure_is_the_one_that_the_trainer_chose_by(tmp_path):
    validation = trainers_folder(tmp_path, best_metric=19.0, best_model_checkpoint=r"C:\o\checkpoint-300").validation
    assert (validation.measure, validation.rises, validation.best) == ("eval_bleu", True, 2)


@pytest.mark.parametrize("config", ["config.json", "adapter_config.json"])
@pytest.mark.parametrize(
    ("top", "count", "current"), [("more", 4, 3), ("checkpoint-300", 3, 2), ("checkpoint-100", 3, 1)]
)
def test_the_model_at_the_top_is_the_one_that_opens(tmp_path, config, top, count, current):
    timeline = trainers_folder(tmp_path, top, config, best_model_checkpoint="out/checkpoint-100")
    assert (len(timeline.snapshots), timeline.current) == (count, current)
    assert timeline.snapshots[current].name == str(tmp_path)


def test_a_file_never_causes_the_download_of_a_base_model(tmp_path):
    trainers_folder(tmp_path, config="adapter_config.json")
    assert needs_download(f"{tmp_path}@20") and not opens_unasked(str(tmp_path))


def test_a_damaged_log_is_named(tmp_path):
    trainers_folder(tmp_path)
    (tmp_path / "checkpoint-300" / "trainer_state.json").write_text('{"log_history": 3}')
    with pytest.raises(AttnscopeError, match=r"trainer_state\.json"):
        series_of(str(tmp_path))


def test_a_tokenizer_is_only_for_hugging_face_models(tmp_path):
    shutil.copytree(bundled_folder("dates"), tmp_path / "checkpoint-1")
    for name in ("dates", "textbook", tmp_path, "adapter.py"):
        with pytest.raises(AttnscopeError, match="--tokenizer is for a Hugging Face model"):
            load(name, "cpu", tokenizer="x")


def test_a_folder_of_weights_runs_only_through_an_adapter_that_is_named(tmp_path):
    write_epochs(tmp_path)
    shutil.copy(tmp_path / "adapter.py", runs := tmp_path / "runs")
    (runs / "config.json").write_text('{"heads": 4}')
    with pytest.raises(NeedsAdapterError) as needed:
        load(runs)
    assert needed.value.weights == str(runs) and not list(tmp_path.rglob("loaded.txt"))

    adapter = tmp_path / "adapter.py"
    for name, weights in [(adapter, runs), (f"{adapter}@2", runs), (adapter, f"{runs}@best")]:
        assert not opens_unasked(str(name)) and len(load(name, weights=weights).timeline.snapshots) == 4
    assert (tmp_path / "loaded.txt").read_text().split() == ["epoch_10.pt", "epoch_2.pt", "best.pt"]
    with pytest.raises(AttnscopeError, match="It has: 1, 2, 10, best"):
        load(f"{adapter}@3", weights=runs)
    with pytest.raises(AttnscopeError, match="only if --weights is a folder"):
        load(f"{adapter}@2", weights=runs / "best.pt")


def test_every_snapshot_is_scored_past_a_damaged_one(tmp_path):
    losses = write_epochs(tmp_path)
    (tmp_path / "runs" / "epoch_3.pt").write_bytes(b"cut short")
    checkpoint = load(tmp_path / "adapter.py", weights=tmp_path / "runs")
    board = score_snapshots(checkpoint, PAIRS)
    assert {each.snapshot.file: each.loss for each in board.scores if not each.error} == pytest.approx(losses, abs=1e-5)
    assert "damaged" in board.scores[2].error
    assert board.best().snapshot.file == min(losses, key=losses.get) == "epoch_2.pt"
    with pytest.raises(AttnscopeError, match="single sentences"):
        score_snapshots(checkpoint, ["ab"])


def test_the_sentences_that_got_better_and_worse():
    late, early = load("dates", "cpu"), load("dates@100", "cpu")
    texts = ["3 March 2021", "July 20, 1969", "1 May 2000", "9 June 1987"]
    outputs = [(decode(late, text).text, decode(early, text).text) for text in texts]
    pairs = [(text, both[index == 1]) for index, (text, both) in enumerate(zip(texts, outputs))]
    found = compare_sentences(late, early, [*pairs, ("x" * 5000, "too long")])
    assert [each.source for each in found.worse] == [texts[1]] and found.left_out == 1
    assert len(found.better) == sum(a != b for a, b in outputs) - 1 == 3 - found.same > 0
    for each in found.changed:
        scores = [sentence_chrf(text, [each.reference]).score for text in outputs[texts.index(each.source)]]
        assert each.gain == pytest.approx(scores[0] - scores[1])
    assert len(compare_sentences(late, early, texts).different) == len(found.changed)
