"""Putting the user's text into a model's chat template, and telling the template's tokens from the text's."""

from collections.abc import Sequence
from dataclasses import replace

from .tokens import Sentence, Vocabulary

STAND_IN = "\ue000text\ue001"  # shows where a template puts a message


def question(vocabulary: Vocabulary, text: str) -> Sentence:
    """The template writes its own start token, so the tokenizer adds none."""
    sentence = vocabulary.encode_bare(_rendered(vocabulary, text))
    before, found, after = _rendered(vocabulary, STAND_IN).rpartition(STAND_IN)
    if not found:
        return sentence
    # A token that holds some of the text is the text's.
    ids, count = sentence.ids, len(sentence.ids)
    head = _shared(ids, vocabulary.encode_bare(before).ids)
    tail = _shared(ids[head:][::-1], vocabulary.encode_bare(after).ids[::-1])
    return replace(sentence, template=tuple((a, b) for a, b in [(0, head), (count - tail, count)] if a < b))


def answer(vocabulary: Vocabulary, prompt: Sentence, text: str) -> Sentence:
    """`text`, after the white space that the template has before an answer, as Llama 2's has."""
    gap = _rendered(vocabulary, "?", STAND_IN).partition(STAND_IN)[0].removeprefix(_rendered(vocabulary, "?"))
    return vocabulary.encode_after(prompt, gap + text if gap.isspace() else text)


def _rendered(vocabulary: Vocabulary, *turns: str) -> str:
    assert vocabulary.chat_template
    return vocabulary.chat_template(
        [{"role": role, "content": text} for role, text in zip(("user", "assistant"), turns)]
    )


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    """How many tokens the two begin with alike."""
    return next((index for index, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))
