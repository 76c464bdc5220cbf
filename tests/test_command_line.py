import json
import os
import subprocess
import sys

import pytest

from engine.settings import SETTINGS
from mlpviz.cli import COMMANDS, main


@pytest.fixture
def mlpviz(capfd):
    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        return (status, *capfd.readouterr())

    return run


def in_new_process(*words, **environment):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    return subprocess.run(
        [sys.executable, *map(str, words)], env=bare | environment, capture_output=True, encoding="utf-8"
    )


@pytest.mark.parametrize(("source", "scores"), [("iris", {"accuracy"}), ("plane", {"r2", "rmse"})])
def test_train_prints_the_documented_json(mlpviz, source, scores):
    status, out, _ = mlpviz(
        "train", source, "--hidden", "4,3", "--batch", 8, "--epochs", 9, "--no-early-stop", "--json"
    )
    result = json.loads(out)
    assert (status, result["stop_epoch"], result["stop_reason"], result["layers"][1:3]) == (0, 9, "epochs", [4, 3])
    assert scores <= result["test"].keys()


def test_every_setting_is_a_flag(mlpviz):
    words = mlpviz("train", "--help")[1].replace(",", " ").split()
    assert {"--" + name.replace("_", "-") for name in SETTINGS} <= set(words)


def test_help_lists_every_command(mlpviz):
    assert all(f"\n  {name} " in mlpviz("--help")[1] for name in COMMANDS)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "absent.csv"], "absent.csv"),
        (["train", "irs"], "iris"),
        (["train", "iris", "--rate", "fast"], "Learning rate"),
        (["train", "iris", "--target", "height"], "no column"),
        (["train", "iris", "--noise", "1"], "does not apply"),
        (["train", "iris", "--output", "linear", "--loss", "cross-entropy"], "linear"),
        (["train", "iris", "--save", "run.csv"], ".mlpviz"),
        (["train", "iris", "--colour"], "--colour"),
        (["train", "plane", "--rate", "1000"], "diverged"),
        (["explain", "xor", "--sample", "9"], "1 to 4"),
    ],
)
def test_a_mistake_gives_one_plain_message(mlpviz, words, cause):
    status, _, error = mlpviz(*words)
    assert status != 0
    assert error.count("\n") == 1
    assert cause in error


def test_a_saved_run_resumes_from_the_command_line(mlpviz, tmp_path):
    mlpviz("train", "iris", "--epochs", 5, "--save", tmp_path / "run.mlpviz")
    resumed = mlpviz("train", tmp_path / "run.mlpviz", "--epochs", 12, "--json")[1]
    assert resumed == mlpviz("train", "iris", "--epochs", 12, "--json")[1]


def test_the_gradient_can_be_checked_first(mlpviz):
    assert json.loads(mlpviz("train", "iris", "--epochs", 1, "--check-gradients", "--json")[1])["gradient_check"][
        "passed"
    ]


def test_explain_follows_the_sample_and_the_notation(mlpviz):
    ng, marsland = (mlpviz("explain", "worked-example", "--notation", name)[1] for name in ("ng", "marsland"))
    assert all(number in text for number in ("0.5933", "0.7514", "0.2984", "0.3589") for text in (ng, marsland))
    assert (r"\Theta" in ng, r"\Theta" in marsland, "(-1)" in marsland) == (True, False, True)
    assert "Row 3 of XOR, sample 3 of 4" in mlpviz("explain", "xor", "--sample", 3)[1]


def test_python_and_training_load_no_qt():
    code = (
        "import sys, mlpviz.cli; mlpviz.train('xor'); mlpviz.cli.main(['train', 'and']); "
        "sys.exit('PySide6' in sys.modules)"
    )
    assert in_new_process("-c", code).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("environment", "advice"), [({}, "no display"), ({"QT_QPA_PLATFORM": "absent"}, "system library")]
)
def test_a_window_that_cannot_open_gives_advice_and_no_abort(environment, advice):
    done = in_new_process("-m", "mlpviz", **environment)
    assert done.returncode == 1
    assert advice in done.stderr


def test_a_picture_is_exported_without_a_display(mlpviz, tmp_path):
    mlpviz("train", "moons", "--save", tmp_path / "run.mlpviz")
    done = in_new_process("-m", "mlpviz", "export", tmp_path / "run.mlpviz", tmp_path / "chart.svg", "--view", "errors")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Best · epoch" in (tmp_path / "chart.svg").read_text("utf-8")
