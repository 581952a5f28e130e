"""facebook/bart-large-cnn against transformers, on a 1,000-token article. Downloads 1.6 GB.

python tests/benchmarks/bart_large_cnn.py
"""

import time

import torch
from transformers import AutoTokenizer, BartForConditionalGeneration

from attnscope.model import decode, load
from attnscope.model.export.report import as_arrays

NAME = "facebook/bart-large-cnn"
TOWNS = ["northern", "southern", "eastern", "western", "central", "coastal", "upland", "river", "lake", "forest"]
WORKS = ["library", "bridge", "school", "harbour", "market", "clinic", "station", "theatre", "mill", "museum"]


def article():
    opening = (
        "The regional council has published its plan to repair the damage left by last winter's storms, "
        "the worst that the region has seen in fifty years. "
    )
    return opening + " ".join(
        f"In the {town} district, the {work} will close for {3 + number} months while its roof and walls are mended. "
        f"Engineers who inspected the {work} in the spring found more damage than they had expected, and put the cost "
        f"at {2 + 3 * number} million pounds. About {40 * (number + 2)} residents came to a meeting on the plan, and "
        f"most of them asked for the work to begin before the autumn. The council said that it would try, but warned "
        f"that builders are in short supply and that the {town} roads must be cleared first."
        for number, (town, work) in enumerate(zip(TOWNS, WORKS))
    )


@torch.no_grad()
def main():
    checkpoint, tokenizer = load(NAME, "cpu"), AutoTokenizer.from_pretrained(NAME)
    oracle = BartForConditionalGeneration.from_pretrained(NAME, attn_implementation="eager").eval()
    text = tokenizer.decode(tokenizer(article(), add_special_tokens=False).input_ids[:998])
    source = torch.tensor([tokenizer(text).input_ids])
    for strategy, beams in [("greedy", 1), ("beam", 4)]:
        start = time.perf_counter()
        run = decode(checkpoint, text, strategy=strategy)
        middle = time.perf_counter()
        generated = oracle.generate(source, num_beams=beams)[0]
        seconds = middle - start, time.perf_counter() - middle
        arrays = {name: torch.from_numpy(array) for name, array in as_arrays(run).items()}
        assert arrays["source_ids"].equal(source[0])
        assert arrays["output_ids"].equal(generated)

        expected = oracle(source, decoder_input_ids=generated[None, :-1], output_attentions=True)
        chosen = expected.logits[0].log_softmax(-1).gather(1, generated[1:, None])[:, 0]
        errors = {"log-probability": (chosen - torch.tensor([each.log_probability for each in run.path])).abs().max()}
        for kind, theirs in [("self", "decoder"), ("cross", "cross"), ("encoder", "encoder")]:
            layers = zip(arrays[f"{kind}_attention"], expected[f"{theirs}_attentions"])
            errors[kind] = max((ours - layer[0]).abs().max() for ours, layer in layers)
        print(f"{strategy}: {source.shape[1]} tokens in, the same {len(run.path)} out")
        print("  {:.1f} s, and {:.1f} s in transformers".format(*seconds))
        print("  largest differences:", ", ".join(f"{name} {error:.1e}" for name, error in errors.items()))
        assert max(errors.values()) < 1e-3


if __name__ == "__main__":
    main()
