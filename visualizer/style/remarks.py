"""The model's remarks, in words."""

from collections import defaultdict
from typing import Any

from ...model.checkpoint.network import Traits
from ...model.support.language import mark, tr
from ...model.support.remark import Remark

SENTENCES = {
    # On a run
    "other script": mark(
        "This model was trained on {scripts} script, and this text is in {script} script, so the output will "
        "mean little."
    ),
    "unknown pieces": mark("Not in this model's vocabulary, and read as the unknown token: {pieces}"),
    "recased": mark("Read in ordinary case."),
    "simplified": mark("Read in simplified characters."),
    "rare words": mark("Rare or absent in training: {words}."),
    "unknown target": mark("Part of the target is not in this model's vocabulary, and was read as the unknown token."),
    "not finite": mark(
        "The model gave NaN instead of probabilities at step {step}. Its weights are damaged, or it diverged."
    ),
    "ended at once": mark("The model ended at once, so the output is empty. A minimum number of steps makes it go on."),
    "unheeded": mark(
        "attnscope decodes without these settings of the model's own, so transformers may write otherwise: {settings}"
    ),
    "overruled": mark(
        "tokenizer_config.json sets {option}, but that token is not added: as in transformers, tokenizer.json "
        "decides. Type the token if the model needs it."
    ),
    "small tokenizer": mark(
        "The model scores {scores:,} tokens, but its tokenizer has labels for only {labels:,}. It may be another "
        "model's tokenizer."
    ),
    # On a comparison
    "other output vocabulary": mark("The two models have different output vocabularies, so their steps don't match."),
    "other source vocabulary": mark("The two models have different source vocabularies, so their columns don't match."),
    "cannot follow": mark("The second model can't follow this target, so it follows its own output. {reason}"),
    "other kinds": mark("Only one of the two models has this kind of attention."),
    "other shape": mark("The models differ in shape: {first} against {second} layers × heads."),
    "other length": mark("The maps differ in length: {first} against {second} tokens."),
    # On a file
    "title skipped": mark("Skipped line {first} of {name} as a title: “{text}”."),
    "header skipped": mark("Skipped line {line} of {name} as a header: “{text}”."),
    "sentences read": mark("Read {name} as sentences with no targets, one on each line."),
    "pairs read": mark("Pairs read: {count:,}, from {sources} to {targets}. The first is “{source}” → “{target}”."),
    "lines read": mark("Lines read: {count:,}. The first is “{line}”."),
    "column": mark("column {n}"),
    # On an inspection
    "made up": mark("This model has no examples, so the sentences were made up. A file of your own tells more."),
    "left out": mark("Sentences left out: {count:,}. The first is number {number:,}: {reason}"),
    "unfollowed": mark(
        "Targets that count for BLEU and chrF only: {count:,}. The first is number {number:,}: {reason}"
    ),
    "prefix chosen": mark(
        "Each source gets the prefix “{prefix}”, which fits these pairs best. --prefix sets another."
    ),
    "no prefix": mark("This model is told its task by a prefix, such as --prefix “{prefix}”, and none was given."),
    "cut": mark(
        "Outputs cut at the step limit, which lowers the scores: {cut:,} of {count:,}. The limit was {limit:,}."
    ),
    "padding unchecked": mark("Padding was not checked: the source has no padding token, or no room for one."),
    "padding unmasked": mark(
        "{evidence} No layer masks padding. That is a fault only if batches are run without a mask too."
    ),
    # The evidence for a finding
    "broken weights": mark("Tensors that hold NaN or infinity: {count} of {total}. The first is {name}."),
    "first not finite": mark("NaN or infinity is first seen in the {stack}, layer {layer}, {part}, in “{name}”."),
    "row sum": mark("A row of {kind} attention in layer {layer}, head {head} sums to {total:.3f}."),
    "sharpest head": mark(
        "The sharpest {kind} head has a sharpness of {sharpness:.2f}, where 0 is flat and 1 is one token."
    ),
    "unknown in source": mark("{unknown:,} of {total:,} source tokens are unknown, as in “{text}”."),
    "unknown in target": mark("{unknown:,} of {total:,} target tokens are unknown, as in “{text}”."),
    "repeats": mark("{count:,} of {total:,} outputs loop, as in “{output}”."),
    "stutters": mark("{count:,} of {total:,} outputs say a word or phrase three times in a row, as in “{output}”."),
    "ends-early": mark("{count:,} of {total:,} outputs are far too short, as in “{output}” for “{source}”."),
    "never-ends": mark("{count:,} of {total:,} outputs reach the step limit with no end token, as in “{output}”."),
    "earlier step moved": mark(
        "Changing target token {changed} moved a log-probability at step {step} by {moved:.2g}. That step has"
        " not read it yet, so a correct model moves by exactly 0."
    ),
    "weight on later tokens": mark("One head puts {share:.0%} of its weight on later tokens."),
    "source moved nothing": mark("Replacing every source token moved no prediction (sentences: {count})."),
    "source moved little": mark(
        "Replacing every source token moved at most {share:.1%} of the probability (sentences: {count})."
    ),
    "copies alike": mark(
        "Given “{token}” {count} times over, every head treats all the copies alike. Positions would tell them apart."
    ),
    "encoder staircase": mark(
        "In the encoder's layers {layers}, each source token is cut off from all those on one side of it."
    ),
    "cross staircase": mark(
        "In cross-attention's layers {layers}, how much of the source a step can see depends on the step's number."
    ),
    "loss falls": mark(
        "With each source written as “{shown}”, the loss falls from {was:.2f} to {now:.2f} (pairs: {count})."
    ),
    "doubt falls": mark(
        "With each source written as “{shown}”, the model is much surer: its loss on its own output falls from "
        "{was:.2f} to {now:.2f} (sentences: {count}). Pairs, with encode_target, would settle it."
    ),
    "echoes": mark("It did so at {echoes} of {count} steps."),
    "padding moved": mark(
        "Adding {count} padding tokens to the source moved a log-probability at step {step} by {moved:.2g}."
    ),
}
# On an adapter, or a model that transformers runs. A saved run brings these along, so no field has a format that
# a file's value could break.
WARNINGS = {
    "dropout": mark(
        "Dropout stays on in evaluation mode, as F.dropout does without training=self.training. It is "
        "switched off here."
    ),
    "changed weights": mark(
        "The attention weights are changed after the softmax. Those that multiply the values are drawn."
    ),
    "used twice": mark(
        "The attention weights multiply more than one set of values. Switching off a head zeroes only the "
        "first product."
    ),
    "no values": mark("A softmax over dot products could not be followed to a product with values. It is not drawn."),
    "not followed": mark(
        "A softmax weighs values, but not by a product of queries and keys over the tokens. It is not drawn."
    ),
    "sees later tokens": mark("Self-attention looks at later tokens: the causal mask is missing or wrong."),
    "leaks elsewhere": mark("Predictions depend on later tokens, though not through the attention that is drawn."),
    "widths": mark(
        "Keys and values have different widths. All are padded with zeros to {width}, so the size of the "
        "cache is overstated."
    ),
    "random": mark("The model draws random numbers as it runs. Every pass here uses the same seed."),
    "fused path": mark(
        "torch's fused path gives other outputs than the ordinary one, which training uses and which is "
        "drawn. Check that cross-attention is given memory_key_padding_mask."
    ),
    "training mode": mark("The module was left in training mode, with dropout on. It runs in evaluation mode here."),
    "broken parameter": mark("The parameter {name} holds NaN or infinity."),
    "all masked": mark("A mask hides every key from some query, so the softmax gives NaN."),
    "broken output": mark("The model's output holds NaN."),
    "source elsewhere": mark("No cross-attention was found. The source reaches the decoder some other way."),
    "cross unheard": mark("The source reaches the decoder, but its cross-attention could not be followed."),
    "softmax over queries": mark(
        "The softmax runs over the wrong axis, the queries instead of the keys, in this attention: {kinds}."
    ),
    "softmax over heads": mark(
        "The softmax runs over the wrong axis, the heads instead of the keys, in this attention: {kinds}."
    ),
    "softmax over batch": mark(
        "The softmax runs over the wrong axis, the batch instead of the keys, in this attention: {kinds}."
    ),
    "source ignored": mark("No cross-attention was found. The output ignores the source."),
    "weighs padding": mark(
        "The {kind} attention gives weight to padding or other added positions, which are not drawn, so its "
        "rows add up to less than 1."
    ),
    "vocabulary": mark("The model scores {scores} tokens, but target_vocab has {labels}."),
    "few labels": mark(
        "The model scores {scores} tokens, but target_vocab has {labels} labels. The rest are shown as ⟨unused⟩. If "
        "special tokens were left off the front of the list, every label is the wrong one."
    ),
    "own code": mark(
        "This model's repository has code of its own, which was not run. transformers' built-in version of it runs "
        "instead."
    ),
    "some layers attend": mark(
        "Not all of this model's {count} layers have attention. Those that do ({layers}) are numbered from 0 here. The "
        "others carry a state, which is neither drawn nor counted in the cache."
    ),
    "sinks": mark("Each head of this model can give weight to nothing at all, so a row may add up to less than 1."),
    "no cache": mark(
        "transformers has no cache for this model that gives what a whole pass does, so each step reads everything "
        "again."
    ),
    "encoder not drawn": mark("This model's encoder attends in blocks, so only its decoder's attention is drawn."),
    # Only in runs that earlier releases saved
    "source limit": mark("The source is limited to {count} tokens."),
    "target limit": mark("The target is limited to {count} tokens."),
}
# Scripts other than these are named as Unicode names them.
TRANSLATED_SCRIPTS = (mark("Latin"), mark("Chinese"), mark("Cyrillic"), mark("Greek"), mark("Arabic"), mark("Hangul"))
MOST_PIECES, MOST_WORDS = 8, 4


