"""Real weights and real tokenizers against transformers."""

import shutil

import pytest
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

from attnscope.model import AttnscopeError, decode, load
from attnscope.model.formats.huggingface import hub

FLAN, GPT2, SMOL = "google/flan-t5-small", "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
AWKWARD = "Seán said:\n  这是一句中文 🦜 <|endoftext|>ok"


@pytest.fixture(scope="module")
def gpt2():
    return load(GPT2, "cpu")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (FLAN, "translate English to German: The house is wonderful."),
        (GPT2, "When Mary and John went to the store, John gave a drink to"),
        (SMOL, "<|im_start|>user\nWhat is 2+2?<|im_end|>\n<|im_start|>assistant\n"),
    ],
)
def test_same_tokens_and_numbers(oracle_of, same_run, name, text):
    checkpoint, oracle, tokenizer = load(name, "cpu"), oracle_of(name), AutoTokenizer.from_pretrained(name)
    for each in (text, AWKWARD):
        assert list(checkpoint.read(each).ids) == tokenizer(each).input_ids
    same_run(checkpoint, oracle, text, max_steps=8, strategy="beam", beams=3)
    run = same_run(checkpoint, oracle, text, max_steps=8)
    assert run.text == tokenizer.decode([choice.token for choice in run.path], skip_special_tokens=True)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Unbelievably good", ["Un", "·bel", "·iev", "·ably", "good"]),
        ("a  b\nc (d<|endoftext|>e", ["a", "␣", "b", "↵", "c", "␣(", "·d", "⟨end⟩", "e"]),
        ("这是一句", ["这[1/2]", "这[2/2]", "是", "一", "句[1/2]", "句[2/2]"]),
        ("Seán🦜", ["Se", "·án", "🦜[1/3]", "🦜[2/3]", "🦜[3/3]"]),
    ],
)
def test_labels(gpt2, text, labels):
    assert list(gpt2.read(text).labels) == labels


def test_a_byte_by_itself_claims_no_character(gpt2):
    ids = gpt2.read("这").ids
    assert [gpt2.vocabulary.label(token) for token in ids] == ["⟨E8 BF⟩", "⟨99⟩"]
    assert gpt2.vocabulary.labels(ids[:1]) == ["⟨E8 BF⟩"]
    assert gpt2.vocabulary.tokens_for("Paris")[0] == gpt2.read("in Paris").ids[1]


def test_a_start_token_that_is_also_the_end_token(tiny):
    vocabulary = load(tiny("bart"), "cpu").vocabulary
    assert vocabulary.labels([2, 0, 2]) == ["⟨start⟩", "⟨s⟩", "⟨end⟩"]
    assert vocabulary.label(2) == "⟨start/end⟩"
    assert vocabulary.encode_target("the").labels == ("⟨s⟩", "the", "⟨end⟩")


@pytest.mark.parametrize(
    ("prompt", "target", "labels"),
    [("in", "Paris", ["Paris"]), ("in", " Paris", ["Paris"]), ("in\n", "Paris", ["Paris"]), ("in", ", a", [",", "a"])],
)
def test_a_target_continues_the_prompt(gpt2, prompt, target, labels):
    run = decode(gpt2, prompt, target=target)
    assert run.output_tokens == labels
    assert (prompt + run.text).split() == (prompt + (target if target[0] == "," else " " + target)).split()


def test_the_older_tokenizer_files(gpt2, tiny):
    folder = tiny("gpt2", vocab_size=50257, n_embd=6, eos_token_id=50256, bos_token_id=50256, pad_token_id=None)
    (folder / "tokenizer.json").unlink()
    gpt2.vocabulary.theirs.backend_tokenizer.model.save(str(folder))
    assert load(folder, "cpu").read(AWKWARD) == gpt2.read(AWKWARD)


def test_t5s_older_tokenizer_file(tiny):
    folder = tiny("t5", vocab_size=32128, d_model=6, eos_token_id=1, pad_token_id=0, decoder_start_token_id=0)
    (folder / "tokenizer.json").unlink()
    shutil.copy(hf_hub_download(FLAN, "spiece.model"), folder)
    vocabulary, oracle = load(folder, "cpu").vocabulary, AutoTokenizer.from_pretrained(FLAN)
    for text in [AWKWARD, "The <extra_id_0> walks in <extra_id_11> park", "Übermäßig ﬁne."]:
        assert list(ids := vocabulary.encode(text).ids) == oracle(text).input_ids
        assert vocabulary.text(ids) == oracle.decode(list(ids), skip_special_tokens=True)


def test_a_token_without_an_embedding_is_refused_only_when_typed(tiny):
    folder = tiny("gpt2", vocab_size=50256, n_embd=6)
    shutil.copy(hub.fetch(GPT2) / "tokenizer.json", folder)
    checkpoint = load(folder, "cpu")
    assert len(checkpoint.read("fine").ids) == 1
    with pytest.raises(AttnscopeError, match="no embedding"):
        checkpoint.read(AWKWARD)
