"""How good `decode --json`'s alignment and the picked alignment head are, against human word alignments.

    python tests/benchmarks/alignment.py ALIGNMENTS.tsv [CHECKPOINT]

A line is an English sentence, a German one and their links, with tabs between. `2-3` is sure and `2p3` possible.
"""

import re
import sys
from pathlib import Path

import numpy as np

from attnscope.model import decode, load
from attnscope.model.analysis.hypothesis.heads import pick_heads
from attnscope.model.analysis.inspection.survey import refine_heads, survey_heads
from attnscope.model.decoding.passes import attention_of
from attnscope.model.export.report import as_json
from attnscope.model.support.progress import finish


def words_of(vocabulary, prefix, text):
    """Ids, and a (tokens, words) matrix that says which word of `text` each token belongs to."""
    encoding = (getattr(vocabulary, "tokenizer", None) or vocabulary.theirs.backend_tokenizer).encode(prefix + text)
    ends = [end - len(prefix) for _, end in encoding.offsets]
    words = np.array([text[:end].count(" ") if end > 0 else -1 for end in ends])
    return encoding.ids, (words[:, None] == np.arange(len(text.split()))).astype(np.float32)


def error_rates(checkpoint, prefix, lines):
    """Each head's alignment error rate, linking each German word to the English word that its rows weigh most."""
    hits, links = 0, 0
    for english, german, gold in lines:
        source, source_words = words_of(checkpoint.source_vocabulary, prefix, english)
        target, target_words = words_of(checkpoint.vocabulary, "", german)
        cross = attention_of(checkpoint, source, [checkpoint.vocabulary.start_id, *target[:-1]])["cross"]
        linked = (target_words.T @ cross @ source_words).argmax(-1)  # (layers, heads, German words)
        credit = np.zeros((target_words.shape[1], source_words.shape[1]))  # a sure link is also a possible one
        for i, mark, j in re.findall(r"(\d+)([-p])(\d+)", gold):
            credit[int(j), int(i)] = max(credit[int(j), int(i)], 2 if mark == "-" else 1)
        hits += credit[np.arange(len(credit)), linked].sum(-1)
        links += len(credit) + (credit == 2).sum()
    return 100 * (1 - hits / links)


def error_of_decode(checkpoint, prefix, lines):
    hits = links = 0
    for english, german, gold in lines:
        found = as_json(decode(checkpoint, english, prefix=prefix, target=german))["alignment"].split()
        sure, possible = re.findall(r"\d+-\d+", gold), gold.replace("p", "-").split()
        hits += sum((link in sure) + (link in possible) for link in found)
        links += len(found) + len(sure)
    return 100 * (1 - hits / links)


def main(path, name="google-t5/t5-small"):
    checkpoint = load(name)
    lines = [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()]
    prefix = next(iter(checkpoint.about.prefixes), "")
    settings, rates = checkpoint.settings(prefix=prefix), error_rates(checkpoint, prefix, lines)
    print(f"best {rates.min():.1f}  median {np.median(rates):.1f}  layer 0 head 0 {rates[0, 0]:.1f}")
    halves = (error_of_decode(checkpoint, prefix, each) for each in (lines, lines[len(lines) // 2 :]))
    print("decode --json: {:.1f}; on the second half {:.1f}".format(*halves), flush=True)
    picks = {
        "the examples": finish(refine_heads(checkpoint))["cross"],
        "inspect, no file": finish(survey_heads(checkpoint)).alignment_head,
        "inspect, these pairs": finish(survey_heads(checkpoint, [line[:2] for line in lines], settings)).alignment_head,
        "the checkpoint's own": checkpoint.about.cross_head,
    }
    for title, head in picks.items():
        if head:
            print(f"{title}: {head} {rates[head]:.1f}")
    for title, texts in [("example", checkpoint.about.examples), ("sentence", [line[0] for line in lines[:50]])]:
        each = np.array([rates[pick_heads(decode(checkpoint, text, prefix=prefix))["cross"]] for text in texts])
        close = (each <= rates.min() + 5).sum()
        print(f"one {title}: mean {each.mean():.1f}, {close} of {len(each)} within 5 points of the best")


if __name__ == "__main__":
    main(*sys.argv[1:])
