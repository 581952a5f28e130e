"""Tiny random Hugging Face folders, and the comparison with transformers."""

import io
import json

import numpy as np
import pytest
import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from attnscope.model import decode
from attnscope.model.export.report import as_arrays

ENGLISH = ["the cat sat on the mat", "a dog ran to the old house", "she has read that book twice"]
GERMAN = ["die Katze sass auf der Matte", "ein Hund lief zum alten Haus", "sie hat das Buch gelesen"]
SIZE = 50  # of the vocabulary, which is no multiple of a panel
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


def write_tokenizer(folder, wraps):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    tokenizer.train_from_iterator(
        ENGLISH, trainers.BpeTrainer(vocab_size=SIZE, special_tokens=special, show_progress=False)
    )
    if wraps:
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save(str(folder / "tokenizer.json"))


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


def open_oracle(name):
    config = transformers.AutoConfig.from_pretrained(name)
    auto = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    return auto.from_pretrained(name, attn_implementation="eager", dtype=torch.float32).eval()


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
    """Compares a hypothesis with one teacher-forced pass over it."""

    @torch.no_grad()
    def check(oracle, run, path=None, tolerance=1e-4):
        arrays = as_arrays(run) if path is None else {}
        path = path or run.path
        read = torch.tensor([[*run.lead, *(choice.token for choice in path[:-1])]])
        if oracle.config.is_encoder_decoder:
            expected = oracle(torch.tensor([run.source.ids]), decoder_input_ids=read, output_attentions=True)
            own = expected.decoder_attentions
            maps = {"self": own, "cross": expected.cross_attentions, "encoder": expected.encoder_attentions}
        else:
            expected = oracle(read, output_attentions=True)
            maps = {"self": (own := expected.attentions)}
        for choice, row in zip(path, expected.logits[0, -len(path) :].log_softmax(-1).numpy(), strict=True):
            record, position = choice.step.record, run.position(choice.step)
            assert choice.log_probability == pytest.approx(row[choice.token], abs=5 * tolerance)
            np.testing.assert_allclose(record.top_log_probabilities, row[record.top_ids], atol=5 * tolerance)
            seen = torch.cat(own)[:, :, position, : position + 1]
            np.testing.assert_allclose(record.self_attention, seen, atol=tolerance)
        if arrays:
            ids = {"output_ids", "source_ids"} if "cross" in maps else {"output_ids"}
            assert arrays.keys() == ids | {f"{kind}_attention" for kind in maps}
            assert arrays["output_ids"].tolist() == [*read[0].tolist(), path[-1].token]
            for kind, layers in maps.items():
                np.testing.assert_allclose(arrays[f"{kind}_attention"], torch.cat(layers), atol=tolerance, strict=True)

    return check


@pytest.fixture(scope="session")
def same_run(same_numbers):
    """Decodes with both, and compares the tokens, the beam's score and all the numbers."""

    def check(checkpoint, oracle, text, tolerance=1e-4, **options):
        run = decode(checkpoint, text, **options)
        beams = run.settings.beams if run.settings.strategy == "beam" else 1
        limit = {"max_new_tokens": options["max_steps"]} if "max_steps" in options else {}
        ids = torch.tensor([run.source.ids])
        scored = {"return_dict_in_generate": True, "output_scores": True}
        expected = oracle.generate(ids, attention_mask=torch.ones_like(ids), num_beams=beams, **limit, **scored)
        assert [*run.lead, *(choice.token for choice in run.path)] == expected.sequences[0].tolist()
        if beams > 1:
            score = run.path[-1].score(run.settings.length_penalty)
            assert score == pytest.approx(float(expected.sequences_scores[0]), rel=1e-4, abs=tolerance)
        same_numbers(oracle, run, tolerance=tolerance)
        return run

    return check
