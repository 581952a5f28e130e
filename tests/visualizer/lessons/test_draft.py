"""Editing a lesson's text changes what was asked for, and keeps all else as it was typed."""

import random
import re
import tomllib

import pytest

from attnscope.visualizer.lessons.draft import Draft
from attnscope.visualizer.lessons.lesson import bundled_files

TYPED = '''# Week 3, as given in the spring
format = 1
title = "Verbs"  # short, for the list

# on the first
[[card]]
step   = 2  # beside the first's step
heads = { cross = [1, 0] }  # found by trial
say = """Not a heading:
[[card]]
# and not a comment"""
# still on the first

# on the second
[[card]]
say.en = 'C# and "quotes"'
say.zh_CN = "第二"
spotlight = [
    "row",  # inside a list
]
  [[card.then]]  # on its click
  say = "Then"

[["card"]]
say = "Third"
["card".options]
# in a table
strategy = "beam"

# the end
'''
INLINE = """title = "Short"
card = [
    { say = "One" },  # the first
    { say = "Two", then = [{ step = 2 }] },  # the second
]
"""
TITLE_LAST = '[[card]]\nsay = "One"\n[[card]]\nsay = "Two"\n\n# named last\n[title]\nen = "Late"'


def comments(text):
    """Whatever can be cut from a line's end with no change to the data."""
    data, found = tomllib.loads(text), []
    for line in re.finditer(r"(?m)^.*#.*$", text):
        for mark in re.finditer("#", line[0]):
            try:
                if tomllib.loads(text[: line.start() + mark.start()] + text[line.end() :]) == data:
                    found.append(line[0][mark.start() :])
                    break
            except tomllib.TOMLDecodeError:
                continue
    return sorted(found)


@pytest.mark.parametrize("text", [TYPED, *(path.read_text("utf-8") for path in bundled_files("zh_CN")[:3])], ids=len)
def test_an_untouched_text_stays_the_same(text):
    assert Draft.of(text).text == text


def test_new_words_change_one_line():
    edited = Draft.of(TYPED).card_saying(1, None, "新的", "zh_CN").text
    assert edited == TYPED.replace("第二", "新的")


def test_comments_move_and_go_with_their_card():
    draft = Draft.of(TYPED)
    text = draft.arranged(draft.cards[::-1]).text
    order = ["Week 3", "in a table", "on the second", "C#", "on the first", "Not a heading", "still on", "the end"]
    assert sorted(order, key=text.index) == order
    assert "the end" in draft.arranged(draft.cards[:2]).text
    assert "the first" not in draft.arranged(draft.cards[1:]).text


@pytest.mark.parametrize("text", [TYPED, INLINE, TITLE_LAST], ids=["typed", "inline", "title last"])
@pytest.mark.parametrize("seed", range(12))
def test_any_edits_give_what_they_would_give_on_plain_data(text, seed):
    generator, draft, data = random.Random(seed), Draft.of(text), tomllib.loads(text)
    values = {"step": 7, "heads": {"self": [0, "mean"]}, "options": {"seed": 3}, "spotlight": ["row"], "point": "row:1"}
    for _ in range(14):
        index = generator.randrange(len(cards := data["card"]))
        clicks = cards[index].get("then", [])
        click = generator.choice([None, *range(len(clicks))])
        table = cards[index] if click is None else clicks[click]
        words = generator.choice(['a "b" \\ # c', "it's\n[[card]]", "'''", '"""', "中文\t\x7f😀", ""])
        match generator.randrange(7):
            case 0:
                draft = draft.card_saying(index, click, words, "en")
                table["say"] = table["say"] | {"en": words} if isinstance(table.get("say"), dict) else words
            case 1 | 2:
                key = generator.choice([key for key in values if click is None or key != "options"])
                value = generator.choice([values[key], None])
                draft = draft.card_with(index, click, {key: value})
                table.pop(key, None) if value is None else table.update({key: value})
            case 3:
                order = generator.sample(range(len(cards)), len(cards))
                draft, data["card"] = draft.arranged([draft.cards[at] for at in order]), [cards[at] for at in order]
            case 4:
                draft = draft.with_card(index, {"say": words, "heads": values["heads"], "tokens": None})
                cards.insert(index, {"say": words, "heads": values["heads"]})
            case 5:
                at = generator.randint(0, len(clicks))
                draft = draft.with_clicks(index, at, at, {"step": 3, "heads": values["heads"]})
                cards[index]["then"] = [*clicks[:at], {"step": 3, "heads": values["heads"]}, *clicks[at:]]
            case 6 if click is not None:
                draft = draft.with_clicks(index, click, click + 1)
                del clicks[click]
                if not clicks:
                    del cards[index]["then"]
        assert tomllib.loads(draft.text) | {"format": 0} == data | {"format": 0}
        assert len(draft.lesson.cards) == len(data["card"])
    assert comments(draft.text) == comments(text)
