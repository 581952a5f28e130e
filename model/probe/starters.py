"""An adapter to start from, written from a file of weights and what lies near it. Nothing of the user's is run."""

import keyword
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from string import Template

from ..formats.bare_weights import Found, look_at
from ..formats.constructor import Basis, Value, role_of, values_for
from ..formats.model_source import Maker
from ..formats.saved_vocabulary import SavedVocabulary, special_token
from ..support.errors import AttnscopeError
from ..support.language import tr

_STARTER = Template('''\
"""An attnscope adapter, written without running anything. Look at each TODO, and then open this file in attnscope."""

$imports

HERE = Path(__file__).parent
WEIGHTS = $weights
$path

def build():
$build


def load(weights=WEIGHTS):
    net = build()
$state

$vocabularies

$encoders

    def forward(source, target):
$forward

    return Adapter(
        module=net.eval(),
        forward=forward,
        encode=encode,
        encode_target=encode_target,
        source_vocab=$source_vocab,
        target_vocab=target_vocab,
        start_id=$start_id,
        end_id=end_id,$limits
    )
''')
_BASES: dict[Basis, str] = {
    "saved": "as the training saved it",
    "tensors": "from the tensors",
    "scripts": "as your scripts give it",
    "vocabulary": "from the vocabulary",
    "device": "attnscope moves the model if asked",
    "idle": "it acts only in training",
    "default": "TODO: only the default. Tensors don't show it, and a wrong one loads without an error",
    "unknown": "TODO",
}
_SETTINGS = ("config", "cfg", "conf", "args", "opt", "opts", "params", "hparams", "hp")


def write_starter(weights: str | os.PathLike[str], file: str | os.PathLike[str] | None = None) -> Path:
    """Write an adapter for a file or folder of weights, by default beside the model's code. No file is replaced."""
    found = look_at(Path(weights).expanduser().absolute())
    return write_found(found, Path(file).expanduser().absolute() if file else free_name(found.home))


def free_name(folder: Path) -> Path:
    names = (folder / (f"adapter_{number}.py" if number > 1 else "adapter.py") for number in range(1, 10**6))
    return next(name for name in names if not os.path.lexists(name))


def write_found(found: Found, path: Path) -> Path:
    if path.suffix != ".py":
        raise AttnscopeError(tr("An adapter's name ends in .py, and {path} doesn't.").format(path=path))
    text = _text(found, path.parent).encode()
    try:
        with path.open("xb") as file:
            file.write(text)
    except FileExistsError:
        raise AttnscopeError(
            tr("{path} exists, and a starter never replaces a file. Choose another name.").format(path=path)
        ) from None
    except OSError as error:
        raise AttnscopeError(
            tr("Can't write {path}: {reason}.").format(path=path, reason=error.strerror or error)
        ) from error
    return path


def _text(found: Found, folder: Path) -> str:
    source, positions = found.source, found.sizes.positions
    moved = source and source.root != folder
    parts = {
        "build": _build(found),
        "state": _state(found),
        "vocabularies": _vocabularies(found, folder),
        "encoders": _encoders(found),
        "forward": textwrap.indent(_forward(found), "    "),
    }
    body = "\n".join(parts.values())
    needed = {"import json": "json.loads(" in body, "import sys": moved, "from pathlib import Path": True}
    needed["from types import SimpleNamespace"] = "SimpleNamespace(" in body
    imports = [line for line, wanted in needed.items() if wanted]
    if "Tokenizer.from_file(" in body:
        imports += ["", "from tokenizers import Tokenizer"]
    readers = "read_saved, read_state" if "read_saved(" in body else "read_state"
    imports += ["", f"from attnscope.model import Adapter, {readers}"]
    # max_steps is also where decoding stops by default, so a long table is left unsaid.
    limit = "" if found.decoder_only or not 0 < (positions or 0) <= 256 else f"\n        max_source={positions},"
    return _STARTER.substitute(
        {name: textwrap.indent(text, "    ") for name, text in parts.items()},
        imports="\n".join(imports),
        weights=_path(found.file, folder),
        path=f"sys.path.insert(0, str({_path(source.root, folder)}))\n" if source and moved else "",
        source_vocab="None" if found.decoder_only else "source_vocab",
        start_id="None" if found.decoder_only else "start_id",
        limits=limit and f"{limit}\n        max_steps={positions},",
    )


def _path(path: Path, folder: Path) -> str:
    """Relative where the two lie together, so that a project can be moved."""
    for up, base in enumerate([folder, folder.parent]):
        if path.is_relative_to(base):
            inside = path.relative_to(base).as_posix()
            return "HERE" + ".parent" * up + ("" if inside == "." else f" / {inside!r}")
    return f"Path({str(path)!r})"


def _comment(text: str) -> str:
    """Names come from the user's files, and must stay inside the comment."""
    printable = "".join(each if each.isprintable() else "?" for each in text)
    return "\n".join(f"# {line}" for line in textwrap.wrap(printable, 108))


