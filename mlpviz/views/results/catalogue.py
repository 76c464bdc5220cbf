"""Which views there are, and which of them suit a table."""

from importlib import import_module
from typing import NamedTuple

from engine.insight.pixels import image_shape
from engine.insight.planes import whole_plane
from engine.training.snapshot import Snapshot
from mlpviz.views.results.canvas import Canvas


class Listing(NamedTuple):
    title: str
    # The module and class, which are imported when the view is first opened.
    source: str
    tip: str


VIEWS = {
    "boundary": Listing("Boundary", "boundary.BoundaryView", "What the network answers all over a plane of inputs."),
    "curve": Listing("Curve", "curve.CurveView", "The fitted curve, and each hidden unit's part in it."),
    "forecast": Listing("Forecast", "forecast.ForecastView", "The forecast over the series."),
    "rebuilt": Listing("Rebuilt", "rebuilt.RebuiltView", "Inputs beside what the network rebuilds from its code."),
    "code": Listing("Code", "code.CodeView", "Where the narrowest hidden layer puts each sample."),
    "confusion": Listing("Confusion", "confusion.ConfusionView", "Which classes are taken for which."),
    "fit": Listing("Fit", "fit.FitView", "Predicted against actual values."),
    "residuals": Listing("Residuals", "fit.ResidualsView", "What the predictions miss by."),
    "pictures": Listing("Pictures", "pictures.PicturesView", "The samples as pictures, with the network's answers."),
    "units": Listing("Units", "units.UnitsView", "Each first-layer unit's weights as a picture."),
    "weights": Listing("Weights", "weights.WeightsView", "The weights of each layer as a matrix."),
    "history": Listing("History", "history.HistoryView", "Each weight over the epochs."),
    "gradients": Listing("Gradients", "history.GradientsView", "The size of each layer's gradient over the epochs."),
    "landscape": Listing(
        "Error surface", "landscape.LandscapeView", "The error over two weights, with the path of training."
    ),
}


def make_view(key: str) -> Canvas:
    module, name = VIEWS[key].source.split(".")
    view: Canvas = getattr(import_module(f"{__package__}.{module}"), name)()
    return view


def suited_views(snapshot: Snapshot) -> dict[str, str]:
    """Keys and titles, with the view that shows the task best first."""
    data, sizes = snapshot.data, snapshot.network.sizes
    task, plane, is_image = data.table.task, whole_plane(data), image_shape(data) is not None
    answers = {
        "classification": ["confusion"],
        "regression": ["fit", "residuals"],
        "time-series": ["forecast", "fit", "residuals"],
        "compression": ["rebuilt"],
    }[task]
    code = ["code"] if len(sizes) > 2 else []
    pictures = [] if not is_image else ["units"] if task == "compression" else ["pictures", "units"]
    cut = ["curve"] if plane and len(plane.spans) == 1 else ["boundary"] if plane or sizes[0] > 1 else []
    if task == "compression":
        keys = [*answers, *code, *pictures, "weights"]
    elif len(data.rows) == 1:
        keys = ["weights", *cut, *answers]
    elif is_image:
        keys = [*pictures, *answers, *cut, "weights", *code]
    else:
        keys = [*(cut + answers if plane and task != "time-series" else answers + cut), "weights", *code]
    titles = {key: VIEWS[key].title for key in (*keys, "history", "gradients", "landscape")}
    if "boundary" in titles and not (plane and data.encoder.classes):
        titles["boundary"] = "Surface" if plane else "Slice"
    if "code" in titles and task != "compression":
        titles["code"] = "Hidden"
    return titles
