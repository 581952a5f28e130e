import pytest

from attnscope.model import decode, load
from attnscope.model.analysis.hypothesis.caveats import reading_notes


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("I DON'T KNOW TOM'S NAME. WHERE IS BOSTON?", "I don't know Tom's name. Where is Boston?"),
        ("I Don'T Like It.", "I don't like it."),
        ("The Cat Sat on the Table", "The cat sat on the table"),
        ("This is VERY good.", "This is very good."),
        ("MR. SMITH MET PRIYA IN NEW YORK.", "Mr. Smith met Priya in New York."),
        ('"HELLO," SHE SAID.', '"Hello," she said.'),
    ],
)
def test_shouting_is_read_as_ordinary_text(en_de, typed, read):
    run = decode(en_de, typed, max_steps=1)
    assert run.source == en_de.source_vocabulary.encode(read) and run.typed == typed
    assert reading_notes(run)[0].kind == "recased"


@pytest.mark.parametrize(
    "text", ["I met Taylor Swift.", "Taylor Swift", "Go to Burger King.", "I work at IBM in the US.", "i like it", "OK"]
)
def test_names_and_abbreviations_keep_their_capitals(en_de, text):
    assert en_de.read(text).text == text


def test_traditional_characters_are_simplified():
    checkpoint = load("zh-en", "cpu")
    for typed, read in [("我昨天在圖書館看書。", "我昨天在图书馆看书。"), ("妳看著什麼？", "你看着什么？")]:
        assert checkpoint.read(typed) == checkpoint.source_vocabulary.encode(read)
    assert checkpoint.read("什么著作？").text == "什么著作？"


def test_other_models_read_what_was_typed(dates, t5):
    assert dates.read("3 MARCH 2021").text == "3 MARCH 2021"
    assert t5.read("THE CAT SAT.").text == "THE CAT SAT."
