"""Opens every architecture that transformers can write text with, tiny and random, and compares it with transformers.

python tests/benchmarks/sweep.py [MODEL_TYPE ...]
"""

import re
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import torch
import transformers
from architectures import architectures, tiny_model
from parity import check_all, open_oracle, write_tokenizer

from attnscope.model import AttnscopeError, load

OTHER_INPUTS = "pixel_values|input_features|shared_kv_states"


def verdict(kind, folder):
    try:
        model = tiny_model(kind)
        model.save_pretrained(folder)
        write_tokenizer(folder, wraps=model.config.is_encoder_decoder)
        oracle = open_oracle(folder)
    except Exception as error:
        return "not built", brief(error)
    try:
        checkpoint = load(folder, "cpu")
    except AttnscopeError as error:
        if "fails in transformers" in str(error) and runs_on_text(oracle):
            return "DIFFERS", f"refused for a false reason: {error}"
        if re.search("fails in transformers|lacks the tensor", str(error)) and not re.search(OTHER_INPUTS, str(error)):
            return "not built", str(error)  # the tiny config is at fault
        return "refused", str(error).removeprefix(f"{folder} ")
    try:
        notes = check_all(checkpoint, oracle)
    except Exception as error:
        if len(sys.argv) == 2:
            raise
        return "DIFFERS", brief(error)
    return "engine" if checkpoint.traits.engine else "hosted", " · ".join(notes)


def runs_on_text(oracle):
    ids = torch.tensor([[5, 6, 7, 8, 9]])
    with suppress(Exception):
        return oracle(
            input_ids=ids,
            attention_mask=torch.ones_like(ids),
            **{"decoder_input_ids": ids} if oracle.config.is_encoder_decoder else {},
        )


def brief(error):
    return " ".join(f"{type(error).__name__}: {error}".split())[:240]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity(50)
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(1)
    counts = Counter()
    for kind in sys.argv[1:] or sorted(architectures()):
        with tempfile.TemporaryDirectory() as folder:
            outcome, note = verdict(kind, Path(folder))
        counts[outcome] += 1
        print(f"{kind:28}{outcome:10}{note}", flush=True)
    print(dict(counts))