def worded(told: Remark) -> str:
    return filled_in(SENTENCES[told.kind], told)


def filled_in(template: str, told: Remark) -> str:
    return tr(template).format(**{name: _value(name, value) for name, value in told.values.items()})


def worded_warnings(traits: Traits) -> list[str]:
    """One of a kind that isn't known, as from an older saved run, is its own `text`."""
    return [
        tr(WARNINGS[each.kind]).format_map(
            defaultdict(str, {key: _warned(key, str(value)) for key, value in each.values.items()})
        )
        if each.kind in WARNINGS
        else tr(str(each.values.get("text", each.kind)))
        for each in traits.warnings
    ]


def _warned(name: str, text: str) -> str:
    return _value(name, text) if name == "kinds" else tr(text)


def _value(name: str, value: Any) -> Any:
    match name:
        case "kinds":
            return tr(", ").join(map(tr, value.split()))
        case "kind" | "stack" | "part" | "script":
            return tr(value)
        case "scripts":
            return tr(" and ").join(map(tr, value))
        case "layers":
            return ", ".join(map(str, value))
        case "words":
            words = [word[:20] for word in value]
            return tr(", ").join(words if len(words) <= MOST_WORDS else [*words[:MOST_WORDS], "…"])
        case "pieces":
            pieces = list(dict.fromkeys(piece[:12] for piece in value))
            return " ".join(pieces if len(pieces) <= MOST_PIECES else [*pieces[:MOST_PIECES], "…"])
    return worded(value) if isinstance(value, Remark) else value
