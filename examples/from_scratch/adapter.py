"""An adapter for the model.py beside it, which reads and writes number words. Untrained without --weights."""

import torch
from torch import Tensor

from attnscope.model import Adapter
from model import Transformer

VOCAB = ["<pad>", "<sos>", "<eos>", "<unk>", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
PAD, SOS, EOS, UNK = range(4)


def encode(text: str) -> list[int]:
    return [SOS, *(VOCAB.index(word) if word in VOCAB else UNK for word in text.lower().split()), EOS]


def load(weights: str | None = None) -> Adapter:
    torch.manual_seed(0)
    net = Transformer(len(VOCAB)).eval()
    if weights:
        net.load_state_dict(torch.load(weights, map_location="cpu", weights_only=True))

    def forward(source: Tensor, target: Tensor) -> Tensor:
        # The masks that the training loop makes: True where a query may look.
        length = target.shape[1]
        past = torch.ones(length, length, dtype=torch.bool, device=target.device).tril()
        return net(source, target, (source != PAD)[:, None, None], past)

    return Adapter(
        module=net,
        forward=forward,
        encode=encode,
        encode_target=encode,
        source_vocab=VOCAB,
        target_vocab=VOCAB,
        start_id=SOS,
        end_id=EOS,
    )
