import json
import random

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.hypothesis.hypothesis import Hypothesis
from attnscope.model.analysis.hypothesis.tree import lay_out
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.decoding.run import Fate
from attnscope.model.export.read_run import read_run, revive
from attnscope.model.export.report import as_arrays, as_json
from attnscope.model.export.save_run import save_run


def branched(run):
    decoder = Decoder(run)
    decoder.take(run.path[1].step, int(run.path[1].step.record.top_ids[9]))
    return decoder.finish()


def described(run):
    return [
        (
            place,
            each.fate,
            each.by_user,
            each.total,
            each.draw_probability,
            Hypothesis(run, each).labels,
            run.text_of(each.path()),
        )
        for each, place in lay_out(run).places.items()
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"strategy": "beam"},
        {"strategy": "sample", "top_k": 5},
        {"mistake": "no-mask", "target": "Die Katze"},
        {"mistake": "cross-to-decoder"},
        {"mistake": "no-mask", "strategy": "beam"},
    ],
)
def test_a_run_comes_back_whole(en_de, tmp_path, options):
    run = branched(decode(en_de, "The =1+1 <b>cat 🙂", max_steps=9, **options))
    save_run(run, tmp_path / "run", run.searches[1].best, 2)
    opened, tip, step, _ = read_run(tmp_path / "run")
    assert not opened.checkpoint.has_weights
    assert (opened.settings, tip, step) == (run.settings, opened.searches[1].best, 2)
    assert as_json(opened) == as_json(run)
    assert described(opened) == described(run)
    for name, array in as_arrays(run, run.searches[1].best.path()).items():
        np.testing.assert_array_equal(array, as_arrays(opened, opened.searches[1].best.path())[name])
    save_run(opened, tmp_path / "again")
    assert revive(read_run(tmp_path / "again")[0], en_de)


def test_a_prompt_comes_back_too(tmp_path):
    run = decode(load("distilbert/distilgpt2", "cpu"), "Seán said 这是", max_steps=5)
    save_run(run, tmp_path / "run")
    opened = read_run(tmp_path / "run")[0]
    assert described(opened)[-1] == described(run)[-1]
    np.testing.assert_array_equal(as_arrays(opened)["self_attention"], as_arrays(run)["self_attention"])


def test_pruned_beams_keep_the_labels_of_their_place(tmp_path):
    run = decode(load("distilbert/distilgpt2", "cpu"), "Roses are red,\n", strategy="beam", max_steps=5)
    save_run(run, tmp_path / "run")

    def pruned(run):
        return [run.labels_of(each.path())[-1] for each in lay_out(run).places if each.fate is Fate.PRUNED]

    assert pruned(read_run(tmp_path / "run").run) == pruned(run)


def test_candidates_at_the_start_of_a_line():
    run = decode(load("distilbert/distilgpt2", "cpu"), "One.\n", target="The end")
    first, (bare, spaced) = run.path[0].step, run.checkpoint.read("The The").ids
    assert [run.label(bare, first), run.label(spaced, first)] == [run.output_tokens[0], "␣The"] == ["The", "␣The"]
    assert run.label(bare, run.path[1].step) == "·The"


@pytest.mark.parametrize(
    "options",
    [
        {"cache_window": 2, "cache_sinks": 1, "strategy": "beam", "hide": [0, 2]},
        {"evict": [1], "target": "2021-05-03"},
        {"mistake": "upside-down-mask"},
        {"mistake": "upside-down-mask", "target": "2021-05-03"},
    ],
)
def test_version_3_gets_its_masks_from_its_settings(dates, tmp_path, options):
    run = branched(decode(dates, "3 May 2021", max_steps=6, **options))
    save_run(run, path := tmp_path / "run")
    with safe_open(path, "np") as file:
        notes = file.metadata() | {"version": "3"}
        arrays = {name: file.get_tensor(name).copy() for name in file.keys() if "masked" not in name}  # noqa: SIM118
    save_file(arrays, path, notes)

    def masks(run):
        return [{kind: mask.tolist() for kind, mask in each.step.record.masked.items()} for each in lay_out(run).places]

    assert any(masks(run))
    assert masks(read_run(path).run) == masks(run)


def test_only_the_same_weights_make_it_live_again(dates, tmp_path):
    run = decode(dates, "3 March 2021")
    save_run(run, tmp_path / "run")
    opened, nudged = read_run(tmp_path / "run")[0], load("dates", "cpu")
    assert described(branched(revive(opened, nudged))) == described(branched(run))
    nudged.model.embedding.weight.data.view(-1)[0] += 1e-6
    assert revive(opened, nudged) is None
    save_run(decode(load("textbook", "cpu"), "我", max_steps=3), tmp_path / "run")
    assert revive(read_run(tmp_path / "run").run, load("textbook:seed=0", "cpu"))
    assert revive(read_run(tmp_path / "run").run, load("textbook:activation=silu", "cpu")) is None  # the same weights


def test_damaged_files_get_a_message(dates, tmp_path):
    path, generator = tmp_path / "run", random.Random(0)
    save_run(decode(dates, "3 May 2021", strategy="beam", beams=2, max_steps=3), path)
    with safe_open(path, "np") as file:
        notes, arrays = file.metadata(), {name: file.get_tensor(name).copy() for name in file.keys()}  # noqa: SIM118
    for damaged in (b"", path.read_bytes()[:-5], b"\x80\x04pickle"):
        path.write_bytes(damaged)
        with pytest.raises(AttnscopeError, match="damaged"):
            read_run(path)
    save_file(arrays, path, notes | {"version": "5"})
    with pytest.raises(AttnscopeError, match="newer attnscope"):
        read_run(path)

    refused = 0
    for _ in range(500):
        header = holder = json.loads(notes["run"])
        while True:
            key = generator.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and generator.random() < 0.9):
                break
            holder = holder[key]
        holder[key] = generator.choice([None, -1, 0, 1, 3, 10**9, "x", [], True])
        save_file(arrays, path, notes | {"run": json.dumps(header)})
        try:
            run = read_run(path)[0]
        except AttnscopeError:
            refused += 1
        else:  # whatever opens must be fit to show
            assert described(run)
            assert as_json(run)["steps"]
    assert refused > 300
