"""The probe: a user's own module, made to look like any other network.

The module runs to its end while a listener takes notes, and the tap is shown them afterwards, a layer at a time.
When the tap changes a value, the module runs again with that change, and the showing goes on from the new notes.
That is what lets a tap see a whole layer of a module that computes its heads one after another.
"""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..checkpoint.network import Traits
from ..transformer.tap import Kind, Site, Tap, untapped
from .listener import Interventions, Listener
from .runner import Ids, Runner
from .wiring import Wiring, check_same_calls


@dataclass(frozen=True, eq=False)
class Probe:
    runner: Runner
    wiring: Wiring
    traits: Traits
    gives_probabilities: bool
    head_width: int  # the widest of the decoder's own keys and values

    @property
    def device(self) -> torch.device:
        return self.runner.device

    @property
    def module(self) -> nn.Module:
        return self.runner.adapter.module

    def encode(self, source: Tensor, padding: Tensor | None = None, tap: Tap = untapped) -> Ids:
        """The module has one forward for both stacks, so its encoder runs, and is tapped, in `decode`."""
        (ids,) = source.tolist()
        return ids

    def decode(self, target: Tensor, source: Ids | None, cache: Any = None, tap: Tap = untapped) -> Tensor:
        (ids,) = target.tolist()
        if tap is untapped:
            # Only where a listener changes the result does it have to be there, and it more than doubles the time.
            steered = any(each.kind in ("dropout", "fused path") for each in self.traits.warnings)
            output = self.runner(source, ids, *[Listener(self.module, notes=False)] if steered else [])
        else:
            heard, layers = _Pass(self, source, ids), self.wiring.layers
            order: list[tuple[int, Kind, int]] = [
                (calls[0], kind, layer) for kind in layers for layer, calls in enumerate(layers[kind])
            ]
            for _, kind, layer in sorted(order):
                heard.show(kind, layer, tap)
            output = heard.output
        output = output[self.wiring.target.of(len(output), len(ids))]
        return (output.log() if self.gives_probabilities else output)[None]  # log-probabilities are logits already


class _Pass:
    def __init__(self, probe: Probe, source: Ids | None, target: Ids) -> None:
        self._probe, self._source, self._target = probe, source, target
        self._changes = Interventions()
        self._run()

    def _run(self) -> None:
        listener = Listener(self._probe.module, self._changes)
        self.output = self._probe.runner(self._source, self._target, listener)
        check_same_calls(self._probe.wiring.calls, listener.heard)
        self._heard = listener.heard

    def show(self, kind: Kind, layer: int, tap: Tap) -> None:
        probe, calls = self._probe, self._probe.wiring.layers[kind][layer]
        site = Site("encoder" if kind == "encoder" else "decoder", "cross" if kind == "cross" else "self", layer)
        rows, columns = probe.wiring.spans(kind, self._heard[calls[0]], len(self._source or []), len(self._target))

        def joined(name: str, *real: slice) -> Tensor:
            return torch.cat([getattr(self._heard[call], name)[:, *real] for call in calls])[None]  # (1, H, ...)

        queries, keys, values = joined("queries", rows), joined("keys", columns), joined("values", columns)
        scores = queries @ keys.mT
        if kind == "self":  # as a cache would hold them
            queries, keys, values = (
                F.pad(each, (0, probe.head_width - each.shape[-1])) for each in (queries, keys, values)
            )
            group = keys.shape[1] // probe.traits.key_value_heads
            keys, values = keys[:, ::group], values[:, ::group]
        for name, value in [("queries", queries), ("keys", keys), ("values", values), ("scores", scores)]:
            tap(site, name, value)
        tap(site, "scaled", joined("scaled", rows, columns))

        # A softmax over the wrong axis would make NaN of a hidden key, so there its weights are cut afterwards.
        mask, usual = tap(site, "mask", None), all(self._heard[call].softmax_over == "keys" for call in calls)
        if mask is not None and usual:
            masks = {call: torch.zeros_like(self._heard[call].masked, dtype=torch.bool) for call in calls}
            self._change(self._changes.masks, masks, mask.expand_as(scores), rows, columns)
        tap(site, "masked", joined("masked", rows, columns))
        weights, heads = joined("weights", rows, columns), joined("heads", rows)
        mixed = heads
        if mask is not None and not usual:
            mixed = heads - (weights * mask) @ joined("values", columns)
            weights = weights * ~mask
        tap(site, "weights", weights)
        if (changed := tap(site, "heads", mixed)) is not heads:
            whole = {call: self._heard[call].heads.clone() for call in calls}
            self._change(self._changes.heads, whole, changed, rows)

    def _change(self, changes: dict[int, Tensor], whole: dict[int, Tensor], value: Tensor, *real: slice) -> None:
        """Deal a layer's `value` (1, H, ...) out to its calls, inside any padding, and run the module with it."""
        for (call, tensor), part in zip(whole.items(), value[0].split([len(each) for each in whole.values()])):
            tensor[:, *real] = part
            changes[call] = tensor
        self._run()
