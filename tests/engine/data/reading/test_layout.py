import pytest

from engine.data.reading import Pasted, delimited, read_table
from engine.errors import UserError

HEADER = "width,height,kind\n"
ROWS = ["1.5,20,oak\n", "2.5,31,elm\n", "4,12,oak\n", "3.25,47,elm\n", "7,15,oak\n", "6.5,26,elm\n"]
BODY = "".join(ROWS)
CLEAN = HEADER + BODY
TABLE = [line.split(",") for line in CLEAN.splitlines()]
SKIPPING = {
    "title": ("Trees of the park\n\n" + CLEAN, "1 line above the table"),
    "padded title": ("Trees,,\nMeasured,2024,\n,,\n" + CLEAN, "2 lines above the table"),
    "group names": ("Size,,Sort\n" + CLEAN, "1 line above the table"),
    "comments": ('# a, b, c, d\n# 5" tape\n' + CLEAN, "2 comment lines"),
    "comment within": (HEADER + ROWS[0] + "# checked, twice\n" + "".join(ROWS[1:]), "1 comment line (line 3)"),
    "units": (HEADER + "cm,m,\n" + BODY, "1 row of units"),
    "units in every column": (HEADER + "(cm),(m),(-)\n" + BODY, "1 row of units"),
    "dashes for units": (HEADER + "-,-,\n" + BODY, "1 row of units"),
    "one unit": (HEADER + ",m,\n" + BODY, "1 row of units"),
    "footer": (CLEAN + "\nSource: my lab book, page 3\n", "1 line below the table (line 9)"),
    "total": (CLEAN + "Total,151,\n", "1 line below the table"),
    "subtotal": (HEADER + ROWS[0] + "Subtotal,20,\n" + "".join(ROWS[1:]), "1 row of totals (line 3)"),
    "repeated header": (HEADER + "".join(ROWS[:3]) + HEADER + "".join(ROWS[3:]), "1 repeat of the header (line 5)"),
    "empty rows": (CLEAN.replace("elm\n", "elm\n , ,\n"), "3 empty rows"),
    "empty columns": ("," + CLEAN.replace("\n", ",,\n,").removesuffix(","), "3 empty columns"),
    "numpy header": ("# " + CLEAN, "names from the comment"),
    "numpy header with spaces": ("# " + CLEAN.replace(",", " "), "names from the comment"),
    "declared separator": ("sep=;\n" + CLEAN.replace(",", ";"), "1 line above the table"),
}
DIALECTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": "  " + CLEAN.replace(",", "   "),
    "spaces and a tab": CLEAN.replace(",", " ").replace(" oak", '\t"oak"').replace(" elm", '\t"elm"'),
    "space before quotes": CLEAN.replace(",", ", ").replace("oak", '"oak"'),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
}


@pytest.mark.parametrize(("text", "note"), SKIPPING.values(), ids=SKIPPING)
def test_what_surrounds_the_table_is_skipped_and_reported(read, cells, text, note):
    dataset = read(text)
    assert cells(dataset) == TABLE
    assert note in " ".join(dataset.notes)


@pytest.mark.parametrize("text", DIALECTS.values(), ids=DIALECTS)
def test_dialects_read_alike(read, cells, text):
    dataset = read(text)
    assert cells(dataset) == TABLE
    assert dataset.notes == ()


def test_pasted_cells(cells):
    assert cells(read_table(Pasted(CLEAN.replace(",", "\t")))) == TABLE


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["Column 1", "Column 2", "Column 3"], 6),
        ("oops,20,oak\n" + BODY, ["Column 1", "Column 2", "Column 3"], 7),
        ("?,?,oak\n" + BODY, ["Column 1", "Column 2", "Column 3"], 7),
        (HEADER + "oops,oops,oak\n" + BODY, TABLE[0], 7),
        ("a,a,\n" + BODY, ["a", "a (2)", "Column 3"], 6),
        ("#,% wet,kind\n" + BODY, ["#", "% wet", "kind"], 6),
        ("0,1,2\n.5,1.5,0\n.7,2.5,1\n.1,0.5,0\n", ["0", "1", "2"], 3),
        ("1,2,3\n5,1,0\n7,2,1\n1,4,0\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("land,2019,2020\nPeru,5,7\nChad,3,1\nMali,4,9\n", ["land", "2019", "2020"], 3),
        ("x,2019,2020\n3,5,7\n9,3,1\n4,4,9\n", ["x", "2019", "2020"], 3),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\nrain,no\n", ["sky", "play"], 4),
        ("sun,no\nrain,yes\nsun,yes\nrain,no\n", ["Column 1", "Column 2"], 4),
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0\n", ["Column 1", "Column 2", "Column 3"], 4),
        ('"x" "y"\n"1" 5 7\n"2" 3 1\n"3" 4 9\n', ["Column 1", "x", "y"], 3),
        (
            "leaf width  leaf kind\n1.5         red oak\n2.5         elm\n3           elm\n",
            ["leaf width", "leaf kind"],
            3,
        ),
        ("level\n1,5\n2,25\n3,5\n1,75\n", ["level"], 4),
    ],
)
def test_a_header_is_told_from_data(read, cells, text, names, rows):
    dataset = read(text)
    assert (cells(dataset)[0], dataset.rows) == (names, rows)