def _build(found: Found) -> str:
    sizes = ", ".join(f"{name.replace('_', ' ')} {size}" for name, size in _said(found).items())
    lines = [_comment(f"The tensors imply: {sizes}. They can't show the number of heads.")] if sizes else []
    if not (source := found.source):
        kept = ", ".join(f"{name}={value!r}" for name, value in found.settings.items() if role_of(name))
        lines += [_comment(f"The training saved: {kept}.")] if kept else []
        name = found.whole or "Transformer"
        lines += [
            _comment("TODO: Your own model, made just as it was for training. Files beside this can be imported:")
        ]
        lines += [_comment(f"from model import {name}"), _comment(f"return {name}(...)")]
        return "\n".join(
            [*lines, 'raise NotImplementedError("Fill in build() in this file, so that it returns your model.")']
        )

    fit = "has the parts that the weights name" if source.share == 1 else "is the likeliest (TODO: check that)"
    lines += [_comment(f"{source.file.name} has the classes {', '.join(source.classes)}. {source.name} {fit}.")]
    if source.runs_on_import:
        advice = "which importing it would run. Put that under `if __name__ == '__main__':` first"
        lines += [_comment(f"TODO: {source.file.name} has a loop at its top level, {advice}.")]
    names, unknown = [source.maker.name], []
    call = _call(found, source.maker, names, unknown)
    waits = unknown or (["the guard in " + source.file.name] if source.runs_on_import else [])
    if waits:
        message = f"Fill in build() in this file: {', '.join(waits)}. Then delete this line."
        lines += [f"raise NotImplementedError({message!r})"]
    return "\n".join([*lines, f"from {source.module} import {', '.join(names)}", "", f"return {call}"])


def _said(found: Found) -> dict[str, int]:
    sizes = {name: size for name, size in vars(found.sizes).items() if size}
    if not found.decoder_only:
        return sizes
    sizes.pop("source_vocabulary", None)
    return {name.removeprefix("target_").removeprefix("decoder_"): size for name, size in sizes.items()}


def _call(found: Found, maker: Maker, names: list[str], unknown: list[str], part: str = "") -> str:
    """Adds to `names` what else must be imported, and to `unknown` the parameters that the user must fill in."""
    assert found.source
    source, target = (special_token(each, "padding") for each in found.vocabularies)
    lines = []
    values = values_for(maker.parameters, found.sizes, found.settings, (source, target), part)
    for name, (value, basis) in values.items():
        configs = [each for each in found.source.configs.values() if each.name not in names]
        if basis == "unknown" and not part and (inner := found.source.parts.get(name)):
            names.append(inner.name)
            lines.append(f"{name}={_call(found, inner, names, unknown, name)},")
        elif name in _SETTINGS and basis in ("unknown", "default") and configs:
            names.append(configs[-1].name)
            lines.append(f"{name}={_call(found, configs[-1], names, unknown)},")
        elif name in _SETTINGS and basis == "unknown" and found.settings:
            kept = [f"    {key}={each!r},\n" for key, each in found.settings.items() if not keyword.iskeyword(key)]
            lines.append(f"{name}=SimpleNamespace(  # {_BASES['saved']}\n{''.join(kept)}),")
        elif line := _argument(name, Value(value, basis)):
            lines.append(line)
            if basis == "unknown" and name not in unknown:
                unknown.append(name)
    return f"{maker.name}(\n{textwrap.indent(chr(10).join(lines), '    ')}\n)" if lines else f"{maker.name}()"


def _argument(name: str, given: Value) -> str:
    if given.basis == "default":  # as source text, which may name things that only the model's file knows
        line = f"{name}={given.value},  # {_BASES['default']}"
        return "" if role_of(name) != "heads" else line if given.value.isdecimal() else _comment(line)
    return f"{name}={'...' if given.basis == 'unknown' else repr(given.value)},  # {_BASES[given.basis]}"


def _state(found: Found) -> str:
    first, *others = ("".join(f"[{key!r}]" for key in keys) for keys in found.places)
    name, sentences = found.file.name, []
    if first or found.whole:
        sentences += [f"read_state unwraps {name}{first}." if first else f"read_state takes the weights out of {name}."]
    if found.wrapped:
        sentences += ['It drops "module." and "_orig_mod." from the names.']
    if others:
        sentences += [f"For those in {others[0]}: read_state(weights, {', '.join(map(repr, found.places[1]))})."]
    lines = [_comment(" ".join(sentences))] if sentences else []
    if not (prefix := found.source and found.source.prefix):
        return "\n".join([*lines, "net.load_state_dict(read_state(weights))"])
    state = f"state = {{name.removeprefix({prefix!r}): tensor for name, tensor in read_state(weights).items()}}"
    return "\n".join([*lines, state, "net.load_state_dict(state)"])


def _sides(found: Found) -> Sequence[tuple[str, SavedVocabulary | None, int | None]]:
    sizes = found.sizes.source_vocabulary, found.sizes.target_vocabulary
    return list(zip(("source", "target"), found.vocabularies, sizes))[found.decoder_only :]


