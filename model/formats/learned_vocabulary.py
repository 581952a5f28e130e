"""Learning a tokenizer from the training text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from ..checkpoint.tokens import WORD_START, Vocabulary, script
from .native import SPECIAL_TOKENS, vocabulary_of

TokenKind = Literal["subwords", "characters"]
# In a source, the many ways of typing a thing become one, so the model meets the spelling that it knows.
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


def tidier(texts: Sequence[str]) -> normalizers.Normalizer:
    # NFKC would read 2⁵ as 25. The characters of that kind which the texts use wait it out as private ones.
    meaningful = ("<super>", "<sub>", "<fraction>", "<font>", "<circle>")
    kept = sorted(each for each in set("".join(texts)) if unicodedata.decomposition(each).startswith(meaningful))
    stand_ins = {character: chr(0x100000 + index) for index, character in enumerate(kept)}
    return normalizers.Sequence(
        [
            normalizers.Replace("´", "'"),  # before NFKC splits it into a space and an accent
            *(normalizers.Replace(character, stand_in) for character, stand_in in stand_ins.items()),
            normalizers.NFKC(),
            *(normalizers.Replace(stand_in, character) for character, stand_in in stand_ins.items()),
            *(normalizers.Replace(Regex(pattern), plain) for pattern, plain in SPELLINGS),
            normalizers.Strip(),
        ]
    )


def learn_vocabulary(texts: Sequence[str], kind: TokenKind, size: int = 0, *, tidies: bool = False) -> Vocabulary:
    """Single characters, or up to `size` BPE subwords. A Chinese character is always a token of its own."""
    tokenizer, joined = Tokenizer(models.BPE(unk_token=SPECIAL_TOKENS[3], fuse_unk=False)), "".join(texts)
    tokenizer.normalizer = normalizer = tidier(texts) if tidies else normalizers.Strip()
    if kind == "subwords":
        # Every text gets a space before it. Chinese needs none, unless the texts do put spaces in it.
        spaced = not tidies and any(script(each) == "Chinese" for each in set(re.findall(r" (\w)", joined)))
        unspaced = [] if spaced else [pre_tokenizers.Split(Regex(WORD_START + r"(?=\p{Han})"), "removed")]
        alone = pre_tokenizers.Split(Regex(WORD_START + r"?[\p{Han}\p{P}\d<]"), "isolated")  # no merge may spell <s>
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(WORD_START), *unspaced, alone])
    tokenizer.decoder = decoders.Metaspace(WORD_START) if kind == "subwords" else decoders.Fuse()

    # In a large corpus the rarest characters are left out, so that the model learns to cope with ⟨unk⟩.
    alphabet: Counter[str] = Counter()
    for character, count in Counter(joined).items():
        lower = character.lower() if character.isupper() else ""  # for sources that are typed casually
        for spelled in (normalizer.normalize_str(character) if tidies else character) + lower:
            alphabet[spelled] += count
    least = 1 + (len(texts) > 50_000)
    common = {character for character, count in alphabet.items() if count >= least and character != " "}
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
