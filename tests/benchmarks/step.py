"""A step with every head recorded, against transformers' `generate` with attentions, and CTranslate2 in float32.

pip install ".[benchmark]"
python tests/benchmarks/step.py [--device cuda] [t5-small] [bundled-size] [SmolLM2] [pythia]
"""

import argparse
import statistics
import tempfile
import time

import ctranslate2
import torch
import transformers

from attnscope.model import decode, load

REAL = {
    "t5-small": "google-t5/t5-small",
    "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "pythia": "EleutherAI/pythia-70m",  # which is hosted
}
RANDOM = {
    "t5-size": {},  # for a machine that can't download
    "bundled-size": {"vocab_size": 6400, "d_model": 256, "d_ff": 640, "num_layers": 4, "num_heads": 4},
}
STEPS, ROUNDS = 32, 9
TEXT = "translate English to German: The committee met on Tuesday to discuss the budget for the coming year."


def random_t5(folder, **shape):
    """The same weights for both sides, in a shape for which transformers has no model to download."""
    config = transformers.T5Config(decoder_start_token_id=0, **shape)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    words = ["<pad>", "</s>", "<unk>", *dict.fromkeys(f"▁{word}" for word in TEXT.split())]
    words += [f"w{index}" for index in range(len(words), config.vocab_size)]
    transformers.T5Tokenizer([(word, -1.0) for word in words], extra_ids=0).save_pretrained(folder)
    return folder


def with_transformers(name, ours, source):
    kind = transformers.AutoModelForCausalLM if ours.traits.decoder_only else transformers.AutoModelForSeq2SeqLM
    model = kind.from_pretrained(name, attn_implementation="eager", dtype=torch.float32).to(ours.device).eval()
    ids = torch.tensor([source], device=ours.device)
    options = {"min_new_tokens": STEPS, "max_new_tokens": STEPS, "do_sample": False, "output_attentions": True}
    return lambda beams: model.generate(ids, num_beams=beams, return_dict_in_generate=True, **options)[0].tolist()


def with_ctranslate2(name, ours, source, folder):
    """It gives one cross-attention map at most, so it records far less."""
    ctranslate2.converters.TransformersConverter(name).convert(folder, force=True)
    tokens = [transformers.AutoTokenizer.from_pretrained(name).convert_ids_to_tokens(list(source))]
    options = {"device": ours.device, "compute_type": "float32", "intra_threads": torch.get_num_threads()}
    if ours.traits.decoder_only:
        generate = ctranslate2.Generator(folder, **options).generate_batch
        return lambda beams: generate(
            tokens, beam_size=beams, min_length=STEPS, max_length=STEPS, include_prompt_in_result=False
        )
    translate = ctranslate2.Translator(folder, **options).translate_batch
    return lambda beams: translate(
        tokens, beam_size=beams, min_decoding_length=STEPS, max_decoding_length=STEPS, return_attention=True
    )


def compare(title, name, device, folder):
    ours = load(name, device)
    source, limits = ours.read(TEXT).ids, {"min_steps": STEPS, "max_steps": STEPS}
    engines = [
        lambda beams: decode(ours, TEXT, strategy="beam" if beams > 1 else "greedy", beams=beams, **limits),
        with_transformers(name, ours, source),
        with_ctranslate2(name, ours, source, folder),
    ]
    for beams in (1, 4):
        times = [[] for _ in engines]
        for _ in range(ROUNDS + 1):  # in turns, so that a busy moment costs all alike
            for engine, taken in zip(engines, times):
                time.sleep(0.25)  # the last one's threads go on spinning for a while
                began = time.perf_counter()
                engine(beams)
                taken.append(time.perf_counter() - began)
        mine, hugging, compiled = (1000 * statistics.median(each[1:]) / STEPS for each in times)
        print(
            f"{title:13} {beams} beam(s): {mine:6.2f} ms, transformers {hugging:6.2f} ms ({hugging / mine:.2f}x), "
            f"CTranslate2 {compiled:6.2f} ms ({compiled / mine:.2f}x)"
        )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "models", nargs="*", default=["t5-small", "bundled-size", "SmolLM2", "pythia"], help="or t5-size"
    )
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print(*(f"{each.__name__} {each.__version__}," for each in (torch, transformers, ctranslate2)), end=" ")
    print(torch.get_num_threads(), "threads")
    for title in arguments.models:
        with tempfile.TemporaryDirectory() as made, tempfile.TemporaryDirectory() as converted:
            compare(title, REAL.get(title) or random_t5(made, **RANDOM[title]), arguments.device, converted)


if __name__ == "__main__":
    main()
