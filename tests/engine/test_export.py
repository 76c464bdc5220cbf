import csv
import io
import json
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest

from engine.data.features import FEATURES
from engine.data.reading import ImportOptions, read_like, read_table
from engine.data.series import windows
from engine.errors import UserError
from engine.export import export_model
from engine.prediction import predict
from engine.project import capture, read_project, write_project
from engine.sources import Opened
from mlpviz.cli import main

ODD_NAME = '"""\'\'\'\\\n__import__("os")._exit(3) # {0} 猫'


def table():
    rows = [["colour", "size", ODD_NAME, "day", "weight", "kind", "ripe"]]
    for n in range(45):
        colour, kind = ["red", "green", "blue", "?", "Red "][n % 5], ["plum", ODD_NAME, "fig"][n % 7 % 3]
        size, day = "NA" if n == 6 else f"{n * 7 % 11}.25", f"{n % 28 + 1:02}/{n // 28 + 1:02}/2024"
        rows.append([colour, size, "ab"[n % 4 > 1], day, f"{n * 5 % 13 - 4}.5", kind, str(n % 2)])
    return rows


def save(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def trained(path, changes=(), **options):
    base = {"epochs": 3, "hidden": (4, 3), "activation": "tanh", "rate": 0.01}
    session = Opened(read_table(path, ImportOptions(**options))).start(base | dict(changes))
    session.finish()
    return session


def run_script(snapshot, path, capsys):
    export_model(snapshot, script := path.with_name("model.py"))
    exec(compile(script.read_bytes(), script, "exec"), module := {"__name__": "model"})
    module["main"](str(path))
    return list(csv.reader(io.StringIO(capsys.readouterr().out, newline="")))


def check_script(snapshot, path, capsys):
    header, *rows = run_script(snapshot, path, capsys)
    own = predict(snapshot, path)
    assert header == [column.name for column in own.columns[-len(header) :]]
    if own.classes:
        assert [row.pop(0) for row in rows] == own.values.tolist()
    numbers = np.array([[float(cell or "nan") for cell in row] for row in rows])
    expected = own.probabilities if own.classes else own.values.reshape(len(rows), -1)
    np.testing.assert_allclose(numbers, expected, atol=1e-5 if snapshot.network.dtype == np.float32 else 1e-10)


ONLY_TWO = {"colour": "ignore", ODD_NAME: "ignore", "day": "ignore", "kind": "ignore"}
CASES = {
    "softmax": (
        {"output": "softmax", "activation": ("relu", "linear")},
        {"target": ("kind",), "roles": {"day": "input"}},
    ),
    "one-vs-all": ({"output": "logistic", "activation": "logistic", "beta": 1.7}, {"target": ("kind",)}),
    "linear classes": ({"output": "linear", "hidden": (), "scaling": "range"}, {"target": ("kind",)}),
    "two classes": ({"output": "logistic", "precision": "single"}, {"target": ("ripe",)}),
    "features": ({"features": tuple(FEATURES)}, {"target": ("ripe",), "roles": ONLY_TWO}),
    "labels only": ({}, {"target": ("ripe",), "roles": {"size": "ignore", "weight": "ignore", "day": "ignore"}}),
    "regression": ({"output": "logistic"}, {"target": ("weight",), "task": "regression", "missing": ("3.25",)}),
    "two targets": ({}, {"target": ("size", "weight")}),
    "compression": ({}, {"task": "compression"}),
    "series": ({"window": 3, "spacing": 2, "horizon": 2}, {"target": ("size",), "task": "time-series"}),
}


@pytest.fixture(scope="module", params=CASES)
def case(request, tmp_path_factory):
    folder, (changes, options) = tmp_path_factory.mktemp("export"), CASES[request.param]
    header, *rows = table()
    rows[2][0] = "pink"
    new = save(folder / "new.csv", [row[::-1] for row in (header, *rows[::-1])])
    return trained(save(folder / "old.csv", table()), changes, **options).snapshot(), new


def test_the_script_gives_the_programs_predictions(case, capsys):
    check_script(*case, capsys)


def test_the_onnx_model_gives_the_programs_predictions(case):
    shot, path = case
    export_model(shot, saved := path.with_name("model.onnx"))
    onnx.checker.check_model(saved, full_check=True)
    model, rows = onnxruntime.InferenceSession(saved), read_like(path, shot.dataset)
    own = predict(shot, path)
    expected = own.values
    if shot.dataset.task == "time-series":
        rows, expected = windows(rows, shot.settings), expected[:-2][::-1][6:]
    columns = {column.name: column for column in rows.columns}
    names = {key: json.loads(value) for key, value in model.get_modelmeta().custom_metadata_map.items()}
    given = {
        "numbers": np.array([columns[name].values for name in names["numbers"]]).T,
        "categories": np.array([list(map(columns[name].cell, range(rows.rows))) for name in names["categories"]]).T,
    }
    results = model.run(None, {each.name: given[each.name] for each in model.get_inputs()})
    if own.classes:
        assert results[0].tolist() == expected.tolist()
        expected = own.probabilities
    np.testing.assert_allclose(results[-1], expected.reshape(rows.rows, -1), atol=1e-5)


PLAIN = [["größe", "farbe", "y"], *([f"{n * 7 % 11}.5", ["rot", "grün"][n % 3 > 0], "ab"[n % 2]] for n in range(20))]
COMMAS = [[cell.replace(".", ",") for cell in row] for row in PLAIN]


@pytest.mark.parametrize(
    "saved",
    [
        (COMMAS, ";", "cp1252"),
        (PLAIN, "\t", "utf-16"),
        (PLAIN, " ", "utf-8-sig"),
        ([["# size", "colour", "class", "and more"], ["# in cm"], *PLAIN[1:]], ",", "utf-8"),
        ([PLAIN[0], ["(cm)", "(name)", "(name)"], *PLAIN[1:]], ",", "utf-8"),
        ([["Fruit of 2024"], [], *PLAIN, [], ["Source: the orchard"]], ",", "utf-8"),
        ([PLAIN[0], *([f"$1,00{row[0]}", *row[1:]] for row in PLAIN[1:] if len(row[0]) == 3)], ",", "utf-8"),
    ],
)
def test_the_script_reads_files_like_the_one_trained_on(tmp_path, capsys, saved):
    path = save(tmp_path / "rows.csv", *saved)
    check_script(trained(path).snapshot(), path, capsys)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("größe,y\n1,a\n", "does not have the columns.*'farbe'"),
        ("größe,farbe\nbig,rot\n", "'big' .line 2. cannot be read as a number"),
        ("größe,farbe\n1,5,rot\n", "Line 2 has 3 cells"),
        ("größe,farbe\n", "no rows"),
        ("PK\x03\x04", "Save the table as CSV"),
    ],
)
def test_the_script_says_what_it_cannot_read(tmp_path, capsys, contents, message):
    shot = trained(save(tmp_path / "old.csv", PLAIN)).snapshot()
    (new := tmp_path / "new.csv").write_text(contents, "utf-8")
    with pytest.raises(SystemExit, match=message):
        run_script(shot, new, capsys)


