"""The KV cache's size by its formula, for the open model and for some published ones."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..decoding.run import Run
from ..transformer.transformer import Transformer

NumberType = Literal["float32", "float16", "int8", "int4"]
BYTES: dict[NumberType, float] = {"float32": 4, "float16": 2, "int8": 1, "int4": 0.5}
MEMORIES = {"laptop": 16 * 2**30, "gpu": 80 * 2**30}
USUAL_WINDOW = 4096


class LayerCache(NamedTuple):
    numbers: float  # for a position
    window: int  # or 0


@dataclass(frozen=True)
class Shape:
    name: str
    source: str  # where it was published
    layers: int
    heads: int
    key_value_heads: int
    head_width: int
    parameters: int | None
    longest: int  # the context that it was made for
    window: int = 0
    uneven: tuple[LayerCache, ...] = ()  # each layer's own, where the figures above don't tell it

    @property
    def caches(self) -> tuple[LayerCache, ...]:
        return self.uneven or (LayerCache(2 * self.key_value_heads * self.head_width, 0),) * self.layers

    @property
    def numbers(self) -> float:
        """For a position in a layer, on average."""
        return sum(each.numbers for each in self.caches) / self.layers

    @property
    def holds_its_heads(self) -> bool:
        """False where keys and values are stored compressed, or some layers borrow theirs."""
        return self.numbers == 2 * self.key_value_heads * self.head_width

    def positions(self, context: int) -> float:
        """That a layer keeps, on average."""
        most = min(context, self.window or context)
        kept = sum(each.numbers * min(most, each.window or most) for each in self.caches)
        return kept / (self.numbers * self.layers or 1)

    def cache_bytes(self, context: int, batch: int, number_type: NumberType) -> float:
        return round(self.layers * self.numbers * self.positions(context)) * batch * BYTES[number_type]

    def weight_bytes(self, number_type: NumberType) -> float:
        return (self.parameters or 0) * BYTES[number_type]

    def variants(self) -> dict[str, Shape]:
        """The same model, had it been built in each other way."""
        if not self.holds_its_heads:
            whole = replace(self, window=0, uneven=tuple(each._replace(window=0) for each in self.uneven))
            return {"whole": whole, "window": replace(self, window=self.window or USUAL_WINDOW)}
        full = replace(self, key_value_heads=self.heads, window=0, uneven=())
        own = 1 < self.key_value_heads < self.heads
        groups = [count for count in range(2, self.heads) if self.heads % count == 0]
        grouped = self.key_value_heads if own else min(groups, key=lambda count: abs(4 * count - self.heads), default=0)
        return {
            "full": full,
            **({"grouped": replace(full, key_value_heads=grouped)} if grouped else {}),
            "single": replace(full, key_value_heads=1),
            "window": replace(self, window=self.window or USUAL_WINDOW, uneven=()),
        }


PUBLISHED = (
    Shape("GPT-2 XL", "Radford et al., 2019", 48, 25, 25, 64, 1_557_611_200, 1024),
    Shape("Llama 2 7B", "Touvron et al., 2023", 32, 32, 32, 128, 6_738_415_616, 4096),
    Shape("Falcon 7B", "Almazrouei et al., 2023", 32, 71, 1, 64, 6_921_720_704, 2048),
    Shape("Mistral 7B v0.1", "Jiang et al., 2023", 32, 32, 8, 128, 7_241_732_096, 32_768, 4096),
    Shape("Llama 3.1 8B", "Grattafiori et al., 2024", 32, 32, 8, 128, 8_030_261_248, 131_072),
    Shape("Llama 3.1 70B", "Grattafiori et al., 2024", 80, 64, 8, 128, 70_553_706_496, 131_072),
)


def shape_of(run: Run, name: str) -> Shape:
    model, traits, settings = run.checkpoint.model, run.checkpoint.traits, run.settings
    (layers, heads), parameters = traits.heads["self"], traits.parameters
    if isinstance(model, Transformer):
        width, parameters = model.config.head_width, sum(each.numel() for each in model.parameters())
    elif (added := run.path[0].step.record.keys_values) is not None:
        width = added.shape[-1]
    else:  # a saved run has only their size
        width = run.path[0].step.record.cache_bytes // (2 * layers * traits.key_value_heads * 4)
    limits = (settings.cache_window and settings.cache_window + settings.cache_sinks, traits.window)
    window = min(filter(None, limits), default=0)
    shape = Shape(name, "", layers, heads, traits.key_value_heads, width, parameters, traits.max_positions, window)
    caches = tuple(map(LayerCache, (size / 4 for size in traits.cache_bytes), traits.windows or [0] * layers))
    even = all(each == (shape.numbers, traits.window) for each in caches)
    return shape if even else replace(shape, uneven=caches)
