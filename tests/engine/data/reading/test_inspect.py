import json

import pytest

from mlpviz.cli import main

TEXT = "id;密度;level;kind\n1;1,5;-200;oak\n2;2,5;4;elm\n3;?;8;oak\n"


def test_json(saved, capsys):
    assert main(["inspect", str(saved(TEXT)), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["rows"], summary["task"]) == (3, "classification")
    assert summary["columns"][1] == {"name": "密度", "kind": "number", "role": "input", "missing": 1, "mean": 2}
    assert summary["columns"][3] == {"name": "kind", "kind": "category", "role": "target", "missing": 0, "mean": None}


def test_flags_reach_the_reader(saved, capsys):
    flags = "--target 3 --task regression --missing -200 --separator semicolon --header --kind id=category"
    assert main(["inspect", str(saved(TEXT)), *flags.split(), "--role", "kind=ignore"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["3", "level", "number", "target", "1", "6"] in lines
    assert ["4", "kind", "category", "ignore", "0"] in lines
    assert ["1", "id", "category", "ignore", "0"] in lines


@pytest.mark.parametrize("flags", ["--task guessing", "--kind id", "--skip two", "--decimal x"])
def test_a_wrong_flag_gives_one_line(saved, capsys, flags):
    with pytest.raises(SystemExit):
        main(["inspect", str(saved(TEXT)), *flags.split()])
    assert capsys.readouterr().err.count("\n") == 1


def test_help_lists_the_options(capsys):
    with pytest.raises(SystemExit):
        main(["inspect", "--help"])
    assert "--kind COLUMN=KIND" in capsys.readouterr().out
