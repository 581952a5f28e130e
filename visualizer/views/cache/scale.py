"""The cache's formula at real scale, against a laptop's and a GPU's memory."""

from PySide6.QtCore import QRectF

from ....model.analysis.cache_scale import BYTES, MEMORIES, PUBLISHED, NumberType, Shape, shape_of
from ....model.analysis.hypothesis.cache_sizes import cache_sizes
from ....model.export.tables import Table
from ....model.support.language import mark, tr
from ...drawing.canvas import Canvas
from ...drawing.text import first_that_fits, text_width, widest
from ...state.intents import SetDisplay
from ...state.scene import Scene
from ...style import wording
from ...style.models import checkpoint_name
from ..view import View

AXIS = 1.25 * MEMORIES["gpu"]
MEMORY_NAMES = {"laptop": mark("a laptop, {size}"), "gpu": mark("a large GPU, {size}")}
VARIANTS = {
    "full": mark("Full: each of {heads} heads has its own"),
    "whole": mark("Every position kept"),
    "grouped": mark("Grouped: {heads} heads share {groups}"),
    "single": mark("Single: {heads} heads share 1"),
    "window": mark("A sliding window of {window}"),
}


def shapes_in(scene: Scene) -> list[Shape]:
    return [shape_of(scene.run, checkpoint_name(scene.run.checkpoint.name)[:24]), *PUBLISHED]


def chosen_shape(scene: Scene) -> Shape:
    own, *others = shapes_in(scene)
    return next((each for each in others if each.name == scene.display.shape), own)


def sizing(scene: Scene) -> tuple[int, int, NumberType]:
    return scene.display.context, scene.display.batch, scene.display.number_type


def describe(scene: Scene) -> str:
    context, batch, number_type = sizing(scene)
    return tr("calculated, for {context:,} tokens, a batch of {batch}, and {type}").format(
        context=context, batch=batch, type=number_type
    )


