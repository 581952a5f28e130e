"""Each kind of tokenizer gives AutoTokenizer's ids and text, and labels that can be read."""

import json

import pytest
import transformers
from small_models import sentence_pieces
from tokenizers import Tokenizer, models, pre_tokenizers

from attnscope.model import AttnscopeError
from attnscope.model.formats.huggingface.text_side import read_text_side
from attnscope.visualizer.style.remarks import worded

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "##s", "sat", ","]
MERGES = "#version: 0.2\nt h\nth e</w>\nc a\nca t\n"


def numbered(*pieces):
    return json.dumps({piece: index for index, piece in enumerate(pieces)})


# The model's type, the tokenizer's options and files, a text, and its labels.
KINDS = {
    "bytes": ("t5", {"tokenizer_class": "ByT5Tokenizer"}, {}, "a é", "a ␣ é[1/2] é[2/2] ⟨end⟩"),
    "word pieces": (
        "bart",
        {"tokenizer_class": "BertTokenizer"},
        {"vocab.txt": "\n".join(WORDS)},
        "The cats, 猫",
        "⟨CLS⟩ the cat ·s , ⟨unk 猫⟩ ⟨SEP⟩",
    ),
    "word pieces in Python": (
        "bart",
        {"tokenizer_class": "ProphetNetTokenizer", "x_sep_token": "[MASK]"},
        {"prophetnet.tokenizer": "\n".join(WORDS)},
        "the cats",
        "the cat ·s ⟨SEP⟩",
    ),
    "sentencepiece with a start token": (
        "llama",
        {"add_bos_token": True, "added_tokens_decoder": {"290": {"content": "<|tool|>", "special": True}}},
        {"tokenizer.model": lambda: sentence_pieces("bpe", byte_fallback=True, vocab_size=290)},
        "the é<|tool|>",
        "⟨start⟩ the ␣ ·é[1/2] ·é[2/2] ⟨tool⟩",
    ),
    "sentencepiece without one": (
        "llama",
        {"add_bos_token": False},
        {"tokenizer.model": lambda: sentence_pieces("bpe")},
        "the",
        "the",
    ),
    "marks on words' ends": (
        "openai-gpt",
        {},
        {
            "vocab.json": numbered("<unk>", *"thecas", "th", "ca", "cat", "the</w>", "e</w>", "s</w>"),
            "merges.txt": MERGES,
        },
        "the cats the",
        "the cat ·s the",
    ),
    "marks on pieces that go on": (
        "ctrl",
        {},
        {"vocab.json": numbered("<unk>", "the", "cat@@", "s"), "merges.txt": MERGES},
        "the cats the",
        "the cat ·s the",
    ),
}


def read(folder, kind, options, files, rows=400):
    for name, content in files.items():
        (folder / name).write_bytes(content() if callable(content) else content.encode())
    if options is not None:
        (folder / "tokenizer_config.json").write_text(json.dumps(options))
    ends = {"eos_token_id": 399} if kind == "bart" else {}
    config = transformers.AutoConfig.for_model(kind, decoder_start_token_id=399, **ends)
    config.save_pretrained(folder)
    return read_text_side("mine", folder, folder, config, (rows, rows))


@pytest.mark.parametrize("name", KINDS)
def test_ids_text_and_labels(tmp_path, capfd, name):
    *made_of, text, labels = KINDS[name]
    side = read(tmp_path, *made_of)
    assert " ".join(side.source_vocabulary.encode(text).labels) == labels
    assert capfd.readouterr() == ("", "")
    oracle = transformers.AutoTokenizer.from_pretrained(tmp_path)
    for each in (text, " Seán  said:\n\t这 🦜 </s>ok", "cat " * 600):
        assert list(side.source_vocabulary.encode(each).ids) == oracle(each).input_ids
        assert list(ids := side.vocabulary.encode_target(each).ids) == oracle(text_target=each).input_ids
        assert side.vocabulary.text([*ids, 398]) == oracle.decode(list(ids), skip_special_tokens=True)
    assert all(map(side.vocabulary.label, range(400)))


@pytest.mark.parametrize(
    ("kind", "options", "files", "message"),
    [
        *((kind, None, {}, "mine lacks its tokenizer") for kind in ("t5", "llama", "gpt2", "mbart", "marian", "gemma")),
        ("bart", {"tokenizer_class": "BertTokenizer"}, {}, "lacks its tokenizer: tokenizer.json, or vocab.txt"),
        ("gpt2", {}, {"vocab.json": numbered(*"abc")}, "merges"),
        ("t5", {}, {"spiece.model": "damaged"}, r"Can't read .*spiece\.model: it is no SentencePiece model"),
        ("gpt2", {}, {"tokenizer.json": "{"}, r"Can't read .*tokenizer\.json"),
        ("gpt2", [], {}, r"Can't read .*tokenizer_config\.json"),
        ("bart", {"tokenizer_class": "BertTokenizer"}, {"vocab.txt": "\n".join(map(str, range(500)))}, "beyond"),
    ],
)
def test_refusals(tmp_path, kind, options, files, message):
    with pytest.raises(AttnscopeError, match=message):
        read(tmp_path, kind, options, files)


def test_a_lone_tokenizer_file_is_used_as_it_is_even_with_no_unknown_token(tmp_path):
    backend = Tokenizer(models.WordLevel({"the": 0, "cat": 1}))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    vocabulary = read(tmp_path, "t5", None, {"tokenizer.json": backend.to_str()}).source_vocabulary
    assert vocabulary.encode("cat the").ids == (1, 0)
    with pytest.raises(AttnscopeError, match="can't read this text"):
        vocabulary.encode("dog")


def test_a_start_token_that_transformers_leaves_out_is_told(tmp_path):
    kind, options, files, *_ = KINDS["sentencepiece without one"]
    read(tmp_path, kind, options, files).vocabulary.theirs.save_pretrained(tmp_path)
    assert not read(tmp_path, kind, options, {}).vocabulary.caveats
    vocabulary = read(tmp_path, kind, {"add_bos_token": True, "bos_token": "<s>"}, {}).vocabulary
    assert list(vocabulary.encode("the").ids) == transformers.AutoTokenizer.from_pretrained(tmp_path)("the").input_ids
    assert "add_bos_token" in worded(*vocabulary.caveats)


def test_a_repositorys_own_tokenizer_is_never_run(tmp_path):
    options = {"tokenizer_class": "Mine", "auto_map": {"AutoTokenizer": ["mine.Mine", None]}}
    with pytest.raises(AttnscopeError, match="needs code"):
        read(tmp_path, "llama", options, {"mine.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert not (tmp_path / "ran").exists()
