"""One training: teacher forcing, a step at a time."""

import math
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ..analysis.hypothesis.heads import alignment_scores, best_head, look_back_scores
from ..checkpoint.checkpoint import About, Checkpoint
from ..checkpoint.lexicon import Lexicon
from ..checkpoint.settings import Settings
from ..checkpoint.tokens import Pair, Vocabulary, count_scripts
from ..decoding import what_if
from ..decoding.passes import attention_of
from ..decoding.run import Floats
from ..formats.weights import Weights, build, seeded_weights
from ..support.errors import AttnscopeError
from ..support.language import tr
from ..transformer.context import Dropout
from ..transformer.tap import Kind
from .batches import Batches
from .lexicon import learn_lexicon
from .lines import prompted
from .origin import Origin
from .recipe import Recipe
from .vocabularies import learn_vocabularies

CURVE_POINTS = 200


class DivergedError(AttnscopeError):
    """The loss stopped being a number. The training is back at its last good weights."""


class Training:
    def __init__(
        self,
        pairs: Sequence[Pair],
        recipe: Recipe,
        device: torch.device,
        vocabularies: tuple[Vocabulary, Vocabulary] | None = None,
        origin: Origin | None = None,
    ) -> None:
        """With an `origin`, it goes on from that checkpoint. Its own steps still count from 0."""
        self.pairs, self.recipe, self.origin = pairs, recipe, origin
        if origin:
            self.source_vocabulary, self.vocabulary = origin.checkpoint.source_vocabulary, origin.checkpoint.vocabulary
            config, weights = origin.architecture, {name: weight.clone() for name, weight in origin.weights.items()}
        else:
            self.source_vocabulary, self.vocabulary = vocabularies or learn_vocabularies(pairs, recipe)
            config = recipe.architecture(len(self.source_vocabulary), len(self.vocabulary))
            weights = seeded_weights(config, recipe.seed)
        self._batches = Batches(pairs, self.source_vocabulary, self.vocabulary, recipe, config.max_positions)
        self.model = build(config, weights, device, tr("the recipe"))
        settings = Settings(mistake=recipe.mistake)
        what_if.check(self.model, settings, 0)
        self._tap = what_if.what_if_tap(self.model, settings)
        self._parameters = list(self.model.parameters())
        self._last_good: Tensor | None = None  # all the weights, as they were before the latest update
        groups = [
            {"params": [each for each in self._parameters if each.ndim > 1], "weight_decay": recipe.weight_decay},
            {"params": [each for each in self._parameters if each.ndim == 1], "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.losses: list[float] = []  # of each step, in nats a token, without label smoothing
        self.snapshots: dict[int, Weights] = {}
        self.seconds = 0.0

    @property
    def step(self) -> int:
        return len(self.losses)

    @property
    def finished(self) -> bool:
        return self.step >= self.recipe.steps

    @cached_property
    def lexicon(self) -> Lexicon:
        return learn_lexicon(self.pairs, self.recipe, self.origin.checkpoint.lexicon if self.origin else None)

    def advance(self) -> None:
        """Learn from one batch."""
        began, recipe, device = time.perf_counter(), self.recipe, self.model.device
        source, target = (torch.from_numpy(ids).to(device) for ids in self._batches.at(self.step))
        if recipe.dropout or recipe.inner_dropout:
            torch.manual_seed(recipe.seed * 2**32 + self.step)  # a resumed training drops the same units
        native_bfloat16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        with torch.autocast("cuda", torch.bfloat16, enabled=native_bfloat16):
            objective, loss = self._loss(source, target)
        self.optimizer.zero_grad()
        objective.backward()
        norm = torch.nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=device.type != "mps")
        loss, norm = torch.stack([loss, norm]).tolist()
        if not math.isfinite(loss + norm):
            self._retreat()
        self._last_good = torch.nn.utils.parameters_to_vector(self._parameters).detach()

        rising, falling = (self.step + 1) / max(1, recipe.warmup * recipe.steps), 1 - self.step / recipe.steps
        for group in self.optimizer.param_groups:
            group["lr"] = recipe.learning_rate * min(1, rising, falling / (1 - recipe.warmup))
        self.optimizer.step()
        self.losses.append(loss)
        if self.step in recipe.snapshot_steps():
            self.snapshots[self.step] = self.weights()
        self.seconds += time.perf_counter() - began

    def _loss(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """What is minimised, and the plain cross-entropy."""
        recipe, pad_id = self.recipe, self.vocabulary.pad_id
        if recipe.consistency:
            source, target = source.repeat(2, 1), target.repeat(2, 1)
        # Teacher forcing: the decoder reads the true target shifted right, and predicts it unshifted.
        read = F.pad(target[:, :-1], (1, 0), value=self.vocabulary.start_id)
        padding, dropout = source == self.source_vocabulary.pad_id, Dropout(recipe.dropout, recipe.inner_dropout)
        given = (source, read, padding) if recipe.encoder_layers else (read, None, None)
        predicted = self.model(*given, self._tap, dropout).log_softmax(-1, torch.float32)  # (B, T, V)

        surprise = -predicted.gather(-1, target[..., None])[..., 0]  # (B, T)
        smoothing = recipe.label_smoothing if self.step < (1 - recipe.unsmoothed) * recipe.steps else 0.0
        objective = torch.lerp(surprise, -predicted.mean(-1), smoothing)
        if recipe.consistency:
            first, second = predicted.chunk(2)
            disagreement = ((first.exp() - second.exp()) * (first - second)).sum(-1) / 2  # the mean of both KLs
            objective = objective + recipe.consistency * disagreement.repeat(2, 1)
        real = target != pad_id
        return (objective * real).sum() / real.sum(), (surprise.detach() * real).sum() / real.sum()

    def _retreat(self) -> None:
        """Undo the update that led to NaN."""
        failed = self.step + 1
        if self._last_good is not None:
            torch.nn.utils.vector_to_parameters(self._last_good, self._parameters)
            self._last_good = None
            self.snapshots.pop(self.step, None)
            self.losses.pop()
        raise DivergedError(
            tr(
                "The loss became NaN at step {failed:,}. The last good weights, from step {step:,}, are kept. Try "
                "a lower learning rate."
            ).format(failed=failed, step=self.step)
        )

    def move_to(self, device: torch.device) -> None:
        """Go on from here on another device."""
        if device.type != self.model.device.type:
            moments = self.optimizer.state_dict()
            self.model.to(device)  # its parameters stay the same objects
            self.optimizer.load_state_dict(moments)  # which puts each beside its parameter
            self._last_good = None if self._last_good is None else self._last_good.to(device)

    def restore(self, weights: Weights, losses: list[float], seconds: float) -> None:
        self.model.load_state_dict(weights)
        self.losses, self.seconds = losses, seconds

    def weights(self) -> Weights:
        return {name: weight.to("cpu", copy=True) for name, weight in self.model.state_dict().items()}

    def publish(self, name: str) -> Checkpoint:
        """A copy of the model as it is now, which further training leaves alone."""
        model = build(self.model.config, self.weights(), self.model.device, name)
        defaults = {"mistake": self.recipe.mistake}  # a model that was trained broken must run broken
        return Checkpoint(name, model, self.source_vocabulary, self.vocabulary, defaults=defaults, lexicon=self.lexicon)

    def curve(self) -> tuple[tuple[int, float], ...]:
        """(steps done, mean loss) over stretches that widen with time, as the loss changes fastest at first."""
        edges = np.unique((np.linspace(0, 1, CURVE_POINTS) ** 2 * self.step).round().astype(int)).tolist()
        return tuple((b, round(sum(self.losses[a:b]) / (b - a), 5)) for a, b in pairwise(edges))

    def about(self) -> About:
        """What the checkpoint says of itself, with the heads to open on as a sample of the pairs shows them."""
        scores = head_scores(self.publish("training"), self.pairs[:: max(1, len(self.pairs) // 64)])
        scripts = count_scripts(source or line for source, line in self.pairs[:: max(1, len(self.pairs) // 5000)])
        main = [name for name, count in scripts.most_common() if count > scripts.total() / 10]
        before = self.origin.checkpoint.about if self.origin else About()
        return About(
            description=self.recipe.description,
            examples=self.examples(),
            scripts=tuple(dict.fromkeys([*before.scripts, *main])),
            languages=self.recipe.languages or before.languages,
            self_head=best_head(scores["self"]),
            cross_head=best_head(scores["cross"]) if "cross" in scores else None,
        )

    def examples(self) -> tuple[str, ...]:
        spread = self.pairs[:: max(1, len(self.pairs) // 5)][:5]
        return self.recipe.examples or tuple(prompted(pair)[0] for pair in spread)


def head_scores(checkpoint: Checkpoint, pairs: Sequence[Pair]) -> dict[Kind, Floats]:
    """How much each head is worth opening on: (layers, heads)."""
    own, cross = [], []
    for source, target in pairs:
        read = [checkpoint.vocabulary.start_id, *checkpoint.vocabulary.encode(target).ids[:-1]]
        attention = attention_of(checkpoint, checkpoint.source_vocabulary.encode(source).ids, read)
        own.append(look_back_scores(attention["self"]))
        if "cross" in attention:
            cross.append(alignment_scores(attention["cross"]))
    found: dict[Kind, list[Floats]] = {"self": own, "cross": cross}
    return {kind: np.mean(scores, axis=0) for kind, scores in found.items() if scores}