def _vocabularies(found: Found, folder: Path) -> str:
    lines = []
    for side, vocabulary, size in _sides(found):
        if vocabulary:
            lines += _reading(side, vocabulary, folder)
        else:
            lines += [f"# TODO: Your own {side} tokens, each standing at its id. Until then, type ids: 5 17 4."]
            lines += [f"{side}_vocab = [str(token) for token in range({size or 4})]"]
    start, end = (special_token(found.vocabularies[1], kind) for kind in ("start", "end"))
    if found.decoder_only:
        return "\n".join(
            [*lines, f"end_id = {end}  # {'TODO: ' if end is None else ''}the token that ends a text, or None"]
        )
    if start is None or end is None:
        lines += ["# TODO: The ids of the target's start and end tokens. These are guesses."]
    return "\n".join([*lines, f"start_id, end_id = {1 if start is None else start}, {2 if end is None else end}"])


def _reading(side: str, vocabulary: SavedVocabulary, folder: Path) -> list[str]:
    file, name = vocabulary.file, f"{side}_vocab"
    if file and vocabulary.form == "tokenizer":
        return [
            f"{side}_tokenizer = Tokenizer.from_file(str({_path(file, folder)}))",
            f"{name} = [{side}_tokenizer.id_to_token(token) for token in range({len(vocabulary.labels)})]",
        ]
    text = file and f'({_path(file, folder)}).read_text("utf-8-sig")'
    if vocabulary.form == "lines":
        return [f'{name} = {text}.rstrip("\\n").split("\\n")']
    held = (f"json.loads({text})" if text else "read_saved(WEIGHTS)") + "".join(f"[{k!r}]" for k in vocabulary.keys)
    if vocabulary.form == "list":
        return [f"{name} = {held}"]
    order = "sorted(table, key=table.get)"
    if vocabulary.form == "by id":
        order = "[table[token] for token in sorted(table, key=int)]"
    return [f"table = {held}", f"{name} = {order}"]


def _encoders(found: Found) -> str:
    functions = []
    sides = _sides(found)
    for function, (side, vocabulary, _) in zip(("encode", "encode_target"), (sides[0], sides[-1])):
        lines = [f"def {function}(text):"]
        ids = _ids(side, vocabulary, lines)
        if found.decoder_only:
            start = special_token(vocabulary, "start") if function == "encode" else None
            ids = ids if start is None else f"[{start}, *{ids}]"
        elif function == "encode":
            ends = (
                [special_token(vocabulary, kind) for kind in ("start", "end")] if vocabulary else ["start_id", "end_id"]
            )
            ids = f"[{', '.join(str(each) for each in (ends[0], '*' + ids, ends[1]) if each is not None)}]"
            lines += ["    # TODO: Exactly the start and end tokens that the sources had in training. It matters much."]
        functions.append("\n".join([*lines, f"    return {ids}"]))
    return "\n\n".join(functions)


def _ids(side: str, vocabulary: SavedVocabulary | None, lines: list[str]) -> str:
    """An expression for the ids of `text`. What must come before it is added to `lines`."""
    if vocabulary and vocabulary.form == "tokenizer":
        return f"{side}_tokenizer.encode(text, add_special_tokens=False).ids"
    labels = vocabulary.labels if vocabulary else []
    letters = sum(len(label) == 1 for label in labels) > max(0.7 * len(labels), len(labels) - 6, 0)
    split = "text.split()" if not letters else "list(text)" if " " in labels else 'list("".join(text.split()))'
    lines += [f"    tokens = {split}  # TODO: split and lower-case as in training"]
    if (unknown := special_token(vocabulary, "unknown")) is None:
        return f"[{side}_vocab.index(token) for token in tokens]"
    return f"[{side}_vocab.index(token) if token in {side}_vocab else {unknown} for token in tokens]"


def _forward(found: Found) -> str:
    given = ["target"] if found.decoder_only else ["source", "target"]
    shapes = "None and ids (1, T)" if found.decoder_only else "Ids (1, S) and (1, T)"
    lines = [f'"""{shapes} -> scores (1, T, V)."""']
    lines += ["# TODO: Call the model as your training loop does, with the same masks and the same order of axes."]
    parameters = (found.source and found.source.forward) or ()
    if found.source and parameters:
        signature = ", ".join(each.name + ("" if each.default is None else f"={each.default}") for each in parameters)
        lines += [_comment(f"{found.source.name}.forward takes: {signature}.")]
    if any("mask" in each.name for each in parameters):
        lines += ["# A causal mask, with True where a query may look: target.new_ones(T, T).tril().bool()"]
        lines += ["# nn.Transformer wants its opposite."]
    wanted = [each.name for each in parameters if each.default is None]
    inputs = [name for name in wanted if "mask" not in name][: len(given)]
    if not (missing := [name for name in wanted if name not in inputs]):
        return "\n".join([*lines, f"return net({', '.join(given)})"])
    message = f"Fill in forward() in this file: {', '.join(missing)}. Then delete this line."
    arguments = [f"{name}={dict(zip(inputs, given)).get(name, '...')}" for name in wanted]
    return "\n".join([*lines, f"raise NotImplementedError({message!r})", f"return net({', '.join(arguments)})"])
