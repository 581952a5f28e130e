"""Why a run's winning path took each token, in the form that docs/why.md promises."""

from typing import Any, get_args

from ..analysis.why.evidence import evidence_for
from ..analysis.why.methods import DEFAULT_METHOD, Method
from ..analysis.why.parts import parts_of
from ..checkpoint.typed_token import token_for
from ..decoding.run import Run
from ..support.errors import AttnscopeError
from ..support.language import tr
from ..support.progress import Job, finish
from .report import json_number


class Fields(dict[str, Any]):
    """A JSON object whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def explain(run: Run, method: str = DEFAULT_METHOD, step: int | None = None, versus: str | int | None = None) -> Fields:
    """For every step, or for one, counted from 1. `versus` is a token's text or id: why this token, and not that?"""
    return finish(explaining(run, method, step, versus))


def explaining(run: Run, method: Any, step: int | None, versus: str | int | None) -> Job[Fields]:
    if method not in (methods := (*get_args(Method), "parts")):
        raise AttnscopeError(
            tr("There is no method “{method}”. Choose from: {list}.").format(method=method, list=", ".join(methods))
        )
    if step is not None and (isinstance(step, bool) or step not in range(1, len(run.path) + 1)):
        raise AttnscopeError(
            tr("This run has steps 1 to {last}, so there is no step {step}.").format(last=len(run.path), step=step)
        )
    wanted = slice(None) if step is None else slice(int(step) - 1, int(step))
    choices, other = run.path[wanted], _versus(run, versus)
    if method == "parts":
        found = [
            (each.value, {"parts": [Fields(name=term.name, value=json_number(term.value)) for term in each.terms]})
            for each in parts_of(run, choices, other)
        ]
    else:
        found = [
            (each.value, {side: list(map(json_number, getattr(each, side).tolist())) for side in ("source", "output")})
            for each in (yield from evidence_for(run, choices, method, other))
        ]
    steps = [
        Fields(step=choice.step.number, token=label, value=json_number(value), **numbers)
        for choice, label, (value, numbers) in zip(choices, run.output_tokens[wanted], found)
    ]
    return Fields(
        method=method,
        versus=None if other is None else run.label(other),
        source_tokens=list(run.source.labels),
        output_tokens=run.output_tokens,
        steps=steps,
    )


def _versus(run: Run, versus: str | int | None) -> int | None:
    if isinstance(versus, str):
        return token_for(run.checkpoint, versus)
    if versus is not None and versus not in range(size := run.checkpoint.output_size):
        raise AttnscopeError(tr("The model has token ids 0 to {last}, and not {id}.").format(last=size - 1, id=versus))
    return None if versus is None else int(versus)
