"""A run's winning path as JSON and as arrays, in the forms that docs/command-line.md promises."""

import io
import math
from pathlib import Path
from typing import Any

import numpy as np

from .analysis.maps import rows_along, stack
from .analysis.passes import attention_at
from .files import write_atomically
from .run import Choice, Run


def as_json(run: Run) -> dict[str, Any]:
    steps = []
    for choice, label in zip(run.path, run.output_tokens):
        record = choice.step.record
        self_bytes = 0 if run.settings.no_cache else run.self_cache_bytes(choice.step)
        top = zip(record.top_ids.tolist(), record.top_log_probabilities.tolist())
        steps.append(
            {
                "token": label,
                "probability": _number(choice.probability),
                "forced": choice.forced,
                "top": [
                    {"token": run.label(id_), "id": id_, "probability": _number(math.exp(value))} for id_, value in top
                ],
                "cache_bytes": {"self": self_bytes, "cross": run.cross_cache_bytes},
            }
        )
    return {
        "text": run.text,
        "device": run.checkpoint.device,
        "source_tokens": list(run.source.labels),
        "output_tokens": run.output_tokens,
        "hit_limit": run.hit_limit,
        "steps": steps,
    }


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value  # JSON has no NaN


def as_arrays(run: Run, hypothesis: list[Choice] | None = None) -> dict[str, Any]:
    path, kinds = hypothesis or run.path, run.checkpoint.traits.heads
    arrays: dict[str, Any] = {"output_ids": np.array([*run.lead, *(choice.token for choice in path)], np.int64)}
    if not run.checkpoint.traits.decoder_only:
        arrays["source_ids"] = np.array(run.source.ids, np.int64)
    leaks = run.needs_pass(path[-1].step)
    passed = attention_at(run, path[-1].step) if run.checkpoint.has_weights and (leaks or "encoder" in kinds) else {}
    for kind in kinds:
        if kind in passed and (leaks or kind == "encoder"):
            arrays[f"{kind}_attention"] = passed[kind]
        elif kind != "encoder" and not leaks:
            arrays[f"{kind}_attention"] = stack(rows_along(run, path, kind))
    return arrays


def save_arrays(run: Run, path: Path, hypothesis: list[Choice] | None = None) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, **as_arrays(run, hypothesis))
    write_atomically(path, buffer.getvalue())
