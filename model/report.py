"""A run's winning path as JSON and as arrays, in the forms that docs/command-line.md promises."""

import io
import math
from pathlib import Path
from typing import Any

import numpy as np

from .analysis.maps import stack_rows
from .analysis.passes import attention_of
from .files import write_atomically
from .run import Run


def as_json(run: Run) -> dict[str, Any]:
    steps, self_bytes = [], 0
    for choice in run.path:
        record = choice.step.record
        self_bytes += record.keys_values.nbytes
        top = zip(record.top_ids.tolist(), record.top_log_probabilities.tolist())
        steps.append(
            {
                "token": run.label(choice.token),
                "probability": choice.probability,
                "top": [{"token": run.label(id_), "id": id_, "probability": math.exp(value)} for id_, value in top],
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


def as_arrays(run: Run) -> dict[str, Any]:
    path = run.path
    return {
        "source_ids": np.array(run.source.ids, np.int64),
        "output_ids": np.array([path[0].step.token, *(choice.token for choice in path)], np.int64),
        "self_attention": stack_rows(path, "self"),
        "cross_attention": stack_rows(path, "cross"),
        "encoder_attention": attention_of(run.checkpoint, run.source.ids)["encoder"],
    }


def save_arrays(run: Run, path: Path) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, **as_arrays(run))
    write_atomically(path, buffer.getvalue())