def test_the_command_exports_a_script_that_stands_alone_and_the_history(tmp_path, capsys):
    session, project = trained(rows := save(tmp_path / "rows.csv", PLAIN)), str(tmp_path / "work.mlpviz")
    write_project(capture(session), project)
    assert [main(["export", project, str(tmp_path / name)]) for name in ("net.py", "log.CSV", "net.doc")] == [0, 0, 1]
    assert ".onnx" in capsys.readouterr().err
    history = np.loadtxt(tmp_path / "log.CSV", delimiter=",", skiprows=1)
    assert history.T.tolist() == [[0, 1, 2, 3], *session.snapshot().errors.tolist()]
    blocked = (
        "import runpy, sys; sys.modules.update(engine=None, mlpviz=None, polars=None, scipy=None); sys.argv.pop(0)"
    )
    command = [sys.executable, "-c", f"{blocked}; runpy.run_path('net.py', run_name='__main__')", "net.py", rows]
    lines = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout.splitlines()
    assert [line[0] for line in lines[1:]] == predict(session.snapshot(), rows).values.tolist()


def test_without_onnx_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.delitem(sys.modules, "engine.export.onnx_model", raising=False)
    with pytest.raises(UserError, match="pip install onnx"):
        export_model(trained(save(tmp_path / "rows.csv", PLAIN)).snapshot(), tmp_path / "model.onnx")
    assert [each.name for each in tmp_path.iterdir()] == ["rows.csv"]


