"""transformers refuses a text file that begins with a byte-order mark, as one that was edited on Windows may."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...support.files import reading


@contextmanager
def plain_copy(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """A folder with those of these files that there are, the JSON and the templates in plain UTF-8."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copy:
        for path in filter(Path.is_file, map(folder.joinpath, names)):
            with reading(path):
                if path.suffix in (".json", ".jinja"):
                    Path(copy, path.name).write_bytes(path.read_bytes().decode("utf-8-sig").encode())
                else:
                    shutil.copyfile(path, Path(copy, path.name))
        yield Path(copy)
