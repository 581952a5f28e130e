"""How a training is doing: its loss, its outputs for a few samples, and one run to look into."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis.maps import Head
from ..decoding import decode, translate
from ..network import Kind
from ..pairs import Pair
from ..run import Run
from .trainer import Training, opening_heads_for


@dataclass(frozen=True)
class Preview:
    step: int
    mistake: str | None
    curve: tuple[tuple[int, float], ...]
    samples: Sequence[Pair]
    outputs: list[str]
    run: Run
    heads: dict[Kind, Head]  # those most worth looking at by now


def preview(training: Training, samples: Sequence[Pair], sentence: str) -> Preview:
    """A blank `sentence` stands for the first sample."""
    checkpoint = training.publish("training")
    # An untrained model never stops by itself.
    longest = max(len(checkpoint.vocabulary.encode(target).ids) for _, target in samples)
    settings, outputs = checkpoint.settings(max_steps=min(longest + 3, 128)), [""] * len(samples)
    for batch in translate(checkpoint, [source for source, _ in samples], settings):
        for index, path in batch.items():
            tokens, vocabulary = [choice.token for choice in path], checkpoint.vocabulary
            outputs[index] = vocabulary.text(tokens) or "".join(map(vocabulary.label, tokens))  # if all are special
    text = sentence.strip() or samples[0][0]
    run = decode(
        checkpoint, text, max_steps=min(max(longest, len(checkpoint.source_vocabulary.encode(text).ids)) + 3, 128)
    )
    heads: dict[Kind, Head] = {
        kind: Head(kind, *place) for kind, place in opening_heads_for(checkpoint, samples).items()
    }
    return Preview(training.step, training.recipe.mistake, training.curve(), samples, outputs, run, heads)
