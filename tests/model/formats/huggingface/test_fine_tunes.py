"""What a training leaves behind: LoRAs, folders with no tokenizer, and the names of wrapped modules."""

import json
import shutil

import peft
import pytest
import torch
from parity import TEXT, same_run
from safetensors.torch import load_file, save_file

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.formats.huggingface.sources import needs_network
from attnscope.model.support.errors import NeedsTokenizerError

HOSTED = {"activation_function": "mish"}


def change(path, **options):
    path.write_text(json.dumps(json.loads(path.read_text()) | options))


def rename(path, how):
    save_file({how(name): each.clone() for name, each in load_file(path).items()}, path.with_name("new"))
    path.with_name("new").replace(path)


def trained_lora(base, folder, **options):
    model = peft.get_peft_model(base, peft.LoraConfig(r=2, **options)).eval()
    with torch.no_grad():
        for weight in filter(lambda each: each.requires_grad, model.parameters()):
            weight += 0.2 * torch.randn_like(weight)
    model.save_pretrained(folder)
    return model.base_model.model  # not merged


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("family", "shape", "options"),
    [
        ("llama", {}, {"target_modules": "all-linear", "use_dora": True}),
        ("t5", {}, {"task_type": "SEQ_2_SEQ_LM", "use_rslora": True}),
        ("gpt2", HOSTED, {}),
        ("llama", {"tie_word_embeddings": True}, {"target_modules": ["q_proj", "embed_tokens"]}),
        ("llama", {"tie_word_embeddings": True}, {"modules_to_save": ["lm_head"]}),
    ],
)
def test_a_lora(tiny, oracle_of, tmp_path, family, shape, options):
    base = tiny(family, **shape)
    oracle = trained_lora(oracle_of(base), tmp_path / "out" / "lora", **options)
    run = same_run(load(tmp_path / "out" / "lora", "cpu"), oracle, TEXT, max_steps=4)
    assert run.checkpoint.traits.engine == (shape != HOSTED)
    assert run.path[-1].total != pytest.approx(decode(load(base, "cpu"), TEXT, max_steps=4).path[-1].total, abs=1e-3)


@pytest.mark.filterwarnings("ignore")
def test_a_lora_with_more_tokens_than_its_base(tiny, oracle_of, tmp_path):
    (base := oracle_of(tiny("llama"))).resize_token_embeddings(53, mean_resizing=False)
    oracle = trained_lora(base, tmp_path / "lora")
    assert same_run(load(tmp_path / "lora", "cpu"), oracle, TEXT, max_steps=3).checkpoint.output_size == 53


def test_where_a_loras_base_is(tiny, oracle_of, tmp_path):
    trained_lora(oracle_of(tiny("llama")), folder := tmp_path / "out" / "lora")
    rename(folder / "adapter_model.safetensors", lambda name: f"_orig_mod.{name}")
    change(config := folder / "adapter_config.json", base_model_name_or_path="./llama")  # as the training saw it
    assert not needs_network(folder)
    assert load(folder, "cpu").traits.engine
    change(config, base_model_name_or_path="somebody/never-fetched")
    assert needs_network(folder)
    for options, message in [
        ({"base_model_name_or_path": "/content/drive/base"}, "LoRA for “/content/drive/base”"),
        ({"base_model_name_or_path": "llama", "r": 3}, "lora_A.*calls for"),
        ({"r": 2, "target_modules": ["q_proj"]}, "holds the tensor .*v_proj"),
        ({"task_type": "SEQ_CLS"}, "nothing to decode"),
    ]:
        change(config, **options)
        with pytest.raises(AttnscopeError, match=message):
            load(folder, "cpu")


@pytest.mark.parametrize("shape", [{}, HOSTED])
def test_names_of_wrapped_modules(tiny, oracle_of, shape):
    oracle = oracle_of(folder := tiny("gpt2", **shape))
    rename(folder / "model.safetensors", lambda name: "module._orig_mod." + name.replace("h.1.", "h.1._orig_mod."))
    same_run(load(folder, "cpu"), oracle, TEXT, max_steps=3)


def test_files_that_were_edited_by_hand(tiny, oracle_of, tmp_path):
    oracle = trained_lora(oracle_of(base := tiny("llama")), lora := tmp_path / "out" / "lora")
    (base / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    change(base / "config.json", time_step_limit=[0, float("inf")])
    for path in [*base.glob("*.json"), lora / "adapter_config.json"]:
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    same_run(load(lora, "cpu"), oracle, TEXT, max_steps=3)


def test_finding_a_tokenizer(tiny, tmp_path):
    base, folder = tiny("gpt2"), tmp_path / "out" / "checkpoint-5"
    shutil.copytree(base, folder, ignore=shutil.ignore_patterns("tokenizer*"))
    ids = load(base, "cpu").read(TEXT).ids
    with pytest.raises(NeedsTokenizerError, match="--tokenizer"):
        load(folder, "cpu")
    assert load(folder, "cpu", tokenizer=base).read(TEXT).ids == ids
    with pytest.raises(NeedsTokenizerError, match="no tokenizer in"):
        load(folder, "cpu", tokenizer=tmp_path / "out")

    (card := folder.parent / "README.md").write_text(f"---\nbase_model: {base}\n---\n")
    assert load(folder, "cpu").read(TEXT).ids == ids
    card.unlink()
    shutil.copy(base / "tokenizer.json", folder.parent)
    assert load(folder, "cpu").read(TEXT).ids == ids
