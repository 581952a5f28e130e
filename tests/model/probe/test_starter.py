import argparse
import ast
import collections
import importlib.util
import json
import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from attnscope.model import AttnscopeError, decode, load, read_saved, read_state, write_starter
from attnscope.model.analysis.inspection.corpus import read_corpus
from attnscope.model.analysis.inspection.symptoms import unknown_tokens
from attnscope.model.formats.tensor_sizes import Sizes, sizes_of
from attnscope.model.support.errors import AdapterError
from attnscope.model.support.progress import finish

WORDS = ["<pad>", "<unk>", "<bos>", "<eos>", "one", "two", "three"]
WORTE = ["<pad>", "<bos>", "<eos>", "eins", "zwei", "drei", "vier", "fünf", "<unk>"]
GUARD = 'import pathlib\npathlib.Path(__file__).with_name("imported").touch()\n'
TRANSLATOR = """
import torch
from torch import nn

class PositionalEncoding(nn.Module):
    def __init__(self, width, length):
        super().__init__()
        self.register_buffer("pe", torch.randn(length, 1, width))

    def forward(self, x):
        return x + self.pe[: x.shape[1], 0]

class Translator(nn.Module):
    def __init__(self, src_vocab_size, tgt_vocab_size, d_model, nhead, num_encoder_layers, num_decoder_layers,
                 dim_feedforward=2048, max_len=5000, dropout=0.1):
        super().__init__()
        self.transformer = nn.Transformer(d_model, nhead, num_encoder_layers, num_decoder_layers, dim_feedforward,
                                          batch_first=True)
        self.generator = nn.Linear(d_model, tgt_vocab_size)
        self.tgt_emb = nn.Embedding(tgt_vocab_size, d_model)
        self.src_emb = nn.Embedding(src_vocab_size, d_model)
        self.pos = PositionalEncoding(d_model, max_len)

    def forward(self, src, tgt):
        mask = nn.Transformer.generate_square_subsequent_mask(tgt.shape[1])
        return self.generator(self.transformer(self.pos(self.src_emb(src)), self.pos(self.tgt_emb(tgt)), tgt_mask=mask))

class Lit(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model
"""
GPT = """
from dataclasses import dataclass
import torch
from torch import nn

@dataclass
class GPTConfig:
    block_size: int = 1024
    vocab_size: int = 50304
    n_layer: int = 12
    n_head: int = 2
    n_embd: int = 768

class GPT(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.wte = nn.Embedding(config.vocab_size, config.n_embd)
        self.wpe = nn.Embedding(config.block_size, config.n_embd)
        layer = nn.TransformerEncoderLayer(config.n_embd, config.n_head, 4 * config.n_embd, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, config.n_layer)
        self.lm_head = nn.Linear(config.n_embd, config.vocab_size)

    def forward(self, idx, targets=None):
        mask = nn.Transformer.generate_square_subsequent_mask(idx.shape[1])
        return self.lm_head(self.encoder(self.wte(idx) + self.wpe.weight[: idx.shape[1]], mask))
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    def make(source):
        (tmp_path / "runs").mkdir()
        (file := tmp_path / "model.py").write_text(source)
        module = importlib.util.module_from_spec(spec := importlib.util.spec_from_file_location("theirs", file))
        monkeypatch.setitem(sys.modules, "theirs", module)
        spec.loader.exec_module(module)
        file.write_text(GUARD + source)
        torch.manual_seed(0)
        return module

    return make


def prefixed(prefix, net):
    return {prefix + name: weight for name, weight in net.state_dict().items()}


SAVED = {
    "wrapped": lambda net: {
        "optimizer": torch.optim.Adam(net.parameters()).state_dict(),
        "ema": {name: weight * 0 for name, weight in net.state_dict().items()},
        "model": prefixed("module._orig_mod.", net),
        "args": argparse.Namespace(n_heads=4, data=Path("x")),
        "loss": np.float64(0.5),
        "history": collections.defaultdict(list, loss=[np.zeros(2)]),
    },
    "lightning": lambda net: {"state_dict": prefixed("model.", net), "hyper_parameters": {"nhead": 4}},
    "bare": lambda net: net.state_dict(),
    "whole": lambda net: net,
    "safetensors": None,
}


@pytest.mark.parametrize("form", SAVED)
def test_a_starter_runs_as_written_and_gives_what_the_model_gives(project, tmp_path, form):
    net = project(TRANSLATOR).Translator(7, 9, 16, 4, 1, 2, 24, 20).eval()
    weights = tmp_path / "runs" / ("best.pt" if SAVED[form] else "best.safetensors")
    torch.save(SAVED[form](net), weights) if SAVED[form] else save_file(net.state_dict(), weights)
    if form not in ("wrapped", "lightning"):
        (tmp_path / "train.py").write_text("HEADS = 4\nnet = Translator(len(a), len(b), 16, HEADS, 1, 2)\n")
    (tmp_path / "src_vocab.txt").write_text("\n".join(WORDS) + "\n")
    (tmp_path / "tgt_vocab.json").write_text(json.dumps({word: WORTE.index(word) for word in sorted(WORTE)}))

    file = write_starter(weights)
    assert file == tmp_path / "adapter.py" and not (tmp_path / "imported").exists()
    assert "PositionalEncoding, Translator, Lit" in file.read_text()
    run = decode(load(file), "two four one", target="drei fünf")
    truth = net(torch.tensor([[2, 5, 1, 4, 3]]), torch.tensor([[1, 5, 7]]))[0].softmax(-1)[range(3), [5, 7, 2]]
    assert [each.probability for each in run.path] == pytest.approx(truth.tolist(), abs=1e-5)


def test_letters_with_no_space_among_them_and_words_that_are_unknown(project, tmp_path):
    labels = ["<pad>", "<s>", "</s>", "<unk>", *"abcdefghijklmnop"]
    net = project(TRANSLATOR).Translator(20, 20, 16, 4, 1, 2, 24, 20)
    torch.save({"model": net.state_dict(), "nhead": 4}, weights := tmp_path / "runs" / "best.pt")
    (tmp_path / "vocab.json").write_text(json.dumps(labels))
    checkpoint = load(write_starter(weights))
    assert checkpoint.read("a b c").ids == checkpoint.read("abc").ids == (1, 4, 5, 6, 2)
    assert unknown_tokens(finish(read_corpus(checkpoint, ["x y z"]))).variant == "source"


def test_a_gpt_with_a_config_and_its_letters_in_the_file(project, tmp_path):
    module, letters = project(GPT), "\n abc"
    net = module.GPT(module.GPTConfig(12, 5, 3, 2, 8)).eval()
    saved = {"model": prefixed("_orig_mod.", net), "stoi": {letter: letters.index(letter) for letter in letters}}
    torch.save(saved, tmp_path / "runs" / "ckpt.pt")
    (elsewhere := tmp_path / "a" / "b").mkdir(parents=True)
    file = write_starter(tmp_path / "runs", elsewhere / "mine.py")
    assert "n_head=2,  # TODO" in file.read_text()
    first = decode(load(file), "ab c", max_steps=1).path[0]
    assert first.probability == pytest.approx(
        net(torch.tensor([[2, 3, 1, 4]]))[0, -1].softmax(-1).max().item(), abs=1e-5
    )


def test_what_is_not_known_is_asked_for(project, tmp_path):
    net = project(TRANSLATOR).Translator(7, 9, 16, 4, 1, 2, 24, 20)
    assert sizes_of(net.state_dict()) == Sizes(7, 9, 16, 24, 1, 2, 20)
    torch.save(net.state_dict(), weights := tmp_path / "runs" / "best.pt")
    with pytest.raises(AdapterError, match=r"Fill in build\(\) in this file: nhead"):
        load(write_starter(weights))
    (tmp_path / "model.py").write_text("this is not Python")
    with pytest.raises(AdapterError, match="so that it returns your model"):
        load(file := write_starter(weights))
    assert "width 16" in file.read_text()


HALVES = """
from torch import nn

