"""Charts zoom and answer the pointer; tables sort, copy and speak. Views only ask."""

import re
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from picture import Picture, number
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QAccessible, QWheelEvent
from PySide6.QtTest import QTest

from attnscope.visualizer.control.feed import SceneFeed
from attnscope.visualizer.state.intents import Take
from attnscope.visualizer.views.registry import make_view
from attnscope.visualizer.views.view import Pressed

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def test_a_chart_zooms_pans_and_tells_its_values(user, look_at, truth):
    whole, view = look_at("timeline"), user.window.page.cards["timeline"].view
    steps, losses = np.array(truth.oracle.stored["training"]["losses"]).T
    point = view.charts[0].place(steps[60], losses[60])
    assert view.spot_at(point).tip == f"training step {steps[60]:,.0f}\nloss in training: {losses[60]:.3g}"

    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    user.app.sendEvent(
        view, QWheelEvent(point, point, QPoint(), QPoint(0, 720), *none, Qt.ScrollPhase.NoScrollPhase, False)
    )
    user.settle()
    assert (view.charts[0].place(steps[60], losses[60]) - point).manhattanLength() < 20  # the axis's labels are wider
    assert view.charts[0].place(steps[-1], losses[-1]) is None
    view.pan(QPointF(40, 0))
    zoomed = Picture(view)
    zoomed.assert_curve("loss", steps[55:66], losses[55:66], power=2)
    assert zoomed.texts != whole.texts
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=QPoint(2, 2))
    assert Picture(user.settle().window.page.cards["timeline"].view).texts == whole.texts


def test_a_charts_curve_is_a_plain_line_in_svg(user, look_at, tmp_path):
    user.window.exports.export(user.view("timeline"), tmp_path / "a.svg", QSize(960, 540))
    user.settle()
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    curves = [
        (group, path) for group in root.iter() for path in group.findall("{*}path") if path.get("d").count("L") > 99
    ]
    ((group, path),) = curves
    assert (group.get("stroke-width"), group.get("transform")) == ("2", "matrix(1,0,0,1,0,0)")
    assert path.get("vector-effect", "none") == "none"
    ys = [float(y) for y in re.findall(r",([\d.]+)", path.get("d"))]
    assert 40 < ys[0] < 120 and 440 < ys[-1] < 540  # the loss falls


def test_a_table_sorts_by_value_and_a_click_still_finds_its_step(user, look_at, truth):
    look_at("forcing")
    view = user.window.page.cards["forcing"].view
    for order in (np.argsort(-truth.seen["chosen"]), np.argsort(truth.seen["chosen"]), range(len(truth.output))):
        user.click_header(view, 3)  # the loss: up, down, and back as it was
        rows = Picture(view).table("reads (shifted right)")
        assert [row[1].text for row in rows] == [truth.predicts[index] for index in order]
        user.click_row(view, 2)
        assert user.scene.index == order[2]


def test_cells_are_selected_and_copied_while_the_arrows_still_step(user, look_at):
    user.open(text="a-b", target="a-b")
    view = user.view("forcing")
    user.window.activateWindow()
    user.click_row(view, 0, 1)
    user.press("Right", "Right", "Down", modifier=SHIFT)
    user.press("c", modifier=CONTROL)
    first, second = (line.split("\t") for line in user.app.clipboard().text().splitlines())
    assert (first[0], second[0], len(second)) == ("a", "'-", 3)  # a minus would start a formula
    assert float(second[2]) == pytest.approx(-user.scene.run.path[1].log_probability, abs=1e-4)
    assert user.scene.index == 0
    user.press("Right")
    assert user.scene.index == 1
    assert len(view.grid.selectedIndexes()) == 6


def test_a_screen_reader_gets_every_cell_under_its_heading(user, look_at, truth):
    view = user.view("steps")
    table, columns = QAccessible.queryAccessibleInterface(view.grid), view.grid.cells.columnCount()
    assert (table.role(), table.text(QAccessible.Text.Name)) == (QAccessible.Role.Table, "Step table")
    spoken = [table.child(index).text(QAccessible.Text.Name) for index in range(table.childCount())]
    rows = np.array(spoken).reshape(-1, columns + 1)[:, 1:]  # Qt counts a column of row headers
    assert list(rows[0, -3:]) == ["top candidates", "the choice", "where the head looked"]
    assert [each.split()[0] for each in rows[1:, -2]] == truth.predicts
    assert [number(each.split()[1]) for each in rows[1:, -2]] == pytest.approx(truth.seen["chosen"], abs=0.011)


def test_a_view_only_asks(user, qtbot):
    feed, asked = SceneFeed(user.session.worker), []
    feed.show(user.scene)
    qtbot.addWidget(view := make_view("next", feed))
    view.asked.connect(asked.append)
    view.resize(400, 300)
    view.show()
    user.settle().click(view, view.spots[2].rect)
    assert asked == [Pressed(view), Take(int(user.scene.step.record.top_ids[2]), user.scene.step)]
    assert len(user.scene.run.searches) == 1
