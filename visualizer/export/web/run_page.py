"""A run as a page: the Decode page's views at every step, or any one view."""

from dataclasses import replace
from html import escape
from typing import Any

from PySide6.QtCore import QSize

from ....model.support.errors import AttnscopeError
from ....model.support.language import tr
from ...control.feed import SceneFeed
from ...control.outbox import Delivery
from ...state.scene import Display, Scene
from ...style import wording
from ...style.models import run_subject, worded_summary
from ...style.theme import Look, Palette
from ...views.decode.cache import CacheView
from ...views.decode.heatmap import HeatmapView
from ...views.decode.next_token import NextTokenView
from ...views.decode.ribbon import RibbonView
from ...views.view import View
from ..painting import VIEW_UNITS, settle
from .document import Document, Leaf
from .head_maps import CARD, HeadMaps
from .picture import drawn

MAX_WEIGHTS = 60_000_000
RIBBON_WIDTHS = {2: (1000, 470), 1: (600, 470)}  # on a desktop and a phone, by the number of maps under it
SMALL = {"next": (NextTokenView, QSize(340, 196)), "cache": (CacheView, QSize(340, 170))}


def run_page(feed: SceneFeed, palette: Palette, only: View | None = None) -> Delivery[str]:
    """It opens on the feed's step, and moves the feed through them all. With `only`, the page is that view's."""
    scene, look = feed.scene, Look(palette, medium="browser")
    assert scene
    document = Document(scene.run.typed, palette)
    kind = only.kind if isinstance(only, HeatmapView) else None
    if only is None or kind:  # a head's cells are drawn once, so each must keep its row
        kept = {name: getattr(scene.display, name) for name in ("top_k", "glosses", "fold_template")}
        scene = replace(scene, display=Display(**kept))
        cards = _Decode(feed, scene, look, document, kind)
    else:
        cards = _OneView(only, look)
    scenes = [replace(scene, index=index, revealed=True, spotlight=()) for index in range(len(scene.hypothesis))]
    still = ""
    for each in scenes:
        feed.show(each)
        leaf = Leaf({"words": wording.account(each), "count": f"{each.index + 1} / {len(scenes)}"}, {})
        yield from cards.add_to(leaf, each)
        document.leaves.append(document.pack(leaf))
        if each.index + 1 == len(scenes):
            still = yield from cards.still(leaf)
        yield 0.8 * (each.index + 1) / len(scenes)
    heads = yield from cards.finish(scenes[-1])
    body, closer = _header(scene, heads) + cards.html(), "encoder" if kind == "encoder" and kind in heads else None
    return document.html("run", body, still, start=scene.index, heads=heads, closer=closer)


def _header(scene: Scene, heads: dict[str, Any]) -> str:
    about = f"{run_subject(scene.run)} · {worded_summary(scene.run.checkpoint.traits)}"
    encoder = _opener("encoder", tr(wording.KINDS["encoder"])) if "encoder" in heads else ""
    return (
        f"<header><h1>{escape(scene.run.typed)}</h1><p id='output'>→ {escape(scene.hypothesis.text.strip())}</p>"
        f'<p class="small">{escape(about)} <b id="changes">{escape(wording.changes_line(scene))}</b> '
        f"{escape(wording.notes_line(scene))}</p>{encoder}</header>"
    )


def _opener(kind: str, text: str) -> str:
    return f'<button class="quiet" data-opens="{kind}">{escape(text)}</button>'


def _holder(name: str, label: str, kind: str = "") -> str:
    of_heads = f' data-kind="{kind}"' if kind else ""
    return f'<div class="picture" id="{name}" role="img" aria-label="{escape(label)}"{of_heads}></div>'


