"""An inspection's findings, measures and labels, in words."""

from typing import NamedTuple

from ...model.analysis.inspection.findings import Finding
from ...model.analysis.inspection.health import Health
from ...model.analysis.inspection.survey import Label
from ...model.support.language import mark, tr
from .remarks import filled_in, worded, worded_warnings

_SOFTMAX_AXIS = mark(
    "The softmax is given the wrong dim, or none. It must run over the keys, which is usually dim=-1, so that each "
    "query's weights sum to 1."
)
_SOURCE_MASK = mark(
    "The decoder's causal mask, or is_causal=True, reaches this attention too. Give it only the source's padding mask."
)
_POSITIONS = mark(
    "Positions are never added, or they run along the batch: pe[:x.size(0)] counts tokens only if x is (tokens, "
    "batch, width). Check batch_first."
)
_ENCODE = mark("The adapter's encode leaves out what the training code added. Make it give the same ids.")
# The message and the likely cause, by kind and variant.
FINDINGS = {
    ("not-finite", "weights"): (
        mark("Some weights are not finite."),
        mark("Training diverged. Go back to an earlier save, and lower the learning rate or clip the gradients."),
    ),
    ("not-finite", "activations"): (
        mark("The model computes numbers that are not finite."),
        mark(
            "A row of attention is masked whole, so that its softmax is 0/0, or a value overflows or is divided by 0."
        ),
    ),
    ("future-leak", "missing"): (
        mark("The decoder sees the future: its causal mask is missing."),
        mark("No mask reaches self-attention in layers {layers}. Is it passed in eval mode too, and not as 0s and 1s?"),
    ),
    ("future-leak", "inverted"): (
        mark("The decoder sees the future: its causal mask is inverted."),
        mark("In layers {layers} the mask hides the past instead. Swap True and False, or triu and tril."),
    ),
    ("future-leak", "off-by-one"): (
        mark("The decoder sees the future: its causal mask is off by one."),
        mark("In layers {layers} the mask's edge is one place off. Check the diagonal argument of triu or tril."),
    ),
    ("future-leak", "zero"): (
        mark("The decoder sees the future: it masks with 0 instead of −∞."),
        mark("In layers {layers} all later tokens get one and the same weight. Fill masked scores with −∞, not 0."),
    ),
    ("future-leak", "elsewhere"): (
        mark("The decoder sees the future, though not through its self-attention weights."),
        mark("Positions are mixed elsewhere: by a norm or a mean over the wrong axis, a late mask, or a reshape."),
    ),
    ("future-leak", "softmax-axis"): (
        mark("The decoder sees the future, because a softmax runs over the wrong axis."),
        _SOFTMAX_AXIS,
    ),
    ("source-masked", "encoder"): (
        mark("The encoder has a causal mask, so source tokens can't all see each other."),
        _SOURCE_MASK,
    ),
    ("source-masked", "cross"): (
        mark("Cross-attention has a causal mask, so the decoder can't see the whole source."),
        _SOURCE_MASK,
    ),
    ("source-masked", "both"): (
        mark("The encoder and cross-attention have a causal mask, which hides part of the source."),
        _SOURCE_MASK,
    ),
    ("order-blind", "both"): (
        mark("The model has no positions, so it reads the source as a bag of words."),
        _POSITIONS,
    ),
    ("order-blind", "source"): (
        mark("The source has no positions, so the model reads it as a bag of words."),
        _POSITIONS,
    ),
    ("order-blind", "target"): (
        mark("The decoder has no positions, so only its causal mask hints at the order of its tokens."),
        _POSITIONS,
    ),
    ("missing-start-or-end", "start"): (
        mark("The model seems to have been trained with a start token that its input now lacks."),
        _ENCODE,
    ),
    ("missing-start-or-end", "end"): (
        mark("The model seems to have been trained with an end token that its input now lacks."),
        _ENCODE,
    ),
    ("missing-start-or-end", "both"): (
        mark("The model seems to have been trained with start and end tokens that its input now lacks."),
        _ENCODE,
    ),
    ("ignores-source", "unwired"): (
        mark("The output doesn't depend on the source."),
        mark("Cross-attention doesn't read the encoder's output, or its result is never added to the decoder's."),
    ),
    ("ignores-source", "unused"): (
        mark("The output doesn't depend on the source."),
        mark("Training found no use for the source: it was too short, or sources and targets were out of step."),
    ),
    ("labels-not-shifted", ""): (
        mark("The model predicts the token that it has just read."),
        mark(
            "The labels were not shifted in training: feed target[:-1] and score against target[1:]. An untrained"
            " model whose output layer is its embedding can do this too."
        ),
    ),
    ("padding-matters", "cross"): (
        mark("Padding changes the result."),
        mark("Cross-attention weighs the padding. Give it the source's padding mask too."),
    ),
    ("padding-matters", "encoder"): (
        mark("Padding changes the result."),
        mark("The encoder weighs the padding. Give each of its layers the source's padding mask."),
    ),
    ("padding-matters", ""): (
        mark("Padding changes the result."),
        mark("Attention masks the padding, but something else reads it, such as a mean or a norm over positions."),
    ),
    ("rows-not-normalised", ""): (
        mark("Rows of attention don't sum to 1."),
        mark("The weights are masked or scaled after the softmax, or go to padding that the module adds."),
    ),
    ("rows-not-normalised", "queries"): (
        mark("The softmax runs over the wrong axis: the queries. Columns sum to 1 instead of rows."),
        _SOFTMAX_AXIS,
    ),
    ("rows-not-normalised", "heads"): (
        mark("The softmax runs over the wrong axis: the heads share out each cell."),
        _SOFTMAX_AXIS,
    ),
    ("rows-not-normalised", "batch"): (
        mark("The softmax runs over the wrong axis: the batch. For one sentence, every weight is 1."),
        _SOFTMAX_AXIS,
    ),
    ("flat-attention", ""): (
        mark("Attention is still flat, as in an untrained model."),
        mark("The weights were not loaded, training has hardly begun, or the scores are divided by too much."),
    ),
    ("unknown-tokens", ""): (
        mark("Much of the text is not in the vocabulary."),
        mark("It is another language, the columns are swapped, or it is cased or split unlike in training."),
    ),
    ("repeats", ""): (
        mark("Outputs repeat themselves."),
        mark("Too little training, a leaking mask, or missing positions. Greedy decoding makes it worse."),
    ),
    ("repeats", "stutter"): (
        mark("Outputs stutter."),
        mark("Too little training, or text unlike what it was trained on. Missing positions can do it too."),
    ),
    ("ends-early", ""): (
        mark("Outputs end too early."),
        mark("Too little training, only short targets in training, or a loss that counts padding as the end token."),
    ),
    ("never-ends", ""): (
        mark("Outputs never end."),
        mark("Targets had no end token in training, its id is wrong, or the model has not learned it yet."),
    ),
}
# The title and the definition.
MEASURE_WORDS = {
    "sharpness": (
        mark("sharpness"),
        mark("1 if each row weighs a single token, 0 if it weighs all that it can see equally."),
    ),
    "previous": (mark("previous token"), mark("The mean weight on the token before the one being read.")),
    "itself": (mark("itself"), mark("The mean weight on the token being read.")),
    "sink": (mark("start or end"), mark("The mean weight on start and end tokens, or a prompt's first token.")),
    "alignment": (
        mark("alignment"),
        mark("How well the head follows the source word being translated, from 0 to 1, as all the heads vote on it."),
    ),
    "importance": (mark("importance"), mark("The loss added by switching the head off, in nats a token.")),
}
LABEL_DEFINITIONS = {
    mark("alignment"): mark("It looks at the source word that is being translated, as judged by the other heads."),
    mark("previous token"): mark("It looks one token back, with {lowest:.0%} or more of its weight."),
    mark("sink"): mark("It rests on start and end tokens, with {lowest:.0%} or more of its weight."),
    mark("diffuse"): mark("It spreads its weight almost evenly over all that it can see."),
    mark("unused"): mark("The model does as well without it: the loss moves by {highest:g} or less."),
}
TRANSLATED_PARTS = (
    *(mark("norms"), mark("output layer"), mark("embeddings"), mark("positions"), mark("cross-attention")),
    *(mark("encoder attention"), mark("decoder self-attention"), mark("encoder feed-forward")),
    mark("decoder feed-forward"),
)


class FindingWords(NamedTuple):
    message: str
    evidence: str
    cause: str


def finding_words(finding: Finding) -> FindingWords:
    message, cause = FINDINGS.get((finding.kind, finding.variant)) or FINDINGS[finding.kind, ""]
    return FindingWords(tr(message), worded(finding.evidence), filled_in(cause, finding.evidence))


def health_notes(health: Health) -> list[str]:
    return [*map(worded, health.notes), *worded_warnings(health.overview.traits)]


def measure_title(measure: str) -> str:
    return tr(MEASURE_WORDS[measure][0])


def measure_definition(measure: str) -> str:
    return tr(MEASURE_WORDS[measure][1])


def label_definition(label: Label) -> str:
    return tr(LABEL_DEFINITIONS[label.name]).format(lowest=label.lowest, highest=label.highest)
