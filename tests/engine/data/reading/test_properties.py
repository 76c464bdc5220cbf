import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from engine.data.dataset import number_text
from engine.data.reading import Pasted, preview_table, read_table

LABELS = ["oak", "red, old", 'the "big" one', "two\nlines", "a;b", "Zürich", "好瓜", "l'érable", "x|y"]
NAMES = ["width", "leaf size", "mass, dry", "Größe", "密度", 'say "so"', "a;b", "<b>x</b>"]
numbers = st.integers(-(10**8), 10**8).map(lambda hundredths: number_text(hundredths / 100))


@st.composite
def tables(draw):
    rows = draw(st.integers(6, 12))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    columns = [[number_text(row + 0.5) for row in range(rows)]]
    for _ in names[1:]:
        labels = st.sampled_from(draw(st.lists(st.sampled_from(LABELS), min_size=2, max_size=3)))
        cells = draw(st.sampled_from([numbers, labels]))
        columns.append([draw(cells), *(draw(cells | st.just("")) for _ in range(rows - 1))])
    return [names, *map(list, zip(*columns, strict=True))]


def test_a_random_table_in_a_random_dialect_reads_back_equal(saved, cells):
    @given(
        table=tables(),
        separator=st.sampled_from(",;\t|"),
        decimal=st.sampled_from(".,"),
        quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        line_end=st.sampled_from(["\n", "\r\n"]),
        encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        gap=st.sampled_from(["", "?", "NA"]),
        title=st.sampled_from(["", "Field notes\n\n", "# exported\n"]),
    )
    def check(table, separator, decimal, quoting, line_end, encoding, gap, title):
        writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=line_end)
        writer.writerows([cell.replace(".", decimal) or gap for cell in row] for row in table)
        preview = preview_table(saved((title + text.getvalue()).encode(encoding)))
        assert preview.dataset, preview.problem
        assert cells(preview.dataset) == table

    check()


PIECES = [*',;\t "\n\r#?-', "1", "2.5", "1,234", "x", "é", "2024-01-02", "1e999", "Total", "\ud800", "@attribute a "]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_gives_a_dataset_or_a_message(text):
    preview = preview_table(Pasted(text))
    assert preview.problem or read_table(Pasted(text)).rows == len(preview.dataset.lines)