class _Decode:
    def __init__(self, feed: SceneFeed, scene: Scene, look: Look, document: Document, first: str | None) -> None:
        self._feed, self._look = feed, look
        self._maps = [HeadMaps(kind, feed, scene, look, document) for kind in wording.KINDS if kind in scene.heads]  # pyright: ignore[reportArgumentType]
        if sum(each.weights(scene) for each in self._maps) > MAX_WEIGHTS and first != "encoder":
            self._maps = [each for each in self._maps if each.kind != "encoder"]
        if sum(each.weights(scene) for each in self._maps) > MAX_WEIGHTS:
            raise AttnscopeError(
                tr("This run has too many attention weights for one page. Use fewer steps, or a shorter text.")
            )
        self._stepped = [each for each in self._maps if each.kind != "encoder"]
        self._widths = RIBBON_WIDTHS[len(self._stepped)]
        self._ribbons = [RibbonView(feed) for _ in self._widths]
        self._small = {name: make(feed) for name, (make, _) in SMALL.items()}
        for view in (*self._ribbons, *self._small.values()):
            view.set_look(look)
        self._tints = " · ".join(
            f"{tr(wording.KINDS[each.kind])}: {wording.place(scene.heads[each.kind])}" for each in self._stepped
        )

    def add_to(self, leaf: Leaf, scene: Scene) -> Delivery[None]:
        leaf.pictures["ribbon"] = []
        for ribbon, width in zip(self._ribbons, self._widths):
            ribbon.resize(width, 1)
            size = QSize(width, round((ribbon.fixed_height or 0) + ribbon.extra_height(scene)))
            leaf.pictures["ribbon"].append((yield from drawn(ribbon, size)))
        for maps in self._stepped:
            leaf.pictures[maps.kind] = [(yield from maps.step(scene))]
        for name, view in self._small.items():
            leaf.pictures[name] = [(yield from drawn(view, SMALL[name][1]))]
            leaf.texts[f"{name}-about"] = view.subtitle(scene)

    def still(self, leaf: Leaf) -> Delivery[str]:
        pictures = [leaf.pictures["ribbon"][0]]
        for maps in self._stepped:
            view = HeatmapView(self._feed, maps.kind)
            view.titled = view.starts_whole = True
            view.set_look(self._look)
            pictures.append((yield from drawn(view, CARD * 1.5)))
        return "".join(f"<figure>{each.svg}</figure>" for each in pictures)

    def finish(self, scene: Scene) -> Delivery[dict[str, Any]]:
        for maps in self._maps:
            yield from maps.finish(scene)
        return {maps.kind: stored for maps in self._maps if (stored := maps.stored())}

    def html(self) -> str:
        ribbon = _holder("ribbon", self._ribbons[0].title())
        tints = escape(tr("The sentence is tinted by {heads}").format(heads=self._tints))
        words = f'<div><p id="words" aria-live="polite"></p><p class="small">{tints}</p></div>'
        maps = "".join(
            f'<section class="card map">{each.heading(_opener(each.kind, tr("all heads")))}'
            f"{_holder(each.kind, each.view.title(), each.kind)}</section>"
            for each in self._stepped
        )
        small = "".join(
            f'<section class="card"><div class="heading"><h2 class="{view.tone()}">{escape(view.title())}</h2>'
            f'<span class="small" id="{name}-about"></span></div>{_holder(name, view.title())}</section>'
            for name, view in self._small.items()
        )
        return (
            f'<main><section class="card sentence">{ribbon}{words}</section>'
            f'<div class="cards of-{len(self._stepped)}">{maps}<div class="beside">{small}</div></div></main>'
            + "".join(each.dialog() for each in self._maps if each.stored())
        )


class _OneView:
    def __init__(self, view: View, look: Look) -> None:
        self._view = view
        view.set_look(look)

    def add_to(self, leaf: Leaf, scene: Scene) -> Delivery[None]:
        view = self._view
        yield from settle(view, view.feed, QSize(*VIEW_UNITS))
        size = QSize(*(round(max(sides)) for sides in zip(VIEW_UNITS, view.least_room(scene))))
        leaf.pictures["screen"] = [(yield from drawn(view, size, as_figure=True))]

    def still(self, leaf: Leaf) -> Delivery[str]:
        yield None
        return f"<figure>{leaf.pictures['screen'][0].svg}</figure>"

    def finish(self, scene: Scene) -> Delivery[dict[str, Any]]:
        yield None
        return {}

    def html(self) -> str:
        picture = _holder("screen", self._view.title())
        return f'<main><section class="card">{picture}<p id="words" aria-live="polite"></p></section></main>'
