"""A run's winning path as JSON and as arrays, in the forms that docs/command-line.md promises."""

import io
import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.hypothesis.alignment import word_alignment
from ..analysis.hypothesis.maps import rows_along, stack
from ..checkpoint.network import NoWeightsError
from ..decoding.passes import whole_maps
from ..decoding.run import Choice, Run
from ..support.files import write_atomically


def as_json(run: Run) -> dict[str, Any]:
    # An adapter never has a cache, and a hosted model none that can be limited: these are what one would hold.
    counted = run.cached or not (run.checkpoint.traits.engine or run.settings.no_cache)
    steps = []
    for choice, label in zip(run.path, run.output_tokens):
        record = choice.step.record
        self_bytes = run.self_cache_bytes(choice.step) if counted else 0
        top = zip(record.top_ids.tolist(), record.top_log_probabilities.tolist())
        steps.append(
            {
                "token": label,
                "probability": json_number(choice.probability),
                "forced": choice.forced,
                "top": [
                    {"token": run.label(id_), "id": id_, "probability": json_number(math.exp(value))}
                    for id_, value in top
                ],
                "cache_bytes": {"self": self_bytes, "cross": run.cross_cache_bytes},
            }
        )
    pairs = " ".join(f"{i}-{j}" for i, j in word_alignment(run))
    return {
        "text": run.text,
        "device": run.checkpoint.device,
        "source_tokens": list(run.source.labels),
        "output_tokens": run.output_tokens,
        "hit_limit": run.hit_limit,
        "cached": run.cached,
        **({} if run.checkpoint.traits.decoder_only else {"alignment": pairs}),
        "steps": steps,
    }


def json_number(value: float) -> float | None:
    return None if math.isnan(value) else value  # JSON has no NaN


def as_arrays(run: Run, hypothesis: list[Choice] | None = None) -> dict[str, Any]:
    path, kinds = hypothesis or run.path, run.checkpoint.traits.heads
    arrays: dict[str, Any] = {"output_ids": np.array([*run.lead, *(choice.token for choice in path)], np.int64)}
    if not run.checkpoint.traits.decoder_only:
        arrays["source_ids"] = np.array(run.source.ids, np.int64)
    passed = [kind for kind in kinds if kind == "encoder" or run.needs_pass(path[-1].step)]
    maps: dict[str, Any] = {kind: stack(rows_along(run, path, kind)) for kind in kinds if kind not in passed}
    with suppress(NoWeightsError):  # a saved run may lack them
        maps |= whole_maps(run, path[-1].step, passed)
    return arrays | {f"{kind}_attention": each for kind, each in maps.items()}


def save_arrays(run: Run, path: Path, hypothesis: list[Choice] | None = None) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, **as_arrays(run, hypothesis))
    write_atomically(path, buffer.getvalue())
