"""mlpviz from Python. Nothing here loads Qt until `show` is called."""

from engine.errors import UserError
from engine.maths.gradient_check import check_gradients
from engine.maths.marking import check_my_gradients
from engine.maths.network import Network
from mlpviz.api import load, open_project, show, table, train
from mlpviz.result import Result

__all__ = [
    "Network",
    "Result",
    "UserError",
    "check_gradients",
    "check_my_gradients",
    "load",
    "open_project",
    "show",
    "table",
    "train",
]
