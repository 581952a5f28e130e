import pytest

ADAPTER = """
from zoo import Stock, adapter, future

def load():
    return adapter(Stock({}))
"""


@pytest.mark.parametrize(
    ("fault", "kind", "view"),
    [
        ("table_first=False", "order-blind", "encoder"),
        ("masks=lambda s, t: {'memory_mask': future(t, s)}", "source-masked", "cross"),
    ],
)
def test_a_finding_opens_the_map_that_shows_it(user, tmp_path, fault, kind, view):
    (file := tmp_path / "adapter.py").write_text(ADAPTER.format(fault))
    user.open(str(file), "a b c").window.show_page("heads")
    page = user.window.page
    page.show_topic("health")
    findings = user.settle().window.page.cards["findings"].view
    assert page.corpus.text().startswith("made-up sentences")
    assert user.texts(findings)[0].startswith(kind)
    link = page.inspection.result("health").findings[0].link
    user.click(findings, findings.spots[0].rect)
    assert (user.window.page_name, user.scene.run.typed, user.scene.heads[view]) == ("decode", link.source, link.head)
    assert user.window.page.cards[view].isVisible()
