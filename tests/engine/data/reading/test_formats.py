import datetime
import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.io

from engine import limits
from engine.data.dataset import ImageShape
from engine.data.reading import read_table
from engine.errors import UserError
from engine.progress import Cancelled

X = np.array([[1.5, 2], [3, 4], [5, 0], [2, 8]])
TEXT = "x,y\n" + "1.5,a\n2.5,b\n" * 50


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def written(save, *arguments, **keywords):
    save(file := io.BytesIO(), *arguments, **keywords)
    return file.getvalue()


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((encoding, ("Größe", "好瓜", "naïve")) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        ("cp1252", ("Größe", "Zürich", "Besançon")),
        ("cp1252", ("température (°C)", "été", "hiver")),
        ("utf-8", ("вес", "да", "нет")),
        ("gbk", ("密度", "青绿", "乌黑")),
    ],
)
def test_encodings(read, cells, encoding, words):
    name, first, second = words
    table = [[name, "label"], *([str(row + 0.5), (first, second)[row % 2]] for row in range(40))]
    assert cells(read("\n".join(map(",".join, table)).encode(encoding))) == table


def test_a_chosen_encoding_is_used_or_refused(read):
    data = "вес,сорт\n1,да\n3,нет\n".encode("cp1251")
    assert read(data, encoding="cp1251").columns[0].name == "вес"
    with pytest.raises(UserError, match="Line 1 is not utf-8"):
        read(data, encoding="utf-8")
    with pytest.raises(UserError, match="not a known encoding"):
        read(data, encoding="klingon")


def test_a_workbook_gives_its_fullest_sheet_or_the_chosen_one(read, cells):
    rows = [[], [None, "Title"], [None, "day", "x", "site", "ok"]]
    rows += [[None, datetime.date(2024, 1, n), x, "A", n > 1] for n, x in enumerate([1.234, "#DIV/0!", 3], 1)]
    book = workbook(About=[["a", "b"], [1, 2], [3, 5]], Data=rows)
    book["Data"].merge_cells("D4:D6")
    dataset = read(data := written(book.save))
    assert cells(dataset) == [
        ["day", "x", "site", "ok"],
        ["2024-01-01", "1.234", "A", "FALSE"],
        ["2024-01-02", "", "A", "TRUE"],
        ["2024-01-03", "3", "A", "TRUE"],
    ]
    assert dataset.lines.tolist() == [4, 5, 6]
    assert cells(read(data, sheet="About"))[0] == ["a", "b"]
    with pytest.raises(UserError, match="no sheet “Nope”"):
        read(data, sheet="Nope")


def test_an_open_document_spreadsheet(read, cells):
    cell = '<table:table-cell office:value-type="float" office:value="{}"></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(x)}{cell.format(y)}</table:table-row>" for x, y in X)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    assert cells(read(file.getvalue()))[1:3] == [["1.5", "2"], ["3", "4"]]


def test_arff(read, cells):
    text = """% A comment
@RELATION trees
@attribute 'leaf width' numeric
@attribute rings {1, 2}
@attribute class {'red, old', 'l\\'érable'}
@data
1.5, 2, 'red, old' % first
?,1,'l\\'érable'
{0 4, 2 'red, old'}
"""
    dataset = read(text)
    assert cells(dataset)[1:] == [["1.5", "2", "red, old"], ["", "1", "l'érable"], ["4", "1", "red, old"]]
    assert [column.kind for column in dataset.columns] == ["number", "category", "category"]
    with pytest.raises(UserError, match="Line 10 has 2 values for 3 attributes"):
        read(text + "1,2\n")


@pytest.mark.parametrize(
    "data",
    [
        written(np.savez, X=X, y=[1, 2, 1, 2]),
        written(np.savez_compressed, x_train=X, y_train=np.eye(2)[[0, 1, 0, 1]]),
        written(scipy.io.savemat, {"X": X, "y": [1, 2, 1, 2]}),
        written(scipy.io.savemat, {"X": X.T, "y": [1, 2, 1, 2]}, do_compression=True),
    ],
    ids=["npz", "one-hot", "mat", "samples in columns"],
)
def test_arrays(read, cells, data):
    assert cells(read(data)) == [
        ["x1", "x2", "y"],
        ["1.5", "2", "1"],
        ["3", "4", "2"],
        ["5", "0", "1"],
        ["2", "8", "2"],
    ]


