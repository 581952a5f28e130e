"""What the Why page draws, against the numpy oracle, and how a user gets there."""

import csv
import json

import numpy as np
import pytest
from picture import Picture, centre, number

from attnscope.model import explain
from attnscope.model.analysis.hypothesis.maps import Head
from attnscope.model.analysis.why import evidence, occlusion
from attnscope.visualizer.cli.entry import main
from attnscope.visualizer.control import answers
from attnscope.visualizer.state import navigation
from attnscope.visualizer.state.selection import versus_label
from attnscope.visualizer.views.decode.ribbon import RibbonView
from attnscope.visualizer.views.view import View


def signed(text):
    return number(text.removeprefix("+"))


def blanking(truth, step, versus=None):
    """The oracle's occlusion: the source's scores, and then the output's."""

    def value(blank=None):
        row = np.log(truth.oracle.run(truth.ids, truth.output[:step], blank=blank)["probabilities"][-1])
        return row[truth.output[step - 1]] - (0 if versus is None else row[versus])

    places = [*(("encoder", at) for at in range(len(truth.ids))), *(("decoder", at) for at in range(step))]
    return value() - np.array(list(map(value, places)))


def spot_of(view, tip):
    return next(each for each in view.spots if each.tip == tip)


def test_one_click_from_a_candidate_to_its_evidence(user, truth):
    user.open(text=truth.text, step=truth.step)
    second = int(np.argsort(-truth.seen["probabilities"][truth.step - 1])[1])
    token, other, listed = truth.predicts[truth.step - 1], truth.label(second), user.view("next")
    user.click(listed, spot_of(listed, f"Why “{token}”, and not “{other}”?").rect)
    assert (user.window.page_name, len(user.scene.run.searches)) == ("why", 1)

    picture, expected = Picture(user.window.page.cards["why"].view), blanking(truth, truth.step, second)
    chips = [*picture.across(truth.source), *picture.across([*truth.reads[: truth.step], "→", token])[:-2]]
    tints = [picture.signed(centre(each), each.y - 11, 4) for each in chips]
    np.testing.assert_allclose(tints, expected / np.abs(expected).max(), atol=0.03)
    under = [min(picture.line(each.y + 24), key=lambda text: abs(centre(text) - centre(each))) for each in chips]
    np.testing.assert_allclose([signed(each.text) for each in under], expected, atol=0.051)
    share = np.abs(expected[: len(truth.ids)]).sum() / np.abs(expected).sum()
    assert [picture.line(picture.one(side).y + 19, 1)[0].text for side in ("Source", "Output")] == [
        f"{share:.0%}",
        f"{1 - share:.0%}",
    ]
    best = [*truth.source, *truth.reads][expected.argmax()]
    assert picture.texts[0].text.startswith(f"“{best}” speaks most for “{token}” rather than “{other}”")

    user.press("Right")
    assert versus_label(user.scene) is None
    user.press("1")
    ribbon = user.window.page.findChild(RibbonView)
    user.click(ribbon, spot_of(ribbon, "Why this token?").rect)
    assert (user.window.page_name, user.scene.step.number) == ("why", truth.step + 1)


def test_the_evidence_map_stands_beside_the_head(user, look_at, truth):
    picture, head = look_at("why-map"), user.scene.heads["cross"]
    rows = [blanking(truth, step) for step in range(1, truth.step + 1)]
    shares = np.array([row[: len(truth.ids)] / np.abs(row).sum() for row in rows])
    middle = picture.pixels.shape[1] / 2
    for side, tone, expected in [
        (picture.within(right=middle), None, shares / np.abs(shares).max()),
        (picture.within(left=middle), "cross", truth.seen["cross", head.layer, "w"][head.head, : truth.step]),
    ]:
        columns = side.across(truth.source)
        arrows = side.within(top=columns[0].y + 12).all("→")
        assert [side.line(each.y)[2].text for each in arrows] == truth.predicts[: truth.step]
        found = side.cells(list(map(centre, columns)), [each.y for each in arrows], tone)
        np.testing.assert_allclose(found, expected, atol=0.03)


