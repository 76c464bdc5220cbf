import json

import numpy as np
import pytest

from engine import limits
from engine.data.reading import ImportOptions, Pasted, preview_table, read_table
from engine.data.roles import retarget
from engine.errors import UserError

ROWS = 40
random = np.random.default_rng(0)
A, B, C = random.normal(10, 2, (3, ROWS)).round(2)
CLASSES = random.choice(["oak", "elm"], ROWS)
MONTHS = [f"{2000 + month // 12}-{month % 12 + 1:02}" for month in range(ROWS)]


def pasted(columns, header=True):
    rows = [list(columns)] * header + list(zip(*columns.values(), strict=True))
    return Pasted("\n".join(",".join(map(str, row)) for row in rows))


def table(columns, header=True, **options):
    return read_table(pasted(columns, header), ImportOptions(**options))


def roles(dataset):
    return " ".join(column.role for column in dataset.columns)


@pytest.mark.parametrize(
    ("columns", "expected", "task"),
    [
        ({"a": A, "b": B}, "input target", "regression"),
        ({"a": A, "Label": CLASSES, "b": B}, "input target input", "classification"),
        ({"sex": CLASSES, "a": A, "b": B}, "input input target", "regression"),
        ({"a": A, "grade": np.arange(ROWS) % 3}, "input target", "classification"),
        ({"X1": A, "Y1": B, "Y2": C}, "input target target", "regression"),
        ({"month": MONTHS, "sold": A}, "ignore target", "time-series"),
        ({"month": MONTHS, "a": A, "b": B}, "ignore input target", "regression"),
        ({"n": range(ROWS), "a": A, "b": B}, "ignore input target", "regression"),
        ({"n": range(ROWS), "b": B}, "input target", "regression"),
        ({"TreeId": np.arange(ROWS) * 7, "a": A, "b": B}, "ignore input target", "regression"),
        (
            {"a": A, "b": B, "same": [1] * ROWS, "name": [f"t{a}" for a in range(ROWS)]},
            "input target ignore ignore",
            "regression",
        ),
        ({"a": A, "b": B, "remark": ["wet", "dry", "", "", ""] * 8}, "input target input", "regression"),
    ],
)
def test_proposals(columns, expected, task):
    dataset = table(columns)
    assert (roles(dataset), dataset.task) == (expected, task)


def test_without_names_sorted_classes_lead_and_serial_numbers_are_ids():
    assert roles(table({1: np.arange(ROWS) // 14, 2: A, 3: B}, header=False)) == "target input input"
    assert roles(table({1: random.integers(10**6, 10**7, ROWS), 2: A, 3: B}, header=False)) == "ignore input target"


def test_a_target_is_a_name_before_it_is_a_number():
    columns = {"a": A, "1": B, "c": C}
    assert roles(table(columns, target=("1",))) == "input target input"
    assert roles(table(columns, target=("3", "A"))) == "target input target"


def test_an_output_that_was_not_chosen_is_no_input():
    assert roles(table({"X1": A, "Y1": B, "Y2": C}, target=("Y1",))) == "input target ignore"


def test_compression_has_no_target():
    assert roles(table({"a": A, "b": B}, task="compression")) == "input input"


def test_the_resolved_options_are_json_and_read_the_same_table():
    first = table({"a": A, "kind": CLASSES})
    saved = json.loads(json.dumps(first.import_options))
    assert (saved["separator"], saved["header"], saved["target"]) == (",", True, ["kind"])
    assert table({"a": A, "kind": CLASSES}, **saved).import_options == saved


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"a": A, "code": (CLASSES == "oak") * 5, "kind": CLASSES}, "can be told from “code” alone"),
        ({"a": A, "inches": B * 2.54, "b": B}, "can be told from “inches” alone"),
        ({"a": [-200] * 3 + list(A[3:]), "b": B}, "-200 comes 3 times in “a”"),
        ({"a": ["", "", *A[2:]], "b": B}, "2 gaps will be filled with the mean"),
        ({"a": A, "kind": ["", *CLASSES[1:]]}, "1 row without a target will be left out of training (line 2)"),
        ({"a": A, "kind": [*CLASSES[1:], "ash"]}, "1 class has only one row"),
    ],
)
def test_what_needs_attention_is_noted(columns, note):
    (only,) = table(columns).notes
    assert note in only


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"a": A, "class": ["oak"] * ROWS}, {}, "a single class, “oak”"),
        ({"a": A, "b": [2.5] * ROWS}, {"target": ("b",), "task": "regression"}, "the same value in every row"),
        ({"a": [1] * ROWS, "b": B}, {}, "No column is left"),
        ({"a": A, "kind": CLASSES}, {"target": ("kind",), "task": "regression"}, "needs numbers"),
        ({"a": A, "b": B}, {"task": "classification"}, "too many to be classes"),
        ({"a": A, "b": B, "c": C}, {"target": ("b", "c"), "task": "time-series"}, "several targets"),
    ],
)
def test_what_cannot_be_trained_is_refused_but_still_previewed(columns, options, message):
    with pytest.raises(UserError, match=message):
        table(columns, **options)
    assert preview_table(pasted(columns), ImportOptions(**options)).dataset.rows == ROWS


def test_the_limit_counts_a_unit_for_each_label(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 5 * ROWS)
    with pytest.raises(UserError, match="“site” alone has 8 labels"):
        table({"site": list("abcdefgh") * 5, "b": B})


def test_retargeting_renews_the_notes():
    first = table({"id": range(ROWS), "a": ["?", *A[1:]], "kind": CLASSES})
    second = retarget(first, ["a"])
    assert (roles(second), second.task, second.import_options["target"]) == ("ignore target input", "regression", ["a"])
    assert second.notes == table({"id": range(ROWS), "a": ["?", *A[1:]], "kind": CLASSES}, target=("a",)).notes
    assert retarget(second, ["kind"]).notes == first.notes


def test_retargeting_to_a_time_series_and_back():
    series = retarget(table({"month": MONTHS, "a": A, "b": B}), [], "time-series")
    assert roles(series) == "ignore ignore target"
    assert roles(retarget(series, ["b"], "regression")) == "ignore input target"


def test_retargeting_checks_too():
    dataset = table({"a": A, "same": [1] * ROWS, "b": B})
    with pytest.raises(UserError, match="nothing to learn"):
        retarget(dataset, ["same"])
    with pytest.raises(UserError, match="no column “4”"):
        retarget(dataset, ["4"])