def test_pictures_keep_their_constant_pixels(read):
    random = np.random.default_rng(0)
    pictures = random.integers(17, size=(40, 1, 8)).repeat(8, axis=1).reshape(40, 64)
    pictures[:, 0], labels = 0, np.arange(40) % 3
    as_text = read(written(np.savetxt, np.column_stack([labels, pictures]), "%d", ","))
    assert (as_text.image, len(as_text.inputs), as_text.columns[0].role) == (ImageShape(8, 8), 64, "target")
    assert read(written(scipy.io.savemat, {"X": pictures, "y": labels})).image == ImageShape(8, 8, column_major=True)
    assert read(written(np.savez, X=pictures.reshape(40, 4, 16), y=labels)).image == ImageShape(4, 16)
    assert read(written(np.savez, X=random.random((200, 64)), y=np.arange(200) % 2)).image is None


def test_a_mat_file_that_crashes_its_reader_is_refused(read):
    data = bytearray(written(scipy.io.savemat, {"X": X, "y": [1, 2, 1, 2]}))
    data[data.index(X.tobytes("F")) - 8] = 0  # The type of the numbers.
    with pytest.raises(UserError, match="damaged"):
        read(data)


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_compressed_text(read, cells, pack):
    assert cells(read(pack(TEXT.encode()))) == cells(read(TEXT))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (written(np.savez, X=np.array([[{}]]), y=[1]), "pickled objects"),
        (written(np.savez, X=X, y=[1, 2, 3]), "X has 4 rows and y has 3"),
        (written(scipy.io.savemat, {"Theta1": X, "Theta2": X}), "named X and y"),
        (written(workbook(Data=[[1]]).save)[:-40], "damaged"),
        (b"%PDF-1.7", "is a PDF"),
        (b'[{"x": 1}]', "is JSON"),
    ],
    ids=["pickle", "lengths", "names", "cut short", "pdf", "json"],
)
def test_what_is_no_table_is_refused(read, data, message):
    with pytest.raises(UserError, match=message):
        read(data)


def test_a_file_that_cannot_be_opened(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(UserError, match="Cannot open"):
            read_table(path)


LARGE = {
    "csv": TEXT * 50,
    "gzip": gzip.compress(TEXT.encode() * 50),
    "npz": written(np.savez_compressed, X=np.zeros((900, 9)), y=np.zeros(900)),
    "xlsx": written(workbook(Data=[[0] * 9] * 120).save),
    "mat": written(scipy.io.savemat, {"X": np.zeros((900, 9)), "y": np.zeros(900)}, do_compression=True),
}


@pytest.mark.parametrize("form", LARGE)
def test_the_limit_on_cells(read, monkeypatch, form):
    monkeypatch.setattr(limits, "CELLS", 1_000)
    with pytest.raises(UserError, match="limit is 1,000 cells"):
        read(LARGE[form])


@pytest.mark.parametrize("form", ["csv", "gzip", "npz", "xlsx"])
def test_the_limit_on_bytes_holds_for_what_is_unpacked(read, monkeypatch, form):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(UserError, match="larger than the limit"):
        read(LARGE[form])


def test_a_far_off_cell_is_refused_before_its_rectangle_is_reserved(read):
    book = workbook(Data=[["x", "y"], [1, 2]])
    book["Data"]["XFD1048576"] = 1
    with pytest.raises(UserError, match="limit"):
        read(written(book.save))


@pytest.mark.parametrize("data", [TEXT, written(workbook(Data=[[1, 2], [3, 5]]).save)], ids=["csv", "xlsx"])
def test_progress_rises_and_can_cancel(saved, data):
    shares = []
    read_table(saved(data), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] <= 1

    def cancel(share):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(saved(data), progress=cancel)


def test_importing_loads_no_heavy_library():
    code = "import sys, engine.data.reading, engine.data.roles; print({'polars', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
