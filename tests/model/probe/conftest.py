"""One small Transformer, written in many people's ways. Every attention keeps what it computed, as the oracle."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

from attnscope.model import Adapter

VOCAB = ["<pad>", "<s>", "</s>", "<unk>", *"abcdefghijkl"]
WIDTH, HEADS, LAYERS, FIXED = 16, 4, 2, 12


def encode(text):
    return [VOCAB.index(word) for word in text.split()] + [2]


# Each way takes q, k, v (1, H, T, d) and `hide` (1, 1, Tq, Tk), and gives the heads and the weights in that layout.
def textbook(q, k, v, hide):
    weights = (q @ k.transpose(-2, -1) / 2).masked_fill(hide, -torch.inf).softmax(-1)
    return weights @ v, weights


def in_place(q, k, v, hide):
    scores = torch.matmul(q, k.mT)
    scores /= 2
    scores.masked_fill_(hide, -1e9)
    weights = nn.Softmax(dim=-1)(scores)
    return torch.matmul(weights, v), weights


def assigned(q, k, v, hide):
    scores = q @ k.permute(0, 1, 3, 2) * 0.5
    scores[hide.expand_as(scores)] = -torch.inf
    weights = F.softmax(scores.double(), dim=3).type_as(q)
    return weights @ v, weights


def added(q, k, v, hide):
    weights = torch.softmax(hide * -1e4 + (q / 2) @ k.mT, -1)
    return weights @ v, weights


def chosen(q, k, v, hide):
    weights = torch.where(hide, torch.tensor(-1e30), q @ k.mT / 2).softmax(-1)
    return weights @ v, weights


def folded(q, k, v, hide):
    scores = torch.bmm(q[0], k[0].transpose(1, 2)).view(1, HEADS, *hide.shape[-2:]) / 2
    weights = scores.masked_fill(hide, -torch.inf).view(HEADS, *hide.shape[-2:]).softmax(2)
    return torch.bmm(weights, v[0])[None], weights[None]


def einsum_masked_first(q, k, v, hide):
    q, k, v = (each.transpose(1, 2) for each in (q, k, v))
    weights = torch.softmax(torch.einsum("nqhd,nkhd->nhqk", [q, k]).masked_fill(hide, -1e20) / 2, dim=3)
    return torch.einsum("nhql,nlhd->nqhd", [weights, v]).transpose(1, 2), weights


def sequence_first(q, k, v, hide):
    q, k, v = (each.permute(2, 0, 1, 3) for each in (q, k, v))
    scores = torch.einsum("ibhd,jbhd->ijbh", q, k) / 2
    weights = scores.masked_fill(hide.permute(2, 3, 0, 1), -torch.inf).softmax(1)
    return torch.einsum("ijbh,jbhd->ibhd", weights, v).permute(1, 2, 0, 3), weights.permute(2, 3, 0, 1)


def keys_first(q, k, v, hide):
    weights = (torch.einsum("...jd, ...id -> ...ji", k, q) / 2).masked_fill(hide.mT, -torch.inf).softmax(-2)
    return (v.mT @ weights).mT, weights.mT


def head_by_head(q, k, v, hide):
    each = [textbook(q[:, head], k[:, head], v[:, head], hide[:, 0]) for head in range(HEADS)]
    return tuple(torch.stack(part, 1) for part in zip(*each))


def fused(q, k, v, hide):
    powers = np.exp(q.detach().numpy() @ k.detach().numpy().mT / 2) * ~hide.numpy()
    weights = torch.from_numpy(powers / powers.sum(-1, keepdims=True))
    return F.scaled_dot_product_attention(q, k, v, attn_mask=~hide), weights


def dropout_always(q, k, v, hide):
    weights = (q @ k.mT / 2).masked_fill(hide, -torch.inf).softmax(-1)
    return F.dropout(weights, 0.5) @ v, weights


def rows_flattened(q, k, v, hide):
    """Masks rows of a flat view in place, as helpers for lengths do."""
    scores = torch.bmm(q[0], k[0].transpose(1, 2)) / 2
    rows = scores.reshape(-1, scores.shape[-1])
    rows[hide[0].expand_as(scores).flatten(0, 1)] = -1e6
    weights = F.softmax(rows.reshape(scores.shape), dim=-1)
    return torch.bmm(weights, v[0])[None], weights[None]


def shuffled(q, k, v, hide):
    """Heads change places, and the softmax is taken over a flat table with its keys first."""
    scores = (q @ k.mT / 2).masked_fill(hide, -torch.inf).ravel().view(2, 2, *hide.shape[-2:])
    table = torch.einsum("abij->jiba", scores).contiguous().flatten(1).double()
    weights = table.softmax(0).float().unflatten(1, (-1, 2, 2)).permute(2, 3, 1, 0)[None]  # (1, b, a, Tq, Tk)
    heads = weights[0] @ v[0].unflatten(0, (2, 2)).transpose(0, 1)
    return tuple(each.transpose(0, 1).flatten(0, 1)[None] for each in (heads, weights[0]))


WAYS = [
    *(textbook, in_place, assigned, added, chosen, folded, einsum_masked_first),
    *(sequence_first, keys_first, head_by_head, fused, dropout_always, rows_flattened, shuffled),
]


class Attention(nn.Module):
    def __init__(self, way):
        super().__init__()
        self.way, self.off, self.hidden = way, None, []
        self.q, self.k, self.v, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))

    def forward(self, x, memory, hide):
        inputs = [(self.q, x), (self.k, memory), (self.v, memory)]
        self.qkv = [linear(each).unflatten(-1, (HEADS, -1)).transpose(1, 2) for linear, each in inputs]
        hide = hide.expand(1, 1, x.shape[1], memory.shape[1]).clone()
        hide[..., self.hidden] = True
        self.heads, self.weights = self.way(*self.qkv, hide)
        heads = self.heads if self.off is None else self.heads * (torch.arange(HEADS) != self.off)[:, None, None]
        return self.out(heads.transpose(1, 2).flatten(2))


class Net(nn.Module):
    def __init__(self, way=textbook, *, future=lambda ones: ones.triu(1), cross=True, pad=None, positions=200):
        super().__init__()
        torch.manual_seed(0)
        self.future, self.pad = future, pad
        self.tokens, self.positions = nn.Embedding(len(VOCAB), WIDTH), nn.Embedding(positions, WIDTH)
        kinds = ["encoder", "self", "cross"][: 2 + cross]
        self.kinds = nn.ModuleDict({kind: nn.ModuleList(Attention(way) for _ in range(LAYERS)) for kind in kinds})
        self.dropout, self.generator = nn.Dropout(0.3), nn.Linear(WIDTH, len(VOCAB))

    def embed(self, ids):
        spare = FIXED - ids.shape[1] if self.pad else 0
        sides = (spare, 0) if self.pad == "left" else (0, spare)
        ids, padding = F.pad(ids, sides), F.pad(torch.zeros(ids.shape[1], dtype=torch.bool), sides, value=True)
        return self.dropout(self.tokens(ids) + self.positions(torch.arange(ids.shape[1]))), padding

    def forward(self, source, target):
        x, hide = self.embed(target)
        eye = torch.eye(len(hide), dtype=torch.bool)
        hide = (hide & ~eye) | self.future(torch.ones_like(eye))
        if source is not None:
            memory, padding = self.embed(source)
            for attention in self.kinds["encoder"]:
                memory = memory + attention(memory, memory, padding)
        for layer in range(LAYERS):
            x = x + self.kinds["self"][layer](x, x, hide)
            if "cross" in self.kinds and source is not None:
                x = x + self.kinds["cross"][layer](x, memory, padding)
        return self.generator(x)

    def real(self, length):
        return slice(-length, None) if self.pad == "left" else slice(length)


def adapter_for(net, **changes):
    usual = {"forward": net, "encode": encode, "encode_target": encode, "source_vocab": VOCAB, "target_vocab": VOCAB}
    return Adapter(**{"module": net, "start_id": 1, "end_id": 2, "max_source": 12, "max_steps": 8} | usual | changes)


@pytest.fixture(params=WAYS, ids=lambda way: way.__name__)
def way(request):
    return request.param


@pytest.fixture
def make():
    """Gives a net in evaluation mode, and its adapter. `given` changes the adapter."""

    def make(*arguments, given=None, **options):
        net = Net(*arguments, **options).eval()
        return net, adapter_for(net, **given or {})

    return make


@pytest.fixture
def wrap():
    return adapter_for
