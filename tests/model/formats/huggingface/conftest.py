"""Tiny random Hugging Face folders."""

import io
import json

import parity
import pytest
import sentencepiece
import torch
import transformers
from parity import ENGLISH, SIZE, open_oracle, write_tokenizer

GERMAN = ["die Katze sass auf der Matte", "ein Hund lief zum alten Haus", "sie hat das Buch gelesen"]
SEQ2SEQ = {"d_model": 24, "encoder_layers": 1, "decoder_layers": 2, "max_position_embeddings": 64}
SEQ2SEQ |= {f"{stack}_attention_heads": 3 for stack in ("encoder", "decoder")}
SEQ2SEQ |= {f"{stack}_ffn_dim": 20 for stack in ("encoder", "decoder")}
SHAPES = {
    "t5": {"d_model": 24, "d_kv": 6, "d_ff": 20, "num_layers": 2, "num_heads": 3, "decoder_start_token_id": 1},
    "bart": SEQ2SEQ,
    "marian": SEQ2SEQ | {"decoder_start_token_id": 1, "forced_eos_token_id": 2},
    "gpt2": {"n_embd": 24, "n_layer": 2, "n_head": 3, "n_positions": 64},
    "llama": {"hidden_size": 48, "intermediate_size": 20, "num_hidden_layers": 2, "num_attention_heads": 6},
}


def write_marian_tokenizer(folder, separate):
    tables = []
    for side, texts in [("source", ENGLISH), ("target", GERMAN)]:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts), model_writer=(proto := io.BytesIO()), vocab_size=27, minloglevel=2
        )
        (folder / f"{side}.spm").write_bytes(proto.getvalue())
        cutter = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
        tables.append([cutter.id_to_piece(index) for index in range(3, 27)])
    for file, pieces in [("vocab.json", tables[0] + tables[1] * (not separate)), ("target_vocab.json", tables[1])]:
        numbered = enumerate([">>de<<", "<pad>", "</s>", "<unk>", *sorted(set(pieces))])
        (folder / file).write_text(json.dumps({piece: index for index, piece in numbered}))
    (folder / "tokenizer_config.json").write_text(json.dumps({"separate_vocabs": separate}))


@pytest.fixture(scope="session")
def oracle_of():
    transformers.logging.disable_progress_bar()
    return open_oracle


@pytest.fixture
def tiny(tmp_path):
    """Writes a folder of a family, with these config options and generation settings."""

    def make(family, generation=None, **options):
        torch.manual_seed(0)
        ids = {"vocab_size": SIZE, "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
        config = transformers.AutoConfig.for_model(family, **ids | SHAPES[family] | options)
        auto = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
        model = auto.from_config(config)
        for name, weight in model.state_dict().items():  # fresh norms and biases are all alike, and would hide a swap
            if not (family == "marian" and "embed_positions" in name):
                weight.normal_(float(weight.ndim == 1 and name.endswith("weight")), 0.3)
        folder = tmp_path / family
        model.save_pretrained(folder)
        path = folder / "generation_config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | (generation or {})))
        if family == "marian":
            write_marian_tokenizer(folder, separate=not config.share_encoder_decoder_embeddings)
        else:
            write_tokenizer(folder, wraps=config.is_encoder_decoder)
        return folder

    return make


@pytest.fixture(scope="session")
def same_numbers():
    return parity.same_numbers


@pytest.fixture(scope="session")
def same_run():
    return parity.same_run
