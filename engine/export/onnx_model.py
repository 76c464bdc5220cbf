"""The model as an ONNX graph, from the table's own values to a prediction in its own terms."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from engine.data.encoding import CategoryCode, Encoder, NumberCode
from engine.maths.network import Network
from engine.training.snapshot import Snapshot

_DOUBLE, _STRING = TensorProto.DOUBLE, TensorProto.STRING
_ML = "ai.onnx.ml"


class _Graph:
    """Values are known by generated names, so no name of the user's can clash with one."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def apply(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, values: ArrayLike, dtype: DTypeLike = np.float64) -> str:
        self.constants.append(numpy_helper.from_array(np.array(values, dtype), f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def columns(self, matrix: str, places: Sequence[int]) -> str:
        return self.apply("Gather", matrix, self.constant(places, np.int64), axis=1)


def onnx_model(snapshot: Snapshot) -> ModelProto:
    graph, encoder = _Graph(), snapshot.data.encoder
    numbers = [code for code in encoder.inputs if isinstance(code, NumberCode)]
    categories = [code for code in encoder.inputs if isinstance(code, CategoryCode)]
    outputs = _forward(graph, _encode(graph, encoder, numbers, categories), snapshot.network)
    if encoder.classes:
        _classify(graph, outputs, encoder)
        results = [("prediction", _STRING, ["rows"]), ("probabilities", _DOUBLE, ["rows", len(encoder.classes)])]
    else:
        _unscale(graph, outputs, encoder)
        results = [("prediction", _DOUBLE, ["rows", len(encoder.output_names)])]
    given = [("numbers", _DOUBLE, len(numbers)), ("categories", _STRING, len(categories))]
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "mlpviz",
            [helper.make_tensor_value_info(name, kind, ["rows", count]) for name, kind, count in given if count],
            [helper.make_tensor_value_info(name, kind, shape) for name, kind, shape in results],  # type: ignore[arg-type]
            graph.constants,
        ),
        producer_name="mlpviz",
        # Old enough for the runtimes that people have installed.
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), *([helper.make_opsetid(_ML, 2)] if categories else [])],
    )
    names = {
        "numbers": [code.column for code in numbers],
        "categories": [code.column for code in categories],
        "classes" if encoder.classes else "targets": encoder.classes or encoder.output_names,
    }
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})
    return model


def _encode(graph: _Graph, encoder: Encoder, numbers: list[NumberCode], categories: list[CategoryCode]) -> str:
    parts = []
    if numbers:
        fill, centre, spread = map(graph.constant, np.array([(c.fill, c.centre, c.spread) for c in numbers]).T)
        filled = graph.apply("Where", graph.apply("IsNaN", "numbers"), fill, "numbers")
        parts.append(graph.apply("Div", graph.apply("Sub", filled, centre), spread))
    for place, code in enumerate(categories):
        units = {"": code.labels.index(code.fill)} | {label: unit for unit, label in enumerate(code.labels)}
        unit = graph.apply(
            "LabelEncoder",
            graph.columns("categories", [place]),
            domain=_ML,
            keys_strings=list(units),
            values_int64s=list(units.values()),
            default_int64=-1,
        )
        is_lit = graph.apply("Equal", unit, graph.constant(range(len(code.labels)), np.int64))
        parts.append(graph.apply("Cast", is_lit, to=_DOUBLE))
    inputs = graph.apply("Concat", *parts, axis=1)
    if numbers and categories:
        # The numbers came first; put every unit back in the order of the columns.
        order = {code.column: place for place, code in enumerate(encoder.inputs)}
        owners = [order[code.column] for codes in (numbers, categories) for code in codes for _ in code.names]
        inputs = graph.columns(inputs, np.argsort(owners, kind="stable").tolist())
    if encoder.features:
        x1, x2 = graph.columns(inputs, [0]), graph.columns(inputs, [1])
        inputs = graph.apply("Concat", *(_feature(graph, key, x1, x2) for key in encoder.features), axis=1)
    return inputs


def _feature(graph: _Graph, key: str, x1: str, x2: str) -> str:
    if key in ("sin1", "sin2"):
        return graph.apply("Sin", graph.apply("Mul", x1 if key == "sin1" else x2, graph.constant(np.pi)))
    factors = {"x1": [x1], "x2": [x2], "x1^2": [x1, x1], "x2^2": [x2, x2], "x1*x2": [x1, x2]}[key]
    return graph.apply("Mul", *factors) if len(factors) > 1 else factors[0]


def _forward(graph: _Graph, a: str, network: Network) -> str:
    dtype = np.dtype(network.dtype)
    a = graph.apply("Cast", a, to=helper.np_dtype_to_tensor_dtype(dtype))
    for theta, activation in zip(network.weights, (*network.hidden, network.output), strict=True):
        a = graph.apply("Gemm", a, graph.constant(theta[:, 1:], dtype), graph.constant(theta[:, 0], dtype), transB=1)
        if activation == "logistic" and network.beta != 1:
            a = graph.apply("Mul", a, graph.constant(network.beta, dtype))
        operators = {"logistic": "Sigmoid", "tanh": "Tanh", "relu": "Relu", "softmax": "Softmax", "linear": "Identity"}
        a = graph.apply(operators[activation], a)
    return graph.apply("Cast", a, to=_DOUBLE)


def _classify(graph: _Graph, outputs: str, encoder: Encoder) -> None:
    is_single = len(encoder.output_names) == 1
    if is_single:
        outputs = graph.apply("Concat", graph.apply("Sub", graph.constant(1), outputs), outputs, axis=1)
    # On a single unit, exactly a half counts as the second class.
    best = graph.apply("ArgMax", outputs, axis=1, keepdims=0, select_last_index=int(is_single))
    graph.apply("Gather", graph.constant(encoder.classes, object), best, output="prediction")
    scores = graph.apply("Max", outputs, graph.constant(1e-300))
    total = graph.apply("ReduceSum", scores, graph.constant([1], np.int64))
    graph.apply("Div", scores, total, output="probabilities")


def _unscale(graph: _Graph, outputs: str, encoder: Encoder) -> None:
    scales = [(c.centre, c.spread) if isinstance(c, NumberCode) else (0, 1) for c in encoder.targets for _ in c.names]
    centres, spreads = map(graph.constant, np.array(scales).T)
    graph.apply("Add", graph.apply("Mul", outputs, spreads), centres, output="prediction")