def test_the_user_overrules_the_proposals(read, cells):
    assert cells(read(BODY, header=True))[0] == TABLE[1]
    assert read(CLEAN, header=False).rows == 7
    assert cells(read('9,9,"ash\n' + CLEAN, skip=1)) == TABLE
    assert cells(read(CLEAN.replace(",", ":"), separator=":")) == TABLE


@pytest.mark.parametrize("block_bytes", [10, 10_000])
@pytest.mark.parametrize("last", ["plain", '5" nail'])
def test_lines_count_quoted_breaks_and_empty_rows(read, monkeypatch, block_bytes, last):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", block_bytes)
    dataset = read(f'x,note,y\n1,"two\nlines",5\n\n4,"a ""b"", c",3\n2,{last},9\n')
    assert dataset.lines.tolist() == [2, 5, 6]
    assert "a line break inside quotes in 1 row (line 2)" in dataset.notes[0]
    assert [dataset.columns[1].cell(row) for row in range(3)] == ["two\nlines", 'a "b", c', last]


def test_a_short_row_is_kept_and_reported(read, cells):
    dataset = read(CLEAN + "8,9\n")
    assert cells(dataset)[-1] == ["8", "9", ""]
    assert "fewer cells than the 3 that the header has (line 8)" in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "1,5,20,oak\n" + BODY, "Line 8 has 4 cells where the header has 3"),
        (CLEAN + '1,20,"oak\n' + BODY, "Line 8 opens a quote"),
        (CLEAN + '1,20,"oak\n' + BODY + '2,30,"elm"\n', "Line 8 opens a quote"),
        ((CLEAN + "1,oak\n" + BODY).replace(",", " "), "Line 8 has 2 cells"),
        (CLEAN + "1,\0,oak\n", "Line 8 holds a zero byte"),
        ("x,y\n1,5,2,5\n2,5,3,25\n4,75,1,5\n", "Line 2 has 4 cells where the header has 2"),
        (HEADER, "no rows"),
        ("", "no rows"),
        ("\n\n", "no rows"),
    ],
)
def test_a_broken_table_is_refused_with_the_line_and_the_cause(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@pytest.mark.parametrize("name", ["", "Alla"])
def test_a_last_row_that_adds_up_the_others_is_skipped_whatever_it_is_called(read, cells, name):
    dataset = read(f"{CLEAN}24.75,151,{name}\n")
    assert cells(dataset) == TABLE
    assert "Skipped line 8, whose numbers are the totals" in dataset.notes[0]


def test_a_large_last_row_is_kept(read):
    assert read(f"{CLEAN}24.75,150,oak\n").rows == 7
    assert read("value\n" + "".join(f"{2**power}\n" for power in range(40))).rows == 40


def test_a_spreadsheets_subtotals_are_skipped(read):
    rows = "1.5,oak,3\n2.5,oak,4\n4,oak Total,7\n3.5,elm,1\n5.5,elm,8\n9,elm Total,9\n6.5,ash Total,2\n7.5,ash,6\n"
    dataset = read("width,kind,height\n" + rows)
    assert dataset.columns[0].values.tolist() == [1.5, 2.5, 3.5, 5.5, 6.5, 7.5]
    assert "2 rows of totals" in dataset.notes[0]


def test_a_first_row_of_totals_is_skipped(read, cells):
    assert cells(read(f"{HEADER}24.75,151,Total\n{BODY}")) == TABLE
