"""Colours, fonts and sizes. One colour for each idea, on every page."""

import re
from dataclasses import dataclass, replace
from functools import cache
from string import Template
from typing import Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QFont, QPalette

from .resources import resource

FAMILIES = ["Inter", "Attnscope Symbols", "Attnscope Chinese"]
DESIGN_SIZE = 1456, 819  # the window that the views' units are pixels of
LEAST_SIZE = 1000, 640  # in units


@dataclass(frozen=True)
class Palette:
    page: str
    card: str
    well: str  # the track of a bar, a hovered button
    border: str
    hatch: str
    muted: str
    ink: str
    self_: str
    cross: str
    encoder: str
    predict: str
    what_if: str
    error: str
    negative: str  # the two signs of raw values
    positive: str

    def of(self, name: str) -> str:
        """A colour by name, such as a kind of attention."""
        return self.self_ if name == "self" else getattr(self, name)


LIGHT = Palette(
    page="#f3f4f6",
    card="#ffffff",
    well="#f1f2f5",
    border="#e0e3e8",
    hatch="#c9cdd4",
    muted="#596273",
    ink="#111827",
    self_="#1d4ed8",
    cross="#c2410c",
    encoder="#7e3bb8",
    predict="#047857",
    what_if="#a3196b",
    error="#b91c1c",
    negative="#9a6a00",
    positive="#0e7490",
)
DARK = Palette(
    page="#0e1117",
    card="#181c25",
    well="#232936",
    border="#2e3544",
    hatch="#586379",
    muted="#9ba5b7",
    ink="#eef1f6",
    self_="#7aa7ff",
    cross="#ff9a57",
    encoder="#c9a0f5",
    predict="#45d6a0",
    what_if="#f590c8",
    error="#ff9191",
    negative="#e9c046",
    positive="#4fd0ea",
)
THEMES = {"light": LIGHT, "dark": DARK}
# For a washed-out projector: every text colour has a contrast of at least 7:1 on the card and on its tints.
PROJECTED = {
    LIGHT: replace(
        LIGHT,
        border="#a8aeb9",
        hatch="#8b93a1",
        muted="#343c4a",
        ink="#000000",
        self_="#12369e",
        cross="#842800",
        encoder="#582088",
        predict="#004d38",
        what_if="#80104f",
        error="#8a1010",
    ),
    DARK: replace(
        DARK,
        page="#000000",
        card="#000000",
        well="#161a22",
        border="#566074",
        hatch="#6b768c",
        muted="#cdd4e0",
        ink="#ffffff",
        self_="#9cbeff",
        cross="#ffb27d",
    ),
}


@dataclass(frozen=True)
class Look:
    palette: Palette = LIGHT
    scale: float = 1.0  # pixels a unit
    presenting: bool = False  # labels never shrink or thin out; views scroll instead
    medium: Literal["screen", "paper", "browser"] = "screen"  # only the screen answers to clicks, and may say so

    def pixels(self, units: float) -> int:
        return round(units * self.scale)


def scale_for(width: int, height: int) -> float:
    """A large window gets larger text. A small one gets fewer cards, and not smaller text.

    Only a screen that the system magnifies is smaller than the least size, and its pixels are large enough to spare.
    """
    if (least := min(width / LEAST_SIZE[0], height / LEAST_SIZE[1])) < 1:
        return max(1, int(least * 20)) / 20
    fit = min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1])
    return max(1.0, int(fit * 10) / 10)


@cache
def font(size: int, bold: bool = False) -> QFont:
    result = QFont(FAMILIES)
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths scale evenly
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result.setFeature(QFont.Tag("calt"), 0)  # Inter would turn a user's "->" into an arrow
    return result


@cache
def color(name: str) -> QColor:
    return QColor(name)


def mix(base: str, other: str, share: float) -> str:
    """`base` moved a `share` of the way to `other`."""
    return _mixed(base, other, round(min(1.0, max(0.0, share)) * 255) if share == share else 0)


@cache
def _mixed(base: str, other: str, level: int) -> str:
    return f"#{int(ramp(base, other)[level]) & 0xFFFFFF:06x}"


@cache
def ramp(*stops: str) -> NDArray[np.uint32]:
    """256 opaque ARGB colours, evenly through `stops`."""
    colors = pg.ColorMap(np.linspace(0, 1, len(stops)), stops).getLookupTable(nPts=256, alpha=False)
    red, green, blue = np.asarray(colors, np.uint32).T
    return 0xFF000000 | red << 16 | green << 8 | blue


@cache
def luminance(name: str) -> float:
    channels = np.array([color(name).redF(), color(name).greenF(), color(name).blueF()])
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return float(linear @ [0.2126, 0.7152, 0.0722])


def contrast(first: str, second: str) -> float:
    """As WCAG defines it."""
    darker, lighter = sorted([luminance(first), luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(fill: str) -> str:
    return "#000000" if luminance(fill) > 0.24 else "#ffffff"


def stylesheet(look: Look) -> str:
    """resources/style/window.qss, in which $name is a colour and "12u" is 12 units."""
    palette = look.palette
    colors = vars(palette) | {
        "what_if_tint": mix(palette.card, palette.what_if, 0.1),
        "tick": resource(f"style/tick-{'light' if luminance(palette.card) > 0.5 else 'dark'}.svg").as_posix(),
        # A handle is round only if its radius is exactly half of the groove and its overhangs.
        "groove": f"{2 * look.pixels(2)}px",
        "overhang": f"-{look.pixels(6)}px",
        "knob": f"{2 * (look.pixels(2) + look.pixels(6))}px",
        "knob_radius": f"{look.pixels(2) + look.pixels(6)}px",
        "selection": mix(palette.card, palette.self_, 0.25),
    }
    sheet = resource("style/window.qss").read_text(encoding="utf-8")
    return Template(re.sub(r"\b(\d+)u\b", lambda match: f"{look.pixels(int(match[1]))}px", sheet)).substitute(colors)


def widget_palette(palette: Palette) -> QPalette:
    """For what the stylesheet doesn't reach, such as file dialogs."""
    result = QPalette(color(palette.card), color(palette.page))
    role = QPalette.ColorRole
    for roles, name in [
        ((role.Base, role.ToolTipBase), palette.card),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), palette.ink),
        ((role.PlaceholderText,), palette.muted),
        ((role.AlternateBase,), palette.well),
        ((role.Highlight, role.Link), palette.self_),
    ]:
        for each in roles:
            result.setColor(each, color(name))
    return result
