import csv
import re
import shutil
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize

from attnscope.model import decode, load
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.model.export.save_run import save_run
from attnscope.visualizer.cli.outputs import is_figure
from attnscope.visualizer.state.scene import Hover
from attnscope.visualizer.views.registry import VIEWS

ODD = "=1+1 <b>&amp; \x07 cat"


def export(user, name, path, size=(800, 500), **options):
    user.window.exports.export(user.window if name == "window" else user.view(name), path, QSize(*size), **options)
    user.settle()
    return path


def test_svg_has_real_text_and_no_bitmap(user, tmp_path):
    user.open(text=ODD, step=-1, max_steps=6)
    root = ElementTree.parse(export(user, "cross", tmp_path / "a.svg")).getroot()
    written = "".join(each.text or "" for each in root.findall(".//{*}text"))
    assert "".join(user.scene.run.source.labels) in written
    assert not root.findall(".//{*}image")
    assert ElementTree.parse(export(user, "window", tmp_path / "b.svg")).findall(".//{*}text")


def test_csv_holds_the_weights_and_no_formula(user, tmp_path):
    user.open(text="a-b", step=-1, target="a-b")
    header, *rows = csv.reader(export(user, "cross", tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    np.testing.assert_allclose(
        np.float32([row[2:] for row in rows]), user.scene.hypothesis.matrix(user.scene.heads["cross"])
    )
    assert header[3] == rows[1][1] == "'-"


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".csv"])
def test_every_view_exports(user, tmp_path, suffix):
    user.open("dates", step=4, ablate=("cross:0:0",))
    written = {name for name in VIEWS if export(user, name, tmp_path / (name + suffix)).exists()}
    assert all(is_figure(tmp_path / (name + suffix)) for name in written)  # so the command line may replace it
    assert set(VIEWS) - written == ({"masks"} if suffix == ".csv" else set())


