import pytest

from engine.data.reading import ImportOptions, Pasted, preview_table
from engine.errors import UserError


def column_of(values, name="value", **options):
    text = f"{name}\tlabel\n" + "".join(f"{value}\t{'ab'[row % 2]}\n" for row, value in enumerate(values))
    dataset = preview_table(Pasted(text), ImportOptions(**options)).dataset
    column = dataset.columns[0]
    return column.kind, [column.cell(row) for row in range(dataset.rows)], " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ([".28", "3504.", "+1e3", "−2"], ["0.28", "3504", "1000", "-2"]),
        (["1,234.5", "12", "1,000,000", "12,34,567"], ["1234.5", "12", "1000000", "1234567"]),
        (["1.234,5", "1.000", "0,5"], ["1234.5", "1000", "0.5"]),
        (["1 234,5", "2\u202f000", "3'000"], ["1234.5", "2000", "3000"]),
        (["1,234", "0,125"], ["1.234", "0.125"]),
        (["1.5", "2,5", "3.25"], ["1.5", "2.5", "3.25"]),
        (["$1,200.50", "-$3", "($4.00)", "5-"], ["1200.5", "-3", "-4", "-5"]),
        (["$  1,200.50", "$-", "$ (4.00)", "$   -  "], ["1200.5", "0", "-4", "0"]),
        (["1,1", "2,75", "1.250", "0,5"], ["1.1", "2.75", "1.25", "0.5"]),
        (["810,5", "75,25", "1.250"], ["810.5", "75.25", "1250"]),
        (["1 yr", "3 years"], ["1", "3"]),
        (["50%", "12.5 %"], ["0.5", "0.125"]),
        (["50%", "45"], ["50", "45"]),
        (["12 kg", "7kg", "9"], ["12", "7", "9"]),
        (["１２", "\u00a03 "], ["12", "3"]),
        (["1", "?", "NA", "#DIV/0!", "-", "None", "2"], ["1", "", "", "", "", "", "2"]),
        (["1", "inf", "3", "4"], ["1", "", "3", "4"]),
    ],
)
def test_numbers_as_people_write_them(written, meant):
    assert column_of(written)[:2] == ("number", meant)


def test_a_stray_word_is_a_gap_with_its_line():
    kind, cells, notes = column_of(["1", "2", "about 3", "4", "5"])
    assert (kind, cells[2]) == ("number", "")
    assert "1 cell is not a number and became a gap (line 4): “about 3”" in notes


def test_a_word_that_keeps_coming_among_few_numbers_is_a_label():
    assert column_of(["2", "3", "4", "5more"] * 4)[0] == "category"


def test_a_comma_that_could_be_either_mark_is_not_guessed(read):
    text = "mass;label\n1,234;a\n5,678;b\n"
    with pytest.raises(UserError, match=r"“1,234” in “mass” \(line 2\)"):
        read(text)
    assert read(text, decimal=",").columns[0].values.tolist() == [1.234, 5.678]
    assert read(text, decimal=".").columns[0].values.tolist() == [1234, 5678]


def test_a_point_that_could_group_thousands_is_reported(read):
    assert "Read “1.234” in “mass” (line 2) as 1.234" in read("mass;label\n1.234;a\n5.678;b\n").notes[0]
    assert read("mass,label\n1.234,a\n5.678,b\n").notes == ()


def test_another_column_settles_the_decimal_mark(read):
    assert read("mass;y\n1.234;0,5\n5.678;1,5\n").columns[0].values.tolist() == [1234, 5678]
    assert read("mass;y\n1,234;0,5\n5,678;1,5\n").columns[0].values.tolist() == [1.234, 5.678]


def test_gap_markers_match_numbers_by_value():
    _, cells, notes = column_of(["1,5", "-200,0", "-200", "n.d.", "3"], missing=("-200", "n.d."))
    assert cells == ["1.5", "", "", "", "3"]
    assert "“-200” (2 cells)" in notes


