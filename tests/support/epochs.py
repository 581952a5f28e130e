"""A folder of epochs, as a training script leaves it, for the model of examples/nn_transformer."""

import argparse
import runpy
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy

EXAMPLE = Path(__file__).parents[2] / "examples" / "nn_transformer" / "adapter.py"
PAIRS = [("ab", "a"), ("cab", "aa"), ("b", "a")]
PULLS = {"epoch_1": 0.0, "epoch_2": 3.0, "epoch_10": 9.0, "best": 1.0}  # towards "a", which is soon too much
ADAPTER = f"""
import runpy
from dataclasses import replace
from pathlib import Path

from attnscope.model import read_state


def load(weights):
    with Path(__file__).with_name("loaded.txt").open("a") as log:
        print(Path(weights).name, file=log)
    adapter = runpy.run_path({str(EXAMPLE)!r})["load"]()
    adapter.module.load_state_dict(read_state(weights))
    return replace(adapter, max_steps=4)
"""


def write_epochs(folder):
    """Writes adapter.py, dev.tsv and runs/. Gives each file's loss on the pairs, from the module itself."""
    example, losses = runpy.run_path(str(EXAMPLE)), {}
    (folder / "runs").mkdir()
    (folder / "adapter.py").write_text(ADAPTER)
    (folder / "dev.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in PAIRS))
    torch.save({"lr": 1}, folder / "runs" / "optimizer_2.pt")
    for name, pull in PULLS.items():
        net = example["load"]().module
        with torch.no_grad():
            net.generator.bias[example["VOCAB"].index("a")] += pull
            net.generator.bias[example["EOS"]] += min(pull, 3)
            ids = [[torch.tensor([example["encode"](text)]) for text in pair] for pair in PAIRS]
            logits = [net(source, torch.tensor([[example["BOS"], *target[0, :-1]]]))[0] for source, target in ids]
            losses[f"{name}.pt"] = float(cross_entropy(torch.cat(logits), torch.cat([each[1][0] for each in ids])))
        wrapped = {f"module.{key}": weight for key, weight in net.state_dict().items()}
        saved = net.state_dict() if name == "best" else {"model": wrapped, "args": argparse.Namespace(lr=1)}
        torch.save(saved, folder / "runs" / f"{name}.pt")
    return losses
