"""Putting a source into the form that the model was trained on: ordinary case, and simplified characters."""

import re
from collections.abc import Callable
from functools import cache

from .lexicon import HAN, LETTERS, Lexicon

SENTENCE = re.compile(r"[^.!?。！？]+[.!?。！？]*")
SELDOM = 15  # after a name, a word that came less often may well be a surname: Taylor Swift


def normalised(text: str, lexicon: Lexicon) -> str:
    if lexicon.simplifies:
        text = simplified(text)
    return SENTENCE.sub(lambda sentence: _recased(sentence[0], lexicon), text) if lexicon.recases else text


def is_traditional(text: str) -> bool:
    return bool(HAN.search(text)) and ("妳" in text or _converter("t2s")(text) != text)


def simplified(text: str) -> str:
    # Taiwan's table also knows 著 for 着, but would take a simplified 么 for 幺.
    return _converter("tw2s")(text.replace("么", "麼").replace("妳", "你")) if is_traditional(text) else text


@cache
def _converter(table: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC(table).convert


def is_shouted(text: str) -> bool:
    """In capitals or in Title Case throughout."""
    return text.isupper() or (text.istitle() and " " in text)


def _recased(sentence: str, lexicon: Lexicon) -> str:
    found = list(LETTERS.finditer(sentence))
    endings = [
        each.start() > 1 and bool(re.fullmatch(r"\w['’]", sentence[each.start() - 2 : each.start()])) for each in found
    ]
    words = [each[0] for each, ending in zip(found, endings) if not ending]  # the t of "don't" is none
    shouted = sentence.isupper() and (len(words) > 1 or len("".join(words)) > 3)
    titled = not shouted and _is_title(sentence, words, lexicon)

    pieces, done, after_name = [], 0, False
    for index, (match, ending) in enumerate(zip(found, endings)):
        word, usual = match[0], lexicon.usual(match[0])
        if name := lexicon.usual(" ".join(each[0] for each in found[index : index + 2])):
            usual = name.split()[0]
        stressed = word.isupper() and (len(word) > 2 or ending or (usual or "").istitle())  # VERY, but not US or IT
        if shouted:
            word = usual or (word.capitalize() if len(word) > 3 else word)
        elif usual and (stressed or (titled and not (after_name and lexicon.count(word) < SELDOM))):
            word = usual
        after_name = len(word) > 1 and not (usual and usual.islower())
        if index == 0 and match[0][0].isupper() and not sentence[: match.start()].strip(" \"'“‘("):
            word = word[0].upper() + word[1:] if word.islower() else word
        pieces += [sentence[done : match.start()], word]
        done = match.end()
    return "".join(pieces) + sentence[done:]


def _is_title(sentence: str, words: list[str], lexicon: Lexicon) -> bool:
    """Names take capitals too, so "Go to Burger King" must not count."""
    raised = [word.lower() for word in words[1:] if word[0].isupper() and (lexicon.usual(word) or word).islower()]
    small = [word for word in words if word[0].islower()]
    if not raised or any(len(word) > 4 or word not in lexicon.commonest for word in small):
        return False
    if small:
        return len(raised) > len(small) / 2 and (len(raised) > 2 or not lexicon.commonest.isdisjoint(raised))
    return (
        len(words) > 2
        or sentence.rstrip()[-1] in ".!?"
        or not lexicon.commonest.isdisjoint([words[0].lower(), *raised])
    )