class Half(nn.Module):
    def __init__(self, tokens, hid_dim, n_layers, pf_dim, dropout):
        super().__init__()
        self.tok_embedding = nn.Embedding(tokens, hid_dim)
        self.layers = nn.ModuleList(nn.TransformerEncoderLayer(hid_dim, 2, pf_dim) for _ in range(n_layers))

class Encoder(Half): ...
class Decoder(Half): ...

class Seq2Seq(nn.Module):
    def __init__(self, encoder, decoder, device):
        super().__init__()
        self.encoder, self.decoder = encoder, decoder
"""


def test_a_model_that_is_given_its_halves(project, tmp_path, monkeypatch):
    module = project(HALVES)
    net = module.Seq2Seq(module.Encoder(7, 8, 1, 12, 0), module.Decoder(9, 8, 3, 12, 0), "cuda")
    torch.save(net.state_dict(), weights := tmp_path / "runs" / "tut6-model.pt")
    monkeypatch.setitem(sys.modules, "model", module)
    assert str(runpy.run_path(str(write_starter(weights)))["build"]()) == str(net)


def test_no_file_is_replaced(tmp_path):
    torch.save({"w": torch.ones(2, 2)}, weights := tmp_path / "best.pt")
    (mine := tmp_path / "adapter.py").write_text("mine")
    assert write_starter(weights).name == "adapter_2.py"
    with pytest.raises(AttnscopeError, match="never replaces"):
        write_starter(weights, mine)
    assert mine.read_text() == "mine"


def test_names_from_a_file_never_become_code(tmp_path):
    odd = "x\nimport evil\r'''\"\"\"$name"
    weights = tmp_path / ("'''$name.pt" if os.name == "nt" else "'''\"\nimport evil #.pt")
    torch.save({odd: {"w": torch.ones(3, 2)}, odd * 2: {"w": torch.ones(1)}, "heads": odd}, weights)
    tree = ast.parse(write_starter(weights).read_text("utf-8"))
    assert not any(isinstance(node, ast.Import) for node in ast.walk(tree))


def test_nothing_in_a_file_is_run(tmp_path):
    class Toucher:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    torch.save({"model": {"w": torch.ones(2)}, "ema": {"w": torch.zeros(2)}, "x": Toucher()}, file := tmp_path / "a.pt")
    assert read_state(file)["w"].sum() == 2 and read_state(file, "ema")["w"].sum() == 0
    assert "x" in read_saved(file) and not (tmp_path / "touched").exists()


@pytest.mark.parametrize(("content", "message"), [(b"", "damaged"), ({"a": 1}, "no weights"), (None, "is missing")])
def test_a_file_without_weights(tmp_path, content, message):
    if content is not None:
        (tmp_path / "a.pt").write_bytes(content) if content == b"" else torch.save(content, tmp_path / "a.pt")
    with pytest.raises(AttnscopeError, match=message):
        write_starter(tmp_path / "a.pt")
    assert not list(tmp_path.glob("*.py"))