def table_in(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_tables_hold_numbers_in_columns_that_no_size_or_language_changes(user, tmp_path):
    user.open(text="I have read the book.", step=-1, strategy="beam")
    user.window.show_page("heads")
    user.settle().window.page.show_topic("health")
    for page in ("tree", "compare"):
        user.window.show_page(page)
    tables = {}
    for size, language in [((500, 400), "en"), ((2400, 900), "zh_CN")]:
        user.window.set_language(language)
        for page in ("decode", "inside", "tree", "compare", "heads"):
            user.window.show_page(page)
            for name, card in user.settle().window.page.cards.items():
                user.window.exports.export(card.view, path := tmp_path / f"{name} {language}.csv", QSize(*size))
                if user.settle() and path.exists():
                    assert tables.setdefault(name, table_in(path)) == table_in(path), name
    assert {"steps", "lens", "forcing", "endings", "maps", "grid", "arithmetic", "inside", "glance"} <= tables.keys()
    for name, (header, *rows) in tables.items():
        assert {len(row) for row in rows} <= {len(header)}, name
        assert header not in rows, name
        assert not [cell for row in rows for cell in row if re.search(r"[<>−#]\d|\S \d\.\d|\d%|KiB", cell)], name
    for name in ("steps", "forcing"):
        header, *rows = tables[name]
        written = [float(row[header.index("probability")]) for row in rows]
        np.testing.assert_allclose(written, [choice.probability for choice in user.scene.hypothesis.path], rtol=1e-4)
    assert float(tables["lens"][-1][-1]) == pytest.approx(user.scene.choice.probability, rel=1e-4)


@pytest.mark.parametrize(("name", "suffix"), [("cross", ".png"), ("cross", ".gif"), ("window", ".gif")])
def test_nothing_that_the_user_does_gets_into_an_export(user, tmp_path, name, suffix):
    user.press("Right", "Right")
    undisturbed = export(user, name, tmp_path / f"a{suffix}").read_bytes()
    view, window = user.view("cross"), user.window
    user.session.feed.point_at(Hover(source=1, query=1))
    window.exports.export(window if name == "window" else view, tmp_path / f"b{suffix}", QSize(800, 500))
    window.exports.export(view, tmp_path / "second.svg", QSize(800, 500))
    assert user.scene.index == 2
    window.show_page("tree")
    window.set_language("zh_CN")
    window.set_theme("dark")
    user.session.set_text("Something else")
    user.settle()
    assert (tmp_path / f"b{suffix}").read_bytes() == undisturbed
    assert (tmp_path / "second.svg").exists()


def test_an_export_of_the_window_is_what_the_window_shows(user, tmp_path):
    user.open(step=3, strategy="beam")
    for name in ("cross", "encoder", "lens"):
        user.view(name)
        export(user, "window", tmp_path / "a.png", (user.window.width(), user.window.height()))
        user.window.notice.dismiss()
        user.settle().window.grab().save(str(tmp_path / "b.png"))
        exported, shown = (np.asarray(Image.open(tmp_path / each).convert("L"), int) for each in ("a.png", "b.png"))
        assert (abs(exported - shown) > 80).mean() < 1e-3, name


def test_a_whole_decode_as_gif_and_pdf(user, tmp_path):
    user.press("Right")
    steps = len(user.scene.hypothesis)
    with Image.open(export(user, "window", tmp_path / "a.gif", (640, 360))) as gif:
        assert (gif.n_frames, gif.size) == (steps, (640, 360))
    pdf = export(user, "cross", tmp_path / "a.pdf", every_step=True).read_bytes()
    assert len(re.findall(rb"/Type /Page\b", pdf)) == steps
    assert b"/FontDescriptor" in pdf
    assert b"/Subtype /Image" not in pdf
    assert user.scene.index == 1


def test_the_clipboard_and_a_folder_that_cannot_be_written(user, tmp_path):
    user.window.exports.take_away(user.view("self"), True)
    assert user.settle().app.clipboard().image().size() == QSize(1600, 1000)
    export(user, "self", tmp_path / "missing" / "a.png")
    assert "Can't write" in user.window.notice.message.text()


def test_a_saved_run_with_without_and_against_its_checkpoint(user, tmp_path):
    folder, documents = shutil.copytree(bundled_folder("dates"), tmp_path / "mine"), user.window.documents
    user.open(str(folder), step=3, strategy="beam")
    user.take(int(user.scene.step.record.top_ids[20]))
    labels = user.settle().scene.hypothesis.labels
    documents.save_run(path := tmp_path / "a.attnrun")
    user.settle()

    def reopen():
        user.open("en-de")
        user.session.checkpoints.forget()
        documents.open_path(path)
        assert (user.settle().scene.hypothesis.labels, user.scene.step.number) == (labels, 3)
        return (
            user.scene.run.checkpoint.has_weights,
            user.window.notice.isVisible() and user.window.notice.message.text(),
        )

    assert reopen()[0]
    shutil.copy(folder / "snapshots" / "step-1000.safetensors", folder / "model.safetensors")
    assert "mine here is not the one that made this run" in reopen()[1]
    shutil.rmtree(folder)
    assert "not at hand" in reopen()[1]
    greyed = {name for name in VIEWS if "weights" in user.view(name).pending}
    assert greyed == {
        "spread",
        "why",
        "why-map",
        "why-parts",
        "timeline",
        "positions",
        "inside",
        "arithmetic",
        "lens",
        "forcing",
        "masks",
        "work",
        "matrices",
        "what-if",
    }
    user.type(user.window.header.sentence, "1 May 2000")
    assert user.scene.hypothesis.labels == labels


def test_opening_a_run_never_runs_its_adapter(user, tmp_path, pytestconfig):
    folder = shutil.copytree(pytestconfig.rootpath / "examples" / "nn_transformer", tmp_path / "theirs")
    save_run(decode(load(folder / "adapter.py", "cpu"), "abc", max_steps=3), tmp_path / "a.attnrun")
    (folder / "adapter.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    user.window.documents.open_path(tmp_path / "a.attnrun")
    assert user.settle().scene.run.typed == "abc"
    user.session.set_options(strategy="beam")
    user.settle().session.reload()
    user.settle().session.undo()
    user.settle().session.redo()
    user.settle().window.show_page("compare")
    user.settle()
    assert not (tmp_path / "ran").exists()