def test_the_waterfall_and_its_clicks(user, truth):
    user.open(text=truth.text, step=truth.step)
    view, step = user.view("why-parts"), explain(user.scene.run, "parts", truth.step).steps[0]
    picture, parts = Picture(view), {each.name: each.value for each in step.parts}
    rows = [picture.line(each.y, 1) for each in picture.texts if each.x == picture.one("Logit").x]
    values = [signed(row[1].text) for row in rows]
    for (name, _), value in zip(rows[:-2], values):
        key = name.text.lower().replace(" l", ":").replace(" h", ":")
        assert value == pytest.approx(parts[key], abs=0.006)
    assert rows[-2][0].text == f"{len(parts) - len(rows) + 2} others"
    assert values[-1] == pytest.approx(step.value, abs=0.051) == pytest.approx(sum(values[:-1]), abs=0.12)

    def ends(row):
        tone = "predict" if row is rows[-1] else "positive" if signed(row[1].text) > 0 else "negative"
        xs = [x for x in range(110, int(row[1].x)) if picture.level(tone, x, row[0].y) > 0.95]
        return min(xs), max(xs) + 1

    zero, end = ends(rows[-1])
    for row, start, value in zip(rows[:-1], np.cumsum([0, *values]), values):
        if abs(value) > 0.3:
            expected = sorted(zero + (end - zero) * each / values[-1] for each in (start, start + value))
            assert ends(row) == pytest.approx(expected, abs=3.5)

    name = next(row[0] for row in rows if row[0].text.startswith("Self"))
    head = Head("self", *(int(each[1:]) for each in name.text.split()[1:]))
    row, switch = (each for each in view.spots if each.rect.top() < name.y < each.rect.bottom())
    user.click(view, row.rect)
    assert user.window.page.cards["why"].view.drawn_maps[1].map.head == head
    user.click(view, switch.rect)
    assert user.scene.run.settings.ablate == (f"self:{head.layer}:{head.head}",)


def test_what_carries_it(user, truth, en_de):
    texts = [f"We sold the {noun} because it was old." for noun in ("door", "table")]
    user.open(text=texts[0], step=8).window.show_page("compare")
    page = user.window.page
    user.click(page.topics.buttons["patching"])
    assert "Type a sentence for B" in page.cards["patching"].view.pending
    user.type(page.controls.sentence, texts[1])
    picture, oracle = Picture(page.cards["patching"].view), truth.oracle
    output, (er,) = [each.token for each in user.scene.run.path[:8]], en_de.vocabulary.tokens_for("er")[:1]
    first, second = (dict(oracle.run(en_de.read(text).ids, output)) for text in texts)

    def lead(seen):
        return np.log(seen["probabilities"][-1, output[-1]] / seen["probabilities"][-1, er])

    xs = np.reshape([centre(each) for each in picture.line(picture.all("H0")[0].y) if each.text[0] == "H"], (3, 4))
    for part, columns in zip(("encoder", "self", "cross"), xs):
        for layer in range(4):
            y = picture.all(f"L{layer}")[0].y
            for head, x in enumerate(columns):
                patched = oracle.run(
                    en_de.read(texts[1]).ids, output, (part, layer, head), given=first[part, layer, "h"][head]
                )
                share = (lead(patched) - lead(second)) / (lead(first) - lead(second))
                assert picture.signed(x, y - 14, 8, 2) == pytest.approx(share, abs=0.03)
                assert number(min(picture.line(y), key=lambda each: abs(centre(each) - x)).text) == pytest.approx(
                    share, abs=0.006
                )
    user.press("Home")
    view = page.cards["patching"].view
    assert "predict alike" in view.pending
    user.click(view, view.spots[-1].rect)
    assert user.scene.step.number in (3, 4) and not view.pending


