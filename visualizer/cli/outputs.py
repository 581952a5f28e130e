"""Making sure that a slip on the command line doesn't write over a file that matters."""

import re
import zipfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ...model.export.run_file import FORMAT
from ...model.support.errors import AttnscopeError
from ...model.support.files import check_writable, reading

_REPORT = re.compile("\ufeff?checkpoint,weights,error,")
# How the views' tables begin.
_TABLE = re.compile(
    "\ufeff(reads,predicts,|reads \\(shifted|token,|layer,(head|part),|kind,layer,head,|node,parent,|name,row,"
    "|kind,layer,position,|position,token,id|vector,token,|part,value|model,(source|variant),|count,output,|step,hypotheses,|step,token,versus,"
    "|matrix,token,|after,top |step,(loss|reads|self bytes|.multiplications|the input))"
)


def check_output(path: Path, arguments: Namespace, is_ours: Callable[[Path], bool]) -> None:
    """Before any work is done. A file that `is_ours` came from the same kind of command, and may be replaced."""
    with reading(path):
        if not path.absolute().parent.is_dir():
            raise AttnscopeError(f"Can't write {path}: there is no folder {path.parent}.")
        if not path.is_file():
            return
        given = [
            getattr(arguments, name, None) for name in ("pairs", "targets", "checkpoint", "weights", "run", "lesson")
        ]
        inputs = [Path(each) for value in given if value for each in (value if isinstance(value, list) else [value])]
        if any(each.is_file() and each.samefile(path) for each in inputs):
            raise AttnscopeError(f"{path} is one of this command's inputs, so it is not replaced. Choose another name.")
        check_writable(path)
        if not (arguments.overwrite or not path.stat().st_size or is_ours(path)):
            raise AttnscopeError(
                f"{path} exists, and holds something else than this command writes. Choose another name, or pass "
                "--overwrite."
            )


def is_report(path: Path) -> bool:
    return bool(_REPORT.match(_beginning(path)))


def is_arrays(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as file:
        return "output_ids.npy" in file.namelist()


def is_run(path: Path) -> bool:
    with suppress(SafetensorError), safe_open(path, "np") as file:
        return (file.metadata() or {}).get("format") == FORMAT
    return False


def is_figure(path: Path) -> bool:
    """An image's name can't be that of an input, but a table's, an archive's or a page's can."""
    suffix = path.suffix.lower()
    if suffix == ".html":
        return '<meta name="generator" content="attnscope">' in _beginning(path)
    return bool(_TABLE.match(_beginning(path))) if suffix == ".csv" else suffix != ".npz" or is_arrays(path)


def _beginning(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(200)
