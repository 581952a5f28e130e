import pytest

from attnscope.model import decode, load
from attnscope.model.export.report import as_json

PREFIX = "translate English to German:"


def linked_words(run, output=None):
    pairs = [map(int, pair.split("-")) for pair in as_json(run)["alignment"].split()]
    return {(run.typed.split()[i], (output or run.text).split()[j]) for i, j in pairs}


@pytest.mark.parametrize("options", [{}, {"strategy": "beam"}])
def test_words_that_change_places(t5, options):
    run = decode(t5, "I  have read the book yesterday.", prefix=PREFIX, **options)
    found = linked_words(run)
    assert {("I", "Ich"), ("have", "habe"), ("book", "Buch"), ("read", "gelesen.")} <= found and len(found) <= 7


def test_a_target_keeps_its_own_words(t5):
    target = "Die 猫 Katze , sagt er , schläft ."  # t5-small has no token for the second word
    found = linked_words(decode(t5, "He says the cat is sleeping .", prefix=PREFIX, target=target), target)
    assert {("cat", "Katze"), ("says", "sagt"), ("He", "er"), ("sleeping", "schläft")} <= found


def test_a_source_that_was_respelled(en_de):
    assert {("CAT", "Katze"), ("SAT.", "saß.")} <= linked_words(decode(en_de, "THE CAT SAT."))
    assert ("書", "book") in linked_words(decode(load("zh-en", "cpu"), "這 是 我的 書"))


def test_odd_runs(en_de, dates):
    assert as_json(decode(en_de, "Go", max_steps=1))["alignment"] == "0-0"
    assert as_json(decode(dates, "3 May 1999", mistake="cross-to-decoder", max_steps=3))["alignment"] == ""
    assert "alignment" not in as_json(decode(load("tiny-gpt", "cpu"), "I want", max_steps=2))
