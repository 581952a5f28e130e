import ast
import os
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from attnscope.model import decode, load
from attnscope.model.export.report import as_arrays
from attnscope.model.probe.starters import starter_for_hub, starter_for_weights
from attnscope.model.support.errors import AdapterError

EXAMPLES = Path(__file__).parents[3] / "examples"


def check_against_transformers(run, oracle):
    arrays = as_arrays(run)
    read = torch.tensor(arrays["output_ids"][None, :-1])
    with torch.no_grad():
        if "source_ids" in arrays:
            given = oracle(torch.tensor(arrays["source_ids"][None]), decoder_input_ids=read, output_attentions=True)
            kinds = {"self": given.decoder_attentions, "cross": given.cross_attentions}
            kinds["encoder"] = given.encoder_attentions
        else:
            given = oracle(read, output_attentions=True)
            kinds = {"self": given.attentions}
    for kind, layers in kinds.items():
        np.testing.assert_allclose(arrays[f"{kind}_attention"], torch.cat(layers), atol=1e-5)
    last = run.path[-1]
    assert last.log_probability == pytest.approx(float(given.logits[0, -1].log_softmax(-1)[last.token]), abs=1e-4)


def test_nn_transformer():
    checkpoint = load(EXAMPLES / "nn_transformer" / "adapter.py")
    run = decode(checkpoint, "a cat", target="tac a")
    assert (run.text, checkpoint.traits.warnings) == ("tac a", ())
    arrays = as_arrays(run)
    net = checkpoint.model.runner.adapter.module
    with torch.no_grad():
        x = net.embed(torch.tensor(arrays["source_ids"][None]))
        _, weights = net.transformer.encoder.layers[0].self_attn(x, x, x, average_attn_weights=False)
    np.testing.assert_allclose(arrays["encoder_attention"][0], weights[0], atol=1e-6)


def test_from_scratch():
    checkpoint = load(EXAMPLES / "from_scratch" / "adapter.py")
    assert checkpoint.traits.warnings == ()
    arrays = as_arrays(decode(checkpoint, "one two three", strategy="beam", min_steps=3, max_steps=4))
    exposed = [layer.cross.weights for layer in checkpoint.model.runner.adapter.module.decoder]
    np.testing.assert_allclose(arrays["cross_attention"], torch.cat(exposed), atol=1e-6)


def test_hugging_face(t5_oracle):
    file = EXAMPLES / "hugging_face" / "adapter.py"
    assert ast.dump(ast.parse(file.read_text("utf-8"))) == ast.dump(ast.parse(starter_for_hub("google-t5/t5-small")))
    checkpoint = load(file)
    run = decode(checkpoint, "translate English to German: Thank you.")
    assert (run.text, checkpoint.traits.warnings) == ("Vielen Dank.", ())
    check_against_transformers(run, t5_oracle)


SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4}
HALVES = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("qwen2", SIZES | {"num_key_value_heads": 2, "intermediate_size": 16}),
        ("gpt_neox", SIZES | {"intermediate_size": 16}),
        ("bloom", SIZES),
        ("gpt2", SIZES | {"max_position_embeddings": 16}),
        ("pegasus", {"d_model": 16} | {f"{a}coder_{b}": size for a in ("en", "de") for b, size in HALVES.items()}),
    ],
)
def test_the_hub_starter_works_as_written(tmp_path, family, options):
    folder = tmp_path / "it's a $model"
    ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
    config = transformers.AutoConfig.for_model(family, vocab_size=20, initializer_range=0.3, **ids, **options)
    auto = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    torch.manual_seed(0)
    oracle = auto.from_config(config, attn_implementation="eager").eval()
    oracle.save_pretrained(folder)
    pieces = ["<pad>", "<s>", "</s>", "<unk>", *"abcdefghĠ"]
    tokenizer = Tokenizer(models.BPE({piece: token for token, piece in enumerate(pieces)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)

    (file := tmp_path / "adapter.py").write_text(starter_for_hub(str(folder)), "utf-8")
    checkpoint = load(file)
    assert checkpoint.traits.warnings == ()
    assert checkpoint.traits.key_value_heads == options.get("num_key_value_heads", checkpoint.traits.heads["self"][1])
    check_against_transformers(decode(checkpoint, "abc", min_steps=3, max_steps=3), oracle)


def test_the_weights_starter_says_what_to_fill_in_and_then_works(tmp_path):
    weights = tmp_path / ("'''$name.pt" if os.name == "nt" else "'''\"$name.pt")
    (file := tmp_path / "adapter.py").write_text(starter := starter_for_weights(str(weights)))
    with pytest.raises(AdapterError, match="Fill in build"):
        load(file)

    (tmp_path / "mine.py").write_text((EXAMPLES / "nn_transformer" / "adapter.py").read_text())
    state = load(tmp_path / "mine.py").model.runner.adapter.module.state_dict()
    state["generator.bias"][2] = 50
    torch.save(state, weights)
    file.write_text(starter.replace("    raise NotImpl", "    import mine; return mine.Seq2Seq()  # "))
    assert decode(load(file), "hello").output_tokens == ["⟨end⟩"]
