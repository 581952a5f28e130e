"""The tap that carries out a run's what-ifs: heads switched off, tokens hidden or evicted, and the classic mistakes."""

from typing import Any

import torch
from torch import Tensor

from ..checkpoint.network import Network, traits_of
from ..checkpoint.settings import ENCODER_MISTAKES, Settings, parse_head
from ..support.errors import AttnscopeError
from ..support.language import tr
from ..transformer.attention import causal_mask
from ..transformer.tap import Site, Tap, untapped
from ..transformer.transformer import Transformer
from .eviction import gone_mask


def check_mistake(network: Network, mistake: str) -> None:
    """Refuse a mistake that can't be made in this model."""
    if not isinstance(network, Transformer):
        reason = tr("It needs a model that runs on attnscope's own engine.")
    elif mistake == "no-scale" and not network.config.scale_scores:
        reason = tr("This model never divides by √dₖ.")
    elif mistake in ENCODER_MISTAKES and network.encoder is None:
        reason = tr("This model has no cross-attention.")
    elif mistake == "early-encoder" and network.config.encoder_layers < 2:
        reason = tr("This model has only one encoder layer.")
    else:
        return
    raise AttnscopeError(tr("“{mistake}” doesn't apply. {reason}").format(mistake=mistake, reason=reason))


def check(network: Network, settings: Settings, source_length: int) -> None:
    """Refuse a what-if that names something that this model or source doesn't have."""
    heads = traits_of(network).heads
    for kind, layer, head in map(parse_head, settings.ablate):
        if kind not in heads:
            raise AttnscopeError(tr("This model has no {kind} attention to switch off.").format(kind=tr(kind)))
        if (layer or 0) >= heads[kind][0] or (head or 0) >= heads[kind][1]:
            layers, count = heads[kind]
            raise AttnscopeError(
                tr("This model's {kind} attention has layers 0 to {layer} and heads 0 to {head}.").format(
                    kind=tr(kind), layer=layers - 1, head=count - 1
                )
            )
    if settings.mistake:
        check_mistake(network, settings.mistake)
    if settings.hide:
        if "cross" not in heads or settings.mistake == "cross-to-decoder":
            raise AttnscopeError(tr("No source token can be hidden, since no cross-attention reads the source."))
        if max(settings.hide) >= source_length:
            raise AttnscopeError(
                tr("The source has positions 0 to {last}, so {position} can't be hidden.").format(
                    last=source_length - 1, position=max(settings.hide)
                )
            )
        if len(settings.hide) == source_length:
            raise AttnscopeError(tr("At least one source token must stay visible, or attention has nothing to weigh."))


def what_if_tap(network: Network, settings: Settings) -> Tap:
    return _WhatIf(network, settings) if settings.what_ifs else untapped


class _WhatIf:
    def __init__(self, network: Network, settings: Settings) -> None:
        self._network: Any = network
        self._mistake, self._hidden = settings.mistake, list(settings.hide)
        self._ablated = [parse_head(text) for text in settings.ablate]
        self._limits = settings if settings.limits_cache else None
        self._source_length, self._queries, self._keys = 0, 0, 0
        self._held: Any = None  # a value that a miswired connection reads later in the same pass

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        if name == "heads":
            return self._switch_off(site, value)
        if name == "mask" and site.part == "cross" and self._hidden:
            hidden = torch.zeros(self._source_length, dtype=torch.bool, device=self._network.device)
            hidden[self._hidden] = True
            return hidden if value is None else value | hidden
        if self._limits and site.kind == "self" and name in ("queries", "keys", "mask"):
            return self._limit(self._limits, name, value)
        if name == "keys" and site.part == "cross":
            self._source_length = value.shape[2]
        return self._make_mistake(site, name, value) if self._mistake else value

    def _limit(self, settings: Settings, name: str, value: Any) -> Any:
        """In a pass, a mask stands in for what a limited cache would have lost."""
        if name == "queries":
            self._queries = value.shape[2]
        elif name == "keys":
            self._keys = value.shape[2]
        else:
            gone = gone_mask(settings, range(self._keys - self._queries, self._keys), self._keys)
            hidden = torch.from_numpy(gone).to(self._network.device)
            return hidden if value is None else value | hidden
        return value

    def _switch_off(self, site: Site, heads: Tensor) -> Tensor:
        for kind, layer, head in self._ablated:
            if kind == site.kind and layer in (None, site.layer):
                heads = heads.clone()  # (B, H, queries, d_k)
                heads[:, slice(None) if head is None else head] = 0
        return heads

    def _make_mistake(self, site: Site, name: str, value: Any) -> Any:
        match self._mistake, site.stack, site.part, name:
            case "no-mask", "decoder", "self", "mask":
                return None
            case "upside-down-mask", "decoder", "self", "mask":
                return None if value is None else value.mT
            case "zero-mask", "decoder", "self", "hidden_score":
                return 0.0
            case "no-scale", _, _, "scale":
                return 1.0
            case "no-positions", _, "input", "positions":
                return torch.zeros_like(value)
            case "early-encoder", "encoder", "feed-forward", "stream" if site.layer == 0:
                self._held = value
            case "early-encoder", "encoder", "output", "stream":
                norm = self._network.encoder.norm
                return self._held if norm is None else norm(self._held)
            case "cross-to-decoder", _, "cross", "input":
                self._held = self._network.cross_attentions()[site.layer].keys_values(value)
            case "cross-to-decoder", _, "cross", "keys" | "values":
                return self._held[int(name == "values")]
            case "cross-to-decoder", _, "cross", "mask":  # kept causal, so that this shows one mistake and not two
                return causal_mask(0, self._held[0].shape[2], self._network.device)
        return value
