"""Each family and config option against transformers, on tiny random models."""

import json

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import MarianTokenizer

from attnscope.model import decode, load
from attnscope.model.checkpoint.speed import MANY_ROWS
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.decoding.passes import replay
from attnscope.model.export.report import as_json
from attnscope.model.transformer.tap import Site
from attnscope.visualizer.style.models import own_settings

TEXT = "the cat ran to the old book"
LLAMA3 = {"rope_type": "llama3", "rope_theta": 100.0, "factor": 8.0, "original_max_position_embeddings": 40}
LLAMA3 |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("t5", {"num_decoder_layers": 1, "relative_attention_num_buckets": 8, "relative_attention_max_distance": 6}),
        ("t5", {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False, "layer_norm_epsilon": 0.1}),
        ("t5", {"feed_forward_proj": "gated-silu"}),
        ("bart", {}),
        ("bart", {"scale_embedding": True, "activation_function": "relu", "tie_word_embeddings": False}),
        ("marian", {"scale_embedding": True, "activation_function": "swish"}),
        ("marian", {"share_encoder_decoder_embeddings": False, "decoder_vocab_size": 31}),
        ("marian", {"d_model": 21, "tie_word_embeddings": False}),
        ("gpt2", {}),
        ("gpt2", {"n_inner": 20, "activation_function": "gelu_fast", "scale_attn_weights": False}),
        ("gpt2", {"tie_word_embeddings": False, "layer_norm_epsilon": 0.1, "reorder_and_upcast_attn": True}),
        ("llama", {}),
        ("llama", {"num_key_value_heads": 2, "tie_word_embeddings": True, "attention_bias": True, "head_dim": 10}),
        ("llama", {"num_key_value_heads": 1, "mlp_bias": True, "hidden_act": "gelu_pytorch_tanh", "rms_norm_eps": 0.1}),
        ("llama", {"rope_parameters": {"rope_type": "linear", "factor": 3.0, "rope_theta": 50.0}}),
        ("llama", {"rope_parameters": LLAMA3}),
    ],
)
def test_config_options(tiny, oracle_of, same_run, family, options):
    folder = tiny(family, **options)
    checkpoint, oracle = load(folder, "cpu"), oracle_of(folder)
    same_run(checkpoint, oracle, TEXT, max_steps=8)
    same_run(checkpoint, oracle, TEXT, max_steps=8, strategy="beam")


@pytest.mark.parametrize("prompt", ["the", TEXT])
@pytest.mark.parametrize(("family", "options"), [("gpt2", {}), ("llama", {"num_key_value_heads": 2})])
def test_decoder_only_without_cache_with_target_and_branches(
    tiny, oracle_of, same_run, same_numbers, family, options, prompt
):
    folder = tiny(family, **options)
    checkpoint, oracle = load(folder, "cpu"), oracle_of(folder)
    same_run(checkpoint, oracle, prompt, max_steps=6, no_cache=True, strategy="beam")

    given = decode(checkpoint, prompt, target="sat on a mat")
    assert given.text == " sat on a mat"
    same_numbers(oracle, given)

    decoder = Decoder(decode(checkpoint, prompt, min_steps=6, max_steps=6, strategy="beam"))
    searches = [decoder.take(decoder.run.path[step].step, 30) for step in (0, 3)]
    decoder.finish()
    for choice in [*(search.best for search in searches), *decoder.run.searches[0].rounds[3]]:
        same_numbers(oracle, decoder.run, choice.path())


def test_grouped_and_rotated_taps_are_what_transformers_caches(tiny, oracle_of):
    folder = tiny("llama", num_key_value_heads=2)
    run, seen = decode(load(folder, "cpu"), TEXT, min_steps=3, max_steps=3), {}
    replay(run, run.path[-1].step, lambda site, name, value: seen.setdefault((site, name), value))
    read = run.read_in_pass(run.path[-1].step)
    cached = oracle_of(folder)(torch.tensor([read])).cache.layers
    site = Site("decoder", "self", 1)
    torch.testing.assert_close(seen[site, "keys"], cached[1].keys, atol=1e-4, rtol=0)
    torch.testing.assert_close(seen[site, "values"], cached[1].values, atol=1e-4, rtol=0)
    torch.testing.assert_close(seen[site, "scores"][0, 4], seen[site, "queries"][0, 4] @ seen[site, "keys"][0, 1].T)
    assert seen[site, "unrotated_queries"][:, :, 0].equal(seen[site, "queries"][:, :, 0])
    size = sum(layer.keys.nbytes + layer.values.nbytes for layer in cached)
    assert as_json(run)["steps"][-1]["cache_bytes"] == {"self": size, "cross": 0}
    assert run.checkpoint.traits.heads == {"self": (2, 6)}

    still = decode(run.checkpoint, TEXT, mistake="no-positions", max_steps=1)
    seen.clear()
    replay(still, still.path[0].step, lambda site, name, value: seen.setdefault((site, name), value))
    assert seen[site, "unrotated_queries"].equal(seen[site, "queries"])


@pytest.mark.parametrize("family", ["bart", "llama"])
@pytest.mark.parametrize(
    "generation",
    [
        {"forced_bos_token_id": 7, "forced_eos_token_id": 2, "min_length": 16, "max_length": 16},
        {"eos_token_id": list(range(2, 50, 4)), "min_length": 14, "num_beams": 3},
        {"bad_words_ids": [[a, b] for a in range(50) for b in range(a % 2, 50, 2)] + [[2], [5]]},
        {"suppress_tokens": list(range(3, 50, 2)), "renormalize_logits": True, "no_repeat_ngram_size": 2},
        {"min_new_tokens": 5, "max_new_tokens": 7, "eos_token_id": list(range(2, 50, 2))},
    ],
)
def test_own_generation_settings(tiny, oracle_of, same_run, family, generation):
    folder = tiny(family, {"max_length": 20} | generation)
    checkpoint, oracle = load(folder, "cpu"), oracle_of(folder)
    for strategy in ("greedy", "beam"):
        same_run(checkpoint, oracle, TEXT, strategy=strategy)


