"""A model's own generation settings that have no option on the command line."""

import json

import pytest

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.analysis.hypothesis.caveats import caveats
from attnscope.visualizer.style.remarks import worded

TEXT = "the cat sat on the old mat"
MOST = list(range(5, 50))


@pytest.mark.parametrize(
    ("family", "own"),
    [
        ("gpt2", {"begin_suppress_tokens": [*MOST, 900]}),
        ("bart", {"begin_suppress_tokens": MOST, "forced_bos_token_id": 7}),
        ("bart", {"encoder_no_repeat_ngram_size": 1}),
        ("gpt2", {"encoder_no_repeat_ngram_size": 1}),
    ],
)
def test_the_same_as_generate(tiny, oracle_of, same_run, family, own):
    folder = tiny(family, own)
    checkpoint, oracle, text = (
        load(folder, "cpu"),
        oracle_of(folder),
        "the cat sat on a dog she k has read twice, old book",
    )
    for strategy in ("greedy", "beam"):
        run = same_run(checkpoint, oracle, text, strategy=strategy, max_steps=8)
    unruled = decode(checkpoint, text, strategy="beam", max_steps=8, banned_first=(), no_source_ngram=0)
    assert run.output_tokens != unruled.output_tokens


def test_a_setting_that_is_lacking_is_told_with_each_run(tiny):
    checkpoint = load(tiny("gpt2", {"typical_p": 0.5, "temperature": 1e-6, "eta_cutoff": 0}), "cpu")
    (told,) = map(worded, caveats(decode(checkpoint, TEXT, min_steps=2, max_steps=2)))
    assert told.endswith("temperature = 1e-06, typical_p = 0.5") and checkpoint.settings().temperature == 0.01
    assert not caveats(decode(checkpoint, TEXT, target="the dog"))


@pytest.mark.parametrize("text", ["{", "[]", json.dumps({"max_length": "long"}), json.dumps({"top_p": [1]})])
def test_a_damaged_file_is_named(tiny, text):
    ((folder := tiny("gpt2")) / "generation_config.json").write_text(text)
    with pytest.raises(AttnscopeError, match=r"generation_config\.json"):
        load(folder, "cpu")
