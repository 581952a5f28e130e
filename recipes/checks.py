"""Measures the figures of the translators' model cards: python -m recipes.checks CHECKPOINT DATA

No name, noun or sentence here is in the drills. Decoding is greedy, except for the dev BLEU.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from opencc import OpenCC
from sacrebleu import corpus_bleu

from attnscope.model import load
from attnscope.model.decoding.batching import translate
from attnscope.model.training.pairs import read_pairs

from .drills.names import written_lines, written_pairs
from .drills.swaps import Pair

Translate = Callable[..., list[str]]
Figure = tuple[str, float]
NAME_FRAMES = {
    "person": [
        "{} is waiting outside.",
        "Yesterday I got a letter from {}.",
        "Do you think {} likes pizza?",
        "We invited {} to the party.",
    ],
    "place": [
        "My uncle moved to {} last year.",
        "Is it cold in {}?",
        "{} is far from here.",
        "We want to visit {} in the summer.",
    ],
    "brand": [
        "My sister wants to work for {}.",
        "I read an article about {}.",
        "Why is {} so popular?",
        "He never buys anything from {}.",
    ],
}
ENGLISH_COUNTS = [
    "The farmer has {} cows.",
    "We counted {} stars.",
    "She wrote {} letters last year.",
    "He owes me {} dollars.",
    "The hotel has {} rooms.",
]
CHINESE_COUNTS = [
    "农民有{}头牛。",
    "她去年写了{}封信。",
    "这家酒店有{}个房间。",
    "我们班有{}个人。",
    "这条路长{}公里。",
]
CHINESE_NAMES = ["{}在外面等你。", "我昨天给{}打了电话。", "你认识{}吗？", "{}不喜欢下雨。"]
CHINESE_BRANDS = ["我姐姐想去{}工作。", "你觉得{}怎么样？", "{}很受欢迎。"]
PRONOUN_FRAMES = [
    "We sold the {} because it was useless.",
    "Anna photographed the {} because it looked funny.",
    "They don't want the {}, although it is almost new.",
    "I remember the {}. It was yellow.",
    "The {} is gone, but it will come back.",
]


def bleu(outputs: list[str], references: list[str]) -> float:
    return corpus_bleu(outputs, [references]).score


def kept(run: Translate, cases: Iterable[Pair]) -> float:
    """The share of (source, text) whose output holds that text as a whole word."""
    sources, wanted = zip(*cases)
    found = [re.search(rf"(?<![\w,.]){re.escape(text)}(?!\w)", out) for text, out in zip(wanted, run(sources))]
    return 100 * sum(map(bool, found)) / len(found)


def numbers(frames: list[str]) -> list[Pair]:
    generator = random.Random(1)
    values = [str(generator.randrange(10 ** (digits - 1), 10**digits)) for digits in (2, 3, 4) for _ in range(50)]
    return [(generator.choice(frames).format(value), value) for value in values]


def three_at_once(run: Translate, sources: list[str], targets: list[str], between: str) -> float:
    def joined(texts: list[str], between: str = " ") -> list[str]:
        return [between.join(texts[start : start + 3]) for start in range(0, 600, 3)]

    return (
        100 * bleu(run(joined(sources, between)), joined(targets)) / bleu(joined(run(sources[:600])), joined(targets))
    )


def german(run: Translate, sources: list[str], targets: list[str]) -> Iterator[Figure]:
    names = written_pairs("names.check.tsv")
    yield "names %", kept(run, [(frame.format(name), name) for kind, name in names for frame in NAME_FRAMES[kind]])
    yield "numbers %", kept(run, numbers(ENGLISH_COUNTS))
    cases = [(frame, *line.split("\t")) for line in written_lines("nouns.check.tsv") for frame in PRONOUN_FRAMES]
    outputs = run([frame.format(english) for frame, english, _, _ in cases])
    chosen = [
        re.findall(r"\b(er|sie|es)\b", re.split("[,.]", output, maxsplit=1)[-1].lower())[:1] for output in outputs
    ]
    yield "pronouns %", 100 * sum(found == [case[3]] for found, case in zip(chosen, cases)) / len(cases)
    yield "three at once, % of BLEU", three_at_once(run, sources, targets, " ")
    clean = bleu(run(sources), targets)
    yield "greedy BLEU", clean
    for name, change in [("capitals", str.upper), ("Title Case", str.title)]:
        yield f"{name}, % of BLEU", 100 * bleu(run(list(map(change, sources))), targets) / clean


def chinese(run: Translate, sources: list[str], targets: list[str]) -> Iterator[Figure]:
    names = written_pairs("zh-names.check.tsv")
    yield "names %", kept(run, [(frame.format(name), spelled) for name, spelled in names for frame in CHINESE_NAMES])
    brands = [name for kind, name in written_pairs("names.check.tsv") if kind == "brand"]
    yield "Latin words %", kept(run, [(frame.format(name), name) for name in brands for frame in CHINESE_BRANDS])
    yield "numbers %", kept(run, numbers(CHINESE_COUNTS))
    yield "three at once, % of BLEU", three_at_once(run, sources, targets, "")
    clean = bleu(run(sources), targets)
    yield "greedy BLEU", clean
    for table in ("s2t", "s2tw"):
        traditional = list(map(OpenCC(table).convert, sources))
        yield f"traditional ({table}), % of BLEU", 100 * bleu(run(traditional), targets) / clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint")
    parser.add_argument("data", type=Path, help="the folder of the dev files")
    arguments = parser.parse_args()
    checkpoint = load(arguments.checkpoint)

    def run(sources: list[str], **options: str) -> list[str]:
        paths = {
            i: path
            for batch in translate(checkpoint, sources, checkpoint.settings(**options))
            for i, path in batch.items()
        }
        return [checkpoint.vocabulary.text([each.token for each in paths[index]]) for index in range(len(sources))]

    name, figures = ("zh-en", chinese) if "Chinese" in checkpoint.about.scripts else ("en-de", german)
    sources, targets = map(list, zip(*read_pairs(arguments.data / f"{name}.dev.tsv").pairs))
    for title, value in figures(run, sources, targets):
        print(f"{title}: {value:.1f}", flush=True)
    print(f"BLEU with 4 beams: {bleu(run(sources, strategy='beam'), targets):.2f}")


if __name__ == "__main__":
    main()
