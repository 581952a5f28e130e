"""An adapter for a model built on nn.Transformer, which reads and writes letters. Untrained without --weights."""

import string

import torch
from torch import Tensor, nn

from attnscope.model import Adapter

VOCAB = ["<pad>", "<bos>", "<eos>", "<unk>", " ", *string.ascii_lowercase]
PAD, BOS, EOS, UNK = range(4)
POSITIONS = 32


class Seq2Seq(nn.Module):
    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.tokens = nn.Embedding(len(VOCAB), width)
        self.positions = nn.Embedding(POSITIONS, width)
        self.transformer = nn.Transformer(width, 4, 2, 2, 2 * width, batch_first=True)
        self.generator = nn.Linear(width, len(VOCAB))

    def embed(self, ids: Tensor) -> Tensor:
        return self.tokens(ids) + self.positions.weight[: ids.shape[1]]

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        future = nn.Transformer.generate_square_subsequent_mask(target.shape[1], target.device)
        return self.generator(self.transformer(self.embed(source), self.embed(target), tgt_mask=future))


def encode(text: str) -> list[int]:
    return [VOCAB.index(letter) if letter in VOCAB else UNK for letter in text.lower()] + [EOS]


def load(weights: str | None = None) -> Adapter:
    torch.manual_seed(0)
    net = Seq2Seq().eval()
    if weights:
        net.load_state_dict(torch.load(weights, map_location="cpu", weights_only=True))
    return Adapter(
        module=net,
        forward=net,
        encode=encode,
        encode_target=encode,
        source_vocab=VOCAB,
        target_vocab=VOCAB,
        start_id=BOS,
        end_id=EOS,
        max_source=POSITIONS,
        max_steps=POSITIONS,
    )
