"""What the picture of the whole model shows: each layer's attention, as the mean of its heads."""

from typing import Any, NamedTuple

import numpy as np

from ...decoding.passes import replay
from ...decoding.run import Floats, Run, Step
from ...transformer.tap import Kind, Site

LEAST_LINK, MOST_LINKS = 0.05, 70  # in each layer of the encoder


class StrongWeight(NamedTuple):
    query: int
    key: int
    weight: float


def by_layer(step: Step, kind: Kind) -> Floats:
    """(layers, keys)."""
    return (step.record.self_attention if kind == "self" else step.record.cross_attention).mean(axis=1)


def by_importance(weights: Floats) -> list[int]:
    """The keys of (layers, keys): first each layer's strongest, and then the others, all by their weight."""
    peaks = np.nan_to_num(weights.max(axis=0))
    peaks[weights.argmax(axis=1)] += 1
    return np.argsort(-peaks, kind="stable").tolist()


def encoder_links(run: Run) -> list[list[StrongWeight]]:
    """For each layer, its strongest links, weakest first. A long source's whole maps are never held together."""
    if (stored := run.stored_maps.get(None, {}).get("encoder")) is not None:
        return [_strongest(layer.mean(axis=0)) for layer in stored]
    links: dict[int, list[StrongWeight]] = {}

    def listen(site: Site, name: str, value: Any) -> Any:
        if site.stack == "encoder" and name == "weights":
            links[site.layer] = _strongest(value[0].float().mean(0).cpu().numpy())
        return value

    replay(run, run.path[0].step, listen)
    return list(links.values())


def _strongest(weights: Floats) -> list[StrongWeight]:
    flat = np.nan_to_num(weights.ravel())
    most = min(MOST_LINKS, len(flat))
    top = np.argpartition(flat, -most)[-most:]
    places, keys = top[np.argsort(flat[top])].tolist(), weights.shape[1]
    return [
        StrongWeight(place // keys, place % keys, float(flat[place])) for place in places if flat[place] >= LEAST_LINK
    ]
