import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from math import inf
from pathlib import Path

import pytest

from engine.data.builtin import builtin_dataset
from engine.data.prepared import prepare
from engine.errors import UserError
from engine.progress import Cancelled
from engine.settings.defaults import default_settings
from engine.sweep import Outcome, best_spread, plan_sweep, pool, run_sweep, spreads
from engine.training.session import Session
from mlpviz.cli import main

IRIS = builtin_dataset("iris")
QUICK = replace(default_settings(IRIS), epochs=40, patience=5)
ENDLESS = replace(QUICK, epochs=2_000_000, early_stop=False)


@pytest.fixture
def processes(monkeypatch):
    """Every process that the test's sweeps start. All must be gone when it ends."""
    started, launch = [], pool._launch

    def recorded():
        started.append(launch())
        return started[-1]

    monkeypatch.setattr(pool, "_launch", recorded)
    yield started
    assert started
    assert all(process.returncode is not None and process.stdout.closed for process in started)
    assert "mlpviz-sweep" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(("varied", "values"), [("hidden", ["none", "4,3"]), ("train_share", [30, 100])])
def test_each_outcome_is_that_of_the_same_run_in_a_session(processes, varied, values):
    plan, streamed = plan_sweep(IRIS, QUICK, varied, values, 2), []
    outcomes = run_sweep(IRIS, plan, report=streamed.append, processes=2)
    assert [each.settings for each in outcomes] == list(plan.runs)
    assert set(streamed) == set(outcomes)
    assert len({each.validation_error for each in outcomes}) == 4
    for outcome in outcomes:
        session = Session(IRIS, outcome.settings)
        session.finish()
        shown = session.snapshot()
        assert outcome.validation_error == shown.errors[1, shown.epoch]
        assert outcome.validation_score == shown.results.scores["validation"].accuracy
        assert (outcome.kept_epoch, outcome.stop_epoch) == (shown.epoch, shown.stop.epoch)


def test_every_run_has_the_same_validation_and_test_rows():
    prepared = [prepare(IRIS, each) for each in plan_sweep(IRIS, QUICK, "train_share", [20, 100], 2).runs]
    assert [data.count("training") for data in prepared] == [18, 90, 18, 90]
    assert len({tuple(data.rows[data.count("training") :]) for data in prepared}) == 1


def test_the_median_chooses_and_not_one_lucky_start():
    plan = plan_sweep(IRIS, QUICK, "l2", [0, 1, 2], 3)
    errors = [0.01, 0.3, 0.0, 0.9, 0.2, inf, 0.8, 0.4, inf]
    outcomes = [Outcome(run, "early", 9, 4, 0.1, error) for run, error in zip(plan.runs, errors, strict=True)]
    best = best_spread(spreads(plan, outcomes))
    assert (best.value, best.median, best.outcomes[0].settings.start) == (1, 0.3, 1)
    assert best_spread(spreads(plan, [])) is None


@pytest.mark.parametrize(
    ("varied", "values", "restarts", "words"),
    [
        ("hidden", ["two"], 3, "Hidden layers should be"),
        ("l2", [], 3, "from 1 to 20 values"),
        ("l2", [1], 0, "Random starts should be"),
        ("seed", [1], 3, "A sweep can vary"),
        ("rate", [0.1], 3, "has no effect"),
    ],
)
def test_a_plan_that_makes_no_sense_is_refused(varied, values, restarts, words):
    with pytest.raises(UserError, match=words):
        plan_sweep(IRIS, replace(QUICK, optimiser="lbfgs", update="batch"), varied, values, restarts)


def test_cancel_ends_runs_in_mid_course(processes):
    def cancel_once_training(share):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_sweep(IRIS, plan_sweep(IRIS, ENDLESS, "hidden", [2, 3], 2), cancel_once_training)


def test_a_process_that_dies_is_reported(processes):
    with pytest.raises(UserError, match="ended early"):
        run_sweep(IRIS, plan_sweep(IRIS, ENDLESS, "hidden", [2], 1), lambda _: processes[0].kill())


def test_a_process_ends_by_itself_when_its_parent_has_gone():
    with pool._launch() as process:
        for message in (IRIS, ENDLESS):
            pool.send(message, process.stdin)
        assert process.stdout.read(1)
        process.stdin.close()
        assert process.wait(30) == 0


def test_a_large_table_gets_fewer_processes(monkeypatch):
    monkeypatch.setattr(pool, "MEMORY_BYTES", 10_000)
    assert pool.affordable_processes(IRIS, QUICK) == 1


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "from engine.sources import open_source\n"
        "from engine.sweep import plan_sweep, run_sweep\n"
        "print('begun')\n"
        "session = open_source('iris').start({'epochs': 3})\n"
        "print(len(run_sweep(session.dataset, plan_sweep(session.dataset, session.settings, 'l2', [0, 1], 2))))\n"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(pool.__file__).parents[2])}
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, env=environment)
    assert (done.stdout.split(), done.stderr) == (["begun", "4"], "")


def test_the_command_names_a_run_that_train_repeats(capsys):
    flags = ["iris", "--epochs", "20", "--l2", "0.5", "--seed", "3"]
    assert main(["sweep", *flags, "--hidden", "1", "4,4", "--restarts", "3", "--json"]) == 0
    printed = capsys.readouterr().out
    found = json.loads(printed)
    assert [(each["value"], len(each["runs"])) for each in found["values"]] == [([1], 3), ([4, 4], 3)]
    assert "test" not in printed
    best = found["best"]
    main(["train", *flags, "--hidden", ",".join(map(str, best["value"])), "--start", str(best["start"]), "--json"])
    again = json.loads(capsys.readouterr().out)
    assert (again["validation"]["accuracy"], again["best_epoch"]) == (best["validation_accuracy"], best["kept_epoch"])


def test_the_command_shows_which_rates_diverge(capsys):
    assert main(["sweep", "plane", "--rate", "0.01", "50", "--restarts", "2", "--epochs", "10"]) == 0
    *_, sound, diverged, verdict = capsys.readouterr().out.splitlines()
    assert sound.split()[:2] == ["0.01", "2"]
    assert diverged.split() == ["50", "2", "diverged", "diverged", "diverged"]
    assert verdict.startswith("Lowest median: --rate 0.01.")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("iris --hidden 2 4 --l2 0 1", "one setting at a time"),
        ("xor --hidden 2 4", "validation rows"),
        ("iris --hidden 2 9000,9000 --epochs 1", "the limit is"),
    ],
)
def test_the_command_refuses_in_one_line(capsys, words, complaint):
    assert main(["sweep", *words.split()]) == 1
    printed = capsys.readouterr()
    assert complaint in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
