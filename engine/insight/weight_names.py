"""Names for layers, units and weights that read the same in either notation."""

from engine.data.encoding import Encoder


def layer_name(sizes: tuple[int, ...], layer: int) -> str:
    if layer in (0, len(sizes) - 1):
        return "Output" if layer else "Input"
    return "Hidden" if len(sizes) == 3 else f"Hidden {layer}"


def short_unit_name(encoder: Encoder, sizes: tuple[int, ...], layer: int, unit: int) -> str:
    """For where the layer is already known."""
    if layer in (0, len(sizes) - 1):
        return (encoder.output_names if layer else encoder.input_names)[unit]
    return str(unit + 1)


def unit_name(encoder: Encoder, sizes: tuple[int, ...], layer: int, unit: int) -> str:
    """A hidden unit goes by its layer and its number: hidden 2.3 is the third of the second hidden layer."""
    name = short_unit_name(encoder, sizes, layer, unit)
    if layer in (0, len(sizes) - 1):
        return name
    return f"hidden {name}" if len(sizes) == 3 else f"hidden {layer}.{name}"


def weight_name(encoder: Encoder, sizes: tuple[int, ...], index: int) -> str:
    """For a place in the flat array."""
    layer = 0
    while index >= (count := sizes[layer + 1] * (1 + sizes[layer])):
        layer, index = layer + 1, index - count
    row, column = divmod(index, 1 + sizes[layer])
    source = unit_name(encoder, sizes, layer, column - 1) if column else "bias"
    return f"{source} → {unit_name(encoder, sizes, layer + 1, row)}"
