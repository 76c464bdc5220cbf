"""Names for the parts of a network. Layers count from 0, the inputs; units count from 0."""

from typing import NamedTuple

from engine.maths.network import Network


class Unit(NamedTuple):
    layer: int
    unit: int

    def exists_in(self, sizes: tuple[int, ...]) -> bool:
        return 0 <= self.layer < len(sizes) and 0 <= self.unit < sizes[self.layer]


class Weight(NamedTuple):
    """Into `unit` of `layer`, from the bias (source 0) or from unit `source − 1` of the layer before."""

    layer: int
    unit: int
    source: int

    def exists_in(self, sizes: tuple[int, ...]) -> bool:
        is_fed = self.layer > 0 and Unit(self.layer, self.unit).exists_in(sizes)
        return is_fed and 0 <= self.source <= sizes[self.layer - 1]

    def index_in(self, network: Network) -> int:
        return network.flat_index(self.layer - 1, self.unit, self.source)


Part = Unit | Weight
