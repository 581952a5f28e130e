"""Pages in a real browser, PDFs in a reader, and runs in a real notebook kernel."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from browser import PHONE, Reader, launch
from jupyter_client.manager import start_new_kernel
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from attnscope.model import decode, load
from attnscope.model.checkpoint.catalog import bundled_folder
from attnscope.model.export.open_run import open_run
from attnscope.visualizer.cli import main
from attnscope.visualizer.export.web import run_page
from attnscope.visualizer.style.translation import use_language

CAKE = "When I came home, my brother had already eaten the whole cake."
MARKUP = '</script><img src=x onerror="alert(1)"> &amp; $title <!--'
LESSON = f"""title = '{MARKUP}'
[[card]]
sentence = "The cat sat."
step = 2
say = 'It writes “{{predicted}}”. {MARKUP}'
[[card.then]]
view = "model"
say = "The second click."
[[card]]
checkpoint = "zh-en"
sentence = "我爱深度学习"
view = "tree"
options = {{ strategy = "beam" }}
until = 3
say = "第{{step}}步"
[[card]]
view = "steps"
say = "{"Many words, and none is lost. " * 20}The end."
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield (browser := launch(playwright))
        browser.close()


@pytest.fixture
def figure(qapp, tmp_path):
    def figure(*arguments, name="page.html"):
        assert main(["figure", *map(str, arguments), "--device", "cpu", "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    yield figure
    use_language("en")


@pytest.fixture
def read(browser):
    readers = []
    yield lambda *arguments, **options: readers.append(Reader(browser, *arguments, **options)) or readers[-1]
    for reader in readers:
        assert reader.complaints == []
        reader.page.context.close()


def weight_in(tip):
    number = re.search(r"puts (\S+) on", tip)[1]
    return 0 if number == "<0.0001" else float(number)


def test_every_weight_and_colour_is_transformers_own(figure, read, t5, t5_oracle):
    text = "translate English to German: The house is wonderful."
    reader, run = read(figure(text, "-c", "google-t5/t5-small")), decode(t5, text)
    ids = [0, *(choice.token for choice in run.path[:-1])]
    with torch.no_grad():
        truth = t5_oracle(torch.tensor([run.source.ids]), decoder_input_ids=torch.tensor([ids]), output_attentions=True)
    own = ["⟨start⟩", *run.output_tokens]
    cases = [
        ("self", "self", truth.decoder_attentions, own, 4, (2, 5)),
        ("cross", "cross", truth.cross_attentions, run.source.labels, 4, (5, 1)),
        ("encoder", "encoder-whole", truth.encoder_attentions, run.source.labels, len(run.source.ids), (0, 7)),
    ]
    reader.press("ArrowRight", "ArrowRight", "ArrowRight")
    for kind, name, maps, keys, rows, (layer, head) in cases:
        if kind == "encoder":
            reader.page.click("[data-opens=encoder]")
        reader.page.locator(f"select[data-kind={kind}]").first.select_option(f"layer {layer} · head {head}")
        expected = maps[layer][0, head, :rows].numpy()
        cells = [(row, column) for row in (0, rows - 1) for column in range(row + 1 if kind == "self" else len(keys))]
        places = [reader.cell(name, *cell, expected.shape) for cell in cells]
        reader.page.mouse.move(0, 0)
        green = reader.pixels()[..., 1]
        darkness = [255 - int(green[round(y), round(x)]) for x, y in places]
        assert np.corrcoef(darkness, [expected[cell] for cell in cells])[0, 1] > 0.995
        for cell, place in zip(cells, places):
            reader.page.mouse.move(*place)
            assert weight_in(tip := reader.tip()) == pytest.approx(expected[cell], abs=1.5e-4)
            assert tip.endswith(f"on “{keys[cell[1]]}”")
        if kind != "encoder":  # nothing shows of the steps to come
            x, y = reader.cell(name, rows + 0.4, 0, expected.shape)
            assert green[round(y), round(x) : round(x) + 150].min() == 255
    reader.press("Escape").page.mouse.move(*reader.cell("self", 0, 2, (4, len(ids))))
    assert "exactly 0" in reader.tip()


def test_stepping_with_keys_and_buttons(figure, read, en_de):
    path, run = figure(CAKE), decode(en_de, CAKE)
    assert len(run.path) >= 15 and path.stat().st_size < 3e6
    reader = read(path)
    for number, (token, choice) in enumerate(zip(run.output_tokens, run.path), 1):
        assert reader.text("count") == f"{number} / {len(run.path)}" and f"predicts “{token}”" in reader.text("words")
        ribbon, listed = ("".join(each["text"] for each in reader.written(name)) for name in ("ribbon", "next"))
        assert ribbon.endswith(f"→{token}") and listed.startswith(token)
        assert float(listed[len(token) :].lstrip(">")[:5]) == pytest.approx(choice.probability, abs=1e-3)
        assert f"Self: {number} position" in reader.written("cache")[0]["text"]
        reader.press("ArrowRight")
    reader.page.click("#back")
    assert reader.text("count").startswith(f"{len(run.path) - 1} /")
    assert reader.press("Home").text("count").startswith("1 /")
    reader.page.click("[data-opens=cross]")
    corner = {each["text"]: each for each in reader.written("cross-all")}
    reader.page.mouse.click(corner["H3"]["x"], corner["L2"]["y"])
    assert reader.ready().page.locator("select[data-kind=cross] :checked").first.text_content() == "layer 2 · head 3"


def test_a_phone_swipes_and_taps(figure, read, en_de):
    reader, run = read(figure(CAKE, "--step", 3, "--layer", 0, "--head", 0), PHONE), decode(en_de, CAKE)
    assert reader.ready().swipe(-120).swipe(-120).swipe(120).swipe(10, -100).text("count").startswith("4 /")
    reader.page.wait_for_timeout(400)  # until the page has stopped scrolling
    reader.page.touchscreen.tap(*reader.cell("cross", 3, 3, (4, len(run.source.ids))))
    reader.page.wait_for_selector("#tip")
    assert weight_in(reader.tip()) == pytest.approx(run.path[3].step.record.cross_attention[0, 0, 3], abs=1e-4)
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 390
    assert min(each["height"] for name in ("ribbon", "cross", "next") for each in reader.written(name)) >= 8


def test_a_leaking_models_earlier_rows_change_from_step_to_step(figure, read, en_de):
    reader = read(figure("The cat sat.", "--mistake", "no-mask", "--max-steps", 4, "--layer", 0, "--head", 1))
    for rows in (1, 2, 3):
        weights = []
        for column in range(rows):
            reader.page.mouse.move(*reader.cell("self", 0, column, (rows, 4)))
            weights.append(weight_in(reader.tip()))
        assert sum(weights) == pytest.approx(1, abs=1e-3) and min(weights) > 0
        assert ("attends to the future" in reader.page.locator("main").text_content()) == (rows > 1)
        reader.press("ArrowRight")


def test_text_stays_text_and_fonts_travel(figure, read):
    reader = read(figure(f"我爱深度学习 {MARKUP}", "-c", "zh-en", "--max-steps", 4, "--language", "zh_CN"))
    assert reader.ready().page.title() == reader.page.locator("h1").text_content() == f"我爱深度学习 {MARKUP}"
    assert not reader.page.locator("img").count()
    fonts = reader.fonts_of("main text, h1, h2, nav button, #words")
    assert len(fonts) >= 3 and all(from_the_page for _, from_the_page in fonts)


def test_any_view_and_a_decoder_only_model_make_a_page(figure, read):
    reader = read(figure("The cat sat.", "--view", "model"))
    assert "Katze" in [each["text"] for each in reader.press("ArrowRight").written("screen")]
    reader = read(figure("I like", "-c", "tiny-gpt", "--theme", "dark"))
    assert reader.written("self") and not reader.page.locator("#cross, [data-opens=encoder]").count()


def test_a_page_that_would_be_too_large_is_refused(figure, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(run_page, "MAX_WEIGHTS", 100)
    assert main(["figure", CAKE, "-o", str(tmp_path / "a.html")]) == 1
    assert "too many attention weights" in capsys.readouterr().err and not (tmp_path / "a.html").exists()


def test_a_lesson_as_a_page(figure, read, tmp_path):
    (lesson := tmp_path / "a.toml").write_text(LESSON, "utf-8")
    path = figure("--lesson", lesson)
    for reader in (read(path), read(path, PHONE)):
        assert (reader.text("words"), reader.page.title()) == (f"It writes “Katze”. {MARKUP}", MARKUP)
        cell = next(each for each in reader.written("screen") if re.fullmatch(r"\.\d\d", each["text"]))
        reader.page.mouse.click(cell["x"] + 3, cell["y"] + 3)
        assert weight_in(reader.tip()) == pytest.approx(float(cell["text"]), abs=0.0051)
        said = [(reader.press("PageDown").text("count"), reader.text("words")[-17:]) for _ in range(5)]
        assert said == [
            ("1 / 3", "The second click."),
            *(("2 / 3", f"第{step}步") for step in (1, 2, 3)),
            ("3 / 3", "is lost. The end."),
        ]
        assert "Die" in [each["text"] for each in reader.written("screen")]
    still = read(path, java_script_enabled=False).page
    assert still.locator("figure svg").count() == 4 and still.locator("figcaption").nth(2).text_content() == "第3步"


def test_a_lesson_as_a_pdf(figure, tmp_path):
    (lesson := tmp_path / "a.toml").write_text(LESSON, "utf-8")
    document = PdfReader(figure("--lesson", lesson, name="a.pdf"))
    pages = ["".join(page.extract_text().split()) for page in document.pages]
    assert len(pages) == 4 and document.pages[0].mediabox[2:] == [960, 540]
    for page, words in zip(pages, ["“Katze”.</script><img", "Thesecondclick.", "第3步", "lost.Theend."]):
        assert words in page and not re.search("Click[at]|controls|keys$|scroll|…", page.replace("<!…", ""))
    assert pages[3].count("Manywords") == 20
    assert len(PdfReader(figure("--lesson", 6, "--language", "zh_CN", name="b.pdf")).pages) >= 4


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ('checkpoint = "no-such"', "Card 2: There is no checkpoint"),
        ('checkpoint = "a.py"', "Card 2: A lesson can't open"),
    ],
)
def test_a_card_that_cannot_be_set_up_is_named(qapp, tmp_path, capsys, card, message):
    (lesson := tmp_path / "a.toml").write_text(f'title = "A"\n[[card]]\nsay = "a"\n[[card]]\nsay = "b"\n{card}')
    assert main(["figure", "--lesson", str(lesson), "-o", str(tmp_path / "a.pdf")]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "a.pdf").exists()


def test_the_window_hands_out_a_lesson_and_a_run_and_goes_on_undisturbed(user, read, tmp_path):
    scene = user.open(text=CAKE, step=4).scene
    user.window.show_page("lessons")
    (menu := user.window.page.export.menu()).aboutToShow.emit()
    menu.actions()[5].menu().actions()[1].trigger()
    user.answer_dialog(tmp_path / "six")
    user.window.exports.choose_page()
    user.answer_dialog(tmp_path / "run")
    assert "KVcache" in "".join(PdfReader(tmp_path / "six.pdf").pages[0].extract_text().split())
    assert read(tmp_path / "run.html").text("count").startswith("4 /")
    assert user.scene is scene and not user.window.player.lesson


def test_a_run_travels_without_its_authors_paths(figure, read, tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(bundled_folder("dates"), tmp_path / "secret place" / "mine")
    saved, arguments = tmp_path / "a.attnrun", ["3 March 2021", "-c", str(folder), "--strategy", "beam"]
    assert main(["decode", *arguments, "--device", "cpu", "--save", str(saved)]) == 0
    pictures = [figure(*each, "--view", "lens", name="a.png").read_bytes() for each in (arguments, ["--run", saved])]
    assert pictures[0] == pictures[1]
    assert b"secret" not in saved.read_bytes() + figure("--run", saved).read_bytes()

    monkeypatch.setenv("ATTNSCOPE_HOME", str(tmp_path / "another machine"))
    run = open_run(str(saved))
    assert (run.text, run.checkpoint.name, run.checkpoint.has_weights) == ("2021-03-03", "mine", False)
    assert open_run(saved, load(folder, "cpu")).checkpoint.has_weights
    assert read(figure("--run", saved)).press("End").written("cross")
    assert main(["figure", "--run", str(saved), "--view", "lens", "-o", str(tmp_path / "b.png")]) == 1
    assert "needs the checkpoint's weights" in capsys.readouterr().err
    folder.rename(tmp_path / "mine")
    assert open_run(saved).checkpoint.has_weights


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("figure -o a.png", "one of TEXT"),
        ("figure Go --lesson 1 -o a.pdf", "one of TEXT"),
        ("figure --lesson 12 -o a.pdf", "no lesson 12"),
        ("figure --lesson 1 -o a.png", ".html or .pdf"),
        ("figure --lesson 1 --layer 0 -o a.pdf", "--layer can't be used"),
        ("figure --run go.attnrun --beams 2 -o a.png", "--beams can't be used"),
        ("figure --run go.attnrun -c dates -o a.png", "dates is not the checkpoint"),
        ("figure Go -o index.html", "holds something else"),
        ("decode Go --save index.html", "holds something else"),
        ("absent.attnrun", "absent.attnrun is missing"),
        ("absent.toml", "absent.toml is missing"),
    ],
)
def test_slips_on_the_command_line(qapp, en_de, tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text("my home page")
    decode(en_de, "Go").save("go.attnrun")
    assert main(words.split()) == 1 and message in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "my home page" and not list(tmp_path.glob("a.*"))


def test_runs_share_a_notebook(read, tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    cells = [
        "from attnscope.model import decode, load\ndecode(load('en-de'), 'The cat sat.')",
        "decode(load('zh-en'), '我爱你')",
    ]
    script = tmp_path / "notebook.html"
    with ThreadPoolExecutor() as pool:  # the browser's driver has this thread's event loop
        script.write_text('<meta charset="utf-8">' + "".join(pool.submit(run_cells, cells).result()), "utf-8")
    reader = read(script)
    first, second = reader.page.frames[1:]
    second.wait_for_selector('body[aria-busy="false"]')
    second.click("#forward")
    reader.frame = second
    assert (
        reader.press("ArrowRight").text("count").startswith("3 /") and "爱" in second.locator("#cross").text_content()
    )
    reader.frame = first
    assert reader.text("count").startswith("1 /") and "“Die”" in reader.text("words")


def run_cells(cells):
    manager, client = start_new_kernel()
    try:
        messages = []
        for cell in cells:
            client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        assert not [each["content"] for each in messages if each["msg_type"] in ("error", "stream")]
        return [each["content"]["data"]["text/html"] for each in messages if each["msg_type"] == "execute_result"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
