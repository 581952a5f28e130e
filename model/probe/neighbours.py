"""Imports for one adapter file, kept apart from everybody else's.

The adapter and the modules beside it live in a package with a name of its own, so `import model` there means
`_adapter_7.model`. Nothing is added to sys.path, and an import that hangs holds a lock on that private name only.
"""

import builtins
import itertools
import sys
from collections import Counter
from collections.abc import Sequence
from contextvars import ContextVar
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

PREFIX = "_adapter_"
running: ContextVar[Neighbours | None] = ContextVar("running", default=None)  # whose code this thread is in

_numbers = itertools.count()
_aliased: set[str] = set()  # plain names in sys.modules that stand for some adapter's neighbours


class Neighbours:
    def __init__(self, file: Path) -> None:
        self.file, self.package = file, f"{PREFIX}{next(_numbers)}"
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._shared_path = Counter(sys.path)
        self._sys = _OwnSys("sys")
        self._sys.path = [str(file.parent), *sys.path]
        self._root: Any = module_from_spec(ModuleSpec(self.package, None, is_package=True))
        self._root.__neighbours__ = self
        sys.modules[self.package] = self._root
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    def run_file(self) -> ModuleType:
        name = f"{self.package}.{self.file.stem.replace('.', '_')}"
        # Not under its file's name, which a neighbour in another folder may have too.
        loader = _FreshLoader(f"{name}_adapter", str(self.file))
        spec = spec_from_file_location(loader.name, self.file, loader=loader)
        assert spec is not None
        module = sys.modules[spec.name] = module_from_spec(spec)
        loader.exec_module(module)
        return module

    def forget(self) -> None:
        """Let go of the modules, and so of any model that they hold."""
        for name in list(sys.modules):
            if name.partition(".")[0] == self.package:
                sys.modules.pop(name, None)

    def owns(self, name: str) -> bool:
        """Whether a top-level name means a file beside the adapter, or in a folder that it put on its path."""
        if name in sys.stdlib_module_names or name == "attnscope":
            return False
        if f"{self.package}.{name}" in sys.modules:
            return True
        added = Counter(map(str, self._sys.path)) - self._shared_path
        folders = [Path(folder).absolute() for folder in added]
        self._root.__path__ = [str(each) for each in folders if not each.name.endswith("-packages")]
        spec = _find(name, self._root.__path__)
        if spec is None or spec.loader is not None:
            return spec is not None
        # As for any script, a folder with no __init__.py gives way to an installed package.
        others = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not _Finder)
        return not any(other and other.origin for other in others)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name == "sys" and not level:
            return self._sys
        top = name.partition(".")[0]
        # An empty list comes from C code, such as pickle's, which goes on to look for the plain name.
        if level or fromlist == [] or not self.owns(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]


class _OwnSys(ModuleType):
    """`sys` as an adapter sees it. What it does to the path or to stdout is its own affair."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys, name)

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self if name in ("path", "stdout") else sys)[name] = value


def drop_aliases() -> None:
    for name in list(_aliased):
        _aliased.discard(name)
        sys.modules.pop(name, None)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top.startswith(PREFIX) and path is not None:
            return _find(name, path)
        neighbours = running.get()
        if neighbours and (path is None or top in _aliased) and neighbours.owns(top):
            loader: Any = _AliasLoader(neighbours)
            return ModuleSpec(name, loader, is_package=True)
        return None


class _FreshLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from a .pyc, which misses an edit of the same size within the same second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = sys.modules[self.name.partition(".")[0]].__neighbours__.builtins
        super().exec_module(module)


class _AliasLoader:
    """pickle and importlib ask for a neighbour by its plain name. They get a stand-in that imports it when used."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._package = neighbours.package

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def attribute(name: str) -> Any:
            if name.startswith("__"):  # libraries look through sys.modules for these
                raise AttributeError(name)
            return getattr(import_module(f"{self._package}.{module.__name__}"), name)

        vars(module)["__getattr__"] = attribute
        _aliased.add(module.__name__)


def _find(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """New finders each time, since the shared ones remember what a folder held."""
    loaders = (ExtensionFileLoader, EXTENSION_SUFFIXES), (_FreshLoader, [".py"])
    specs = [spec for folder in folders if (spec := FileFinder(folder, *loaders).find_spec(name))]
    return next((spec for spec in specs if spec.loader), specs[0] if specs else None)
