"""Noticing text that no font on this machine can draw."""

import unicodedata
from functools import cache

from PySide6.QtGui import QTextLayout

from ...model.checkpoint.tokens import script
from ...model.support.language import tr
from .theme import font


def font_hint(*texts: str) -> str:
    """What to do about the boxes that these texts would be drawn as, or "" if there are none."""
    unusual = {each for text in texts if not text.isascii() for each in text if each.isprintable()}
    missing = sorted(each for each in unusual if unicodedata.category(each) != "Mn" and not _has_glyph(each))
    if not missing:
        return ""
    names = dict.fromkeys(tr(script(each)) if each.isalpha() else f"U+{ord(each):04X}" for each in missing)
    return tr(
        "No font on this machine has some of these characters ({list}), so they are drawn as boxes. Install one that "
        "does, such as Noto, and start attnscope again."
    ).format(list=", ".join(list(names)[:4]))


@cache
def _has_glyph(character: str) -> bool:
    layout = QTextLayout(character, font(14))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())
