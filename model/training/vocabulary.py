"""Learning a tokenizer from the training text."""

from collections import Counter
from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from ..formats.native import SPECIAL_TOKENS, vocabulary_of
from ..tokens import WORD_START, Vocabulary
from .recipe import TokenKind

# The many ways of typing a thing become one, so the model meets the spelling that it knows.
SPELLINGS = [
    (r"[‘’‚‛`]", "'"),
    (r"[“”„‟«»「」『』]", '"'),
    (r"[‐‑‒−]", "-"),
    (r"。", "."),
    (r"\p{Cf}", ""),
    (r"\s+", " "),
    (r" (?=[.,!?;:](?!\d))", ""),
    (r"(?<=\p{Han}) | (?=\p{Han})", ""),
]


def learn_vocabulary(texts: Sequence[str], kind: TokenKind, size: int = 0) -> Vocabulary:
    """Single characters, or up to `size` BPE subwords. A Chinese character is always a token of its own."""
    tokenizer = Tokenizer(models.BPE(unk_token=SPECIAL_TOKENS[3], fuse_unk=False))
    normalizer = normalizers.Sequence(
        [
            normalizers.Replace("´", "'"),  # before NFKC splits it into a space and an accent
            normalizers.NFKC(),
            *(normalizers.Replace(Regex(pattern), plain) for pattern, plain in SPELLINGS),
            normalizers.Strip(),
        ]
    )
    tokenizer.normalizer = normalizer
    if kind == "subwords":
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Metaspace(WORD_START),
                pre_tokenizers.Split(Regex(WORD_START + r"(?=\p{Han})"), "removed"),
                pre_tokenizers.Split(Regex(WORD_START + r"?[\p{Han}\p{P}\d]"), "isolated"),
            ]
        )
    # Chinese is read with plain punctuation, but must be written with the corpus's own.
    joined = "".join(texts)
    widened = [
        decoders.Replace(Regex(rf"(?<=\p{{Han}})[{plain}]"), wide)
        for plain, wide in zip(".,!?:;", "。，！？：；")
        if wide in joined
    ]
    spaced = [decoders.Metaspace(WORD_START)] if kind == "subwords" else []
    tokenizer.decoder = decoders.Sequence([*spaced, decoders.Fuse(), *widened])

    # In a large corpus the rarest characters are left out, so that the model learns to cope with ⟨unk⟩.
    alphabet: Counter[str] = Counter()
    for character, count in Counter(joined).items():
        for spelled in normalizer.normalize_str(character) + character.lower() * character.isascii():
            alphabet[spelled] += count
    least = 1 + (len(texts) > 50_000)
    common = {character for character, count in alphabet.items() if count >= least and not character.isspace()}
    common.add(WORD_START if kind == "subwords" else " ")
    trainer = trainers.BpeTrainer(
        vocab_size=size if kind == "subwords" else 0,
        min_frequency=5,
        special_tokens=SPECIAL_TOKENS,
        initial_alphabet=sorted(common),
        limit_alphabet=len(common),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    end = SPECIAL_TOKENS[2]
    tokenizer.post_processor = processors.TemplateProcessing(single=f"$A {end}", special_tokens=[(end, 2)])
    return vocabulary_of(tokenizer)
