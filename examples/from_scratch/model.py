"""A Transformer as tutorials write it, which knows nothing of attnscope.

It has habits that its weights don't show: scores are divided by √d_model, masks use −1e9, sines and cosines are
side by side, and it gives log-probabilities.
"""

import torch
from torch import Tensor, nn


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.q, self.k, self.v, self.out = (nn.Linear(width, width) for _ in range(4))

    def split(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)  # (B, T, D) -> (B, H, T, d)

    def forward(self, x: Tensor, memory: Tensor, visible: Tensor) -> Tensor:
        scores = self.split(self.q(x)) @ self.split(self.k(memory)).mT / self.width**0.5
        self.weights = scores.masked_fill(~visible, -1e9).softmax(-1)
        return self.out((self.weights @ self.split(self.v(memory))).transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, crosses: bool) -> None:
        super().__init__()
        self.own = Attention(width, heads)
        self.cross = Attention(width, heads) if crosses else None
        self.feed_forward = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))

    def forward(self, x: Tensor, mask: Tensor, memory: Tensor | None = None, padding: Tensor | None = None) -> Tensor:
        x = self.norms[0](x + self.own(x, x, mask))
        if self.cross:
            x = self.norms[1](x + self.cross(x, memory, padding))
        return self.norms[2](x + self.feed_forward(x))


class Transformer(nn.Module):
    def __init__(self, tokens: int, width: int = 32, heads: int = 4, layers: int = 2) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        self.encoder = nn.ModuleList(Layer(width, heads, crosses=False) for _ in range(layers))
        self.decoder = nn.ModuleList(Layer(width, heads, crosses=True) for _ in range(layers))
        self.generator = nn.Linear(width, tokens)

    def embed(self, ids: Tensor) -> Tensor:
        x = self.embedding(ids)
        angles = torch.arange(x.shape[1])[:, None] / 10_000 ** torch.linspace(0, 1, x.shape[2] // 2)
        return x + torch.cat([angles.sin(), angles.cos()], -1).to(x)

    def forward(self, source: Tensor, target: Tensor, source_mask: Tensor, target_mask: Tensor) -> Tensor:
        memory, x = self.embed(source), self.embed(target)
        for layer in self.encoder:
            memory = layer(memory, source_mask)
        for layer in self.decoder:
            x = layer(x, target_mask, memory, source_mask)
        return self.generator(x).log_softmax(-1)
