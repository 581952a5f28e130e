"""The model classes in the Python files near some weights. The files are parsed, and never imported."""

import ast
import keyword
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from .weights import Weights

FOLDERS_UP = 3  # Lightning saves in lightning_logs/version_0/checkpoints
PACKAGES = ("model", "models", "src")
MOST_FILES, MOST_BYTES = 60, 2**19  # in a folder, and in a file
NO_VALUE: Any = object()
_SETTINGS = re.compile(r"(Config|Args|Params|Settings)$")


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | None = None  # as source text
    used: Any = NO_VALUE  # the constant that the neighbouring scripts give it


@dataclass(frozen=True)
class Maker:
    """A class or a function, and what it takes."""

    name: str
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class ModelSource:
    file: Path
    root: Path  # the folder from which it is imported
    classes: tuple[str, ...]  # all of its torch modules
    name: str  # of the class that suits the weights best
    share: float  # of the first parts of the weights' names, that this class has as attributes
    prefix: str  # before every name in the weights, if the class is only a part of what was saved
    maker: Maker  # the class, or a function that builds it
    forward: tuple[Parameter, ...] | None
    configs: dict[str, Maker]  # its classes of settings
    parts: dict[str, Maker]  # its classes of encoder and decoder, by those two words
    runs_on_import: bool  # it has a loop at its top, as a training script does

    @property
    def module(self) -> str:
        return ".".join(self.file.relative_to(self.root).with_suffix("").parts).removesuffix(".__init__")


class _Match(NamedTuple):
    file: Path
    root: Path
    name: str
    share: float
    prefix: str


def find_model(folder: Path, state: Weights) -> ModelSource | None:
    """The nearest class that has all the weights' parts. Failing that, the likeliest in a file called model.py."""
    trees: dict[Path, ast.Module] = {}
    found: list[_Match] = []
    for root in [folder, *folder.parents[:FOLDERS_UP]]:
        trees |= (near := {file: tree for file, tree in _parsed(root) if file not in trees})
        found += [_Match(file, root, *each) for file, tree in near.items() for each in _matches(tree, state)]
        if whole := [each for each in found if each.share == 1]:
            best = min(whole, key=lambda each: (_loops(trees[each.file]), "model" not in each.file.stem))
            return _described(best, trees)
    near_by = (folder, folder.parent)
    likely = [each for each in found if each.file.stem == "model" and (each.share or each.root in near_by)]
    return _described(max(likely, key=lambda each: each.share), trees) if likely else None


def _parsed(root: Path) -> Iterator[tuple[Path, ast.Module]]:
    for folder in [root, *(root / name for name in PACKAGES)]:
        files = sorted(islice(folder.glob("*.py"), 10 * MOST_FILES), key=lambda each: ("model" not in each.stem, each))
        for file in files[:MOST_FILES]:
            with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
                importable = file.stem.isidentifier() and not keyword.iskeyword(file.stem)
                if importable and file.is_file() and file.stat().st_size <= MOST_BYTES:
                    yield file, ast.parse(file.read_bytes())


def _matches(tree: ast.Module, state: Weights) -> Iterator[tuple[str, float, str]]:
    """Each class's name, share and prefix. The last comes first, since the whole model is written after its parts."""
    classes, modules = _classes(tree)
    firsts = {name.partition(".")[0] for name in state}
    for prefix in ["", f"{min(firsts)}."] if len(firsts) == 1 else [""]:
        parts = {each.removeprefix(prefix).partition(".")[0] for each in state}
        for name in reversed(modules):
            lineage = _lineage(classes[name], classes)
            attributes = {each for node in lineage for each in _attributes(node)}
            only_trains = len(firsts) == 1 and not prefix and not _method(lineage, "forward")  # as Lightning's may
            if not only_trains:
                yield name, len(parts & attributes) / len(parts), prefix


def _described(match: _Match, trees: dict[Path, ast.Module]) -> ModelSource:
    tree = trees[match.file]
    classes, modules = _classes(tree)
    forward = _method(_lineage(classes[match.name], classes), "forward")
    return ModelSource(
        **match._asdict(),
        classes=tuple(modules),
        maker=_maker(_builder(classes[match.name], tree.body, modules), classes, trees),
        forward=forward and tuple(_parameters(forward)[1:]),
        configs={name: _maker(node, classes, trees) for name, node in classes.items() if _SETTINGS.search(name)},
        parts={part: _maker(classes[name], classes, trees) for name in modules if (part := _part(name))},
        runs_on_import=_loops(tree),
    )


