"""python -m recipes.drills MODEL DATA OUTPUT"""

import argparse
import gzip
import random
from pathlib import Path

from . import chinese, english, german
from .swaps import Pair

JOINS = {"en-de": (17_000, 260_000), "zh-en": (9_000, 40_000)}  # groups of sentences, in each round


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the file that a bundled model trains on.")
    parser.add_argument("model", choices=["en-de", "zh-en", "tiny-gpt"])
    parser.add_argument("data", type=Path, help="the folder of the files that the model cards name")
    parser.add_argument("output", type=Path)
    parser.add_argument("--second", action="store_true", help="a translator's second round: other drills, more joined")
    arguments = parser.parse_args()
    generator = random.Random(int(arguments.second))

    def pairs(name: str) -> list[Pair]:
        with (gzip.open if name.endswith(".gz") else open)(arguments.data / name, "rt", encoding="utf-8") as file:
            rows = [line.strip().partition("\t") for line in file]
        return [(source, target) for source, _, target in rows if target]

    if arguments.model == "tiny-gpt":
        turned = [(target, source) for source, target in pairs("zh-en.train.tsv.gz")]
        lines = english.lines([pairs("en-de.train.tsv.gz"), turned], pairs("en-de.dev.tsv"), generator)
    else:
        joins = JOINS[arguments.model][arguments.second]
        if arguments.model == "en-de":
            mixed = german.mix(pairs("en-de.train.tsv.gz"), pairs("en-de.wide.tsv.gz"), joins, generator)
        else:
            mixed = chinese.mix(pairs("zh-en.train.tsv.gz"), joins, generator)
        held_out = {text for pair in pairs(f"{arguments.model}.dev.tsv") for text in pair}
        lines = ["\t".join(pair) for pair in mixed if held_out.isdisjoint(pair)]
    generator.shuffle(lines)
    arguments.output.write_text("\n".join(lines) + "\n", encoding="utf-8")


main()
