"""Calling transformers' module for one stack at a time, and keeping its cache."""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor


@dataclass(frozen=True)
class Encoded:
    ids: Tensor  # (sources, S)
    output: Any  # the encoder's own kind of result, which the decoder wants back
    real: Tensor  # (sources, S): 1 for a token, and 0 for padding
    nbytes: int = 0  # of the cross-attention's keys and values

    def select(self, sources: Tensor) -> Encoded:
        output = type(self.output)(last_hidden_state=self.output.last_hidden_state[sources])
        return replace(self, ids=self.ids[sources], output=output, real=self.real[sources])


class HostedCache:
    """transformers' own cache, with what a stepper asks of one."""

    def __init__(self, hypotheses: int, told_positions: bool) -> None:
        self.hypotheses, self.length, self.told_positions = hypotheses, 0, told_positions
        self.theirs: Any = None  # which the first call makes
        self.one_source = False
        self.newest = torch.empty(0)  # the last position's keys and values: (B, L, 2, H, d_k)

    def select(self, hypotheses: Tensor, shared: int = 0) -> None:
        self.hypotheses = len(hypotheses)
        if not self.one_source:
            self.theirs.reorder_cache(hypotheses)
            return
        # transformers would copy the cross part for each beam. Here they share it, as on the engine.
        self.theirs.self_attention_cache.reorder_cache(hypotheses)
        for layer in self.theirs.cross_attention_cache.layers:
            if layer.is_initialized:
                layer.keys, layer.values = (
                    x[:1].expand(len(hypotheses), -1, -1, -1) for x in (layer.keys, layer.values)
                )


def run_encoder(module: Any, source: Tensor, padding: Tensor | None = None) -> Encoded:
    real = torch.ones_like(source) if padding is None else (~padding).long()
    return Encoded(source, module.get_encoder()(input_ids=source, attention_mask=real, return_dict=True), real)


def run_decoder(module: Any, target: Tensor, source: Encoded | None, cache: HostedCache | None = None) -> Tensor:
    """Ids (B, T) -> logits (B, T, V)."""
    batch, length = target.shape
    if source is None:
        inputs = {
            "input_ids": target,
            "attention_mask": target.new_ones(batch, length + (cache.length if cache else 0)),
        }
    else:
        if cache and not cache.length:
            cache.one_source = len(source.real) == 1
        if (sources := len(source.real)) != batch:  # each source's hypotheses are neighbours
            source = source.select(torch.arange(batch, device=target.device) // (batch // sources))
        inputs = {"decoder_input_ids": target, "encoder_outputs": source.output, "attention_mask": source.real}
        inputs["input_ids"] = source.ids  # not encoded again, but FSMT makes its causal mask only when it has them
    past = {"cache": cache.theirs} if cache else {}
    if cache and cache.told_positions:
        past["position_ids"] = torch.arange(cache.length, cache.length + length, device=target.device).expand(batch, -1)
    output = module(**inputs, **past, use_cache=bool(cache), return_dict=True)
    if cache:
        cache.theirs, cache.length = output.cache, cache.length + length
    return output.logits.float()
