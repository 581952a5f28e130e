"""An adapter for a small model that reverses letters, with a switch for each fault that `inspect` should find."""

import math

import torch
import torch.nn.functional as F
from torch import nn

from attnscope.model import Adapter

VOCABULARY = ["<pad>", "<s>", "</s>", "<unk>", *"abcdefghij"]
WIDTH, HEADS = 32, 2


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.q, self.k, self.v, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, x, memory, hidden, fill=-1e9, gain=1, axis=-1):
        q, k, v = (
            layer(each).unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for layer, each in [(self.q, x), (self.k, memory), (self.v, memory)]
        )
        scores = q @ k.mT / math.sqrt(WIDTH / HEADS)
        if hidden is not None:
            scores = scores.masked_fill(hidden, fill)
        return self.norm(x + self.out(((gain * scores.softmax(axis)) @ v).transpose(1, 2).flatten(2)))


class Reverser(nn.Module):
    fault = None

    def __init__(self):
        super().__init__()
        self.embedding, self.positions = nn.Embedding(len(VOCABULARY), WIDTH), nn.Embedding(32, WIDTH)
        self.encoder, self.own, self.cross = Attention(), Attention(), Attention()
        self.output = nn.Linear(WIDTH, len(VOCABULARY))

    def forward(self, source, target):
        fault, padding = self.fault, (source == 0)[:, None, None]
        # Source positions count from the end, which makes reversing quick to learn.
        from_end = ((source != 0).flip(1).cumsum(1).flip(1)).clamp(max=31)
        memory = self.embedding(source) + self.positions(from_end)
        memory = self.encoder(memory, memory, None if fault in ("encoder-padding", "no-padding-mask") else padding)

        x = self.embedding(target) + self.positions(torch.arange(target.shape[1]).clamp(max=31))
        if fault == "mean-over-time":
            x = x + x.mean(1, keepdim=True)
        square = torch.ones(target.shape[1], target.shape[1], dtype=torch.bool)
        masks = {
            "no-mask": None,
            "no-mask-in-eval": square.triu(1) if self.training else None,
            "transposed-mask": square.tril(-1),
            "negated-mask": ~square.triu(1),
            "negated-mask-inf": ~square.triu(1),
            "sees-next": square.triu(2),
            "hides-itself": square.triu(0),
        }
        fill = {"zero-mask": 0.0, "negated-mask-inf": -math.inf}.get(fault, -1e9)
        axis = {"softmax-over-queries": -2, "softmax-over-heads": 1}.get(fault, -1)
        x = self.own(x, x, masks.get(fault, square.triu(1)), fill, axis=axis)

        hidden = None if fault in ("cross-padding", "no-padding-mask") else padding
        if fault == "cross-to-decoder":
            memory, hidden = x, square.triu(1)
        crossed = self.cross(x, memory, hidden, gain=0.8 if fault == "scaled-weights" else 1)
        logits = self.output(x + 0 * crossed if fault == "cross-dropped" else crossed)
        favoured = {"stutters": (5, 100), "stops": (2, 100), "no-end": (2, -100)}
        token, bonus = favoured.get(fault, (0, 0))
        return logits + bonus * F.one_hot(torch.tensor(token), len(VOCABULARY))


def trained(steps=250, shifted=True, shuffled=False):
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        net = Reverser()
        optimizer = torch.optim.Adam(net.parameters(), 1e-2)
        for step in range(steps):
            letters = torch.randint(4, len(VOCABULARY), (32, 3 + step % 6))
            source = F.pad(letters, (0, 1), value=2)
            if shuffled:  # targets that have nothing to do with their sources
                letters = torch.arange(4, 10).expand(32, -1)
            target = F.pad(F.pad(letters.flip(1), (1, 0), value=1), (0, 1), value=2)
            labels = target[:, 1:] if shifted else target[:, :-1]
            optimizer.zero_grad()
            F.cross_entropy(net(source, target[:, :-1]).mT, labels).backward()
            optimizer.step()
    return net.state_dict()


def encode(text):
    return [VOCABULARY.index(letter) if letter in VOCABULARY else 3 for letter in text.replace(" ", "")] + [2]


def adapter(weights, fault=None, targets=True):
    net = Reverser().eval()
    net.load_state_dict(weights)
    net.fault = fault
    return Adapter(
        module=net,
        forward=net,
        encode=encode,
        encode_target=encode if targets else None,
        detokenize=lambda ids: "".join(VOCABULARY[token] for token in ids),
        source_vocab=VOCABULARY,
        target_vocab=VOCABULARY,
        start_id=1,
        end_id=2,
        max_steps=16,
    )


def load(path):
    return adapter(**torch.load(path, weights_only=True))
