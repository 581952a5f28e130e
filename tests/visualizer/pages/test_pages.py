"""The Inside a step, Heads, Compare and Train pages."""

import re

import numpy as np
import pytest
import torch

from attnscope.model import decode, load
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.analysis.inside.operations import operations
from attnscope.model.export.report import as_arrays
from attnscope.visualizer.state.intents import ToggleHead
from attnscope.visualizer.views.registry import VIEWS

LONG = "When I came home, my brother had already eaten the whole cake."


@pytest.mark.parametrize(
    "name",
    [
        "dates",
        "textbook:layers=1,norm_first=true,norm=rms,gated=true,positions=relative",
        "textbook:layers=1,positions=rotary,key_value_heads=2,embedding_norm=true,encoder_layers=1",
        "textbook:layers=1,positions=sinusoidal-halves",
    ],
)
def test_the_walk_goes_through_every_operation_and_on_to_the_next_step(user, name):
    user.open(name, max_steps=3)
    view = user.view("inside")
    for _ in operations(user.scene.run.checkpoint.model.config):
        told = view.explanation(user.scene)
        assert told.shapes in user.texts(view) and re.sub("[\x0e\x0f]", "", told.formula) in "".join(user.texts(view))
        assert "_" not in "".join(user.texts(view))
        assert told.panels or told.tokens
        user.press("PageDown")
    assert (user.scene.index, user.scene.display.operation) == (1, 0)
    user.press("PageUp")
    assert user.scene.index == 0


@pytest.mark.parametrize("positions", ["sinusoidal", "sinusoidal-halves", "learned"])
def test_the_walk_and_the_health_report_know_every_table_of_positions(user, positions):
    user.open(f"textbook:layers=1,positions={positions}", max_steps=2)
    view = user.view("inside")
    user.press("PageDown", "PageDown")
    x, position, total = (panel.values for panel in view.explanation(user.scene).panels)
    assert position.any()
    np.testing.assert_allclose(x + position, total, atol=1e-6)
    user.window.show_page("heads")
    user.window.page.show_topic("health")
    assert positions.removesuffix("-halves") in user.texts(user.settle().window.page.cards["glance"].view)


def test_clicking_a_score_spells_out_its_terms(user):
    user.open("dates", step=3)
    view = user.view("arithmetic")
    scores = view.spots[1].rect
    user.click(view, scores.adjusted(0, scores.height() * 2 / 3, -scores.width() * 2 / 3, 0))
    worked = user.session.feed.computed.arithmetic(user.scene)
    assert "q(“0”) · k(“⟨start⟩”)" in user.texts(view)
    assert f" = {worked.queries[2] @ worked.keys[0]:.3f}".replace("-", "−") in user.texts(view)


def test_what_ifs_are_marked_and_undone_in_one_click(user):
    user.open("dates")
    user.view("what-if")
    controls, strip = user.window.page.controls, user.window.what_if
    controls.mistakes["no-positions"].click()
    user.session.feed.asked.emit(ToggleHead(Head("cross", 1, None)))
    user.settle()
    assert user.scene.run.settings.ablate == ("cross:1:all",)
    assert "No positions · Cross-attention L1 off" in strip.words.words
    assert f"“2021-03-03” becomes “{user.scene.hypothesis.text}”" in strip.words.words
    user.click(strip.undo)
    assert strip.isHidden()
    assert user.scene.hypothesis.text == "2021-03-03"
    user.type(controls.token, "1")
    assert user.scene.hypothesis.text[0] == "1"
    user.type(controls.token, "19")
    assert "not one token" in user.window.notice.message.text()
    user.open("textbook:scale_scores=false", max_steps=2)
    assert not controls.mistakes["no-scale"].isEnabled()


def test_a_given_target_and_the_cache_switch(user, en_de):
    forcing = user.view("forcing")
    user.type(user.window.page.target.edit, "Der Kater saß.")
    assert user.scene.hypothesis.text == "Der Kater saß."
    assert forcing.table(user.scene)[1][4] == "Die"
    user.session.set_options(mistake="no-mask")
    losses = [
        -decode(en_de, "The cat sat.", target="Der Kater saß.", mistake=each).path[-1].total
        for each in (None, "no-mask")
    ]
    before, after = (f"{each / len(user.settle().scene.hypothesis):.2f}" for each in losses)
    assert user.window.what_if.words.words.endswith(f"The target's loss goes from {before} to {after}.")
    user.session.set_options(mistake=None)
    user.view("work")
    user.window.page.cache_switch.box.click()
    assert not user.settle().scene.run.cached