def measured(unit, scale=1):
    return [["x", "y"], *([f"{(n * 7 % 19 + 1) * scale:g}{unit}", "ab"[n % 2]] for n in range(20))]


@pytest.mark.parametrize(
    ("old", "new", "meant"),
    [
        (measured("%"), ["12%", "0.05"], [0.12, 0.05]),
        (measured("%"), ["12%", "5"], [0.12, 0.05]),
        (measured("%"), ["12", "5"], [0.12, 0.05]),
        (measured(""), ["12%", "5%"], [12, 5]),
        (measured("", 0.01), ["12%", "5%"], [0.12, 0.05]),
        (measured("%"), ["(%)", "0.9", "0.5"], [0.009, 0.005]),
        ([measured("")[0], ["%", ""], *measured("")[1:]], ["12%", "5%"], [12, 5]),
        (measured(" yrs"), ["12 years", "5"], [12, 5]),
        (measured(" USD"), ["$ (4.00)", "$ -"], [-4, 0]),
    ],
)
def test_new_rows_are_put_on_the_scale_that_was_trained_on(tmp_path, capsys, old, new, meant):
    write_project(capture(trained(save(tmp_path / "old.csv", old))), tmp_path / "work.mlpviz")
    shot = read_project(tmp_path / "work.mlpviz").snapshot()
    path = save(tmp_path / "new.csv", [["x", "y"], *([cell, "" if cell == "(%)" else "a"] for cell in new)])
    assert predict(shot, path).columns[0].values.tolist() == meant
    check_script(shot, path, capsys)


def test_another_unit_is_refused_and_a_far_out_number_is_pointed_out(tmp_path, capsys):
    shot = trained(save(tmp_path / "old.csv", measured(" kg"))).snapshot()
    grams = save(tmp_path / "grams.csv", measured(" g", 1000))
    with pytest.raises(UserError, match="in “g”, but the network was trained on “kg”"):
        predict(shot, grams)
    with pytest.raises(SystemExit, match="Convert them to kg"):
        run_script(shot, grams, capsys)
    assert "5000 in “x” (trained on 1 to 19)" in predict(shot, {"x": [5000, 3]}).notes[0]
    assert predict(shot, {"x": [25]}).notes == ()


def test_the_script_skips_a_row_of_totals(tmp_path, capsys):
    rows = [row[::-1] for row in measured(".5")]
    check_script(
        trained(path := save(tmp_path / "rows.csv", [*rows, ["Total", "200"]]), target=("y",)).snapshot(), path, capsys
    )


@pytest.mark.parametrize("suffix", [".csv", ".py", ".mat", ".npz"])
def test_the_command_replaces_an_earlier_export_but_not_the_users_own_file(tmp_path, capsys, suffix):
    own, project = save(tmp_path / f"own{suffix}", PLAIN), str(tmp_path / "work.mlpviz")
    write_project(capture(trained(own)), project)
    before, out = own.read_bytes(), tmp_path / f"out{suffix}"
    assert [main(["export", project, str(path)]) for path in (out, out, own)] == [0, 0, 1]
    assert "not an earlier export" in capsys.readouterr().err
    assert own.read_bytes() == before


def under_units(unit):
    header, *rows = measured("")
    return [header, [unit, ""], *rows]


@pytest.mark.parametrize("old", [under_units("(kg)"), measured(" kg")])
@pytest.mark.parametrize("new", [under_units("lb"), measured(" lbs")])
def test_a_row_of_units_counts_like_units_in_the_cells(tmp_path, capsys, old, new):
    shot, path = trained(save(tmp_path / "old.csv", old)).snapshot(), save(tmp_path / "new.csv", new)
    with pytest.raises(UserError, match="in “lb”, but the network was trained on “kg”"):
        predict(shot, path)
    with pytest.raises(SystemExit, match="Convert them to kg"):
        run_script(shot, path, capsys)


def test_commas_between_new_cells_mean_decimal_points_whatever_was_trained_on(tmp_path, capsys):
    shot = trained(save(tmp_path / "old.csv", COMMAS, ";")).snapshot()
    path = save(tmp_path / "new.csv", [PLAIN[0], ["2.500", "rot", "a"], ["1.125", "rot", "b"]])
    assert predict(shot, path).columns[0].values.tolist() == [2.5, 1.125]
    check_script(shot, path, capsys)
