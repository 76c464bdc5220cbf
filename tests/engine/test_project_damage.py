import hashlib
import io
import json
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.export.script import script_text
from engine.project import capture, read_project, write_project

WHOLE = (Path(__file__).parents[1] / "fixtures" / "version-1.mlpviz").read_bytes()
with zipfile.ZipFile(io.BytesIO(WHOLE)) as archive:
    MEMBERS = {name: archive.read(name) for name in archive.namelist()}
ODD_VALUES = [None, True, False, -1, 0, 1, 2, 3, 7, 18, 10**6, 10**30, 0.5, 1e308, float("nan"), "", "x", [], [1], {}]
ODD_VALUES += ["lbfgs", "batch", "linear", "target", "ignore", "text", "date", "time-series", "compression", "xor"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("damage") / "work.mlpviz"


def write(path, changed, fix_checksums=True):
    members = MEMBERS | changed
    if fix_checksums:
        lines = [f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in members.items()]
        members["SHA256SUMS"] = "".join(lines).encode()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def places(value, place=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*place, key)
        yield from places(child, (*place, key))


def with_field(place, value):
    parent = manifest = json.loads(MEMBERS["project.json"])
    for key in place[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return {"project.json": json.dumps(manifest).encode()}


def with_cell(name, index, value):
    array, file = np.load(io.BytesIO(MEMBERS[name])), io.BytesIO()
    with np.errstate(all="ignore"):
        array.flat[index % array.size] = np.array(value).astype(array.dtype)
    np.save(file, array)
    return {name: file.getvalue()}


def is_refused_or_usable(path):
    try:
        session = read_project(path)
    except UserError as error:
        return path.name in str(error)
    shot = session.snapshot()
    assert all(column.cell(row) is not None for column in shot.dataset.columns for row in range(shot.dataset.rows))
    compile(script_text(shot), "model.py", "exec")
    for size in ("unit", "batch", "batch"):
        session.back(size)
    for key in (None, *(run.key for run in shot.kept_runs)):
        session.restore(key)
        session.play()
        session.work(samples=60)
        session.rewind(1)
        session.forward("batch")
        session.snapshot()
    with suppress(UserError):
        session.change({"hidden": 2}, "default")
    write_project(capture(session), path)
    return read_project(path).run.position == session.run.position


PLACES = list(places(json.loads(MEMBERS["project.json"])))


@given(st.integers(0, len(WHOLE) - 1))
def test_a_file_cut_short_is_refused(path, length):
    path.write_bytes(WHOLE[:length])
    with pytest.raises(UserError, match=r"damaged|not an mlpviz project"):
        read_project(path)


@given(st.integers(0, len(WHOLE) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(path, place, flip):
    path.write_bytes(WHOLE[:place] + bytes([WHOLE[place] ^ flip]) + WHOLE[place + 1 :])
    assert is_refused_or_usable(path)


@pytest.mark.parametrize("change", [with_field(("run", "settings", "rate"), 0.2), with_cell("run/states.npy", 0, 1)])
def test_even_a_plausible_edit_is_noticed(path, change):
    with pytest.raises(UserError, match="changed since it was saved"):
        read_project(write(path, change, fix_checksums=False))


@settings(max_examples=150)
@given(st.sampled_from(PLACES), st.sampled_from([..., *ODD_VALUES]))
def test_any_field_with_any_value_is_refused_or_usable(path, place, value):
    assert is_refused_or_usable(write(path, with_field(place, value)))


@given(
    st.sampled_from([name for name in MEMBERS if name.endswith(".npy")]),
    st.integers(0, 1000),
    st.sampled_from([-1, 0, 1, 0.5, 5, 255, 1e9, 1e300, np.inf, np.nan]),
)
def test_any_cell_with_any_value_is_refused_or_usable(path, name, index, value):
    assert is_refused_or_usable(write(path, with_cell(name, index, value)))


def test_a_newer_file_asks_for_an_update(path):
    with pytest.raises(UserError, match=r"newer mlpviz.*Update"):
        read_project(write(path, with_field(("version",), 2), fix_checksums=False))


@pytest.mark.parametrize("name", ["project.json", "table/values.npy", "SHA256SUMS"])
def test_a_member_that_unpacks_too_far_is_refused_before_the_memory_is_taken(path, name):
    write(path, {name: MEMBERS[name] + b" " * 33_000_000}, fix_checksums=False)
    tracemalloc.start()
    with pytest.raises(UserError, match=name):
        read_project(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


@pytest.mark.parametrize("value", [float("nan"), [[]] * 1_000_001], ids=["not a number", "a million lists"])
def test_fields_that_are_only_carried_along_are_limited_too(path, value):
    with pytest.raises(UserError, match=r"project\.json"):
        read_project(write(path, with_field(("table", "import_options", "roles"), value)))


def test_a_table_past_the_limit_is_refused(path):
    with pytest.raises(UserError, match="limit is 100,000,000"):
        read_project(write(path, with_field(("table", "rows"), 10**9)))


def test_a_pickle_is_never_loaded(path):
    file = io.BytesIO()
    np.save(file, np.load(io.BytesIO(MEMBERS["run/initial.npy"])).astype(object), allow_pickle=True)
    with pytest.raises(UserError, match=r"run/initial\.npy"):
        read_project(write(path, {"run/initial.npy": file.getvalue()}))


def test_other_files_are_told_apart_from_damage(tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    np.savez(tmp_path / "arrays.npz", x=np.zeros(2))
    for name, message in {
        "table.csv": "not an mlpviz",
        "arrays.npz": "not an mlpviz",
        "absent": "no such file",
    }.items():
        with pytest.raises(UserError, match=message):
            read_project(tmp_path / name)
