"""The views of what the network has learned, and the panel of tabs that holds them."""

from mlpviz.views.results.panel import ResultsPanel

__all__ = ["ResultsPanel"]
