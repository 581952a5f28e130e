from types import SimpleNamespace

import pytest
from oracle import Oracle
from picture import Picture

SENTENCE, STEP = "I have read the book that you gave me.", 6


@pytest.fixture(scope="session")
def truth(en_de):
    """The greedy run on one sentence, by the oracle. The tests look at it after `step` steps."""
    oracle, source = Oracle("en-de"), en_de.read(SENTENCE)
    output = oracle.greedy(source.ids)
    labels = ["⟨start⟩", *map(en_de.vocabulary.label, output)]
    return SimpleNamespace(
        oracle=oracle,
        text=SENTENCE,
        step=STEP,
        ids=source.ids,
        source=list(source.labels),
        output=output,
        reads=labels[:-1],
        predicts=labels[1:],
        label=en_de.vocabulary.label,
        seen=oracle.run(source.ids, output),
    )


@pytest.fixture
def look_at(user):
    """The picture of a view, or of a page's card, when it has the page to itself."""
    user.open(text=SENTENCE, step=STEP)

    def look_at(name, card=None):
        user.window.show_view(name)
        user.window.page.enlarge(card or name)
        return Picture(user.settle().window.page.cards[card or name].view)

    return look_at
