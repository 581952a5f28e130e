"""What sampling does to the model's scores before it draws. Each filter takes scores (V), and gives scores."""

import math

import torch
from torch import Tensor

from ..checkpoint.settings import Settings


def temperature(scores: Tensor, settings: Settings) -> Tensor:
    return scores / settings.temperature


def top_k(scores: Tensor, settings: Settings) -> Tensor:
    if not 0 < settings.top_k < len(scores):
        return scores
    return scores.masked_fill(scores < scores.topk(settings.top_k).values[-1], -torch.inf)


def top_p(scores: Tensor, settings: Settings) -> Tensor:
    if settings.top_p == 1:
        return scores
    ranked, order = scores.softmax(-1).sort(descending=True)
    mass_before = ranked.cumsum(-1) - ranked
    return scores.index_fill(0, order[mass_before >= settings.top_p], -torch.inf)


def min_p(scores: Tensor, settings: Settings) -> Tensor:
    if not settings.min_p:
        return scores
    return scores.masked_fill(scores < scores.max() + math.log(settings.min_p), -torch.inf)


FILTERS = (temperature, top_k, top_p, min_p)  # in the order that transformers applies them


def sampling_distribution(scores: Tensor, settings: Settings) -> Tensor:
    """Log-probabilities (V) -> the chance of drawing each token (V)."""
    for each in FILTERS:
        scores = each(scores, settings)
    return scores.softmax(-1)
