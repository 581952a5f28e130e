"""The file itself: its text, its packed pictures, and the fonts that they need."""

import base64
import gzip
import hashlib
from html import escape
from string import Template
from typing import Any

import msgspec
from msgspec import Struct
from uharfbuzz import Face, SubsetInput, subset  # pyright: ignore[reportAttributeAccessIssue]

from ....model.support.errors import AttnscopeError
from ....model.support.language import tr
from ...style.resources import resource
from ...style.theme import FAMILIES, Palette
from ...style.translation import current_language
from .picture import Picture

MAX_BYTES = 200 * 2**20
FONTS = {  # by file: the family, and the weights that it serves
    "Inter-Regular.otf": (FAMILIES[0], "400"),
    "Inter-SemiBold.otf": (FAMILIES[0], "600"),
    "AttnscopeSymbols.ttf": (FAMILIES[1], "400"),
    "AttnscopeChinese.otf": (FAMILIES[2], "400"),
}


class Leaf(Struct):
    """What the page shows at one step, or at one click of a lesson. Each key is the id of an element."""

    texts: dict[str, str]
    pictures: dict[str, list[Picture]]  # one, or a wide and a narrow one


class Document:
    def __init__(self, title: str, palette: Palette) -> None:
        self._title, self._palette = title, palette
        self._characters, self._bytes = set("0123456789.<NaN/… "), 0
        self.leaves: list[str] = []

    def pack(self, content: Any) -> str:
        """Packed one by one, so that a phone unpacks only what it shows."""
        data = msgspec.json.encode(content)
        self._characters |= set(data.translate(None, bytes(range(128))).decode())
        packed = base64.b64encode(gzip.compress(data, 5, mtime=0)).decode()
        self._bytes += len(packed)
        if self._bytes > MAX_BYTES:
            raise AttnscopeError(tr("That page would be larger than 200 MiB. Use fewer steps, or a shorter text."))
        return packed

    def html(self, kind: str, body: str, still: str, **data: Any) -> str:
        """`still` is for a viewer that runs no scripts, such as a mail program's preview."""
        words = {
            "weight": tr("“{row}” puts {weight} on “{column}”"),
            "masked": tr("Masked: “{row}” can't look here, so the weight is exactly 0"),
        }
        stored = msgspec.json.encode({"leaves": self.leaves, "words": words, **data}).decode().replace("<", "\\u003c")
        script = resource("web/page.js").read_text(encoding="utf-8")
        fields = {
            "language": current_language().replace("_", "-"),
            "title": escape(self._title),
            "kind": kind,
            "body": body,
            "still": still,
            "first": escape(tr("To the beginning")),
            "back": escape(tr("Back")),
            "next": escape(tr("Next")),
            "position": escape(tr("Position")),
            "no_script": escape(tr("Open this file in a browser to step through it.")),
        }
        self._characters |= {*map(chr, range(32, 127)), *"".join([*fields.values(), *words.values(), "←→↺✕"])}
        colors = "".join(f"--{name.strip('_')}:{value};" for name, value in vars(self._palette).items())
        families = ",".join(f'"{family}"' for family in FAMILIES)
        style = f"{self._fonts()}:root{{{colors}--fonts:{families}}}{resource('web/page.css').read_text('utf-8')}"
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        template = Template(resource("web/page.html").read_text(encoding="utf-8"))
        return template.substitute(fields, style=style, data=stored, script=script, digest=digest)

    def _fonts(self) -> str:
        """Each cut down to the characters that the page has, and that no font before it has."""
        rules, wanted, covered = [], set(map(ord, self._characters)), {}
        for file, (family, weight) in FONTS.items():
            face = Face(resource(f"fonts/{file}").read_bytes())
            others = (codes for name, codes in covered.items() if name != family)
            covered[family] = needed = (wanted & set(face.unicodes)).difference(*others)
            if needed:
                (choice := SubsetInput()).unicode_set.update(needed)
                data = base64.b64encode(subset(face, choice).blob.data).decode()
                source = f"url(data:font/{file[-3:]};base64,{data})"
                rules.append(f'@font-face{{font-family:"{family}";font-weight:{weight};src:{source}}}')
        return "".join(rules)
