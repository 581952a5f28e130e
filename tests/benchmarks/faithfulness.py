"""Which ranking of the source finds the tokens that a prediction really needs?

    python tests/benchmarks/faithfulness.py PAIRS.tsv [CHECKPOINT]

For each step, the fifth of the source that a method ranks highest is replaced by tokens drawn from other sentences,
which none of the methods does itself. The figure is the mean fall of the step's probability, with a standard error over
sentences. Start and end tokens and a task's prefix are never replaced. A decoder-only model's source is its prompt.
"""

import random
import sys
from pathlib import Path

import numpy as np
import torch

from attnscope.model import decode, explain, load
from attnscope.model.analysis.hypothesis.heads import pick_heads
from attnscope.model.checkpoint.tokens import is_special

SENTENCES, DRAWS = 60, 4


def rankings(run, chance):
    """For each way of ranking: (steps, source)."""
    kind, count = "self" if run.checkpoint.traits.decoder_only else "cross", len(run.source.ids)
    rows = np.array([getattr(each.step.record, f"{kind}_attention")[..., :count] for each in run.path])
    layer, head = getattr(run.checkpoint.about, f"{kind}_head") or pick_heads(run)[kind]
    found = {
        method: [step.source for step in explain(run, method).steps] for method in ("occlusion", "gradient", "flow")
    }
    return found | {
        "attention, the opening head": rows[:, layer, head],
        "attention, the mean of all heads": rows.mean(axis=(1, 2)),
        "random": chance.random((len(rows), count)),
    }


@torch.inference_mode()
def fall(run, index, places, pool, chance):
    source = torch.tensor([run.source.ids] * DRAWS)
    source[:, places] = torch.tensor(chance.choice(pool, (DRAWS, len(places))))
    before = torch.tensor([[each.token for each in run.path[:index]]] * DRAWS, dtype=torch.long)
    lead = source if run.checkpoint.traits.decoder_only else torch.tensor([run.lead] * DRAWS)
    read = torch.cat([lead, before], dim=1)
    logits = run.checkpoint.model(*([read] if lead is source else [source, read]))[:, -1]
    return run.path[index].probability - float(logits.softmax(-1)[:, run.path[index].token].mean())


def main(path, name="en-de"):
    checkpoint, chance = load(name, "cpu"), np.random.default_rng(0)
    lines = [line.split("\t")[0] for line in Path(path).read_text(encoding="utf-8").splitlines()]
    texts = random.Random(0).sample([line for line in lines if 7 <= len(line.split()) <= 16], SENTENCES)
    prefix = next(iter(checkpoint.about.prefixes), "")
    skipped = len(checkpoint.read(prefix).ids) - 1 if prefix else 0
    if checkpoint.traits.decoder_only:
        runs = [decode(checkpoint, " ".join(text.split()[:-2]), max_steps=3) for text in texts]
    else:
        runs = [decode(checkpoint, text, prefix=prefix) for text in texts]
    words = [
        [at for at, label in enumerate(run.source.labels) if at >= skipped and not is_special(label)] for run in runs
    ]
    pool, falls = [run.source.ids[at] for run, places in zip(runs, words) for at in places], {}
    for run, places in zip(runs, words):
        for title, scores in rankings(run, chance).items():
            highest = np.array(places)[np.argsort(-np.array(scores)[:, places])[:, : max(1, round(len(places) / 5))]]
            falls.setdefault(title, []).append(np.mean([fall(run, *each, pool, chance) for each in enumerate(highest)]))
    for title, each in falls.items():
        print(f"{title:34} {np.mean(each):.3f} ± {np.std(each) / len(each) ** 0.5:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
