import random

import pytest

from attnscope.model.training.glossary import learn_glossaries
from attnscope.model.training.lexicon import learn_lexicon
from attnscope.model.training.recipe import Recipe


def made_up_words(generator, count):
    return ["".join(generator.choices("bcdfghklmnprstvz", k=3) + generator.choices("aeiou", k=3)) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_the_glossary_recovers_a_known_dictionary_and_keeps_quiet_where_it_cannot_know(seed):
    generator = random.Random(seed)
    dictionary = dict(zip(made_up_words(generator, 200), made_up_words(generator, 200)))
    pairs = []
    for index in range(3000):
        source = generator.sample(list(dictionary), 5)
        target = generator.sample([dictionary[word] for word in source], 5)
        if index < 3:
            source, target = [*source, "seldom"], [*target, "selten"]
        elif index < 200:  # a word that means something else each time
            source, target = [*source, "vague"], [*target, *made_up_words(generator, 1)]
        pairs.append((" ".join(source), " ".join(target)))
    forth, back = learn_glossaries(pairs)
    assert forth == dictionary
    assert back == {foreign: word for word, foreign in dictionary.items()}


def test_counts_and_usual_spellings():
    pairs = [(f"The cat saw Tom {n}.", "x") for n in range(5)]
    pairs += [(f"Cat food is in New York {n}. We like new food {n}.", "y") for n in range(3)]
    lexicon = learn_lexicon([*pairs, *[("Once only.", "z")] * 9], Recipe(), None)
    assert [lexicon.count(word) for word in ("CAT", "tom", "food", "once")] == [8, 5, 6, 0]
    assert [lexicon.usual(word) for word in ("CAT", "tom", "new york")] == ["cat", "Tom", "New York"]
    assert lexicon.rare_in("Tom, the cat, saw 12 Dogs in York.") == ("Dogs", "in", "York")


@pytest.mark.parametrize(
    ("source", "recipe", "recases", "simplifies"),
    [
        ("The cat sat.", Recipe(), True, False),
        ("SELECT NAME FROM USERS", Recipe(), False, False),
        ("The cat sat.", Recipe(tokens="characters"), False, False),
        ("我在图书馆。", Recipe(), False, True),
        ("我在圖書館。", Recipe(), False, False),
    ],
)
def test_a_model_normalises_only_what_it_never_trained_on(source, recipe, recases, simplifies):
    lexicon = learn_lexicon([(f"{n} {source}", "x") for n in range(9)], recipe, None)
    assert (lexicon.recases, lexicon.simplifies) == (recases, simplifies)
