"""Bring the Chinese catalogue up to date with the source, and compile it: python resources/translations/update.py"""

import ast
import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
CATALOGUE = ROOT / "resources/translations/attnscope_zh_CN.ts"


def collect(root: Path = ROOT) -> set[str]:
    """The literal arguments of `tr` and `mark`."""
    found: set[str] = set()
    for path in [*root.glob("model/**/*.py"), *root.glob("visualizer/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "mark"), [ast.Constant(str(text))]):
                    found.add(text)
    return found


def read(catalogue: Path = CATALOGUE) -> dict[str, str]:
    """Each English text with its translation, or "" where there is none yet."""
    messages = ElementTree.parse(catalogue).iter("message")
    return {each.findtext("source", ""): each.findtext("translation", "") for each in messages}


def write(texts: set[str], known: dict[str, str], catalogue: Path = CATALOGUE) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN", sourcelanguage="en")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "attnscope"
    for text in sorted(texts):
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text)
    ElementTree.indent(root)
    catalogue.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


if __name__ == "__main__":
    write(collect(), read())
    subprocess.run([Path(sysconfig.get_path("scripts")) / "pyside6-lrelease", CATALOGUE], check=True)
