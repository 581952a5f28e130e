"""The insides of one step: every value that the forward pass makes for it, taken from one tapped pass."""

from typing import Any

from torch import Tensor

from ...checkpoint.network import NoWeightsError
from ...decoding.passes import replay
from ...decoding.run import Floats, Run, Step
from ...support.errors import AttnscopeError
from ...support.language import tr
from ...transformer.tap import Site
from ...transformer.transformer import Transformer

NOT_VALUES = ("mask", "scale", "hidden_score")  # what attention is told, beside the vectors
QUERIES = ("unnormed_queries", "unrotated_queries", "queries")
BY_HEAD = (*QUERIES, "unnormed_keys", "scores", "scaled", "biased", "masked", "weights", "heads")

Key = tuple[str, int, str]  # (part, layer, name), as tapped in one stack


def engine_of(run: Run) -> Transformer:
    if not run.checkpoint.has_weights:
        raise NoWeightsError
    if run.checkpoint.traits.hosted:
        raise AttnscopeError(
            tr(
                "This model runs on transformers' own code, which shows attnscope its attention and its layers' "
                "outputs, and this needs the rest."
            )
        )
    if not isinstance(run.checkpoint.model, Transformer):
        raise AttnscopeError(tr("An adapter lets attnscope see attention alone, and this needs the rest of the model."))
    return run.checkpoint.model


def as_floats(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy().copy()  # a copy, or a row would keep its whole matrix alive


def trace(run: Run, step: Step, in_source: int | None = None) -> dict[Key, Floats]:
    """The decoder's values at the step's position: a vector each, or one for each head; and all keys and values.

    With `in_source`, the encoder's at that position.
    """
    config, values = engine_of(run).config, {}
    stack, position = ("decoder", run.position(step)) if in_source is None else ("encoder", in_source)

    def listen(site: Site, name: str, value: Any) -> Any:
        if site.stack == stack and name not in NOT_VALUES:
            if name == "positions":
                row = value[:, position] if config.positions == "relative" else value[position]
            elif name in ("keys", "values"):
                row = value[0]  # (H, keys, d_k)
            else:
                row = value[0, :, position] if name in BY_HEAD else value[0, position]
            values[site.part, site.layer, name] = as_floats(row)
        return value

    logits = replay(run, step, listen)[run.position(step)]
    return values | {("output", 0, "probabilities"): as_floats(logits.softmax(-1))}
