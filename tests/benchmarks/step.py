"""A step with every head recorded, against transformers' `generate` with attentions.

python tests/benchmarks/step.py [--device cuda] [--t5 FOLDER_OR_ID | --t5 random]
"""

import argparse
import statistics
import tempfile
import time

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from attnscope.model import decode, load

STEPS, ROUNDS = 32, 9
TEXT = "translate English to German: The committee met on Tuesday to discuss the budget for the coming year."


def random_t5(folder, **shape):
    """The same weights for both sides, in a shape for which transformers has no model to download."""
    config = transformers.T5Config(decoder_start_token_id=0, **shape)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    words = ["<pad>", "</s>", "<unk>", *dict.fromkeys(TEXT.split())]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(f"{folder}/tokenizer.json")
    return folder


def compare(title, name, device):
    ours = load(name, device)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, attn_implementation="eager").to(device).eval()
    source = torch.tensor([ours.read(TEXT).ids], device=device)
    for beams in (1, 4):
        options = {"strategy": "beam" if beams > 1 else "greedy", "min_steps": STEPS, "max_steps": STEPS}
        limits = {"num_beams": beams, "min_new_tokens": STEPS, "max_new_tokens": STEPS}
        times = []
        for _ in range(ROUNDS + 1):  # in turns, so that a busy moment costs both alike
            began = time.perf_counter()
            decode(ours, TEXT, **options)
            between = time.perf_counter()
            theirs.generate(source, output_attentions=True, return_dict_in_generate=True, **limits).sequences.tolist()
            times.append((between - began, time.perf_counter() - between))
        mine, other = (1000 * statistics.median(each) / STEPS for each in zip(*times[1:]))
        print(f"{title:14} {beams} beam(s): {mine:6.2f} ms, transformers {other:6.2f} ms, {other / mine:.2f}x")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--t5", default="google-t5/t5-small")
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print(f"torch {torch.__version__}, transformers {transformers.__version__}, {torch.get_num_threads()} threads")
    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
        compare("t5-small", random_t5(large) if arguments.t5 == "random" else arguments.t5, arguments.device)
        shape = {"vocab_size": 6400, "d_model": 256, "d_ff": 640, "num_layers": 4, "num_heads": 4}
        compare("bundled size", random_t5(small, **shape), arguments.device)


if __name__ == "__main__":
    main()
