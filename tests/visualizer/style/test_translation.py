import re
import runpy
from string import Formatter

import pytest
from PySide6.QtGui import QRawFont
from PySide6.QtWidgets import QAbstractButton, QLabel

from attnscope.model.analysis.inspection.findings import KINDS
from attnscope.model.analysis.inspection.survey import MEASURES
from attnscope.model.checkpoint.catalog import BUNDLED, PRESETS
from attnscope.model.checkpoint.network import Traits
from attnscope.model.checkpoint.settings import MISTAKES
from attnscope.model.support.language import tr
from attnscope.model.support.remark import remark
from attnscope.visualizer.style.models import DESCRIPTIONS, MISTAKE_NAMES, worded_summary
from attnscope.visualizer.style.remarks import SENTENCES, WARNINGS, worded_warnings
from attnscope.visualizer.style.reports import FINDINGS, MEASURE_WORDS
from attnscope.visualizer.style.resources import resource
from attnscope.visualizer.style.translation import use_language
from attnscope.visualizer.views.view import View

update = runpy.run_path(str(resource("translations") / "update.py"))
CATALOGUE = update["read"]()


@pytest.fixture
def chinese(qapp):
    use_language("zh_CN")
    yield
    use_language("en")


def fields(template):
    return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}


def test_every_string_has_a_translation_with_the_same_fields():
    assert update["collect"]() == CATALOGUE.keys(), "run resources/translations/update.py"
    assert [text for text, translation in CATALOGUE.items() if not translation] == []
    assert [text for text, translation in CATALOGUE.items() if fields(text) != fields(translation)] == []


def test_updating_adds_new_strings_and_drops_old_ones(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/a.py").write_text('tr("New <one>" " here").format(); mark("Kept"); tr(name); print("No")')
    catalogue = tmp_path / "a.ts"
    update["write"](update["collect"](tmp_path), {"Kept": "保留", "Gone": "删除"}, catalogue)
    assert update["read"](catalogue) == {"Kept": "保留", "New <one> here": ""}
    assert catalogue.read_bytes().count(b'type="unfinished"') == 1


def test_the_compiled_catalogue_is_up_to_date(chinese):
    assert {text: tr(text) for text in CATALOGUE} == CATALOGUE


def test_the_bundled_fonts_have_every_character(qapp):
    fonts = [QRawFont(str(path), 14) for path in resource("fonts").glob("*.?tf")]
    lessons = [path.read_text(encoding="utf-8") for path in resource("lessons").glob("*.toml")]
    characters = set("".join([*CATALOGUE.values(), *lessons])) - {"\n"}
    assert {each for each in characters if not any(font.supportsCharacter(ord(each)) for font in fonts)} == set()


def test_what_the_model_tells_is_worded_in_the_present_language(chinese):
    warnings = remark("broken parameter", name="a.b"), remark("sentence", text="The model's output holds NaN.")
    warnings += remark("Unheard {of}."), remark("widths")  # as a damaged saved run might have them
    shape = {"heads": {"self": (2, 8), "encoder": (6, 8)}, "key_value_heads": 2, "max_source": 9, "max_positions": 9}
    traits = Traits(width=64, warnings=warnings, **shape)
    assert worded_summary(traits) == "6 + 2 层 · 8 个头（2 KV） · d = 64"
    assert worded_warnings(traits)[:3] == ["参数 a.b 含有 NaN 或无穷大。", "模型的输出含有 NaN。", "Unheard {of}."]
    assert worded_summary(Traits(parameters=1024, engine=False, **shape)) == "2 层 · 8 个头 · 1,024 个参数"


def test_every_remark_that_the_model_can_make_has_words(pytestconfig):
    sources = "".join(path.read_text(encoding="utf-8") for path in (pytestconfig.rootpath / "model").rglob("*.py"))
    made = set(re.findall(r'\bremark\(\s*"([^"]+)"', sources)) - {"sentence"}
    assert len(made) > 40
    assert made <= SENTENCES.keys() | WARNINGS.keys()
    assert {kind for kind, _ in FINDINGS} == set(KINDS)
    assert (tuple(MISTAKE_NAMES), tuple(MEASURE_WORDS), tuple(DESCRIPTIONS)) == (MISTAKES, MEASURES, BUNDLED + PRESETS)


def test_switching_language_keeps_the_run_and_changes_the_words(user):
    user.open(step=3)
    run, step = user.scene.run, user.scene.step
    for language, tab, caption, error in [
        ("zh_CN", "一步之内", "第 3 步：解码器读入", "句子是空的。"),
        ("en", "Inside a step", "Step 3: the decoder reads", "The sentence is empty."),
    ]:
        user.window.set_language(language)
        user.settle()
        assert user.scene.run is run
        assert user.scene.step is step
        assert tab in shown(user)
        assert caption in shown(user)
        user.open(text=" ")
        assert error in shown(user)


def shown(user):
    """The words on the visible labels, buttons and views."""
    widgets = [*user.window.findChildren(QLabel), *user.window.findChildren(QAbstractButton)]
    drawn = [text for view in user.window.findChildren(View) if view.isVisible() for text in user.texts(view)]
    return " ".join([*(each.text() for each in widgets if each.isVisible()), *drawn])
