"""The model as a script that needs only NumPy: standalone.py, with the model written into it."""

from importlib.resources import files
from pprint import pformat

from engine.data.encoding import Code, NumberCode
from engine.data.reading import spelling
from engine.data.series import lags
from engine.export.tables import FORMULA
from engine.prediction import number_ranges, prediction_names
from engine.training.snapshot import Snapshot


def script_text(snapshot: Snapshot) -> str:
    template = files("engine.export").joinpath("standalone.py").read_text("utf-8")
    before, _, after = template.partition('MODEL: dict[str, Any] = {}\nWEIGHTS = ""\n')
    # Users' names appear only as string literals made by repr, so none of them can become code.
    model = pformat(_model(snapshot), width=120, compact=True, sort_dicts=False)
    weights = "\n\n".join(
        "\n".join(" ".join(map(repr, row)) for row in matrix.tolist()) for matrix in snapshot.network.weights
    )
    return f'{before}MODEL: dict[str, Any] = {model}\nWEIGHTS = """\n{weights}\n"""\n{after}'


def _model(snapshot: Snapshot) -> dict[str, object]:
    dataset, encoder, network = snapshot.dataset, snapshot.data.encoder, snapshot.network
    options = dataset.import_options
    targets = [code for code in encoder.targets for _ in code.names]
    return {
        "columns": [{"name": c.name, "kind": c.kind, "role": c.role} for c in dataset.columns],
        "ranges": number_ranges(dataset),
        "units": {c.name: c.unit for c in dataset.columns if c.unit},
        "inputs": [_code(code) for code in encoder.inputs],
        "features": list(encoder.features),
        "lags": lags(snapshot.settings) if dataset.task == "time-series" else [],
        "activations": [*network.hidden, network.output],
        "beta": float(network.beta),
        "classes": list(encoder.classes),
        "output_centres": [code.centre if isinstance(code, NumberCode) else 0.0 for code in targets],
        "output_spreads": [code.spread if isinstance(code, NumberCode) else 1.0 for code in targets],
        "output_names": list(prediction_names(encoder)),
        "file": {
            "encoding": options.get("encoding") or "cp1252",
            "separator": options.get("separator") or ",",
            "decimal": options.get("decimal") or ".",
            "has_header": options.get("header") is not False,
            "day_first": options.get("dates") != "month-first",
            "markers": list(options.get("missing") or ()),
            "label_gaps": sorted((spelling.GAPS | spelling.DASHES) - set(options.get("keep") or ())),
            "number_gaps": sorted(spelling.NUMBER_GAPS),
        },
        "patterns": {
            ".": spelling.number_pattern("."),
            ",": spelling.number_pattern(","),
            "currency": spelling.CURRENCY,
            "unit": spelling.UNIT,
            "same_units": spelling.SAME_UNITS,
            "accounting": spelling.ACCOUNTING,
            "declared_unit": spelling.DECLARED_UNIT,
            "total": spelling.TOTAL,
            "comment": spelling.COMMENT,
            "formula": FORMULA,
        },
    }


def _code(code: Code) -> dict[str, object]:
    if isinstance(code, NumberCode):
        return {"column": code.column, "fill": code.fill, "centre": code.centre, "spread": code.spread}
    return {"column": code.column, "fill": code.fill, "labels": list(code.labels)}
