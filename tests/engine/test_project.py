import dataclasses
import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.reading import ImportOptions, Pasted, read_table
from engine.errors import UserError
from engine.files import write_atomically
from engine.prediction import predict
from engine.progress import Cancelled
from engine.project import capture, read_project, write_project
from engine.sources import Opened, open_source
from engine.training.learner import Learner

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.mlpviz"
SMALL = {"size": 40, "hidden": 3, "activation": "tanh", "batch": 5, "rate": 0.1, "epochs": 8, "optimiser": "descent"}


def reopened(session, folder):
    write_project(capture(session), folder / "work.mlpviz")
    return read_project(folder / "work.mlpviz")


def state_of(session):
    shot, step = session.snapshot(), session.cursor
    arrays = (shot.network.flat, shot.gradient, session.run.learner.optimiser.memory, shot.errors, shot.data.x)
    return (
        [array.tobytes() for array in arrays],
        (shot.settings, shot.position, shot.head, shot.stop, shot.diverged_in, shot.best_epoch),
        [(event.position, dict(event.settings), dict(event.weights)) for event in shot.events],
        step and (step.index, step.size, step.record.a[-1].tobytes(), step.record.update.weights.tobytes()),
        [
            (run.key, run.name, run.is_named, run.position, run.timeline.curves.errors.tobytes())
            for run in shot.kept_runs
        ],
    )


def train(session, samples):
    session.play()
    session.work(samples=samples)
    session.pause()


sizes = st.sampled_from(["unit", "phase", "sample", "batch"])
changes = st.sampled_from(
    [
        *({"optimiser": "adam"}, {"optimiser": "lbfgs"}, {"optimiser": "descent", "batch": 7}, {"rate": 1e6}),
        *({"hidden": 2}, {"seed": 4}, {"precision": "single"}, {"epochs": 2}, {"patience": 1}, {"l2": 0.5}),
    ]
)
moves = st.one_of(
    st.integers(1, 150).map(lambda n: lambda s: train(s, n)),
    sizes.map(lambda size: lambda s: s.forward(size)),
    sizes.map(lambda size: lambda s: s.back(size)),
    changes.map(lambda change: lambda s: s.change(change)),
    st.integers(0, 5).map(lambda epoch: lambda s: s.rewind(epoch)),
    st.integers(0, 8).map(lambda index: lambda s: s.edit_weight(index, 0.5)),
    st.integers(1, 3).map(lambda key: lambda s: s.restore(key)),
)


@given(st.lists(moves, min_size=2, max_size=10), st.lists(moves, max_size=4))
def test_a_reopened_session_is_the_same_and_goes_on_bit_for_bit(tmp_path_factory, before, after):
    session = open_source("moons").start(SMALL)
    for move in before:
        move(session)
    twin = reopened(session, tmp_path_factory.mktemp("saved"))
    assert state_of(twin) == state_of(session)
    for move in [*after, lambda s: s.finish(), lambda s: s.rewind(1)]:
        move(session)
        move(twin)
        assert state_of(twin) == state_of(session)


@pytest.mark.parametrize("name", ["xor", "seasons", "8-3-8", "worked-example", "digits"])
def test_each_kind_of_built_in_data_is_kept(tmp_path, name):
    session = open_source(name).start({"epochs": 2})
    session.finish()
    twin = reopened(session, tmp_path)
    assert state_of(twin) == state_of(session)
    assert (twin.dataset.builtin, twin.dataset.image) == (name, session.dataset.image)


def test_a_users_table_is_kept_whole(tmp_path):
    rows = [
        f'2024-01-{n + 1:02};"<b>{"é猫😀"[n % 3]}\n""";{"?" if n == 3 else f"{n},5"};id {n};{n % 2}' for n in range(20)
    ]
    dataset = read_table(Pasted("\n".join(["day;kind;size;id;y", *rows])), ImportOptions(missing=("-200",)))
    twin = reopened(Opened(dataset).start(), tmp_path).dataset
    assert (twin.name, twin.task, twin.notes) == (dataset.name, dataset.task, dataset.notes)
    assert twin.import_options == dataset.import_options
    assert twin.lines.tolist() == dataset.lines.tolist()
    np.testing.assert_equal([vars(column) for column in twin.columns], [vars(column) for column in dataset.columns])


