import csv
import io
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.dataset import Column
from engine.data.reading import ImportOptions, Pasted, read_table
from engine.errors import UserError
from engine.export.tables import write_columns
from engine.prediction import predict, typed_row
from engine.project import capture, write_project
from engine.sources import Opened, open_source
from mlpviz.cli import main

FRUIT = "id,size,colour,weight,kind\n" + "".join(
    f"r{n},{'?' if n == 5 else n * 7 % 11},{['red', 'green', 'blue'][n % 3]},{n * 5 % 13}.5,"
    f"{['=plum', 'fig', 'pear'][n % 7 % 3]}\n"
    for n in range(40)
)


def trained(text, changes=(), **options):
    session = Opened(read_table(Pasted(text), ImportOptions(**options))).start(
        {"epochs": 3, "hidden": 3, **dict(changes)}
    )
    session.finish()
    return session


def written(predictions):
    predictions.write_csv(file := io.BytesIO())
    return list(csv.DictReader(io.StringIO(file.getvalue().decode(), newline="")))


@pytest.fixture(scope="module")
def fruit():
    return trained(FRUIT, {"output": "softmax"}).snapshot()


def test_the_training_file_gets_the_outputs_that_training_measured(fruit):
    predictions = predict(fruit, Pasted(FRUIT))
    assert predictions.probabilities[fruit.data.rows] == pytest.approx(fruit.results.outputs)
    assert predictions.values.tolist() == [predictions.classes[n] for n in predictions.probabilities.argmax(axis=1)]


def test_a_file_a_list_a_mapping_and_a_frame_agree(fruit):
    columns = {"Weight": [2.5, 1.0], "colour": ["RED ", None], "size": [3, None]}
    expected = predict(fruit, Pasted("weight;colour;size\n2,5;red;3\n1;;\n")).probabilities
    for source in ([[3, "red", 2.5], [np.nan, "", "1"]], columns, pl.DataFrame(columns)):
        assert predict(fruit, source).probabilities == pytest.approx(expected)
    assert predict(fruit, [3, "red", 2.5]).probabilities == pytest.approx(expected[:1])


@pytest.mark.parametrize(
    "source", [Pasted("size,colour,weight\n,pink,1\n2,red,1\n"), [[None, "pink", 1], [2, "red", 1]]]
)
def test_unseen_labels_and_gaps_are_reported(fruit, source):
    notes = " ".join(predict(fruit, source).notes)
    assert "not seen in training: “pink”" in notes
    assert "1 in “size”" in notes


def test_a_label_met_only_outside_the_training_rows_is_reported_too(fruit):
    lines = FRUIT.splitlines()
    row = 1 + int(fruit.data.rows[-1])
    lines[row] = lines[row].replace("red", "pink").replace("green", "pink").replace("blue", "pink")
    assert "“pink”" in predict(trained("\n".join(lines)).snapshot(), [[1, "pink", 1]]).notes[0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (Pasted("size,colour\n1,red\n"), "“weight”"),
        ({"size": [1], "colour": ["red"]}, "“weight”"),
        ({"size": [1, 2], "colour": ["red"], "weight": [1]}, "same number of rows"),
        ([[1, "red"]], "3 values"),
        ([[1, "red", 2], [1]], "3 values"),
        ([[1, "red", 2], ["big", "red", 2]], "“size” should be a number, not “big” .row 2"),
        ([[np.inf, "red", 2]], "not “inf”"),
        ([["1,500", "red", 2]], "comma of “1,500”"),
        (None, "3 values"),
    ],
)
def test_rows_that_do_not_fit_are_refused(fruit, source, message):
    with pytest.raises(UserError, match=message):
        predict(fruit, source)


def test_the_output_keeps_the_given_columns_and_writes_no_formula(fruit):
    rows = written(predict(fruit, Pasted("prediction,@note,size,colour,weight\nold,=1+1,-3,red,2\nold,007,1,red,2\n")))
    assert list(rows[0])[:7] == [
        "prediction (given)",
        "'@note",
        "size",
        "colour",
        "weight",
        "prediction",
        "probability: =plum",
    ]
    assert [(row["'@note"], row["size"]) for row in rows] == [("'=1+1", "-3"), ("007", "1")]


@given(st.lists(st.text(st.sampled_from('=+-@\t\r\n ,"1aé'), min_size=1), min_size=1, max_size=5))
def test_any_text_is_written_as_text(labels):
    write_columns([Column("text", "text", "ignore", np.arange(len(labels)), tuple(labels))], file := io.BytesIO())
    cells = [row[0] for row in csv.reader(io.StringIO(file.getvalue().decode(), newline=""))][1:]
    assert [cell.removeprefix("'") for cell in cells] == labels
    assert not any(cell[0] in "=@\t\r" or (cell[0] in "+-" and set(cell[1:]) - set("1,")) for cell in cells)