def test_each_way_of_stopping_early(tiny, oracle_of, same_run):
    lengths = []
    for stopping in (True, False, "never"):
        own = {"early_stopping": stopping, "eos_token_id": list(range(2, 50, 4)), "length_penalty": 3.0}
        folder = tiny("llama", own)
        lengths.append(len(same_run(load(folder, "cpu"), oracle_of(folder), "the", strategy="beam", max_steps=30).path))
    assert lengths[0] < lengths[1] < lengths[2]


def test_forced_tokens_are_marked_and_shown(tiny):
    checkpoint = load(tiny("bart", {"forced_bos_token_id": 0, "min_length": 9, "do_sample": True}), "cpu")
    assert checkpoint.settings().strategy == "greedy"
    assert own_settings(checkpoint) == [
        "first token forced: ⟨s⟩",
        "last token forced at the limit: ⟨end⟩",
        "at least 8 tokens before the end",
    ]
    path = decode(checkpoint, TEXT, max_steps=4, strategy="sample").path
    assert [choice.forced for choice in path] == [True, False, False, True]
    assert path[0].total == 0 > path[0].log_probability


def test_the_users_limit_beats_one_that_counts_the_prompt(tiny):
    checkpoint = load(tiny("gpt2", {"max_length": 3}), "cpu")
    assert len(decode(checkpoint, TEXT, min_steps=9, max_steps=9).path) == 9


def test_older_configs(tiny, oracle_of, same_run):
    """Generation settings in config.json, and rope_theta beside rope_scaling."""
    folder = tiny("llama")
    (folder / "generation_config.json").unlink()
    config = json.loads((folder / "config.json").read_text())
    del config["rope_parameters"]
    config |= {"rope_theta": 30, "rope_scaling": {"type": "linear", "factor": 2.0}, "no_repeat_ngram_size": 1}
    (folder / "config.json").write_text(json.dumps(config))
    assert same_run(load(folder, "cpu"), oracle_of(folder), TEXT, max_steps=8).settings.no_repeat_ngram == 1


@pytest.mark.parametrize(
    ("family", "form", "dtype"),
    [
        ("llama", "shards", torch.bfloat16),
        ("gpt2", "base", torch.float64),
        ("bart", "base", torch.float32),
        ("t5", "bin", torch.float32),
        ("marian", "bin", torch.float16),  # its rounded sinusoids are stored too
        ("marian", "bin", torch.float32),
    ],
)
def test_ways_of_storing(tiny, oracle_of, same_run, family, form, dtype):
    folder = tiny(family)
    model = oracle_of(folder).to(dtype)
    (folder / "model.safetensors").unlink()
    if form == "bin":
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    else:
        (model.base_model if form == "base" else model).save_pretrained(folder, max_shard_size="10KB")
    checkpoint = load(folder, "cpu")
    assert checkpoint.model.config.tied_output == (family != "llama")
    same_run(checkpoint, oracle_of(folder), TEXT, max_steps=5)


def test_a_stored_output_matrix_is_used_whatever_the_config_says(tiny, oracle_of, same_run):
    path = tiny("t5") / "model.safetensors"
    save_file(load_file(path) | {"lm_head.weight": torch.randn(50, 24)}, path.with_name("new"), {"format": "pt"})
    path.with_name("new").replace(path)
    same_run(load(path, "cpu"), oracle_of(path.parent), TEXT, max_steps=5)


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("shared", [True, False])
def test_marian_has_a_tokenizer_for_each_language(tiny, shared):
    folder = tiny("marian", share_encoder_decoder_embeddings=shared)
    checkpoint, oracle = load(folder, "cpu"), MarianTokenizer.from_pretrained(folder)
    for text in [TEXT, ">>de<< she  sat", "ｔｈｅ 猫 sat", "a</s>dog"]:
        assert list(checkpoint.read(text).ids) == oracle(text).input_ids
    assert checkpoint.read("the 猫").unknown == ("猫",)
    target = checkpoint.vocabulary.encode_target("das alte Haus")
    assert list(target.ids) == oracle(text_target="das alte Haus").input_ids
    assert checkpoint.vocabulary.text(target.ids) == "das alte Haus"


def test_a_long_prompt(tiny, oracle_of, same_run):
    folder = tiny("llama", num_key_value_heads=3)
    run = same_run(load(folder, "cpu"), oracle_of(folder), " ".join([TEXT] * 30), max_steps=2, tolerance=5e-4)
    assert len(run.lead) > MANY_ROWS


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"add_bos_token": True},
        {"add_bos_token": True, "bos_token": {"content": "<s>", "__type": "AddedToken"}, "add_prefix_space": True},
        {"add_eos_token": True},
    ],
)
def test_the_older_tokenizer_files_give_transformers_ids(tiny, options):
    folder = tiny("gpt2")
    Tokenizer.from_file(str(folder / "tokenizer.json")).model.save(str(folder))
    (folder / "tokenizer.json").unlink()
    special = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(special | options))
    expected = transformers.AutoTokenizer.from_pretrained(folder)("the cat sat").input_ids
    assert list(load(folder, "cpu").read("the cat sat").ids) == expected