class ScaleView(View):
    parts, tips_travel = ("chosen",), True

    def title(self) -> str:
        return tr("At real scale")

    def subtitle(self, scene: Scene) -> str:
        return describe(scene)

    def least_room(self, scene: Scene) -> tuple[float, float]:
        return 960, 480

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, shapes, chosen, size = canvas.colors, shapes_in(scene), chosen_shape(scene).name, canvas.label_size(14)
        body = area.adjusted(2, 24, -2, -22)
        height, sized = min(76, body.height() / len(shapes)), sizing(scene)
        notes = [_shape_note(each) for each in shapes] if height >= 34 else [""] * len(shapes)
        notes = [
            first_that_fits([f"{note} · {each.source}" if each.source else note, note], 11, area.width() * 0.34)
            if note
            else ""
            for note, each in zip(notes, shapes)
        ]
        left = (
            body.left()
            + max(widest(tuple(each.name + " *" for each in shapes), size) + 8, widest(tuple(notes), 11))
            + 10
        )
        step = text_width("000.0 GiB", size, True) + 10
        bars = QRectF(left + 2 * step + 12, body.top(), body.right() - left - 2 * step - 26, height * len(shapes))
        for index, (name, tone) in enumerate([(tr("its weights"), colors.muted), (tr("its cache"), colors.self_)], 1):
            canvas.text(left + index * step, area.top() + 11, name, tone, 13, bold=True, align="right")
        for index, (shape, note) in enumerate(zip(shapes, notes)):
            row = QRectF(body.left(), body.top() + index * height, body.width(), height)
            y, beyond = row.center().y(), sized[0] > shape.longest
            if shape.name == chosen:
                canvas.part("chosen", row.adjusted(0, 3, 0, -3))
                if self.in_card:
                    canvas.box(row.adjusted(-2, 1, 0, -1), colors.well, radius=5)
            canvas.text(
                row.left() + 2, y - 7 * bool(note), shape.name + (" *" if beyond else ""), None, size, bold=index == 0
            )
            canvas.text(row.left() + 2, y + 10, note, colors.muted, 11)
            weights, cache = shape.weight_bytes(sized[2]), shape.cache_bytes(*sized)
            canvas.text(left + step, y, wording.size(weights) if weights else "–", colors.muted, size, align="right")
            canvas.text(left + 2 * step, y, wording.size(cache), colors.self_, size, bold=True, align="right")
            ends = [bars.left() + bars.width() * min(1, each / AXIS) for each in (0, weights, weights + cache)]
            thickness = min(28, height - 8)
            for start, stop, tone in zip(ends, ends[1:], (colors.hatch, colors.self_)):
                canvas.fill(QRectF(start, y - thickness / 2, max(1, stop - start), thickness), tone)
            if weights + cache > AXIS:
                canvas.text(bars.right() + 2, y, "→", colors.ink, 13)
            tip = tr("{name}: {total} in all").format(name=shape.name, total=wording.size(weights + cache))
            canvas.spot(
                row, " · ".join(filter(None, [tip, shape.source])), click=self.asks(SetDisplay({"shape": shape.name}))
            )
        for key, memory in MEMORIES.items():
            x = bars.left() + bars.width() * memory / AXIS
            canvas.line(x, bars.top() - 3, x, bars.bottom(), colors.ink, 1)
            name = first_that_fits(
                [tr(MEMORY_NAMES[key]).format(size=wording.size(memory)), wording.size(memory)], 12, bars.width() * 0.48
            )
            half = text_width(name, 12) / 2
            canvas.text(
                min(max(x, bars.left() - 4 + half), body.right() - half),
                area.top() + 11,
                name,
                None,
                12,
                align="center",
            )
        if any(sized[0] > shape.longest for shape in shapes):
            canvas.text(
                body.left(), area.bottom() - 9, tr("* The model was not made for so long a context."), colors.muted, 12
            )

    def table(self, scene: Scene) -> Table:
        names = ["model", "source", "layers", "heads", "key-value heads", "head width", "window", "parameters"]
        sized = sizing(scene)
        rows = [
            [
                each.name,
                each.source,
                each.layers,
                each.heads,
                each.key_value_heads,
                each.head_width,
                each.window or None,
                each.parameters,
                *sized,
                each.weight_bytes(sized[2]),
                each.cache_bytes(*sized),
            ]
            for each in shapes_in(scene)
        ]
        return [[*names, "context", "batch", "number type", "calculated weight bytes", "calculated cache bytes"], *rows]