def test_what_was_captured_does_not_change_as_training_goes_on(tmp_path):
    session = open_source("moons").start(SMALL)
    train(session, 60)
    project, then = capture(session), state_of(session)
    session.change({"rate": 0.01})
    session.finish()
    write_project(project, tmp_path / "work.mlpviz")
    assert state_of(read_project(tmp_path / "work.mlpviz")) == then


def test_the_saved_weights_and_scaling_win_over_a_processor_that_rounds_differently(tmp_path, monkeypatch):
    session = open_source("moons").start(SMALL)
    train(session, 60)
    session.forward("batch")
    write_project(capture(session), tmp_path / "work.mlpviz")
    update, fit = Learner.apply_gradient, sys.modules["engine.data.prepared"].fit_encoder

    def update_differently(learner, samples):
        update(learner, samples)
        learner.network.flat *= 1 + 1e-15

    def fit_differently(*arguments):
        encoder = fit(*arguments)
        return dataclasses.replace(encoder, inputs=tuple(dataclasses.replace(c, centre=9.0) for c in encoder.inputs))

    monkeypatch.setattr(Learner, "apply_gradient", update_differently)
    monkeypatch.setattr("engine.data.prepared.fit_encoder", fit_differently)
    twin = read_project(tmp_path / "work.mlpviz")
    assert twin.cursor.is_last
    assert state_of(twin)[0] == state_of(session)[0]
    assert twin.run.data.encoder == session.run.data.encoder


def test_a_file_of_version_1_still_opens():
    """If a new setting breaks this, add it to SETTINGS_ADDED_LATER. Never write the fixture again."""
    session = read_project(FIXTURE)
    shot = session.snapshot()
    assert (shot.network.sizes, shot.position, shot.settings.optimiser) == ((5, 3, 1), 82, "adam")
    assert (session.cursor.index, session.cursor.size) == (4, "phase")
    assert [(run.name, run.timeline.stop.reason) for run in shot.kept_runs] == [("First try", "epochs")]
    predictions = predict(shot, Pasted("size;colour;day\n2,5;red;2024-01-05\n?;blue;2024-01-20\n"))
    assert predictions.probabilities[:, 1] == pytest.approx([0.09736517391516139, 0.5487029085584447], abs=1e-12)
    # Replaying from the start must still lead to the saved weights.
    session.run.restore(session.run.timeline.checkpoints[0])
    session.run.advance(shot.position)
    assert session.run.network.flat == pytest.approx(shot.network.flat, abs=1e-9)
    session.restore(shot.kept_runs[0].key)
    assert session.snapshot().shows_result


def test_a_project_is_a_source_that_keeps_its_run_unless_the_target_changes():
    assert open_source(FIXTURE).start().run.position == 82
    assert open_source(FIXTURE, ImportOptions(target=("ripe",))).start().run.position == 82
    assert open_source(FIXTURE, ImportOptions(target=("size",))).session is None


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "work.mlpviz").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="the disk is full"):
        write_project(capture(read_project(FIXTURE)), path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]


def test_cancelling_leaves_the_earlier_file(tmp_path):
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    (path := tmp_path / "work.mlpviz").write_bytes(b"earlier")
    with pytest.raises(Cancelled):
        write_project(capture(read_project(FIXTURE)), path, cancel)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]
    with pytest.raises(Cancelled):
        read_project(FIXTURE, cancel)


def test_dying_in_mid_save_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "work.mlpviz").write_bytes(b"earlier")
    code = (
        "import os, sys; from engine.files import write_atomically\n"
        "with write_atomically(sys.argv[1]) as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == 9
    assert path.read_bytes() == b"earlier"


@pytest.mark.parametrize(("name", "cause"), [("absent/work.mlpviz", "there is no folder"), (".", "folder|permission")])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause), write_atomically(tmp_path / name):
        pass


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    with write_atomically(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_a_run_on_another_draw_is_kept_saved_and_restored_with_its_own_rows(tmp_path):
    session = open_source("moons").start(SMALL)
    session.finish()
    first = state_of(session)[0]
    session.change({"noise": 0.4, "size": 70, "draw": 3})
    session = reopened(session, tmp_path)
    session.restore(session.shelf.runs[0].key)
    assert (session.dataset.rows, state_of(session)[0]) == (40, first)
