"""The commands and their arguments."""

import argparse
import glob
import os
import re
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, get_args

from ...model.analysis.why.methods import DEFAULT_METHOD, Method
from ...model.checkpoint.catalog import BUNDLED, PRESETS
from ...model.checkpoint.settings import MISTAKES, OPTIONS, STRATEGIES, Settings
from ...model.support.errors import AttnscopeError
from ..export.formats import FORMATS, MAX_FIGURE_SIDE
from ..views.registry import VIEWS
from .text import text_or_input

FIGURES = ("window", *VIEWS)
MODEL_OPTIONS = ("checkpoint", "weights", "tokenizer")  # together they name a model
COMMANDS = {
    "decode": "print the output for a sentence",
    "explain": "say which words, or which parts of the model, led to each token",
    "figure": "save a view, a run or a lesson as an image, a web page or a PDF",
    "train": "train a model, or go on training one, on pairs of sentences or lines of text",
    "evaluate": "score a model on pairs of sentences or lines of text",
    "inspect": "report which heads do what, and what is wrong with a checkpoint",
    "starter": "write an adapter to start from, for your own file or folder of weights",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(suggest_on_error=True, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def parse(command: str, words: list[str]) -> argparse.Namespace:
    try:
        arguments = _parser(command).parse_intermixed_args(words)
    finally:
        sys.stdout.flush()  # of the help
    for name in ("checkpoint", "weights"):
        if isinstance(patterns := getattr(arguments, name, None), list):
            setattr(arguments, name, [each for pattern in patterns for each in _matches(pattern)])
    return arguments


def _matches(pattern: str) -> list[str]:
    """cmd and PowerShell leave wildcards to the program."""
    found = [] if Path(pattern).exists() else sorted(glob.glob(os.path.expanduser(pattern)))  # noqa: PTH111, PTH207
    return found or [pattern]


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The decoding options that the user gave, as keywords for Settings."""
    values = {field.name: getattr(arguments, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}


def refuse_options(arguments: argparse.Namespace, file: str, *others: str) -> None:
    """A saved run or a lesson brings its own decoding options, and these `others` too."""
    for name in [
        *given_settings(arguments),
        *(each for each in others if getattr(arguments, each) is not None and getattr(arguments, each) is not False),
    ]:
        raise AttnscopeError(f"--{name.replace('_', '-')} can't be used with {file}, which has its own settings.")


def _parser(command: str) -> Parser:
    if command == "window":
        listing = "\n".join(f"  attnscope {name:10}{purpose}" for name, purpose in COMMANDS.items())
        parser = Parser(
            prog="attnscope",
            description="Watch a Transformer decode, one step at a time. With no command, opens the window.",
            epilog=f"commands, each with its own --help:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument(
            "text",
            metavar="TEXT",
            nargs="?",
            type=text_or_input,
            help="the source sentence, a saved run or a lesson; - reads standard input",
        )
    else:
        parser = Parser(prog=f"attnscope {command}", description=COMMANDS[command].capitalize() + ".")

    if command == "starter":
        parser.add_argument("weights", metavar="WEIGHTS", type=_path, help="such as best.pt, or its folder")
        parser.add_argument(
            "-o", "--output", metavar="FILE.py", type=_path, help="(default: adapter.py, beside the model's code)"
        )
        return parser
    if command in ("decode", "explain", "figure"):
        parser.add_argument(
            "text",
            metavar="TEXT",
            nargs="?" if command == "figure" else None,
            type=text_or_input,
            help="the source sentence; - reads standard input",
        )
    if command in ("train", "evaluate"):
        parser.add_argument(
            "pairs",
            metavar="PAIRS",
            help="a TSV, CSV or JSON Lines file; lines of text for a model with no encoder; or the generated "
            "dates, reverse or stories",
        )
        parser.add_argument("targets", metavar="TARGETS", nargs="?", type=_path, help="makes PAIRS a file of sources")
    if command == "inspect":
        parser.add_argument(
            "pairs", metavar="PAIRS", nargs="?", help="a file of pairs or of sentences (default: examples)"
        )
        parser.add_argument("targets", metavar="TARGETS", nargs="?", type=_path, help="makes PAIRS a file of sources")
        parser.add_argument("--csv", metavar="FILE", type=_path, help="write a row for each checkpoint")
    if command in ("train", "evaluate", "inspect"):
        parser.add_argument("--columns", metavar="SOURCE,TARGET", type=_columns, help="by name, or by number from 1")
    if command in ("decode", "figure", "inspect"):
        parser.add_argument("--overwrite", action="store_true", help="replace a file that holds something else")
    if command in ("decode", "explain", "evaluate", "inspect"):
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command == "evaluate":
        parser.add_argument(
            "--against",
            metavar="B",
            help="a checkpoint, other weights or @STEP: list the sentences that are better or worse",
        )
    if command == "decode":
        parser.add_argument("--arrays", metavar="FILE.npz", type=_path, help="save the ids and all attention")
        parser.add_argument("--save", metavar="FILE.attnrun", type=_path, help="save the run, to open it anywhere")
    if command == "explain":
        methods = [*get_args(Method), "parts"]
        parser.add_argument("--method", choices=methods, default=DEFAULT_METHOD, help=f"(default: {DEFAULT_METHOD})")
        parser.add_argument("--step", metavar="N", type=int, help="step n produces the nth token (default: all)")
    if command in ("explain", "figure"):
        parser.add_argument("--versus", metavar="TOKEN", help="why this token, and not that one?")
    if command == "figure":
        _add_figure_options(parser)
    if command == "train":
        _add_training_options(parser)
    else:
        _add_checkpoint_options(parser, many=command == "inspect")
        _add_decoding_options(parser)
    parser.add_argument(
        "--device",
        choices=["auto", "cpu", "cuda", "mps"],
        default=None if command == "window" else "auto",  # the window remembers its own
        help="auto is CUDA if it works, and otherwise the CPU",
    )
    return parser


def _add_checkpoint_options(parser: Parser, many: bool) -> None:
    several: dict[str, Any] = {"action": "extend", "nargs": "+"} if many else {}
    names = ", ".join([*BUNDLED, *PRESETS])
    parser.add_argument(
        "-c", "--checkpoint", **several, help=f"{names}, a folder, a Hugging Face id or an adapter.py (default: en-de)"
    )
    parser.add_argument(
        "--weights", metavar="FILE", **several, help="given to the adapter's load(); a folder of them is a timeline"
    )
    parser.add_argument("--tokenizer", metavar="NAME", help="a folder or a Hugging Face id, for a model that has none")


def _add_decoding_options(parser: Parser) -> None:
    parser.add_argument("--strategy", choices=STRATEGIES, help="how tokens are chosen (default: greedy)")
    for name, option in OPTIONS.items():
        default, purpose = option.default, option.help
        flag, metavar = "--" + name.replace("_", "-"), "N" if isinstance(default, int) else "X"
        parser.add_argument(flag, type=type(default), metavar=metavar, help=f"{purpose} (default: {default})")
    parser.add_argument("--prefix", metavar="TEXT", help="goes before every source, for T5's tasks")
    parser.add_argument(
        "--chat",
        action=argparse.BooleanOptionalAction,
        help="put the text in the model's chat template (default: only in the window)",
    )
    parser.add_argument("--source-language", metavar="CODE", help="for M2M100, NLLB and mBART: the text's, such as de")
    parser.add_argument("--target-language", metavar="CODE", help="and the output's")
    parser.add_argument("--target", metavar="TEXT", help="follow this output, all positions at once, as training does")
    parser.add_argument("--no-cache", action="store_true", default=None, help="recompute the whole prefix at each step")
    parser.add_argument(
        "--ablate", metavar="KIND:LAYER:HEAD", action="append", help="switch off a head, as in cross:1:3 or self:0:all"
    )
    parser.add_argument(
        "--hide", metavar="N", type=int, action="append", help="hide source position N from cross-attention"
    )
    parser.add_argument("--cache-window", metavar="N", type=int, help="keep only the last N positions in the cache")
    parser.add_argument("--cache-sinks", metavar="K", type=int, help="with a window: keep the first K positions too")
    parser.add_argument(
        "--evict", metavar="N", type=int, action="append", help="drop decoder position N from the cache"
    )
    parser.add_argument("--mistake", choices=MISTAKES, help="make a classic mistake on purpose")


def _add_figure_options(parser: Parser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=_figure_file, required=True, help=", ".join(FORMATS))
    parser.add_argument("--run", metavar="FILE.attnrun", type=_path, help="a saved run, in place of TEXT")
    parser.add_argument(
        "--lesson", metavar="FILE.toml|NUMBER", help="a whole lesson as .html or .pdf, in place of TEXT"
    )
    parser.add_argument("--every-step", action="store_true", help="a PDF gets a page for each step")
    parser.add_argument("--view", choices=FIGURES, metavar="V", help=", ".join(FIGURES) + " (default: window)")
    parser.add_argument("--step", metavar="N", type=int, help="step n produces the nth token (default: the last)")
    parser.add_argument("--layer", metavar="L", type=_index_or_mean, help="from 0, or mean")
    parser.add_argument("--head", metavar="H", type=_index_or_mean, help="from 0, or mean")
    parser.add_argument("--method", choices=get_args(Method), help=f"of the view why (default: {DEFAULT_METHOD})")
    parser.add_argument("--size", metavar="WxH", type=_size, help="in pixels (default: 1920x1080; a lesson: 1280x720)")
    parser.add_argument(
        "--fold-template", action="store_true", help="show each stretch of a chat template's tokens as one"
    )
    parser.add_argument("--glosses", action="store_true", help="show what each foreign word means")
    parser.add_argument(
        "--language", choices=["en", "zh_CN"], default="en", help="of the words, and of a numbered lesson"
    )
    parser.add_argument("--theme", choices=["light", "dark"], default="light")


def _add_training_options(parser: Parser) -> None:
    parser.add_argument("-o", "--output", metavar="FOLDER", type=_path, required=True, help="the checkpoint to write")
    parser.add_argument("--from", dest="origin", metavar="CHECKPOINT", help="go on from these weights")
    parser.add_argument("--recipe", metavar="FILE.toml", type=_path, help="the model's shape and training settings")
    parser.add_argument("--steps", metavar="N", type=int, help="short for --set steps=N")
    parser.add_argument("--seed", metavar="N", type=int, help="short for --set seed=N")
    parser.add_argument(
        "--set", metavar="KEY=VALUE", action="append", default=[], help="change a recipe setting; repeatable"
    )
    parser.add_argument("--save-every", metavar="SECONDS", type=float, default=60, help="(default: 60)")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace FOLDER's checkpoint, once this one is finished"
    )


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111  # which cmd doesn't do; pathlib's raises on ~nobody


def _columns(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if len(names) != 2 or not all(names) or names[0] == names[1]:
        raise argparse.ArgumentTypeError("give two different columns, as in en,de or 2,1")
    return names


def _figure_file(text: str) -> Path:
    if Path(text).suffix.lower() not in FORMATS:
        raise argparse.ArgumentTypeError(f"the name must end in one of {', '.join(FORMATS)}")
    return _path(text)


def _index_or_mean(text: str) -> int | str:
    if text != "mean" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"“{text}” is neither a number from 0 nor “mean”")
    return text if text == "mean" else int(text)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)
    if not match or not all(200 <= int(side) <= MAX_FIGURE_SIDE for side in match.groups()):
        raise argparse.ArgumentTypeError(f"give a size such as 1280x720, each side from 200 to {MAX_FIGURE_SIDE}")
    return int(match[1]), int(match[2])
