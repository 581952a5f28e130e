import json
from argparse import Namespace

from ...model.export.report import as_json, save_arrays
from .outputs import check_output, is_arrays
from .shared import run_of


def run(arguments: Namespace) -> None:
    if arguments.arrays:
        check_output(arguments.arrays, arguments, is_arrays)
    result = run_of(arguments)
    if arguments.arrays:
        save_arrays(result, arguments.arrays)
    print(json.dumps(as_json(result), ensure_ascii=False) if arguments.json else result.text)
