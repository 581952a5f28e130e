"""Whole commands, each on a small and on a large input, beside the time that importing torch takes.

python tests/benchmarks/commands.py PAIRS.tsv    # English and German
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import peft
import transformers

PYTHIA, CHAT = "EleutherAI/pythia-70m", "HuggingFaceTB/SmolLM2-135M-Instruct"


def seconds(*words):
    began = time.perf_counter()
    subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - began


def commands(folder, text, steps, pairs):
    decode, limit = ["decode", text], ["--min-steps", steps, "--max-steps", steps]
    return {
        "decode, en-de": [*decode, *limit],
        "decode, a limited cache": [*decode, *limit, "-c", "tiny-gpt", "--cache-window", 16],
        "decode, t5-small": [*decode, *limit, "-c", "google-t5/t5-small"],
        "decode, pythia-70m": [*decode, *limit, "-c", PYTHIA],
        "decode, a LoRA of it": [*decode, *limit, "-c", folder / "lora"],
        "decode --chat, SmolLM2": [*decode, *limit, "-c", CHAT, "--chat"],
        "explain a step, en-de": ["explain", text, *limit, "--step", steps],
        "explain a step, pythia-70m": ["explain", text, *limit, "--step", steps, "-c", PYTHIA],
        "figure, the model": ["figure", text, *limit, "--view", "model", "-o", folder / "model.png"],
        "figure, a web page": ["figure", text, *limit, "-o", folder / f"{steps}.html"],
        "evaluate --against": ["evaluate", pairs, "--against", "@8200"],
    }


def main(file):
    lines = random.Random(0).sample(Path(file).read_text("utf-8").splitlines(), 500)
    words = " ".join(line.partition("\t")[0] for line in lines).split()
    print(f"{'importing torch':30}{seconds('-c', 'import torch'):6.1f}")
    with tempfile.TemporaryDirectory() as name:
        folder, sizes = Path(name), []
        model = transformers.AutoModelForCausalLM.from_pretrained(PYTHIA)
        peft.get_peft_model(model, peft.LoraConfig()).save_pretrained(folder / "lora")
        for count, steps, pairs in [(8, 10, 20), (40, 100, 500)]:
            (path := folder / f"{pairs}.tsv").write_text("\n".join(lines[:pairs]), "utf-8")
            sizes.append(commands(folder, " ".join(words[:count]), steps, path))
        for title in sizes[0]:
            times = (seconds("-m", "attnscope.visualizer", *each[title]) for each in sizes)
            print(f"{title:30}" + "".join(f"{each:6.1f}" for each in times), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
