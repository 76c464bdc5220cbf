from dataclasses import replace

import numpy as np
import pytest

from engine.data.reading import ImportOptions, Pasted, read_like, read_table
from engine.errors import UserError

ROWS = "7,1.5,North Bay,oak\n8,2.5,south,elm\n9,-200,south,oak\n10,4,North Bay,elm\n"


def model(text="id,Leaf width,site,kind\n" + ROWS, **options):
    """A table without its rows, which matching needs only for the scale of percentages."""
    dataset = read_table(Pasted(text), ImportOptions(**options))
    return replace(dataset, columns=tuple(replace(column, values=np.empty(0)) for column in dataset.columns))


def test_columns_match_by_name_in_any_order(cells):
    dataset = read_like(Pasted("SITE;note;leaf  width\nnorth  bay;007;2,5\n"), model())
    assert cells(dataset) == [["site", "note", "Leaf width"], ["North Bay", "007", "2.5"]]
    assert [column.role for column in dataset.columns] == ["input", "ignore", "input"]


@pytest.mark.parametrize("row", ["1,3.5,south,elm", "1,3.5,south", "1,3.5,south,", "3.5,south"])
def test_columns_match_by_position_without_a_header(row):
    dataset = read_like(Pasted(row), model())
    assert [(column.name, column.cell(0)) for column in dataset.inputs] == [("Leaf width", "3.5"), ("site", "south")]


def test_a_single_row_of_labels_is_not_a_header():
    like = model("sun,hot,no\nrain,hot,yes\nsun,mild,yes\nrain,mild,no\n")
    assert [column.cell(0) for column in read_like(Pasted("rain,mild"), like).inputs] == ["rain", "mild"]


def test_every_row_is_kept_and_unseen_labels_are_reported(cells):
    like = model(missing=("-200",))
    dataset = read_like(Pasted("site,Leaf width\neast,-200\nsouth,\nwest,\n"), like)
    assert cells(dataset)[1:] == [["east", ""], ["south", ""], ["west", ""]]
    assert dataset.columns[0].labels == (*like.columns[2].labels, "east", "west")
    assert "2 rows had a label not seen in training: “east” and “west”" in " ".join(dataset.notes)


def test_numbers_match_the_labels_of_a_category():
    like = model("grade,y\n1,5\n2,7\n1,6\n", kinds={"grade": "category"})
    assert read_like(Pasted("grade\n2.0\n1.0\n"), like).columns[0].values.tolist() == [1, 0]


def test_the_training_table_settles_the_decimal_mark():
    like = model("x;z;y\n1,5;1;5\n2,5;3;7\n")
    assert read_like(Pasted("x;z\n1,234;2\n"), like).columns[0].values.tolist() == [1.234]


def test_a_time_series_needs_its_target():
    like = model("month,sold\n2024-01,5\n2024-02,7\n2024-03,6\n")
    dataset = read_like(Pasted("sold,month\n8,2024-04\n"), like)
    assert [(column.kind, column.role) for column in dataset.columns] == [("number", "target"), ("date", "ignore")]
    with pytest.raises(UserError, match="no column “sold”"):
        read_like(Pasted("month,other\n2024-04,1\n"), like)


@pytest.mark.parametrize(
    ("text", "message"),
    [("site,kind\nsouth,oak\n", "no column “Leaf width”"), ("9,2,3,4,5\n5,1,1,2,7\n", "5 columns")],
)
def test_a_missing_column_is_named(text, message):
    with pytest.raises(UserError, match=message):
        read_like(Pasted(text), model())
