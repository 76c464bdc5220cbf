import io
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io as matlab

from engine.errors import UserError
from engine.sources import open_source
from engine.weight_files import read_weights, write_weights

FIRST, SECOND = np.arange(6.0).reshape(2, 3) / 7, np.array([[1, -2, 3]], np.int16)
OCTAVE = """# Created by Octave 9.2.0
# name: lambda
# type: scalar
1


# name: Theta1
# type: matrix
# rows: 2
# columns: 2
 0.5 -1e-03
 2 3


"""
WRITERS = {
    "mat": matlab.savemat,
    "packed mat": lambda file, arrays: matlab.savemat(file, arrays, do_compression=True),
    "npz": lambda file, arrays: np.savez(file, **arrays),
    "packed npz": lambda file, arrays: np.savez_compressed(file, **arrays),
}


def saved(writer, **arrays):
    WRITERS[writer](file := io.BytesIO(), arrays)
    return file.getvalue()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("weights") / "weights"


@pytest.mark.parametrize(("name", "load"), [("net.mat", matlab.loadmat), ("net.NPZ", np.load)])
def test_written_weights_read_back_here_and_elsewhere(tmp_path, name, load):
    shot = open_source("moons").start({"hidden": (3, 2), "activation": ("relu", "logistic"), "beta": 2}).snapshot()
    write_weights(tmp_path / name, shot)
    read = read_weights(tmp_path / name)
    np.testing.assert_equal(read.matrices, shot.network.weights)
    assert (read.design["activation"], read.design["beta"]) == (("relu", "logistic"), 2)
    with (tmp_path / name).open("rb") as file:
        np.testing.assert_equal(load(file)["Theta2"], shot.network.weights[1])


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["Theta{}", "theta{}", "Theta{}_grad", "D{}", "grad{}"])
def test_matrices_are_found_among_other_variables(path, writer, name):
    others = {"X": np.zeros((50, 4)), "note": "mine", "cells": np.array([[1], "a"], object)}
    path.write_bytes(saved(writer, **{name.format(2): SECOND, **others, name.format(1): FIRST}))
    read = read_weights(path)
    np.testing.assert_equal(read.matrices, [FIRST, SECOND])
    assert read.design == {}


def test_weights_and_gradients_in_one_file_are_told_apart(path):
    path.write_bytes(saved("mat", Theta1=FIRST, Theta1_grad=-FIRST))
    np.testing.assert_equal(
        [read_weights(path).matrices, read_weights(path, gradients=True).matrices], [[FIRST], [-FIRST]]
    )


def test_octaves_text_is_read(path):
    path.write_text(OCTAVE)
    assert read_weights(path).matrices[0].tolist() == [[0.5, -0.001], [2, 3]]


@pytest.mark.parametrize("writer", ["mat", "npz"])
@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": FIRST}, "named Theta1.*holds “X”"),
        ({"Theta1": FIRST, "Theta3": FIRST}, "no matrix number 2"),
        ({"Theta1": FIRST * 1j}, "real numbers"),
        ({"Theta1": np.zeros((2, 2, 2))}, "plain matrix"),
        ({"Theta1": FIRST.astype(object)}, "plain matrix"),
    ],
)
def test_what_is_not_weights_is_refused(path, writer, arrays, message):
    path.write_bytes(saved(writer, **arrays))
    with pytest.raises(UserError, match=message):
        read_weights(path)


@pytest.mark.parametrize("writer", ["packed mat", "packed npz"])
def test_too_many_weights_are_refused_before_the_memory_is_taken(path, writer):
    path.write_bytes(saved(writer, Theta1=np.zeros((2300, 2300), np.uint8)))
    tracemalloc.start()
    with pytest.raises(UserError, match="limit is 5,000,000"):
        read_weights(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


FILES = [
    OCTAVE.encode(),
    *(saved(writer, Theta1=FIRST, Theta2=SECOND, mlpviz_design='{"beta": 2}') for writer in WRITERS),
]


@settings(max_examples=60)
@given(st.sampled_from(FILES), st.integers(0, 1000), st.integers(0, 255), st.booleans())
def test_damage_gives_matrices_or_a_message(path, data, place, byte, is_cut):
    place %= len(data)
    path.write_bytes(data[:place] + bytes([byte]) + (b"" if is_cut else data[place + 1 :]))
    with suppress(UserError):
        assert all(matrix.ndim == 2 and matrix.dtype == float for matrix in read_weights(path).matrices)
