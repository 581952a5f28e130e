"""The checkpoint that a training goes on from, with the history that the new one inherits."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from safetensors.torch import save

from ..checkpoint.checkpoint import Checkpoint
from ..checkpoint.normalising import is_traditional, simplified
from ..checkpoint.tokens import Pair
from ..formats import native
from ..formats.weights import Weights
from ..support.errors import AttnscopeError
from ..support.files import read_json, reading
from ..support.language import tr
from ..transformer.architecture import Architecture
from ..transformer.transformer import Transformer
from .lexicon import is_usual
from .recipe import SHAPE, Recipe

PASSES = 10  # over the new pairs, by default: many more, and the model forgets what it knew


@dataclass(frozen=True)
class Origin:
    checkpoint: Checkpoint
    architecture: Architecture
    weights: Weights
    history: native.TrainingRecord  # up to these weights
    files: dict[int, bytes]  # its snapshots as they are stored, by step; these weights are the last

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(save(self.weights)).hexdigest()

    def recipe(self, pairs: int) -> Recipe:
        """The defaults for going on: the same shape, and a gentler, shorter training than from nothing."""
        about, usual = self.checkpoint.about, Recipe()
        return usual.changed(
            **{key: getattr(self.architecture, key) for key in SHAPE},
            description=about.description,
            mistake=self.history.mistake,
            steps=min(max(PASSES * pairs // usual.batch, 100), usual.steps),
            learning_rate=round(0.1 / self.architecture.width, 6),
        )

    def fitted_to(self, recipe: Recipe) -> Origin:
        for key in SHAPE:
            if (has := getattr(self.architecture, key)) != (wanted := getattr(recipe, key)):
                raise AttnscopeError(
                    tr("{name} has {key} = {has}, and going on from it can't make that {wanted}.").format(
                        name=self.checkpoint.name, key=key, has=has, wanted=wanted
                    )
                )
        # One timeline runs with one mistake, so a change of it starts another.
        return self if recipe.mistake == self.history.mistake else _without_history(self.checkpoint, self.weights)

    def as_it_reads(self, pairs: list[Pair]) -> list[Pair]:
        """Traditional characters are never shown to a model that simplifies them, in training either."""
        if self.checkpoint.lexicon.simplifies and is_usual([source or line for source, line in pairs], is_traditional):
            return [(simplified(source), target if source else simplified(target)) for source, target in pairs]
        return pairs

    def check_can_spell(self, sources: Sequence[str], targets: Sequence[str]) -> list[str]:
        """The characters that its vocabularies lack, commonest first. Too many of them are an error."""
        lacking: list[str] = []
        for texts, vocabulary in [(sources, self.checkpoint.source_vocabulary), (targets, self.checkpoint.vocabulary)]:
            sentences = [vocabulary.encode(text) for text in texts[:: max(1, len(texts) // 5000)]]
            unknown = Counter(piece for sentence in sentences for piece in sentence.unknown)
            ranked = [piece for piece, _ in unknown.most_common()]
            if unknown.total() > 0.2 * sum(len(sentence.ids) for sentence in sentences):
                raise AttnscopeError(
                    tr(
                        "{name} has no tokens for much of this text, such as {list}, and keeps its vocabulary. "
                        "Train a new model instead."
                    ).format(name=self.checkpoint.name, list=" ".join(ranked[:8]))
                )
            lacking += [piece for piece in ranked if piece not in lacking]
        return lacking


def origin_of(checkpoint: Checkpoint) -> Origin:
    if not isinstance(checkpoint.model, Transformer) or not isinstance(checkpoint.vocabulary, native.NativeVocabulary):
        raise AttnscopeError(
            tr("Training can go on from a bundled model or one that attnscope trained, and {name} is neither.").format(
                name=checkpoint.name
            )
        )
    weights = {name: weight.to("cpu", copy=True) for name, weight in checkpoint.model.state_dict().items()}
    if not checkpoint.stored:
        return _without_history(checkpoint, weights)
    folder, step = checkpoint.stored
    if not (past := read_json(folder / native.CONFIG, native.Config).training):
        return _without_history(checkpoint, weights)
    files = {}
    for each in {*past.snapshots, past.step}:
        if each <= step and (each or past.seed is None):
            with reading(path := folder / past.file_of(each)):
                files[each] = path.read_bytes()
    losses = tuple(point for point in past.losses if point[0] <= step)
    history = native.TrainingRecord(seed=past.seed, step=step, mistake=past.mistake, losses=losses)
    return Origin(checkpoint, checkpoint.model.config, weights, history, files)


def _without_history(checkpoint: Checkpoint, weights: Weights) -> Origin:
    assert isinstance(checkpoint.model, Transformer)
    history = native.TrainingRecord(seed=None, step=0, mistake=checkpoint.defaults.get("mistake"))
    return Origin(checkpoint, checkpoint.model.config, weights, history, {0: save(weights)})