def test_a_long_job_shows_progress_and_can_be_cancelled(user, truth, monkeypatch):
    monkeypatch.setattr(answers, "PATIENCE", 0)
    stuck = True

    def slow(reading):
        while stuck:
            yield 1, 4
        return (yield from occlusion.occlusion(reading))

    monkeypatch.setattr(evidence, "occlusion", slow)
    user.session.feed.answers.forget()
    user.window.show_view("why")
    view = user.window.page.cards["why"].view
    user.until(lambda: view.pending == "Computing… 25%")
    user.click(view, view.spots[-1].rect)
    assert view.pending == "Cancelled."
    view.spots[-1].click()
    user.until(lambda: "25%" in view.pending)
    user.window.show_page("decode")
    user.settle()  # which it never would, had the job gone on
    stuck = False
    assert not user.view("why").pending


def test_a_pause_prepares_the_evidence_for_every_candidate(user, truth):
    user.open(text=truth.text, step=truth.step)
    user.until(lambda: user.session.feed.answers.peek("all evidence", (user.scene.hypothesis.tip, "occlusion")))
    third = int(user.scene.step.record.top_ids[2])
    found = user.session.feed.computed.evidence(navigation.with_versus(user.scene, third))
    np.testing.assert_allclose(found.scores, blanking(truth, truth.step, third), atol=1e-3)


def test_guessing_hides_it_and_a_typed_token_is_checked(user):
    user.view("why")
    page = user.window.page
    user.type(page.question.typed, "Donaudampfer")
    assert "not one token" in str(user.errors.pop())
    user.type(page.question.typed, "Hund")
    assert versus_label(user.scene) == "Hund"
    user.press("g")
    assert all("What comes next" in page.cards[name].view.pending for name in ("why", "why-parts"))


def test_the_command_line(qapp, truth, capsys, tmp_path):
    expected = blanking(truth, 3, versus := truth.output[0])
    given = [truth.text, "--step", "3", "--versus", truth.label(versus)]
    assert main(["explain", *given, "--json"]) == 0
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    np.testing.assert_allclose(step["source"] + step["output"], expected, atol=1e-3)
    assert main(["explain", *given]) == 0 and f"{expected.max():+.2f}" in capsys.readouterr().out
    assert main(["figure", *given, "--view", "why", "-o", str(tmp_path / "why.csv")]) == 0
    rows = list(csv.DictReader((tmp_path / "why.csv").read_text(encoding="utf-8-sig").splitlines()))
    np.testing.assert_allclose([float(row["occlusion"]) for row in rows if row["versus"]], expected, atol=1e-3)
    assert main(["explain", truth.text, "--step", "99"]) == 1 and "no step 99" in capsys.readouterr().err


def test_a_cropped_evidence_map_keeps_the_strongest_token_in_sight(user):
    text = "When I came home, my brother had already eaten the whole cake, "
    text += "and my sister was reading a book in the garden."
    user.window.resize(1280, 720)
    user.open(text=text, step=-1).window.show_page("why")
    views = user.settle().window.page.findChildren(View)
    (placed,) = [each for view in views if view.isVisible() for each in view.drawn_maps if each.signed]
    strongest = np.abs(explain(user.scene.run).steps[-1].source).argmax()
    assert placed.cropped and strongest == len(user.scene.run.source.ids) - 1
    assert strongest in placed.columns


def test_the_steps_token_never_wraps_away_from_its_arrow(user):
    user.open(text="When I came home, my brother had already eaten the whole cake.", step=-2).window.present()
    user.surface.showNormal()
    user.surface.show_screen("why")
    for width in range(900, 1200, 12):
        user.surface.resize(width, 600)
        (view,) = user.settle().surface.views_in_sight()
        place = [each.text for each in view.texts].index("→")
        arrow, token = view.texts[place : place + 2]
        assert token.text == user.scene.predicted and token.y == arrow.y and token.x > arrow.x
