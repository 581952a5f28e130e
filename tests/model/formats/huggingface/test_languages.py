"""M2M100, NLLB, mBART and mBART-50 with their language tokens, against transformers' tokenizers and generate."""

import pytest
import torch
from small_models import MANY_LANGUAGES, write_many_languages

from attnscope.model import AttnscopeError, decode, load, open_run
from attnscope.model.analysis.hypothesis.hypothesis import Hypothesis
from attnscope.model.checkpoint.opening import opening_options, options_like
from attnscope.visualizer.cli.entry import main

TEXT, GERMAN = "the cat sat", "die Katze sass"


@pytest.fixture(scope="module", params=MANY_LANGUAGES)
def many(request, tmp_path_factory):
    model, tokenizer = write_many_languages(folder := tmp_path_factory.mktemp(request.param), request.param)
    return request.param, load(folder, "cpu"), model, tokenizer


def token_of(tokenizer, code):
    return getattr(tokenizer, "lang_code_to_id", {}).get(code) or tokenizer.convert_tokens_to_ids(code)


def all_read(run):
    return [*run.lead, *(choice.token for choice in run.path)]


@pytest.mark.parametrize("beams", [1, 3])
def test_the_same_as_generate(many, beams):
    kind, checkpoint, model, tokenizer = many
    english, german, french = MANY_LANGUAGES[kind][2]
    options = {"max_steps": 6, **({"strategy": "beam", "beams": beams} if beams > 1 else {})}
    for source, target in [(french, german), (None, french), (None, None)]:
        tokenizer.src_lang = source or english
        way = "decoder_start_token_id" if kind == "mbart" else "forced_bos_token_id"
        told, given = {way: token_of(tokenizer, target)} if target else {}, tokenizer(TEXT, return_tensors="pt")
        expected = model.generate(**given, **told, max_new_tokens=6, num_beams=beams)[0].tolist()
        run = decode(checkpoint, TEXT, source_language=source or "", target_language=target or "", **options)
        assert list(run.source.ids) == given.input_ids[0].tolist() and all_read(run) == expected
        assert f"⟨{source or english}⟩" in run.source.labels
        assert not target or (f"⟨{target}⟩" in Hypothesis(run, run.path[-1]).labels[:2] and target not in run.text)


def test_a_target_has_the_loss_of_training(many):
    kind, checkpoint, model, tokenizer = many
    tokenizer.src_lang, tokenizer.tgt_lang = MANY_LANGUAGES[kind][2][:2]
    given = tokenizer(TEXT, text_target=GERMAN, return_tensors="pt")
    with torch.no_grad():
        expected = model(**given).logits[0].log_softmax(-1).gather(1, given.labels.T)[:, 0].tolist()
    run = decode(checkpoint, TEXT, target=GERMAN, target_language="de")
    # mBART is also taught to write its language after the end token, which nothing ever reads.
    assert [each.log_probability for each in run.path] == pytest.approx(
        expected[: -1 if kind == "mbart" else None], abs=1e-4
    )
    assert run.text == GERMAN


def test_a_saved_run_keeps_its_languages(many, tmp_path):
    kind, checkpoint, *_ = many
    run = decode(checkpoint, TEXT, source_language="fr", target_language="DE", max_steps=3)
    run.save(path := tmp_path / "run.attnrun")
    opened = open_run(path)
    assert (opened.settings.target_language, opened.settings.source_language) == MANY_LANGUAGES[kind][2][1:]
    assert Hypothesis(opened, opened.path[-1]).labels == Hypothesis(run, run.path[-1]).labels
    assert checkpoint.reads_alike(opened.source, opened.settings)
    assert not checkpoint.reads_alike(opened.source, checkpoint.settings())


def test_the_window_and_a_second_model_choose_a_target(many, dates):
    kind, checkpoint, *_ = many
    english, german, french = MANY_LANGUAGES[kind][2]
    assert opening_options(checkpoint, {}) == {"target_language": german}
    assert opening_options(checkpoint, {"source_language": "fr"})["target_language"] == english
    other = type(checkpoint.settings())(source_language="fra_Latn", target_language="xx")
    assert options_like(checkpoint, other) == {"source_language": french} and not options_like(dates, other)


@pytest.mark.parametrize(("kind", "way"), [("nllb", "forced_bos_token_id"), ("mbart", "decoder_start_token_id")])
def test_a_models_own_languages_are_the_default_and_are_told(tmp_path, capsys, kind, way):
    _, german, french = MANY_LANGUAGES[kind][2]
    token = token_of(write_many_languages(tmp_path, kind)[1], german)
    model, tokenizer = write_many_languages(tmp_path, kind, {way: token}, src_lang=french)
    run = decode(load(tmp_path, "cpu"), TEXT, max_steps=4)
    assert all_read(run) == model.generate(**tokenizer(TEXT, return_tensors="pt"), max_new_tokens=4)[0].tolist()
    assert main(["decode", TEXT, "-c", str(tmp_path), "--max-steps", "2"]) == 0
    told = capsys.readouterr().err
    assert f"read as {french}" in told and f"output is in {german}" in told


def test_refusals(tmp_path, dates):
    write_many_languages(tmp_path, "nllb")
    checkpoint = load(tmp_path, "cpu")
    for model, options, message in [
        (checkpoint, {"target_language": "Klingon"}, "no language “Klingon”.*deu_Latn"),
        (checkpoint, {"source_language": "zh"}, "more than one “zh”. Choose from zho_Hans, zho_Hant"),
        (checkpoint, {"target": GERMAN}, "needs its language"),
        (dates, {"target_language": "de"}, "no language tokens"),
    ]:
        with pytest.raises(AttnscopeError, match=message):
            decode(model, TEXT, **options)
