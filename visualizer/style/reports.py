"""An inspection's findings, measures and labels, in words."""

from typing import NamedTuple

from ...model.analysis.inspection.findings import Finding
from ...model.analysis.inspection.health import Health
from ...model.analysis.inspection.survey import Label
from ...model.support.language import mark, tr
from .remarks import filled_in, worded, worded_warnings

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
        mark("Positions are mixed elsewhere: by a softmax or norm over the wrong axis, a late mask, or a reshape."),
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
        mark("1 if each row points at the source token that the heads, above all the later ones, agree on."),
    ),
    "importance": (mark("importance"), mark("The loss added by switching the head off, in nats a token.")),
}
LABEL_DEFINITIONS = {
    mark("alignment"): mark("Its alignment is {lowest:g} or more."),
    mark("previous token"): mark("The previous token gets {lowest:.0%} or more of it."),
    mark("sink"): mark("Start and end tokens get {lowest:.0%} or more of it."),
    mark("diffuse"): mark("Its sharpness is {highest:g} or less."),
    mark("unused"): mark("Switching it off alone moves the loss by {highest:g} or less."),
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
