"""Checkpoints, their shapes and their own settings, in words."""

from collections.abc import Sequence
from pathlib import Path

from ...model.checkpoint.checkpoint import Checkpoint
from ...model.checkpoint.network import Traits
from ...model.checkpoint.settings import OPTIONS
from ...model.checkpoint.tokens import END
from ...model.decoding.run import Run
from ...model.support.language import mark, tr

DESCRIPTIONS = {
    "en-de": mark("English to German"),
    "zh-en": mark("Chinese to English"),
    "tiny-gpt": mark("continues everyday English, decoder only"),
    "dates": mark("dates to ISO form, textbook size"),
    "paper-base": mark("untrained, the original paper's size"),
    "textbook": mark("untrained, Chinese characters to English letters"),
}
# Stronger models that the menu offers: what each does, and the megabytes that it takes to download.
PRETRAINED = {
    "google-t5/t5-small": (mark("English to German"), 244),
    "HuggingFaceTB/SmolLM2-135M": (mark("continues English"), 272),
    "distilbert/distilgpt2": (mark("continues English"), 356),
}
STRATEGIES = {"greedy": mark("Greedy"), "beam": mark("Beam"), "sample": mark("Sample")}
MISTAKE_NAMES = {
    "no-mask": mark("No causal mask"),
    "upside-down-mask": mark("The mask upside down"),
    "zero-mask": mark("Masking with 0 instead of −∞"),
    "no-scale": mark("No division by √dₖ"),
    "no-positions": mark("No positions"),
    "early-encoder": mark("Cross-attention reads the encoder's first layer"),
    "cross-to-decoder": mark("Cross-attention reads the decoder itself"),
}
# An option that has no phrase here goes by its label.
OWN_SETTINGS = {
    "forced_first": mark("first token forced: {value}"),
    "forced_last": mark("last token forced at the limit: {value}"),
    "banned": mark("banned: {value}"),
    "banned_first": mark("not as the first token: {value}"),
    "no_source_ngram": mark("no {value}-gram copied from the source"),
    "min_steps": mark("at least {value} tokens before the end"),
    "max_steps": mark("at most {value} steps"),
    "min_length": mark("at least {value} tokens, with the prompt"),
    "max_length": mark("at most {value} tokens, with the prompt"),
    "no_repeat_ngram": mark("no {value}-gram twice"),
    "beams": mark("{value} beams"),
    "early_stopping": mark("beams stop early"),
    "renormalize": mark("beam scores renormalised after bans"),
}
MOST_BANNED = 3


def shape_parts(traits: Traits) -> list[str]:
    (layers, heads), encoder = traits.heads["self"], traits.heads.get("encoder", (0, 0))[0]
    count = f"{encoder} + {layers}" if traits.batches and encoder not in (0, layers) else str(layers)
    of_heads = tr("1 head") if heads == 1 else tr("{count} heads")
    if traits.batches and traits.key_value_heads != heads:
        of_heads = tr("{count} heads ({shared} KV)")
    return [
        tr("1 layer") if count == "1" else tr("{count} layers").format(count=count),
        of_heads.format(count=heads, shared=traits.key_value_heads),
        f"d = {traits.width}" if traits.width else tr("{count} parameters").format(count=f"{traits.parameters or 0:,}"),
    ]


def worded_summary(traits: Traits) -> str:
    return " · ".join(shape_parts(traits))


def own_settings(checkpoint: Checkpoint) -> list[str]:
    """The model's own generation settings, as short phrases."""
    own, vocabulary, phrases = checkpoint.settings(), checkpoint.vocabulary, []

    def label(token: int) -> str:
        return END if token == vocabulary.end_id else vocabulary.label(token)

    for name in dict.fromkeys([*OWN_SETTINGS, *OPTIONS]):
        if name not in checkpoint.defaults or (name == "max_steps" and own.max_length):
            continue
        value = getattr(own, name)
        if name in ("banned", "banned_first"):
            value = value if name == "banned" else [(token,) for token in value]
            listed = [" ".join(map(label, tokens)) for tokens in value[:MOST_BANNED]]
            value = ", ".join([*listed, "…"] if len(value) > MOST_BANNED else listed)
        elif name != "early_stopping":
            value = label(value) if name.startswith("forced") else f"{value:,g}"
        if name == "early_stopping" and value == "never":
            phrases.append(tr("beams never stop early"))
        elif name in OWN_SETTINGS:
            phrases.append(tr(OWN_SETTINGS[name]).format(value=value))
        else:
            phrases.append(f"{tr(OPTIONS[name].label).lower()} {value}")
    return phrases


def checkpoint_name(name: str, weights: str | None = None, depth: int = 1) -> str:
    """The last `depth` parts of a path or id; the folder's, if the file is simply called adapter.py."""
    if weights and ".py@" in name:  # a snapshot's key says which of the weights
        name, _, key = name.rpartition("@")
        return checkpoint_name(name, f"{weights}@{key}", depth)
    path = Path(name)
    short = "/".join((path.parent if path.name == "adapter.py" else path).parts[-depth:]) or name
    return f"{'/'.join(Path(weights).parts[-depth:])} · {short}" if weights else short


def run_subject(run: Run) -> str:
    """The model, and the strategy if it isn't greedy."""
    name, strategy = checkpoint_name(run.checkpoint.name, run.checkpoint.weights), run.settings.strategy
    return name if strategy == "greedy" else f"{name} · {tr(STRATEGIES[strategy])}"


def distinct_names(checkpoints: Sequence[Checkpoint]) -> list[str]:
    """As short as they can be, while different checkpoints still have different names."""
    count = len({(each.name, each.weights) for each in checkpoints})
    tries = ([checkpoint_name(each.name, each.weights, depth) for each in checkpoints] for depth in range(1, 99))
    return next((names for names in tries if len(set(names)) == count), [each.name for each in checkpoints])
