import json
from argparse import Namespace

from ...model.export.report import as_json, save_arrays
from ...model.support.errors import AttnscopeError
from .outputs import check_output, is_arrays, is_run
from .shared import run_of


def run(arguments: Namespace) -> None:
    if arguments.arrays:
        check_output(arguments.arrays, arguments, is_arrays)
    if arguments.save:
        check_output(arguments.save, arguments, is_run)
        if arguments.arrays and arguments.arrays.resolve() == arguments.save.resolve():
            raise AttnscopeError("--save and --arrays name the same file.")
    result = run_of(arguments)
    if arguments.save:
        result.save(arguments.save)
    if arguments.arrays:
        save_arrays(result, arguments.arrays)
    print(json.dumps(as_json(result), ensure_ascii=False) if arguments.json else result.text)