class FormulaView(View):
    """One model's sum spelled out, and what it would be with other heads."""

    parts, tips_travel = ("formula", "full", "grouped", "single", "window"), True

    def title(self) -> str:
        return tr("The formula")

    def subtitle(self, scene: Scene) -> str:
        return tr("click a model to choose it") if self.in_card else describe(scene)

    def draw(self, canvas: Canvas, area: QRectF, scene: Scene) -> None:
        colors, shape, sized = canvas.colors, chosen_shape(scene), sizing(scene)
        a_position = [
            ("2", tr("a key and a value")),
            (shape.layers, tr("layers")),
            (shape.key_value_heads, tr("key-value heads")),
            (shape.head_width, tr("numbers in each")),
        ]
        if not shape.holds_its_heads:
            a_position = [(shape.layers, tr("layers")), (_figure(shape.numbers), tr("numbers for a position"))]
        factors = [
            *a_position,
            (
                _figure(shape.positions(sized[0])),
                tr("positions, on average") if _mixed(shape) else tr("positions kept"),
            ),
            (sized[1], tr("texts at once")),
            (f"{BYTES[sized[2]]:g}", tr("bytes a number")),
        ]
        wide, low = area.width() >= 560, area.height() < 330  # a small card has room for the sum alone
        check = "" if shape.source else _check(scene, shape)
        body = area.adjusted(2, 2, -2, -36 if check else 0)
        canvas.paragraph(QRectF(body.left(), body.bottom() + 2, body.width(), 34), check, colors.muted, 12, middle=True)
        sum_ = QRectF(body.topLeft(), body.size())
        sum_.setWidth(body.width() * 0.44) if wide else sum_.setHeight(body.height() * (1 if low else 0.5))
        line = min(36, sum_.height() / 9)
        size, x = int(max(11, min(17, line - 4))), sum_.left() + 96
        canvas.text(sum_.left(), sum_.top() + line / 2, shape.name, None, size, bold=True)
        for index, (number, meaning) in enumerate(factors, 1):
            y = sum_.top() + (index + 0.5) * line
            canvas.text(x, y, f"{'× ' if index > 1 else ''}{number}", None, size, align="right")
            canvas.text(x + 10, y, meaning, colors.muted, size)
        y = sum_.top() + (len(factors) + 1.5) * line
        canvas.text(x, y, f"= {wording.size(shape.cache_bytes(*sized))}", colors.self_, size, bold=True, align="right")
        canvas.text(x + 10, y, tr("calculated"), colors.self_, size)
        canvas.part("formula", sum_)
        if low and not wide:
            return

        rest = body.adjusted(sum_.width() + 16, 0, 0, 0) if wide else body.adjusted(0, sum_.height() + 8, 0, 0)
        variants = shape.variants()
        line, most = (
            min(76, (rest.height() - 26) / len(variants)),
            max(each.cache_bytes(*sized) for each in variants.values()),
        )
        canvas.text(rest.left(), rest.top() + 10, tr("With other keys and values"), None, 13, bold=True)
        for index, (key, variant) in enumerate(variants.items()):
            y, count = rest.top() + 26 + index * line, variant.cache_bytes(*sized)
            name = tr(VARIANTS[key]).format(
                heads=shape.heads, groups=variant.key_value_heads, window=f"{variant.window:,}"
            )
            own, size = variant == shape, 14 if line >= 44 and rest.width() > 340 else 12
            canvas.text(rest.left(), y + 8, name, None, size, bold=own)
            canvas.text(rest.right(), y + 8, wording.size(count), colors.self_, size, bold=own, align="right")
            bar = QRectF(rest.left(), y + 18, rest.width(), max(3, min(18, line - 22)))
            canvas.bar(bar, count / most, colors.self_ if own else canvas.tint(colors.self_, 0.45, False))
            canvas.part(key, QRectF(rest.left(), y, rest.width(), line - 6))

    def table(self, scene: Scene) -> Table:
        shape, sized = chosen_shape(scene), sizing(scene)
        rows = [
            [shape.name, key, each.key_value_heads, round(each.positions(sized[0])), each.cache_bytes(*sized)]
            for key, each in shape.variants().items()
        ]
        return [["model", "variant", "key-value heads", "positions", "calculated cache bytes"], *rows]


def _figure(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0")


def _mixed(shape: Shape) -> bool:
    return len({each.window for each in shape.caches}) > 1


def _shape_note(shape: Shape) -> str:
    text = tr("full heads") if shape.key_value_heads == shape.heads else tr("{heads} heads share {groups}")
    window = " · " + tr("window {n:,}").format(n=shape.window) if shape.window else ""
    window = " · " + tr("a window in some layers") if _mixed(shape) and not window else window
    text = text if shape.holds_its_heads else tr("a compact cache")
    return text.format(heads=shape.heads, groups=shape.key_value_heads) + window


def _check(scene: Scene, shape: Shape) -> str:
    """The same formula at the run's own size, beside the tensors' bytes."""
    sizes = cache_sizes(scene.hypothesis, scene.index)
    text = tr("For this step's {n} positions in float32 it gives {calculated}. Measured: {measured}.")
    text += " " + tr("The cross part comes on top.") if sizes.cross else ""
    calculated = wording.size(shape.cache_bytes(sizes.positions, 1, "float32"))
    return text.format(n=sizes.positions, calculated=calculated, measured=wording.size(sizes.own[-1]))
