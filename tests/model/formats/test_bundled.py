import json
import random
import re
import shutil
import unicodedata
from datetime import date

import pytest

from attnscope.model import AttnscopeError, decode, load, untrained
from attnscope.model.checkpoint.catalog import BUNDLED, bundled_folder
from attnscope.model.decoding.batching import translate
from attnscope.model.export.report import as_arrays
from attnscope.model.training.tasks import TASKS
from attnscope.visualizer.style.remarks import worded


@pytest.fixture(scope="module")
def zh_en():
    return load("zh-en", "cpu")


@pytest.mark.parametrize("strategy", ["greedy", "beam"])
def test_the_opening_examples(en_de, zh_en, strategy):
    assert decode(en_de, "The cat sat", strategy=strategy).output_tokens == ["Die", "Katze", "saß", "⟨end⟩"]
    assert decode(en_de, "The cat sat.", strategy=strategy).text == "Die Katze saß."
    run = decode(zh_en, "我爱深度学习", strategy=strategy)
    assert run.text == "I love deep learning"
    assert run.source.labels == (*"我爱深度学习", "⟨end⟩")
    looked_at = [run.source.labels[key] for key in as_arrays(run)["cross_attention"][zh_en.about.cross_head].argmax(-1)]
    assert looked_at[:2] == ["我", "爱"]
    assert looked_at[3] in "学习"


def test_dates_that_it_never_saw(dates):
    pairs = TASKS["dates"].pairs(300, unseen=True)
    assert not {target for _, target in pairs} & {target for _, target in TASKS["dates"].pairs()}
    days = [date.fromisoformat(target) for _, target in pairs]
    texts = [f"{day.day} {day:%B %Y}" for day in days]
    outputs = {index: path for batch in translate(dates, texts, dates.settings()) for index, path in batch.items()}
    right = sum(dates.vocabulary.text([each.token for each in outputs[i]]) == str(day) for i, day in enumerate(days))
    assert right >= 297


def test_sentences_as_people_type_them(en_de, zh_en):
    clean = en_de.read("I don't know the café.").ids
    for typed in [
        "  I  don’t know\u00a0the café .",
        unicodedata.normalize("NFD", "I don't know the café."),
        "Ｉ don´t know the café．\n",
    ]:
        assert en_de.read(typed).ids == clean
    assert zh_en.read(" 你 好 吗？").ids == zh_en.read("你好吗?").ids
    assert decode(en_de, "where is the station").text == "Wo ist der Bahnhof?"


def test_what_a_model_cannot_read_gets_a_hint(en_de, zh_en):
    assert "Cyrillic" in worded(en_de.misfit(en_de.read("Кошка сидела")))
    assert zh_en.misfit(zh_en.read("The cat sat")).values["script"] == "Latin"
    assert zh_en.misfit(zh_en.read("我是Tom")) is en_de.misfit(en_de.read("The cat sat")) is None
    odd = en_de.read("I 🙂 </s>")
    assert "⟨unk 🙂⟩" in odd.labels
    assert odd.ids.count(en_de.vocabulary.end_id) == 1


@pytest.mark.parametrize("name", BUNDLED)
def test_the_timeline_goes_from_untrained_to_final(name):
    final = load(name, "cpu")
    stages, text = final.timeline.snapshots, final.about.examples[0]
    assert stages[0].step == 0
    assert len(stages) >= 3
    target = decode(final, text).text
    totals = [
        decode(load(stage.name, "cpu"), text, target=target).path[-1].total
        for stage in (stages[0], stages[1], stages[-1])
    ]
    assert totals == sorted(set(totals))


def test_they_fit_in_85_megabytes():
    assert (
        sum(path.stat().st_size for name in BUNDLED for path in bundled_folder(name).rglob("*") if path.is_file())
        < 85e6
    )


def test_presets():
    base = load("paper-base", "cpu").model.config
    assert (base.width, base.heads, base.head_width, base.feed_forward, base.decoder_layers) == (512, 8, 64, 2048, 6)
    assert (base.norm_first, base.activation, base.positions) == (False, "relu", "sinusoidal")
    by_name, by_call = load("textbook:layers=2,seed=7", "cpu"), untrained("textbook", layers=2, seed=7, device="cpu")
    totals = [
        decode(each, "我", max_steps=3).path[-1].total for each in (by_name, by_call, load("textbook:layers=2", "cpu"))
    ]
    assert totals[0] == totals[1] != totals[2]
    assert all(by_name.vocabulary.label(token).isascii() for token in range(5, len(by_name.vocabulary)))
    for name, message in [
        ("textbook:heads=5", "split evenly"),
        ("textbook:depth=3", "depth"),
        ("paper-base:width=16384", "the limit is"),
    ]:
        with pytest.raises(AttnscopeError, match=message):
            load(name, "cpu")


def test_a_folder_of_checkpoints_is_a_timeline(tmp_path):
    for step in (1000, 20, 300):
        shutil.copytree(bundled_folder("dates"), tmp_path / f"checkpoint-{step}")
    loaded = load(f"{tmp_path}@300", "cpu")
    assert [stage.step for stage in loaded.timeline.snapshots] == [20, 300, 1000]
    assert loaded.timeline.current == 1


def test_damaged_checkpoints_get_a_message(tmp_path):
    folder, generator = shutil.copytree(bundled_folder("dates"), tmp_path / "dates"), random.Random(0)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 3}))
    with pytest.raises(AttnscopeError, match="format version 3"):
        load(folder, "cpu")

    refused = 0
    for _ in range(150):
        changed = json.loads(json.dumps(config))
        section = generator.choice(
            [changed, changed["architecture"], changed["architecture"], changed["about"], changed["training"]]
        )
        section[generator.choice(list(section))] = generator.choice(
            [None, -1, 0, 1, 7, 2**40, 1.5, "x", [], [9, 9], {}, True]
        )
        (folder / "config.json").write_text(json.dumps(changed))
        try:
            decode(load(folder, "cpu"), "1 May 2000", max_steps=3)
        except AttnscopeError:
            refused += 1
    assert refused > 100

    (folder / "config.json").write_text(json.dumps(config))
    for name in ("tokenizer.json", "model.safetensors", "config.json"):
        (folder / name).write_bytes((folder / name).read_bytes()[:300])
        with pytest.raises(AttnscopeError, match=name):
            load(folder, "cpu")


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("en-de", "I have 37 apples", "Ich habe 37 Äpfel"),
        ("en-de", "Taylor Swift lives in Reykjavik.", "Taylor Swift .* Reykjavik"),
        ("en-de", "We sold the lamp because it was old.", "die Lampe .* weil sie"),
        ("en-de", "We sold the mirror because it was old.", "den Spiegel .* weil er"),
        ("en-de", "I AM HUNGRY. IT IS LATE. WHERE IS THE STATION?", r"Hunger\. .*spät\. Wo ist der Bahnhof"),
        ("zh-en", "张伟有1205本书。", "Zhang Wei has 1205 books"),
        ("zh-en", "小明在圖書館學Python。", "Xiaoming .*Python.* library"),
    ],
)
def test_what_a_class_calls_out(name, text, wanted):
    assert re.search(wanted, decode(load(name, "cpu"), text).text)


def test_tiny_gpt_is_unsure_and_knows_many_people():
    gpt = load("tiny-gpt", "cpu")
    assert decode(gpt, "I want to").path[0].probability < 0.3
    told = [decode(gpt, "Yesterday I talked to", strategy="sample", seed=seed, max_steps=1).text for seed in range(40)]
    assert len({word for word in told if word.istitle()}) > 8
