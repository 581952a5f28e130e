"""What is found out on opening a model: what it is like, and whether its cache gives what a whole pass does."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import torch
from torch import Tensor, nn

from ..checkpoint.network import Traits, distinct_heads
from ..checkpoint.settings import MOST_STEPS
from ..checkpoint.speed import speed_up_products
from ..support.language import tr
from ..support.remark import Remark, remark
from ..transformer.tap import Kind, Stack
from .anatomy import Call, UnfitError, check_drawable, examine
from .calls import Encoded, run_decoder, run_encoder
from .hooks import Places
from .network import Hosted

SOURCE_LENGTH, TARGET_LENGTH = 7, 5
LIMITS = ("max_position_embeddings", "max_seq_len", "n_positions", "max_target_positions")  # as configs call it


def host(module: Any, warnings: tuple[Remark, ...] = ()) -> Hosted:
    """`module` is in float32, with eager attention. Raises UnfitError if it can't be shown truthfully."""
    module.eval().requires_grad_(False)
    config, device = module.config, next(module.parameters()).device
    text = config.get_text_config(decoder=True)
    source, target = (_made_up(text, length).to(device) for length in (SOURCE_LENGTH, TARGET_LENGTH))
    places: dict[Stack, Places] = {}
    calls: dict[Kind, list[Call]] = {}
    encoded = None
    with torch.no_grad():  # and not inference mode: what a module keeps from its first call must serve gradients too
        if config.is_encoder_decoder:
            places["encoder"], found = examine(module, run := partial(run_encoder, module, source), source)
            try:
                check_drawable(found, run, SOURCE_LENGTH)
                calls["encoder"] = found
            except UnfitError:  # as in models for long documents, whose decoders are ordinary
                places["encoder"] = replace(places["encoder"], attentions={})
                warnings += (remark("encoder not drawn"),)
            encoded = run()
        run = partial(run_decoder, module, target, encoded)
        places["decoder"], found = examine(module, run, target)
        check_drawable(found, run, TARGET_LENGTH, SOURCE_LENGTH if encoded else 0)
        logits = run()
    for call in found:
        calls.setdefault("cross" if call.part == "cross" else "self", []).append(call)
    if _adds_a_placeholder(module, target):
        raise UnfitError(tr("predicts each token at a placeholder that it adds, and not at the token before."))
    if encoded and "cross" not in calls:
        raise UnfitError(tr("reads its source without a cross-attention that can be drawn."))
    if any((call.values["weights"].triu(1) > 0).any() for call in calls["self"]):
        raise UnfitError(tr("lets each token see the later ones, so it doesn't write from left to right."))

    cached = [call.values[name][0] for call in calls["self"] for name in ("keys", "values")]
    heads: dict[Kind, tuple[int, int]] = {kind: _heads(kind, each) for kind, each in calls.items()}
    positions = _positions(module, text, "max_decoder_position_embeddings")
    traits = Traits(
        width=getattr(text, "hidden_size", None),
        parameters=sum(each.numel() for each in module.parameters()),
        heads=heads,
        key_value_heads=max(distinct_heads([each]) for each in cached),
        max_source=_positions(module, getattr(config, "encoder", config), "max_encoder_position_embeddings")
        if encoded
        else positions,
        max_positions=positions,
        decoder_only=not encoded,
        engine=False,
        hosted=True,
        warnings=(*warnings, *_oddities(places["decoder"], calls["self"])),
    )
    attentions = [each for stack in places.values() for each in stack.attentions]
    speed_up_products(module, leave=attentions)  # in those, an ear would take them for attention's own
    rows = len(module.get_input_embeddings().weight)
    network = Hosted(module, places, traits, max(each.shape[-1] for each in cached), rows, logits.shape[-1])
    for told in (False, True):
        with suppress(Exception):  # it has no cache, or one of its own kind, or one that changes the result
            return _with_cache(replace(network, told_positions=told), target, encoded, logits)
    return replace(network, traits=msgspec.structs.replace(traits, warnings=(*traits.warnings, remark("no cache"))))


def _made_up(config: Any, length: int) -> Tensor:
    """Ids (1, length) from the middle of the vocabulary, where none is special, and that are no row of positions."""
    return (config.vocab_size // 2 - torch.arange(length)[None]) % config.vocab_size


def _adds_a_placeholder(module: Any, ids: Tensor) -> bool:
    with suppress(Exception):  # many want more arguments, and none of those adds one
        return module.prepare_inputs_for_generation(ids)["input_ids"].shape[1] > ids.shape[1]
    return False


def _heads(kind: Kind, calls: list[Call]) -> tuple[int, int]:
    counts = [call.values["weights"].shape[1] for call in calls]
    if len(set(counts)) > 1:
        text = tr("has layers of {kind} attention with different numbers of heads ({list}), which can't be drawn.")
        raise UnfitError(text.format(kind=tr(kind), list=", ".join(map(str, sorted(set(counts))))))
    return len(counts), counts[0]


def _positions(module: nn.Module, config: Any, own_name: str) -> int:
    stated = next(
        (each for name in (own_name, *LIMITS) if (each := getattr(config, name, None)) and each > 0), MOST_STEPS
    )
    # RoBERTa and its kin count their positions from after the padding token's id.
    tables = [each for each in module.modules() if isinstance(each, nn.Embedding) and each.num_embeddings == stated]
    unused = max((each.padding_idx + 1 for each in tables if each.padding_idx is not None), default=0)
    return min(stated - unused, MOST_STEPS)


def _oddities(places: Places, calls: list[Call]) -> list[Remark]:
    found = []
    attending = [layer for layer, block in enumerate(places.blocks) if places.attentions.keys() & set(block.modules())]
    if len(attending) < len(places.blocks):
        found.append(remark("some layers attend", layers=", ".join(map(str, attending)), count=len(places.blocks)))
    if any((call.values["weights"].sum(-1) < 0.999).any() for call in calls):
        found.append(remark("sinks"))
    return found


@torch.inference_mode()
def _with_cache(network: Hosted, target: Tensor, encoded: Encoded | None, expected: Tensor) -> Hosted:
    """Tries all that a stepper does with a cache: a prompt, a fork into beams, and steps."""
    network.decode(target[:, :-2], encoded, cache := network.empty_cache(1))
    cache.select(target.new_zeros(2))
    steps = torch.cat([network.decode(token.expand(2, 1), encoded, cache) for token in target[0, -2:]], dim=1)
    scale = float(expected.nan_to_num(0, 0, 0).abs().max())
    torch.testing.assert_close(steps[1], expected[0, -2:], rtol=0, atol=1e-3 * scale, equal_nan=True)
    own = _held(getattr(cache.theirs, "self_attention_cache", cache.theirs))
    cross = _held(cache.theirs.cross_attention_cache) if encoded else []
    own += [(0, 0)] * (network.traits.heads["self"][0] - len(own))  # the last layers may borrow from earlier ones
    sizes, windows = zip(*own)
    windows = tuple(window if window < network.traits.max_positions else 0 for window in windows)
    traits = msgspec.structs.replace(network.traits, cache_bytes=sizes, windows=windows if any(windows) else ())
    return replace(network, traits=traits, cross_bytes=sum(size for size, _ in cross))


def _held(cache: Any) -> list[tuple[int, int]]:
    """For each layer with keys: the bytes of one hypothesis's position, and the most positions kept, or 0."""
    layers = [each for each in cache.layers if getattr(each, "keys", None) is not None and each.keys.numel()]
    return [
        ((each.keys[0].nbytes + each.values[0].nbytes) // each.keys.shape[-2], getattr(each, "sliding_window", 0))
        for each in layers
    ]
