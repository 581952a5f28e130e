import math
from dataclasses import replace

import pytest
import sacrebleu
import torch

from attnscope.model import Adapter, AttnscopeError, decode, load
from attnscope.model.analysis.inspection.corpus import read_corpus
from attnscope.model.analysis.inspection.health import check_health
from attnscope.model.analysis.inspection.survey import survey_heads
from attnscope.model.analysis.inspection.symptoms import bad_outputs, loop_start, stutters
from attnscope.model.checkpoint.settings import Settings
from attnscope.model.support.language import set_translator
from attnscope.model.support.progress import finish
from attnscope.visualizer.style.remarks import worded
from attnscope.visualizer.style.reports import finding_words, health_notes

WORDS = ["abcdef", "jihg", "badge", "fjcad", "chief", "headbij"]
PAIRS = [(word, word[::-1]) for word in WORDS]


def health(checkpoint, lines=None, **options):
    """The report, after checking that each of its links opens."""
    report = finish(check_health(checkpoint, lines, checkpoint.settings(**options)))
    for finding in report.findings:
        link = finding.link
        run = decode(checkpoint, link.source, **vars(report.settings) | {"target": link.target})
        assert 1 <= link.step <= len(run.path), finding
        assert all(text and "{" not in text for text in finding_words(finding))
    return report


def found(report):
    return {finding.kind: finding.variant for finding in report.findings}


@pytest.mark.parametrize("name", ["en-de", "zh-en", "dates"])
def test_bundled_models_raise_no_alarm(name):
    assert found(health(load(name, "cpu"))) == {}


def test_t5_raises_no_alarm_and_gets_its_prefix(t5):
    report = health(t5)
    assert found(report) == {}
    assert report.settings.prefix == "translate English to German: "


@pytest.mark.parametrize("lines", [None, WORDS, PAIRS])
@pytest.mark.parametrize("targets", [True, False])
def test_a_healthy_adapter_raises_no_alarm(reverser, lines, targets):
    report = health(reverser(targets=targets), lines)
    assert found(report) == {}
    if lines is PAIRS:
        assert report.scores.exact == 100
        assert (report.scores.loss is not None) == targets


@pytest.mark.parametrize(
    ("fault", "kind", "variant"),
    [
        ("no-mask", "future-leak", "missing"),
        ("no-mask-in-eval", "future-leak", "missing"),
        ("transposed-mask", "future-leak", "inverted"),
        ("negated-mask", "future-leak", "inverted"),
        ("negated-mask-inf", "future-leak", "inverted"),
        ("negated-mask-inf", "not-finite", "activations"),
        ("sees-next", "future-leak", "off-by-one"),
        ("hides-itself", "future-leak", "off-by-one"),
        ("zero-mask", "future-leak", "zero"),
        ("mean-over-time", "future-leak", "elsewhere"),
        ("cross-dropped", "ignores-source", "unwired"),
        ("cross-padding", "padding-matters", "cross"),
        ("encoder-padding", "padding-matters", "encoder"),
        ("cross-to-decoder", "ignores-source", "unwired"),
        ("scaled-weights", "rows-not-normalised", ""),
        ("stutters", "repeats", ""),
        ("stops", "ends-early", ""),
        ("no-end", "never-ends", ""),
    ],
)
def test_faults_planted_in_an_adapter(reverser, fault, kind, variant):
    checkpoint = reverser(fault)
    assert found(health(checkpoint, PAIRS[:2])).get(kind) == variant
    findings = found(health(checkpoint))
    assert findings.get(kind) == variant
    if fault != "negated-mask-inf":  # which really has two
        assert findings.keys() & {"future-leak", "ignores-source", "padding-matters", "not-finite"} <= {kind}


@pytest.mark.parametrize(
    ("mistake", "kind", "variant"),
    [
        ("no-mask", "future-leak", "missing"),
        ("upside-down-mask", "future-leak", "inverted"),
        ("zero-mask", "future-leak", "zero"),
        ("cross-to-decoder", "ignores-source", "unwired"),
    ],
)
def test_mistakes_in_the_engine(dates, mistake, kind, variant):
    assert found(health(dates, mistake=mistake, max_steps=16))[kind] == variant