@pytest.mark.parametrize("output", ["logistic", "linear"])
def test_probabilities_are_shares_of_one_whatever_the_outputs(output):
    probabilities = predict(trained(FRUIT, {"output": output}).snapshot(), Pasted(FRUIT)).probabilities
    assert probabilities.min() >= 0
    assert probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("options", [{"target": ("size", "weight")}, {"task": "compression"}])
def test_several_outputs_come_in_their_own_units(options):
    shot = trained(FRUIT, **options).snapshot()
    predictions = predict(shot, Pasted(FRUIT))
    assert predictions.values[shot.data.rows] == pytest.approx(shot.data.encoder.in_own_units(shot.results.outputs))
    assert {"prediction: size", "prediction: weight"} <= written(predictions)[0].keys()


def test_a_row_that_overflows_gets_no_prediction():
    shot = open_source("moons").start({"precision": "single"}).snapshot()
    predictions = predict(shot, np.array([[1e200, 0], [0, 0]]))
    assert [bool(value) for value in predictions.values] == [False, True]
    assert "too large" in predictions.notes[0]


def test_a_series_is_predicted_row_by_row_and_past_its_end():
    lines = [f"2024-01-{day + 1:02},{day * 7 % 11}.5" for day in range(30)]
    changes = {"window": 3, "spacing": 2, "horizon": 2}
    shot = trained("\n".join(["day,sales", *lines]), changes, task="time-series").snapshot()
    predictions = predict(shot, Pasted("\n".join(["day,sales", *lines])))
    values = predictions.values
    assert np.isnan(values).tolist() == [True] * 6 + [False] * 26
    assert values[6:30] == pytest.approx(shot.data.encoder.in_own_units(shot.results.outputs)[:, 0])
    assert [(row["day"], row["steps ahead"]) for row in written(predictions)[-3:]] == [
        ("2024-01-30", ""),
        ("", "1"),
        ("", "2"),
    ]
    assert predict(shot, shot.dataset.targets[0].values[:28]).values[-2:] == pytest.approx(values[28:30])
    newest_first = predict(shot, Pasted("\n".join(["day,sales", *lines[::-1]]))).values
    assert newest_first == pytest.approx([*values[29::-1], *values[30:]], nan_ok=True)
    with pytest.raises(UserError, match="takes 5 values"):
        predict(shot, [1, 2, 3, 4])


def test_a_typed_row_is_traced_like_the_same_row_of_the_table():
    session = trained(FRUIT)
    shot = session.snapshot()
    texts = {column.name: column.cell(shot.data.rows[0]) for column in shot.dataset.columns}
    session.trace(None, typed_row(shot, texts))
    assert session.step.record.a[0][:, 0] == pytest.approx(shot.data.inputs[0])
    assert session.step.record.y[:, 0] == pytest.approx(shot.data.y[0])
    session.trace(None, typed_row(shot, {"size": "1,5", "kind": " "}))
    assert session.step.record.y is None
    assert [column.cell(0) for column in session.step.record.typed] == ["1.5", "", ""]


@pytest.mark.parametrize("texts", [{"size": "big"}, {"size": "1e999"}, {"colour": "pink"}, {"kind": "kiwi"}])
def test_a_bad_typed_value_is_named(fruit, texts):
    ((name, text),) = texts.items()
    with pytest.raises(UserError, match=f"“{name}”.*not “{text}”"):
        typed_row(fruit, texts)


def test_the_command_prints_csv_and_says_when_the_weights_are_not_the_result(tmp_path, capsys):
    session, project, rows = trained(FRUIT), tmp_path / "fruit.mlpviz", tmp_path / "rows.csv"
    session.rewind(0)
    write_project(capture(session), project)
    rows.write_text(FRUIT)
    assert main(["predict", str(project), str(rows)]) == 0
    printed = capsys.readouterr()
    assert list(csv.DictReader(io.StringIO(printed.out))) == written(predict(session.snapshot(), rows))
    assert "the initial weights" in printed.err
    code = "import sys; from mlpviz.cli import main; sys.exit(main(sys.argv[1:]) or 'PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, "predict", project, rows], check=True, capture_output=True)


def test_a_bare_number_among_percentages_is_read_alike_when_typed_and_its_reading_is_told():
    shot = trained("rate,y\n" + "".join(f"{3 * n + 1}%,{'ab'[n % 2]}\n" for n in range(20))).snapshot()
    assert [typed_row(shot, {"rate": text})[0].values[0] for text in ("30", "30%", "0.3")] == [0.3] * 3
    assert "read as fractions, 0.5 as 50%" in predict(shot, Pasted("rate,y\n0.9,a\n")).notes[0]
