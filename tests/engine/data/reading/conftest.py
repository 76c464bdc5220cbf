import pytest

from engine.data.reading import ImportOptions, read_table


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **options: read_table(saved(content), ImportOptions(**options))


@pytest.fixture
def cells():
    """A dataset as its names and then its rows, each a list of text."""

    def listing(dataset):
        rows = [[column.cell(row) for column in dataset.columns] for row in range(dataset.rows)]
        return [[column.name for column in dataset.columns], *rows]

    return listing