def test_an_adapter_greys_out_what_it_cannot_give(user, pytestconfig):
    user.session.set_checkpoint(str(pytestconfig.rootpath / "examples" / "nn_transformer" / "adapter.py"))
    user.session.set_options(max_steps=5)
    user.settle()
    unavailable = {name for name in VIEWS if "adapter" in user.view(name).pending}
    assert unavailable == {"inside", "lens", "masks", "work", "positions", "why-parts"}
    assert "would hold" in user.view("cache").subtitle(user.scene)
    assert not user.errors


def test_a_head_leads_to_its_best_sentence_and_a_finding_to_its_step(user, tmp_path):
    user.open("dates")
    user.window.show_page("heads")
    page = user.settle().window.page
    for _ in range(2):  # ascending, and then descending
        user.click_header(page.table, 6)
    user.click_row(page.table, 0)
    report = page.inspection.report_of_selected()
    assert report.measures["alignment"] == np.nanmax(page.inspection.result("survey").grids["cross"]["alignment"])
    showcase = page.cards["showcase"].view
    user.click_row(showcase, len(report.best) - 1)
    assert (user.window.page_name, user.scene.run.typed) == ("decode", report.best[-1].link.source)
    assert user.scene.heads["cross"] == Head("cross", report.layer, report.head)

    (tmp_path / "pairs.csv").write_text("source;target\n1 May 2000;2000-05-01\n2 June 1950;1950-06-02\n")
    user.open("dates", mistake="no-mask", max_steps=12)
    user.window.show_page("heads")
    page.show_topic("health")
    page.use_file(tmp_path / "pairs.csv")
    health = user.settle().window.page.inspection.result("health")
    assert (health.findings[0].kind, health.scores.pairs) == ("future-leak", 2)
    user.click(findings := page.cards["findings"].view, findings.spots[0].rect)
    assert (user.window.page_name, user.scene.step.number) == ("decode", health.findings[0].link.step)


def test_comparing(user, dates):
    user.open("dates", step=-1)
    user.window.show_page("compare")
    user.window.work.comparer.change(checkpoint="dates@100")
    first, second, difference = (placed.map for placed in user.settle().window.page.cards["maps"].view.placed)
    expected = [
        as_arrays(decode(each, "3 March 2021", target="2021-03-03"))["cross_attention"]
        for each in (dates, load("dates@100", "cpu"))
    ]
    np.testing.assert_allclose(difference.values, first.head.pick(expected[1] - expected[0]), atol=1e-5)
    np.testing.assert_allclose(second.values - first.values, difference.values, atol=1e-6)
    user.window.work.comparer.change(checkpoint="en-de")
    assert "vocabular" in user.settle().window.page.cards["maps"].view.maps(user.scene)[2][1]


def test_an_adapter_is_compared_with_other_weights_and_each_is_named(user, tmp_path, pytestconfig):
    adapter = pytestconfig.rootpath / "examples" / "nn_transformer" / "adapter.py"
    module = load(adapter, "cpu").model.runner.adapter.module
    for name in ("early", "late"):
        (tmp_path / name).mkdir()
        torch.save(
            {key: each + torch.randn_like(each) / 9 for key, each in module.state_dict().items()},
            tmp_path / name / "best.pt",
        )
    user.session.set_checkpoint(str(adapter), str(tmp_path / "early" / "best.pt"))
    user.session.set_options(max_steps=3)
    user.settle().window.show_page("compare")
    user.pick(user.window.page.controls.checkpoint, "Other weights for nn_transformer…")
    user.answer_dialog(tmp_path / "late" / "best.pt")
    drawn = " ".join(user.texts(user.window.page.cards["outputs"].view))
    assert "A: early/best.pt" in drawn and "B: late/best.pt" in drawn
    assert user.window.header.checkpoint.text().startswith("best.pt · nn_transformer")
    assert user.window.work.comparer.compared(user.scene).comparison.divergence.min() > 0


def test_training_live(user, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{n} apples\t{n} Äpfel\n" for n in range(200)), encoding="utf-8")
    user.window.show_page("train")
    page, live = user.window.page, user.window.work.training
    page.use_file(tmp_path / "pairs.tsv")
    user.settle()
    live.change(mistake="no-positions")
    page.steps.setValue(40)
    page.start.click()
    user.until(lambda: live.previews)
    user.click(page.pause)
    assert not (live.running or live.finished)
    user.click(page.pause)
    broken, sound = live.previews
    assert (broken.step, sound.step, broken.mistake, sound.mistake) == (40, 40, "no-positions", None)
    assert sound.curve[-1][1] < sound.curve[0][1] / 2

    for _ in range(2):
        user.window.documents.save_training(tmp_path / "model")
        user.settle()
    assert "already holds" in user.window.notice.message.text()
    user.click(page.open)
    assert user.window.page_name == "decode"
    assert user.scene.hypothesis.text == decode(load(tmp_path / "model", "cpu"), user.scene.run.typed).text
    assert user.scene.run.settings.mistake == "no-positions"
