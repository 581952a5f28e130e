"""What the views of the Compare, Heads and Train pages draw, against numbers from outside those views."""

import numpy as np
import pytest
from oracle import Oracle
from picture import assert_map, centre, number

from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.visualizer.state import navigation
from attnscope.visualizer.style.reports import finding_words


@pytest.fixture
def early(user, look_at, truth):
    """B, by default the snapshot before the last, and its pass along A's output."""
    step = truth.oracle.stored["training"]["snapshots"][-1]
    oracle = Oracle("en-de", f"snapshots/step-{step}.safetensors")
    return oracle, oracle.run(truth.ids, truth.output)


def test_both_heatmaps_and_their_difference(user, look_at, truth, early):
    user.session.feed.move(navigation.with_head, Head("cross", 2, 3))
    picture = look_at("compare", "maps")
    first, second = (seen["cross", 2, "w"][3, : truth.step] for seen in (truth.seen, early[1]))
    for name, expected in [("A", first), ("B", second), ("B − A", second - first)]:
        left = picture.one(name).x
        assert_map(picture.within(left - 4, right=left + 460), truth, "cross", expected, signed=name == "B − A")


def test_both_distributions_and_their_divergence(look_at, truth, early):
    picture, (p, q) = look_at("compare", "distributions"), (each["probabilities"] for each in (truth.seen, early[1]))
    for name, own in [("A", p[truth.step - 1]), ("B", q[truth.step - 1])]:
        title, top = picture.one(name), np.argsort(-own)[:5]
        rows = picture.within(title.x - 4, 0, title.x + 695).table(name)[:5]
        assert [row[0].text for row in rows] == list(map(truth.label, top))
        assert [number(row[1].text) for row in rows] == pytest.approx(own[top], abs=0.0011)
        assert [picture.bar(max(0, title.x - 6), row[0].y + 10) for row in rows] == pytest.approx(own[top], abs=0.012)
    bits = sum((each * np.log2(2 * each / (p + q))).sum(-1) for each in (p, q)) / 2
    place = picture.assert_curve("Jensen–Shannon", np.arange(1, len(bits) + 1), bits)
    assert picture.has_marker(*place(truth.step, 0.15))


def test_both_outputs(user, look_at, truth, early):
    user.press("Home")
    picture = look_at("compare", "outputs")
    for oracle, top in [(truth.oracle, 0), (early[0], 54)]:
        output = oracle.greedy(truth.ids)
        chips = picture.within(left=150, top=top).across(list(map(truth.label, output[:8])))
        written = [number(each.text) for each in picture.within(left=150).line(chips[0].y + 24)[:8]]
        assert written == pytest.approx(oracle.run(truth.ids, output)["chosen"][:8], abs=0.011)


def test_the_map_and_the_table_of_heads(user, look_at, truth):
    user.window.work.inspection.corpus = "sentence"
    user.session.feed.set_display(measure="previous")
    picture = look_at("heads", "map")
    expected = np.array([np.diagonal(truth.seen["self", n, "w"], -1, 1, 2)[:, 1:].mean(-1) for n in range(4)])
    title = picture.one("Self-attention")
    part = picture.within(title.x - 30, right=title.x + 600)
    xs, ys = [centre(part.one(f"H{n}")) for n in range(4)], [part.one(f"L{n}").y for n in range(4)]
    np.testing.assert_allclose(picture.cells(xs, ys, "self"), expected, atol=0.02)

    picture = look_at("heads", "table")
    column = picture.all("previous token")[0]
    edge = column.x + column.width
    rows = [row for row in picture.table("head") if row[0].text == "Self-attention"]
    assert rows
    for row in rows:
        (written,) = (number(each.text) for each in row if abs(each.x + each.width - edge) < 2)
        assert written == pytest.approx(expected[int(row[1].text[1]), int(row[1].text[-1])], abs=0.001)

    (row,) = look_at("heads", "showcase").table("sentence")
    assert (row[0].text, number(row[1].text)) == (
        truth.text,
        round(user.window.work.inspection.report_of_selected().best[0].value, 3),
    )


def test_the_health_report(user, look_at, tmp_path):
    (tmp_path / "pairs.tsv").write_text("1 May 2000\t2000-05-02\n2 June 1950\t1850-07-02\n")
    user.open("dates", mistake="no-mask", max_steps=12).window.show_page("heads")
    user.window.page.show_topic("health")
    user.window.page.use_file(tmp_path / "pairs.tsv")
    health = user.settle().window.work.inspection.result("health")
    said = " ".join(each.text for each in look_at("heads", "findings").texts)
    assert health.findings
    for finding in health.findings:
        message, evidence, cause = finding_words(finding)
        assert f"{finding.kind}: {message} {evidence} Likely cause: {cause}" in said
    rows = [[each.text for each in row] for row in look_at("heads", "worst").table("source")]
    assert rows == [[each.source, each.reference, each.output, f"{each.chrf:.1f}"] for each in health.scores.worst]
    glance = {row[0].text: row[1].text for row in look_at("heads", "glance").table("dates")}
    assert number(glance["parameters"]) == sum(each.size for each in Oracle("dates").weights.values())
    assert number(glance["cache, each output token"]) == 2 * 3 * 32 * 4


def test_a_live_training(user, look_at):
    live = user.window.work.training
    live.change(steps=30, mistake="no-positions")
    live.start()
    user.settle()
    picture = look_at("train", "loss")
    broken, sound = (model.training.losses for model in live._models)
    assert broken != sound
    picture.assert_curve("the sound model", np.arange(1, 31), sound, power=2)
    rows = [[each.text for each in row[:2]] for row in look_at("train", "samples").table("source")]
    assert rows == list(map(list, live.previews[0].samples))
