"""What is found out on opening an adapter: whether listening works, and what the model is really like."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.profiler import profile
from torch.overrides import TorchFunctionMode
from torch.profiler import record_function

from ..checkpoint.network import Traits, distinct_heads
from ..checkpoint.settings import MOST_STEPS, Hidden, Settings
from ..support.errors import AdapterError, AttnscopeError
from ..support.language import tr
from ..support.remark import Remark, remark
from ..transformer.tap import Kind
from .listener import Listener
from .network import Probe
from .other_networks import NoTransformerError, what_it_is
from .runner import Ids, Runner
from .vocabulary import AdapterVocabulary
from .wiring import Experiments, Sample, Wiring, differs

SOURCE_LENGTH, TARGET_LENGTH = 5, 6  # of the made-up sentences
ASSUMED_LIMIT = MOST_STEPS
_ODDITIES = ("dropout", "changed weights", "used twice", "no values", "not followed")  # that the user is told of


def calibrate(runner: Runner, source_vocabulary: AdapterVocabulary, vocabulary: AdapterVocabulary) -> Probe:
    adapter = runner.adapter
    source_tokens, target_tokens = source_vocabulary.ordinary(), vocabulary.ordinary()

    def sentences(source_length: int, target_length: int) -> tuple[Ids | None, Ids]:
        source, target = (source_tokens * source_length)[:source_length], target_tokens * target_length
        if adapter.decoder_only:
            return None, target[:target_length]
        return source, [vocabulary.start_id, *target[: target_length - 1]]

    source_length = min(SOURCE_LENGTH, adapter.max_source or SOURCE_LENGTH)
    stated = adapter.max_source if adapter.decoder_only else adapter.max_steps
    target_length = max(2, min(TARGET_LENGTH, stated or TARGET_LENGTH))
    source, target = sentences(source_length, target_length)
    warnings: list[Remark] = []
    runner.learn_output(source, target)
    try:
        not_finite = _not_finite(adapter.module, _check_listening(runner, source, target, warnings))
        trials = Experiments(runner, source, target, (source_tokens, target_tokens), heal=bool(not_finite))
        wiring, base = trials.wiring(), trials.base
    except NoTransformerError as error:
        raise AttnscopeError(what_it_is(runner, source, target) or str(error)) from None
    vocabulary.size = base.output.shape[1]
    if vocabulary.end_id >= vocabulary.size:
        raise AttnscopeError(
            tr("end_id is {end_id}, but the model scores only {size:,} tokens.").format(
                end_id=vocabulary.end_id, size=vocabulary.size
            )
        )

    weights: dict[Kind, Tensor] = {kind: _weights(wiring, base, kind) for kind in wiring.layers}
    future, past = bool(weights["self"].triu(1).any()), bool(weights["self"].tril(-1).any())
    self_mask: Hidden = "future" if not future else "nothing" if past else "past"
    rows = wiring.target.of(len(base.output), target_length)
    leaks = differs(base.output[rows][:-1], trials.last_changed.output[rows][:-1])
    if future:
        warnings.append(remark("sees later tokens"))
    elif leaks:
        warnings.append(remark("leaks elsewhere"))
    warnings += not_finite + _faults(trials, wiring, weights, len(adapter.target_vocab))

    def limit(run: Callable[[int], Any]) -> int | None:
        return _measured_limit(run) if runner.device.type == "cpu" else None

    max_positions = wiring.target.room
    if not (adapter.max_steps and stated):
        max_positions = max_positions or limit(lambda size: runner(*sentences(source_length, size)))
    if adapter.decoder_only:
        both = adapter.max_source and adapter.max_steps and adapter.max_source + adapter.max_steps - 1
        max_positions = max_positions or both or max(ASSUMED_LIMIT, adapter.max_source or 0)
        max_source = _least(adapter.max_source or max_positions, max_positions)
    else:
        max_positions = _least(max_positions, adapter.max_steps)
        known = wiring.source.room or adapter.max_source
        max_source = _least(adapter.max_source, known or limit(lambda size: runner(*sentences(size, 2))))

    heads: dict[Kind, tuple[int, int]] = {kind: (len(each), each.shape[1]) for kind, each in weights.items()}
    own = [[base.heard[call] for call in layer] for layer in wiring.layers["self"]]
    cached = [torch.cat([getattr(call, name) for call in layer]) for layer in own for name in ("keys", "values")]
    widths = {each.shape[-1] for each in cached}
    if len(widths) > 1:
        warnings.append(remark("widths", width=max(widths)))
    traits = Traits(
        parameters=sum(each.numel() for each in adapter.module.parameters()),
        heads=heads,
        key_value_heads=distinct_heads(cached),
        max_source=max_source,
        max_positions=max_positions,
        decoder_only=adapter.decoder_only,
        self_mask=self_mask,
        causal=not (leaks or future),
        engine=False,
        warnings=tuple(warnings),
    )
    probabilities = bool((base.output >= 0).all() and ((base.output[rows].sum(-1) - 1).abs() < 1e-2).all())
    return Probe(runner, wiring, traits, probabilities, max(widths))


def _check_listening(runner: Runner, source: Ids | None, target: Ids, warnings: list[Remark]) -> Sample:
    """Refuse a module whose attention can't be heard, or not without changing what it does."""
    module = runner.adapter.module
    plain = runner(source, target)
    output = runner(source, target, listener := Listener(module))
    _start_profiler_quietly()
    runner(source, target, kernels := profile(), _Marker())  # with no listener, whose own work would swell the profile
    if _ran_unheard(kernels):
        raise AttnscopeError(
            tr(
                "This model's attention runs inside TorchScript, where it can't be listened to. Give the adapter "
                "the Python module, from before torch.jit.script or torch.jit.trace."
            )
        )
    if "hand-written" in listener.oddities:
        raise NoTransformerError(
            tr(
                "This model's attention has a hand-written softmax, made with exp, which can't be listened to. "
                "Use torch.softmax there: it computes the same."
            )
        )
    if not listener.heard:
        raise NoTransformerError(
            tr(
                "No attention was heard in this model: neither scaled_dot_product_attention, nor a softmax "
                "between two matrix products. A hand-written softmax, scores that are split or stacked on the way, a "
                "custom kernel or work on another thread can't be listened to."
            )
        )

    def repeats() -> bool:
        return not differs(output, runner(source, target, Listener(module)), _rounding(module, 1e-5))

    if not repeats():
        runner.seeded = True
        plain, output = runner(source, target), runner(source, target, Listener(module))
        if not repeats():
            raise AttnscopeError(
                tr(
                    "The model gives different outputs for the same input, even with dropout off and torch's seed "
                    "fixed, so its attention calls can't be told apart. Does forward keep a cache, or other state, "
                    "between calls?"
                )
            )
        warnings.append(remark("random"))
    if "dropout" not in listener.oddities and differs(plain, output, _rounding(module, 1e-3)):
        if not any(getattr(each, "use_nested_tensor", False) for each in module.modules()):
            raise AttnscopeError(tr("Listening changes this model's output, so what was heard is not what it does."))
        warnings.append(remark("fused path"))
    if any(each.training and isinstance(each, nn.Dropout) and each.p for each in module.modules()):
        warnings.append(remark("training mode"))
    return Sample(source, target, output, listener.heard)