def test_switching_off_cross_attention_ignores_the_source(dates):
    assert "ignores-source" in found(health(dates, ablate="cross:all:all", max_steps=16))


def test_faults_of_training(toy, reverser):
    assert "labels-not-shifted" in found(health(reverser(weights=toy.trained(40, shifted=False))))
    assert found(health(reverser(weights=toy.trained(40, shuffled=True)), WORDS)).get("ignores-source") == "unused"
    untrained = found(health(reverser(weights=toy.trained(0))))
    assert "flat-attention" in untrained
    assert not untrained.keys() & {"future-leak", "ignores-source", "labels-not-shifted"}


def test_a_weight_that_is_not_finite_is_named(reverser, toy_weights):
    weights = toy_weights | {"cross.v.bias": torch.full((32,), math.nan)}
    (finding,) = health(reverser(weights=weights), PAIRS).findings
    assert (finding.kind, finding.variant) == ("not-finite", "weights")
    assert "cross.v.bias" in worded(finding.evidence)


def test_a_model_with_no_padding_mask_at_all_gets_a_note_and_no_finding(reverser):
    report = health(reverser("no-padding-mask"), WORDS)
    assert found(report) == {}
    assert any("No layer masks padding" in note for note in health_notes(report))


def test_unknown_tokens(en_de):
    assert found(health(en_de, ["Привет, мир", "Доброе утро"], max_steps=8))["unknown-tokens"] == "source"


def test_a_low_step_limit_is_not_the_models_fault(en_de):
    assert found(health(en_de, max_steps=2)) == {}


def test_loops():
    assert loop_start([7, 8, *[1, 2, 3, 4] * 3]) == 7
    assert loop_start([1] * 10) == 2
    assert loop_start([1, 1, 1, 1, 2, 1, 1, 2, 1, 1]) is None  # 1111-11-11


def test_a_half_trained_model_stutters():
    checkpoint = load("en-de@200", "cpu")
    (finding,) = health(checkpoint).findings
    assert (finding.kind, finding.variant) == ("repeats", "stutter")
    tokens = [each.token for each in decode(checkpoint, finding.link.source).path]
    assert checkpoint.vocabulary.text(tokens[: finding.link.step]) == "Die Katze Katze Katze"
    assert found(health(checkpoint, [("The cat sat.", "Die Katze Katze Katze saß.")])) == {}


def test_what_counts_as_a_stutter():
    assert all(map(stutters, ["Das das das Buch", "I am, I am, I am", "我的的的书"]))
    assert not any(map(stutters, ["alle, die die Katze sehen", "1 0 0 0", "2011-11-11", "aaa"]))


def test_a_language_model_may_end_in_blank_lines():
    checkpoint = load("distilbert/distilgpt2", "cpu")
    assert decode(checkpoint, "The end.\n", max_steps=12).text.isspace()
    corpus = finish(read_corpus(checkpoint, ["The end.\n"], checkpoint.settings(max_steps=12)))
    finish(corpus.decode(corpus.items))
    assert finish(bad_outputs(corpus)) == []


@pytest.mark.parametrize("lines", [PAIRS, WORDS])
def test_an_end_token_that_encode_leaves_out(toy, toy_weights, lines):
    whole = toy.adapter(toy_weights)
    report = health(load(replace(whole, encode=lambda text: whole.encode(text)[:-1])), lines)
    assert found(report) == {"missing-start-or-end": "end"}
    assert "“… </s>”" in worded(report.findings[0].evidence)
    if lines is PAIRS:
        losses = report.findings[0].evidence.values
        assert losses["was"] == pytest.approx(report.scores.loss, rel=0.15) and losses["now"] < 0.1


@pytest.mark.parametrize("fault", ["softmax-over-queries", "softmax-over-heads"])
def test_a_softmax_over_the_wrong_axis(reverser, fault):
    findings = found(health(reverser(fault), WORDS[:2]))
    assert findings["future-leak"] == "softmax-axis"
    assert findings["rows-not-normalised"] == fault.removeprefix("softmax-over-")


def test_a_tokenizer_that_is_too_small(en_de, dates):
    report = health(
        replace(en_de, source_vocabulary=dates.source_vocabulary, vocabulary=dates.vocabulary), ["3 May"], max_steps=2
    )
    assert (
        f"scores 6,400 tokens, but its tokenizer has labels for only {len(dates.vocabulary)}" in health_notes(report)[0]
    )


