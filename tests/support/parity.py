"""The comparison with transformers."""

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from attnscope.model import AttnscopeError, decode, explain
from attnscope.model.analysis.inside.lens import lens
from attnscope.model.decoding.batching import translate
from attnscope.model.decoding.decoder import Decoder
from attnscope.model.export.report import as_arrays

ENGLISH = ["the cat sat on the mat", "a dog ran to the old house", "she has read that book twice"]
SIZE = 50  # of the vocabulary, which is no multiple of a panel
TEXT = "the cat ran to the old book"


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


def open_oracle(name):
    config = transformers.AutoConfig.from_pretrained(name)
    auto = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    stated = getattr(transformers, (config.architectures or [""])[0], None)
    build = stated if stated and stated.can_generate() else auto
    return build.from_pretrained(name, attn_implementation="eager", dtype=torch.float32).eval()


@torch.no_grad()
def same_numbers(oracle, run, path=None, tolerance=1e-4):
    """Compares a hypothesis with one teacher-forced pass over it."""
    arrays = as_arrays(run) if path is None else {}
    path = path or run.path
    read = torch.tensor([[*run.lead, *(choice.token for choice in path[:-1])]])
    if oracle.config.is_encoder_decoder:
        expected = oracle(
            torch.tensor([run.source.ids]), decoder_input_ids=read, output_attentions=True, use_cache=False
        )
        own = expected.decoder_attentions
        maps = {"self": own, "cross": expected.cross_attentions, "encoder": expected.encoder_attentions}
        if any(each.kind == "encoder not drawn" for each in run.checkpoint.traits.warnings):
            del maps["encoder"]
    else:
        expected = oracle(read, output_attentions=True, use_cache=False)
        own = [each for each in expected.attentions if each is not None and each.shape[2:] == read.shape[1:] * 2]
        maps = {"self": own}  # a recurrent layer may give its state among them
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


def same_run(checkpoint, oracle, text, tolerance=1e-4, **options):
    """Decodes with both, and compares the tokens, the beam's score and all the numbers."""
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


def check_all(checkpoint, oracle):
    """Everything that a model of any architecture is promised. Gives what this one goes without."""
    notes = [each.kind for each in checkpoint.traits.warnings]
    if _generates_what_it_predicts(oracle, checkpoint.read(TEXT).ids):
        run = same_run(checkpoint, oracle, TEXT, max_steps=6)
        same_run(checkpoint, oracle, TEXT, max_steps=4, strategy="beam", beams=3)
    else:
        notes.append("transformers' generate fails or differs from its whole pass: compared with the pass alone")
        same_numbers(oracle, run := decode(checkpoint, TEXT, max_steps=6))
        same_numbers(oracle, decode(checkpoint, TEXT, max_steps=4, strategy="beam", beams=3))
    same_numbers(oracle, decode(checkpoint, TEXT, target="sat on a mat"))
    branch = (decoder := Decoder(run)).take(run.path[0].step, 30)
    decoder.finish()
    same_numbers(oracle, run, branch.best.path())
    if not checkpoint.traits.decoder_only:
        together = {
            i: path for batch in translate(checkpoint, [TEXT, "a dog"], run.settings) for i, path in batch.items()
        }
        alone = decode(checkpoint, "a dog", max_steps=6).path[-1]
        assert together[1][-1].total == pytest.approx(alone.total, abs=1e-3), "in a padded batch"
    ablated = decode(checkpoint, TEXT, max_steps=1, ablate="self:0:all")
    before, after = (each.path[0].step.record.top_log_probabilities for each in (run, ablated))
    assert not np.allclose(before, after, rtol=0, atol=1e-6), "ablation changes nothing"
    for name, check in [("lens", _lens_ends_in_the_prediction), ("occlusion", _occlusion), ("gradient", _gradient)]:
        try:
            check(oracle, run)
        except AttnscopeError:
            notes.append(f"no {name}")
    return notes


@torch.no_grad()
def _generates_what_it_predicts(oracle, ids):
    ids, wanted = torch.tensor([ids]), {"return_dict_in_generate": True, "output_logits": True, "max_new_tokens": 6}
    try:
        made = oracle.generate(ids, attention_mask=torch.ones_like(ids), num_beams=1, **wanted)
        oracle.generate(ids, attention_mask=torch.ones_like(ids), num_beams=2, max_new_tokens=2)
    except Exception:
        return False
    read = made.sequences[:, :-1]
    inputs = {"input_ids": ids, "decoder_input_ids": read} if oracle.config.is_encoder_decoder else {"input_ids": read}
    whole = oracle(**inputs, use_cache=False)
    return torch.allclose(torch.cat(made.logits), whole.logits[0, -len(made.logits) :], atol=1e-3)


def _lens_ends_in_the_prediction(oracle, run):
    choice = run.path[-1]
    assert lens(run, choice.step, choice.token).probabilities[-1] == pytest.approx(choice.probability, abs=1e-4), "lens"


def gated_value(oracle, run, gates):
    """The first step's log-probability, with each embedding of the source or the prompt times its gate."""
    source, read = torch.tensor([run.source.ids]), torch.tensor([run.lead])

    def scale(_, args, output):
        if args and torch.is_tensor(args[0]) and args[0].ndim == 2 and args[0][:, : len(gates)].equal(source):
            return output * torch.cat([gates, torch.ones(output.shape[1] - len(gates))])[:, None]  # it may be padded
        return output

    hooks = [each.register_forward_hook(scale) for each in oracle.modules() if isinstance(each, torch.nn.Embedding)]
    inputs = {"decoder_input_ids": read} if oracle.config.is_encoder_decoder else {}
    logits = oracle(input_ids=source, use_cache=False, **inputs).logits
    for hook in hooks:
        hook.remove()
    return logits[0, -1].log_softmax(-1)[run.path[0].token]


@torch.no_grad()
def _occlusion(oracle, run):
    found, ones = explain(run, method="occlusion", step=1)["steps"][0]["source"], torch.ones(len(run.source.ids))
    expected = gated_value(oracle, run, ones) - gated_value(oracle, run, ones.index_fill(0, torch.tensor(1), 0))
    assert found[1] == pytest.approx(float(expected), abs=1e-3, nan_ok=True), "occlusion"


def _gradient(oracle, run):
    found = explain(run, method="gradient", step=1)["steps"][0]["source"]
    gates = torch.ones(len(run.source.ids), requires_grad=True)
    (expected,) = torch.autograd.grad(gated_value(oracle, run, gates), gates)
    np.testing.assert_allclose(found, expected, atol=1e-3, rtol=1e-2, err_msg="gradient")
