"""The Data tab: every sample, with what the network makes of it."""

from mlpviz.views.data_table.tab import DataTable

__all__ = ["DataTable"]
