"""Small models in the styles that people write, each with switches for their usual slips. All read letters."""

import math

import torch
import torch.nn.functional as F
from torch import nn

from attnscope.model import Adapter

LETTERS = ["<pad>", "<bos>", "<eos>", "<unk>", *"abcdefghijkl"]
WIDTH, HEADS = 32, 4


def ids_of(text):
    return [LETTERS.index(letter) for letter in text.split()]


def adapter(net, encode=lambda text: [1, *ids_of(text), 2], **changes):
    usual = {"forward": net.eval(), "source_vocab": LETTERS, "encode_target": ids_of, "start_id": 1, "max_steps": 10}
    if isinstance(net, Gpt):
        usual |= {"source_vocab": None, "max_source": 16}
    return Adapter(module=net, encode=encode, target_vocab=LETTERS, end_id=2, **usual | changes)


def future(rows, columns=None, diagonal=1):
    return torch.ones(rows, columns or rows, dtype=torch.bool).triu(diagonal)


class Stock(nn.Module):
    """nn.Transformer with a table of sines, laid out for `table_first`. `blind` sides get none."""

    def __init__(self, batch_first=True, table_first=None, blind=(), masks=lambda source, target: {}):
        super().__init__()
        torch.manual_seed(0)
        self.batch_first, self.blind, self.masks = batch_first, blind, masks
        self.table_first = batch_first if table_first is None else table_first
        self.embedding, self.output = nn.Embedding(len(LETTERS), WIDTH), nn.Linear(WIDTH, len(LETTERS))
        self.transformer = nn.Transformer(WIDTH, HEADS, 2, 1, 64, 0.0, batch_first=True)
        for each in self.transformer.modules():
            each.batch_first, each.use_nested_tensor = batch_first, False
        angles = torch.arange(64)[:, None] / 100 ** torch.linspace(0, 1, WIDTH // 2)
        self.table = torch.cat([angles.sin(), angles.cos()], -1)

    def embed(self, ids, side):
        x = self.embedding(ids if self.batch_first else ids.T)
        table = self.table[None, : x.size(1)] if self.table_first else self.table[: x.size(0), None]
        return x if side in self.blind else x + table.to(x)

    def forward(self, source, target):
        masks = {"tgt_mask": future(target.shape[1])} | self.masks(source.shape[1], target.shape[1])
        masks |= {"src_key_padding_mask": source == 0, "memory_key_padding_mask": source == 0}
        logits = self.output(self.transformer(self.embed(source, "source"), self.embed(target, "target"), **masks))
        return logits if self.batch_first else logits.transpose(0, 1)


class Gpt(nn.Module):
    """A decoder alone. `ending` takes the last vectors (1, T, D) and the output layer to what forward gives."""

    def __init__(self, positions="learned", ending=lambda x, head: head(x), causal=True, block=32):
        super().__init__()
        torch.manual_seed(0)
        self.positions, self.ending, self.causal = positions, ending, causal
        self.tokens, self.places = nn.Embedding(len(LETTERS), WIDTH), nn.Embedding(block, WIDTH)
        self.distances, self.head = nn.Embedding(block, HEADS), nn.Linear(WIDTH, len(LETTERS))
        self.layers = nn.ModuleList(nn.Linear(WIDTH, 3 * WIDTH) for _ in range(2))
        for table in (self.tokens, self.places, self.distances):
            nn.init.normal_(table.weight, std=0.02)

    def forward(self, _, ids):
        x, place = self.tokens(ids), torch.arange(ids.shape[1])
        x = x + self.places(place) if self.positions == "learned" else x
        back = (place[:, None] - place).abs()
        for number, layer in enumerate(self.layers):
            q, k, v = layer(F.layer_norm(x, [WIDTH])).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
            bias = torch.zeros(back.shape).masked_fill(future(len(place)) & self.causal, -math.inf)
            if self.positions == "rotary" or (self.positions == "rotary later" and number):
                angles = (place[:, None] / 100 ** torch.linspace(0, 1, 4)).repeat(1, 2)
                q, k = (t * angles.cos() + torch.cat([-t[..., 4:], t[..., :4]], -1) * angles.sin() for t in (q, k))
            elif self.positions == "alibi":
                bias = bias - back / 4 ** torch.arange(1, HEADS + 1)[:, None, None]
            elif self.positions == "relative":
                bias = bias + self.distances(back).permute(2, 0, 1)
            x = x + F.scaled_dot_product_attention(q, k, v, bias.to(q)).transpose(1, 2).flatten(2)
        return self.ending(F.layer_norm(x, [WIDTH]), self.head)


class Recurrent(nn.Module):
    """A GRU that attends to its source a step at a time, by `score`."""

    def __init__(self, score):
        super().__init__()
        torch.manual_seed(0)
        self.score, self.embedding = score, nn.Embedding(len(LETTERS), WIDTH)
        self.encoder, self.cell = nn.GRU(WIDTH, WIDTH, batch_first=True), nn.GRUCell(2 * WIDTH, WIDTH)
        self.joint, self.v = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.output = nn.Linear(WIDTH, len(LETTERS))

    def context(self, state, memory):
        if self.score == "none":
            return state
        energy = torch.tanh(self.joint(torch.cat([state[:, None].expand_as(memory), memory], -1)))
        scores = {
            "linear": lambda: self.v(energy).squeeze(2),
            "summed": lambda: (self.v.weight * energy).sum(2),
            "bmm": lambda: torch.bmm(self.v.weight.repeat(1, 1)[None], energy.permute(0, 2, 1))[:, 0],
            "dot": lambda: torch.bmm(memory, state[:, :, None])[..., 0],
        }[self.score]()
        return torch.bmm(scores.softmax(1)[:, None], memory)[:, 0]

    def forward(self, source, target):
        memory, rows = self.encoder(self.embedding(source))[0], []
        state = memory[:, -1]
        for x in self.embedding(target).unbind(1):
            state = self.cell(torch.cat([x, self.context(state, memory)], -1), state)
            rows.append(self.output(state.tanh()).log_softmax(-1))
        return torch.stack(rows, 1)