def test_words_that_are_gaps_only_among_numbers():
    assert column_of(["none", "half", "NA", "none"])[1] == ["none", "half", "", "none"]
    assert column_of(["+", "-", "?", "-"])[1] == ["+", "-", "", "-"]
    assert column_of(["EU", "NA", "EU", "NA"], keep=("NA",))[1] == ["EU", "NA", "EU", "NA"]


def test_spellings_of_one_label_are_merged_into_the_commonest():
    _, cells, notes = column_of(["Café noir", "Café noir", " CAFÉ  NOIR", "Cafe\u0301 noir", "tea", "tea"])
    assert cells == ["Café noir"] * 4 + ["tea"] * 2
    assert "2 cells spelled a label in another way" in notes


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["2024-02-01", "2024/2/3", "2024年2月5日"], ["2024-02-01", "2024-02-03", "2024-02-05"]),
        (["1949-01", "1949-Q2", "Jul 1949"], ["1949-01-01", "1949-04-01", "1949-07-01"]),
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/24", "01/13/24"], ["2024-01-02", "2024-01-13"]),
        (["01.02.2024", "03.02.2024"], ["2024-02-01", "2024-02-03"]),
        (["1 March 2024", "Mar 2, 2024", "03-Mar-24"], ["2024-03-01", "2024-03-02", "2024-03-03"]),
        (["2024-02-01T10:30:00+01:00", "2024-02-01 12:05 AM"], ["2024-02-01 09:30:00", "2024-02-01 00:05:00"]),
        (["45292", "45293"], ["2024-01-01", "2024-01-02"]),
        (["20240131", "20240201"], ["2024-01-31", "2024-02-01"]),
    ],
)
def test_dates_as_people_write_them(written, meant):
    kind, cells, notes = column_of(written, name="date")
    assert (kind, cells) == ("date", meant)
    assert "If that is wrong" not in notes


def test_an_open_order_of_day_and_month_is_reported_and_can_be_set():
    written = ["01/02/2024", "03/04/2024"]
    assert "“01/02/2024” in “value” (line 2) with the day first" in column_of(written)[2]
    assert column_of(written, dates="month-first")[1] == ["2024-01-02", "2024-03-04"]


def test_the_user_sets_a_kind():
    assert column_of(["10", "9", "10.0", "10"], kinds={"1": "category"})[:2] == ("category", ["10", "9", "10", "10"])
    assert column_of(["1", "x", "y", "z"], kinds={"value": "number"})[:2] == ("number", ["1", "", "", ""])


def test_labels_that_differ_only_in_case_can_be_kept_apart():
    written = ["AA", "Aa", "aa", "Aa", "bb", "BB", "bb"]
    assert column_of(written, keep=("Aa",))[1] == ["AA", "Aa", "aa", "Aa", "bb", "bb", "bb"]


def test_a_column_of_mixed_units_says_so():
    assert "the units differ (“g” and “kg”)" in column_of(["1 kg", "500 g", "2 kg", "750 g", "3 kg"])[2]


def test_a_lone_run_of_nines_is_pointed_out():
    assert "9999 comes 1 time in “value”" in column_of([31, 45, 27, 9999, 52, 38, 61, 44])[2]


def test_a_refusal_comes_with_the_notes_that_explain_it(read):
    with pytest.raises(UserError, match="spelled a label in another way"):
        read("height,genotype\n1.5,AA\n2.5,Aa\n3.5,aa\n")


def test_a_series_out_of_order_with_repeats_and_holes_is_reported(read):
    days = [9, 8, 4, 3, 3, 2, 1]
    notes = " ".join(read("date,sales\n" + "".join(f"2024-01-0{day},{day}.5\n" for day in days)).notes)
    assert "in the order of “date”" in notes
    assert "1 row repeats a date, such as 2024-01-03" in notes
    assert "missing in 1 place, such as after 2024-01-04" in notes
