"""How a training is doing: its loss, its outputs for a few samples, and one run to look into."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis.hypothesis.heads import best_head
from ..analysis.hypothesis.maps import Head
from ..checkpoint.settings import MOST_STEPS
from ..checkpoint.tokens import Pair
from ..decoding.batching import translate
from ..decoding.decoder import decode
from ..decoding.run import Floats, Run
from ..transformer.tap import Kind
from .trainer import Training, head_scores


@dataclass(frozen=True)
class Preview:
    step: int
    mistake: str | None
    curve: tuple[tuple[int, float], ...]
    samples: Sequence[Pair]
    outputs: list[str]
    run: Run
    scores: dict[Kind, Floats]  # how much each head is worth looking at

    def heads(self, shown: dict[Kind, Head]) -> dict[Kind, Head]:
        """The best by now. One that is `shown` stays until another is clearly better, so that it can be watched."""
        heads: dict[Kind, Head] = {}
        for kind, scores in self.scores.items():
            stays = kind in shown and shown[kind].pick(scores) > 0.7 * scores.max()
            heads[kind] = shown[kind] if stays else Head(kind, *best_head(scores))
        return heads


def preview(training: Training, samples: Sequence[Pair], sentence: str) -> Preview:
    """A blank `sentence` stands for the first sample."""
    checkpoint = training.publish("training")
    # An untrained model never stops by itself.
    longest = max(len(checkpoint.vocabulary.encode(target).ids) for _, target in samples)
    settings, outputs = checkpoint.settings(max_steps=min(longest + 3, MOST_STEPS)), [""] * len(samples)
    for batch in translate(checkpoint, [source for source, _ in samples], settings):
        for index, path in batch.items():
            tokens, vocabulary = [choice.token for choice in path], checkpoint.vocabulary
            outputs[index] = vocabulary.text(tokens) or "".join(map(vocabulary.label, tokens))  # if all are special
    text = sentence.strip() or samples[0][0]
    steps = max(longest, len(checkpoint.source_vocabulary.encode(text).ids)) + 3
    run = decode(checkpoint, text, max_steps=min(steps, MOST_STEPS))
    return Preview(
        training.step,
        training.recipe.mistake,
        training.curve(),
        samples,
        outputs,
        run,
        head_scores(checkpoint, samples),
    )