def _part(name: str) -> str | None:
    return next((part for part in ("encoder", "decoder") if name.lower() in (part, "transformer" + part)), None)


def _classes(tree: ast.Module) -> tuple[dict[str, ast.ClassDef], list[str]]:
    """All of them, and the names of the torch modules."""
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    return classes, [name for name, node in classes.items() if any(map(_is_module, _lineage(node, classes)))]


def _loops(tree: ast.Module) -> bool:
    return any(isinstance(node, ast.For | ast.While) for node in tree.body)


def _lineage(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> list[ast.ClassDef]:
    """The class and its bases in the same file."""
    lineage = [node]
    for each in lineage:  # grows as it goes
        bases = (classes.get(ast.unparse(base)) for base in each.bases)
        lineage += [base for base in bases if base and base not in lineage]
    return lineage


def _is_module(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).endswith(("Module", "Transformer", "PreTrainedModel")) for base in node.bases)


def _method(lineage: list[ast.ClassDef], name: str) -> ast.FunctionDef | None:
    methods = (each for node in lineage for each in node.body if isinstance(each, ast.FunctionDef))
    return next((each for each in methods if each.name == name), None)


def _attributes(node: ast.ClassDef) -> Iterator[str]:
    if any(ast.unparse(base).endswith("nn.Transformer") for base in node.bases):
        yield from ("encoder", "decoder")
    for each in ast.walk(node):
        match each:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                yield name
            case ast.Call(func=ast.Attribute(attr=how), args=[ast.Constant(value=str(name)), *_]) if how.startswith(
                ("register_", "add_module")
            ):
                yield name


def _builder(node: ast.ClassDef, body: list[ast.stmt], modules: list[str]) -> ast.ClassDef | ast.FunctionDef:
    """A tutorial's make_model, which puts the class together from others."""
    for function in (each for each in body if isinstance(each, ast.FunctionDef)):
        called = {ast.unparse(each.func) for each in ast.walk(function) if isinstance(each, ast.Call)}
        if node.name in called and len(called & set(modules)) > 1 and isinstance(function.body[-1], ast.Return):
            return function
    return node


def _maker(
    node: ast.ClassDef | ast.FunctionDef, classes: dict[str, ast.ClassDef], trees: dict[Path, ast.Module]
) -> Maker:
    if isinstance(node, ast.FunctionDef):
        parameters = _parameters(node)
    elif constructor := _method(_lineage(node, classes), "__init__"):
        parameters = _parameters(constructor)[1:]
    else:  # a dataclass
        fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
        parameters = [Parameter(ast.unparse(each.target), each.value and ast.unparse(each.value)) for each in fields]
    used = _used(node.name, [each.name for each in parameters], trees)
    return Maker(node.name, tuple(Parameter(p.name, p.default, used.get(p.name, NO_VALUE)) for p in parameters))


def _parameters(function: ast.FunctionDef) -> list[Parameter]:
    arguments = function.args
    placed = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(placed) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    return [
        Parameter(each.arg, default and ast.unparse(default))
        for each, default in zip([*placed, *arguments.kwonlyargs], defaults)
    ]


def _used(name: str, parameters: list[str], trees: dict[Path, ast.Module]) -> dict[str, Any]:
    """The constants that calls of `name` give, where all calls agree."""
    given: dict[str, set[Any]] = {}
    for tree in trees.values():
        calls = [each for each in ast.walk(tree) if isinstance(each, ast.Call) and _called(each) == name]
        constants = _constants(tree) if calls else {}
        for call in calls:
            for parameter, value in [*zip(parameters, call.args), *((each.arg, each.value) for each in call.keywords)]:
                known = constants.get(value.id, value) if isinstance(value, ast.Name) else value
                given.setdefault(parameter or "", set()).add(
                    known.value if isinstance(known, ast.Constant) else NO_VALUE
                )
    return {parameter: values.pop() for parameter, values in given.items() if len(values) == 1}


def _called(call: ast.Call) -> str | None:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def _constants(tree: ast.Module) -> dict[str, ast.expr]:
    """The names at the top of a file that are assigned just once."""
    stored = [each.id for each in ast.walk(tree) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
    found: dict[str, ast.expr] = {}
    for node in tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) | ast.AnnAssign(ast.Name(id=name), value=value):
                found |= {name: value} if value else {}
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                found |= {ast.unparse(name): value for name, value in zip(names, values)}
    return {name: value for name, value in found.items() if stored.count(name) == 1}
