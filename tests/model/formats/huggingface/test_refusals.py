"""A model that can't be run exactly is refused, with the reason."""

import json
import pathlib

import pytest
import torch
from safetensors.torch import load_file, save_file

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.support.errors import NeedsAdapterError


def change(path, **options):
    path.write_text(json.dumps(json.loads(path.read_text()) | options))


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("gpt2", {"n_head": 0}, "0 heads"),
        ("gpt2", {"n_embd": "wide"}, "n_embd"),
        ("gpt2", {"n_layer": 1}, r"holds the tensor h\.1\."),
        ("gpt2", {"n_layer": 3}, r"lacks the tensor h\.2\."),
        ("gpt2", {"n_inner": 7}, r"h\.\d\.mlp\.c_.*calls for"),
        ("gpt2", {"tie_word_embeddings": False}, "lacks the tensor lm_head.weight"),
        ("gpt2", {"activation_function": "mish", "n_layer": 1}, r"holds the tensor transformer\.h\.1\."),  # hosted
        ("gpt2", {"activation_function": "mish", "n_layer": 3}, r"lacks the tensor transformer\.h\.2\."),
        ("gpt2", {"activation_function": "mish", "n_inner": 7}, r"h\.\d\.mlp\.c_.*calls for"),
        ("llama", {"quantization_config": {"bits": 4}}, "quantization_config"),
        ("llama", {"num_key_value_heads": 4}, "grouped evenly"),
        ("llama", {"num_key_value_heads": 2}, "k_proj.*calls for"),
        (
            "llama",
            {"hidden_size": 12_288, "intermediate_size": 10**6, "num_hidden_layers": 99},
            "needs 14,.* GB.*only",
        ),
        ("bart", {"architectures": ["BartForSequenceClassification"]}, "nothing to decode"),
        ("gpt2", {"model_type": "bert"}, "encoder-only.*nothing to decode"),
        ("gpt2", {"model_type": "vit"}, "can't write text"),
        ("gpt2", {"model_type": "whisper"}, "pictures or sound"),
        ("gpt2", {"model_type": "next-year"}, "doesn't know"),
        ("t5", {"model_type": None}, "no model_type"),
    ],
)
def test_config(tiny, family, options, message):
    change((folder := tiny(family)) / "config.json", **options)
    with pytest.raises(AttnscopeError, match=message):
        load(folder, "cpu")


@pytest.mark.parametrize(
    ("generation", "message"),
    [
        ({"forced_bos_token_id": 50}, "no token 50"),
        ({"max_length": 2}, "stop at 2"),
    ],
)
def test_generation_settings(tiny, generation, message):
    with pytest.raises(AttnscopeError, match=message):
        decode(load(tiny("gpt2", generation), "cpu"), "the cat sat")


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_cut_short_or_missing(tiny, file):
    path = tiny("llama") / file
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(AttnscopeError, match=f"Can't read .*{file}"):
        load(path.parent, "cpu")
    path.unlink()
    with pytest.raises(AttnscopeError, match=file):
        load(path.parent, "cpu")


def test_whole_numbers_are_not_weights(tiny):
    path = tiny("gpt2") / "model.safetensors"
    save_file({name: weight.to(torch.int8) for name, weight in load_file(path).items()}, path.with_name("new"))
    path.with_name("new").replace(path)
    with pytest.raises(AttnscopeError, match="int8"):
        load(path, "cpu")


def test_a_missing_shard(tiny):
    (path := tiny("gpt2") / "model.safetensors").unlink()
    path.with_name("model.safetensors.index.json").write_text('{"weight_map": {"wte.weight": "part-2.safetensors"}}')
    with pytest.raises(AttnscopeError, match="lacks part-2"):
        load(path.parent, "cpu")


def test_a_pickle_runs_no_code(tiny, tmp_path):
    class Toucher:
        def __reduce__(self):
            return pathlib.Path.touch, (tmp_path / "touched",)

    (path := tiny("gpt2") / "model.safetensors").unlink()
    torch.save({"wte.weight": Toucher()}, path.with_name("pytorch_model.bin"))
    with pytest.raises(AttnscopeError, match="more than tensors"):
        load(path.parent, "cpu")
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize("kind", ["theirs", "gpt2"])
def test_a_repositorys_code_is_never_run(tiny, tmp_path, kind):
    folder = tiny("gpt2", activation_function="mish")
    (folder / "code.py").write_text(f"open({str(tmp_path / 'touched')!r}, 'w')")
    (folder / "custom_generate").mkdir()
    (folder / "custom_generate" / "generate.py").write_text((folder / "code.py").read_text())
    theirs = {"AutoConfig": "code.Config", "AutoModelForCausalLM": "code.Model"}
    change(folder / "config.json", model_type=kind, auto_map=theirs, attn_implementation="somebody/kernel")
    if kind == "gpt2":
        assert [each.kind for each in decode(load(folder, "cpu"), "the").checkpoint.traits.warnings] == ["own code"]
    else:
        with pytest.raises(AttnscopeError, match="never runs"):
            load(folder, "cpu")
    assert not (tmp_path / "touched").exists()


def test_what_an_adapter_can_open(tiny, tmp_path):
    folder = tiny("gpt2")
    (bare := tmp_path / "best.pth").touch()
    with pytest.raises(NeedsAdapterError, match="adapter") as weights:
        load(bare, "cpu")
    assert weights.value.weights == str(bare)
    with pytest.raises(AttnscopeError, match="--weights goes with an adapter"):
        load(folder, "cpu", weights=str(bare))
