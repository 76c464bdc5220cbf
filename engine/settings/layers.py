"""The changes of settings that add, remove and alter hidden layers. `index` counts the hidden layers from 0."""

from engine import limits
from engine.errors import UserError
from engine.settings.declaration import Settings

Layers = list[tuple[int, str]]
UNITS_OF_A_FIRST_LAYER = 4


def with_units(settings: Settings, index: int, more: int) -> dict[str, object]:
    """A layer that loses its last unit goes."""
    layers = [(units + more * (place == index), g) for place, (units, g) in enumerate(_layers(settings))]
    return _changes([layer for layer in layers if layer[0] > 0])


def with_activation(settings: Settings, index: int, activation: str) -> dict[str, object]:
    return _changes(
        [(units, activation if place == index else g) for place, (units, g) in enumerate(_layers(settings))]
    )


def with_layer(settings: Settings, index: int | None = None) -> dict[str, object]:
    """A new layer like the one before it; by default the last."""
    layers = _layers(settings)
    if len(layers) == limits.HIDDEN_LAYERS:
        raise UserError(f"A network can have {limits.HIDDEN_LAYERS} hidden layers at most.")
    index = len(layers) if index is None else min(index, len(layers))
    layers.insert(index, layers[index - 1] if layers else (UNITS_OF_A_FIRST_LAYER, settings.activation[0]))
    return _changes(layers)


def without_layer(settings: Settings, index: int | None = None) -> dict[str, object]:
    layers = _layers(settings)
    return _changes(layers[:-1] if index is None else layers[:index] + layers[index + 1 :])


def _layers(settings: Settings) -> Layers:
    return list(zip(settings.hidden, settings.layer_activations, strict=True))


def _changes(layers: Layers) -> dict[str, object]:
    return (
        {"hidden": [units for units, _ in layers], "activation": [g for _, g in layers]} if layers else {"hidden": ()}
    )
