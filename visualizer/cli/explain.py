import json
import sys
from argparse import Namespace
from typing import Any

from tqdm import tqdm

from ...model.checkpoint.tokens import START
from ...model.export.explanation import explaining
from ...model.support.progress import WHOLE, finish
from .shared import run_of

STRONGEST = 5


def run(arguments: Namespace) -> None:
    decoded = run_of(arguments)
    job = explaining(decoded, arguments.method, arguments.step, arguments.versus)
    look = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(
        desc="Explaining", total=WHOLE, bar_format=look, delay=2, leave=False, file=sys.stderr, mininterval=0.5
    ) as bar:
        result = finish(job, lambda done, _: bar.update(done - bar.n))
    read = decoded.output_tokens if decoded.checkpoint.traits.decoder_only else [START, *decoded.output_tokens]
    print(json.dumps(result, ensure_ascii=False) if arguments.json else "\n".join(_lines(result, read)))


def _lines(result: Any, read: list[str]) -> list[str]:
    """For each step, its value and the largest of its numbers. The output's tokens are in square brackets."""
    what = "logit" if result.method == "parts" else "log-probability"
    lines = [f"{result.method}: each token's {what}" + (f" less that of “{result.versus}”" if result.versus else "")]
    if result.method != "parts":
        lines[0] += "; then the tokens that matter most, [those of the output] in brackets"
    width = max(len(step.token) for step in result.steps)
    for step in result.steps:
        if result.method == "parts":
            named = [(part.name, part.value) for part in step.parts]
        else:
            named = [*zip(result.source_tokens, step.source), *((f"[{a}]", b) for a, b in zip(read, step.output))]
        strongest = sorted((each for each in named if each[1]), key=lambda each: -abs(each[1]))[:STRONGEST]
        value = "NaN" if step.value is None else f"{step.value:.2f}"
        numbers = "  ".join(f"{name} {number:+.2f}" for name, number in strongest)
        lines.append(f"{step.step:4}  {step.token:{width}}  {value:>7}   {numbers}")
    return lines