def test_scores_match_sacrebleu_and_single_runs(en_de):
    pairs = [
        ("The cat is sleeping in the garden.", "Die Katze schläft im Garten."),
        ("Thank you.", "Besten Dank auch!"),
        ("I have read the book that you gave me.", "Ich habe das Buch gelesen, welches du mir gabst."),
    ] * 20
    scores = health(en_de, pairs).scores
    outputs = [decode(en_de, source).text for source, _ in pairs[:3]] * 20
    references = [[target for _, target in pairs]]
    assert scores.bleu == pytest.approx(sacrebleu.corpus_bleu(outputs, references).score)
    assert scores.chrf == pytest.approx(sacrebleu.corpus_chrf(outputs, references).score)
    forced = [choice for source, target in pairs[:3] for choice in decode(en_de, source, target=target).path]
    assert scores.loss == pytest.approx(-sum(each.log_probability for each in forced) / len(forced), abs=1e-4)
    assert scores.worst[0].source == "Thank you."
    assert scores.worst[0].chrf == pytest.approx(sacrebleu.sentence_chrf(outputs[1], [pairs[1][1]]).score)


def test_overview_matches_transformers_and_a_real_cache(t5, t5_oracle):
    overview = health(t5, ["translate English to German: Yes."]).overview
    assert overview.parameters == t5_oracle.num_parameters()
    crossed = sum(each.numel() for name, each in t5_oracle.named_parameters() if "EncDecAttention" in name)
    assert overview.parameters_by_part["cross-attention"] == crossed
    run = decode(t5, "Yes.", max_steps=1)
    assert overview.self_cache_bytes == run.path[0].step.record.cache_bytes
    assert overview.cross_cache_bytes * len(run.source.ids) == run.cross_cache_bytes


def test_sentences_that_do_not_fit_are_left_out_and_counted(dates):
    report = health(dates, ["3 March 2021", "1" * 2000])
    assert report.sentences == 1
    assert "number 2" in worded(report.notes[0])
    with pytest.raises(AttnscopeError, match="tokens"):
        health(dates, ["1" * 2000])


def test_a_job_reports_progress_and_holds_no_torch_state(dates):
    shares = []
    for done, total in check_health(dates, [("3 March 2021", "2021-03-03")] * 100, Settings()):
        assert torch.is_grad_enabled() and not torch.is_inference_mode_enabled()
        shares.append(done / total)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] == 1


def test_findings_are_worded_in_the_language_of_the_moment(dates):
    finding = health(dates, mistake="no-mask", max_steps=16).findings[0]
    set_translator(lambda text: f"«{text}»")
    try:
        words = finding_words(finding)
    finally:
        set_translator(str)
    assert all(text.startswith("«") for text in words)


class LanguageModel(torch.nn.Module):
    def __init__(self, masked):
        super().__init__()
        self.masked, self.embedding = masked, torch.nn.Embedding(12, 16)
        self.layer, self.output = torch.nn.TransformerEncoderLayer(16, 2, 32, batch_first=True), torch.nn.Linear(16, 12)

    def forward(self, _, ids):
        mask = torch.ones(ids.shape[1], ids.shape[1], dtype=torch.bool).triu(1)
        return self.output(self.layer(self.embedding(ids), mask if self.masked else None))


@pytest.mark.parametrize("masked", [True, False])
def test_a_decoder_only_adapter_built_from_torchs_own_layers(masked):
    torch.manual_seed(0)
    net, letters = LanguageModel(masked).eval(), list("abcdefghijkl")
    options = {"encode": lambda text: [letters.index(each) for each in text], "target_vocab": letters}
    checkpoint = load(Adapter(module=net, forward=net, source_vocab=None, end_id=None, **options), "cpu")
    findings = found(health(checkpoint, max_steps=6))
    assert findings.get("future-leak") == (None if masked else "missing")
    assert not findings.keys() & {"ignores-source", "never-ends"}
    survey = finish(survey_heads(checkpoint, ["abcd"], checkpoint.settings(max_steps=4)))
    assert survey.alignment_head is None and [each.kind for each in survey.heads] == ["self", "self"]