@cache
def _start_profiler_quietly() -> None:
    """It announces itself on standard error, from C++, and off the main thread it reports an error that is none."""
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")
    with suppress(OSError), Path(os.devnull).open("w") as nowhere:  # a window on Windows has no standard error
        usual = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            with profile():
                pass
        finally:
            os.dup2(usual, 2)
            os.close(usual)


class _Marker(TorchFunctionMode):
    """Marks, for the profiler, every call that a listener is told of."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with record_function("heard"):
            return func(*args, **kwargs or {})


def _ran_unheard(kernels: profile) -> bool:
    """Whether attention's kernels ran outside those calls, as TorchScript's do."""

    def unmarked(event: Any) -> bool:
        return event is None or (event.name != "heard" and unmarked(event.cpu_parent))

    names = [each.name for each in kernels.function_events or () if each.name.startswith("aten::") and unmarked(each)]
    return bool(re.search("attention|transformer|bmm.*softmax", " ".join(names)))


def _rounding(module: nn.Module, least: float) -> float:
    """How far apart two computations of the same thing may be."""
    return max([least, *(4 * torch.finfo(each.dtype).eps for each in module.parameters() if each.is_floating_point())])


def _not_finite(module: nn.Module, sample: Sample) -> list[Remark]:
    """A warning, if there is cause for one."""
    for name, parameter in module.named_parameters():
        if not parameter.isfinite().all():
            return [remark("broken parameter", name=name)]
    if any(call.masked.isneginf().all(-1).any() and call.weights.isnan().any() for call in sample.heard.values()):
        return [remark("all masked")]
    return [remark("broken output")] if sample.output.isnan().any() else []


def _weights(wiring: Wiring, sample: Sample, kind: Kind) -> Tensor:
    """Among the real tokens: (layers, heads, queries, keys)."""

    def cropped(number: int) -> Tensor:
        call = sample.heard[number]
        return call.weights[:, *wiring.spans(kind, call, len(sample.source or []), len(sample.target))]

    return torch.stack([torch.cat([cropped(number) for number in layer]) for layer in wiring.layers[kind]])


def _faults(trials: Experiments, wiring: Wiring, weights: dict[Kind, Tensor], labels: int) -> list[Remark]:
    base = trials.base
    faults = [remark(oddity) for oddity in _ODDITIES if oddity in trials.oddities]
    if base.source is not None and "cross" not in weights:
        reads = differs(base.output, trials.with_last_source_changed(base).output)
        unheard = trials.oddities & {"no values", "not followed"}  # which may well be the cross-attention
        faults.append(remark("source ignored" if not reads else "cross unheard" if unheard else "source elsewhere"))
    faults += _wrong_axes(wiring, base)
    for kind, cropped in weights.items():
        padded = base.heard[wiring.layers[kind][0][0]].weights.shape[-1] > cropped.shape[-1]
        normalised = all(base.heard[call].softmax_over == "keys" for layer in wiring.layers[kind] for call in layer)
        if padded and normalised and (cropped.sum(-1) < 0.99).any():
            faults.append(remark("weighs padding", kind=kind))
    if (scores := base.output.shape[1]) != labels:
        kind = "few labels" if labels < scores else "vocabulary"
        faults.append(remark(kind, scores=f"{scores:,}", labels=f"{labels:,}"))
    return faults


def _wrong_axes(wiring: Wiring, sample: Sample) -> list[Remark]:
    """A warning for each wrong axis that some softmax runs over, which names the kinds of attention that do so."""
    kinds: dict[str, dict[Kind, None]] = {}
    for kind, layers in wiring.layers.items():
        for call in (sample.heard[number] for layer in layers for number in layer):
            kinds.setdefault(call.softmax_over, {})[kind] = None
    return [remark(f"softmax over {axis}", kinds=" ".join(each)) for axis, each in kinds.items() if axis != "keys"]


def _measured_limit(run: Callable[[int], Any]) -> int | None:
    """Where a short table of positions ends. Not for a GPU, on which an index out of range is fatal."""
    works, fails, reason = TARGET_LENGTH, Settings.max_steps + 1, None
    size = Settings.max_steps
    while fails - works > 1:
        try:
            run(size)
            works = size
        except AttnscopeError as error:
            fails, reason = size, error
        size = (works + fails) // 2
    # A module that crops its input gives too few rows. Any other failure is no limit, and is shown when it happens.
    ran_out = IndexError | RuntimeError | AssertionError | ValueError
    if not reason or (isinstance(reason, AdapterError) and not isinstance(reason.__cause__, ran_out)):
        return None
    return None if works == TARGET_LENGTH else works


def _least(*limits: int | None) -> int:
    return min(filter(None, limits), default=ASSUMED_LIMIT)
