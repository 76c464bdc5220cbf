import threading

import pytest

from mlpviz.theme import LIGHT, apply_theme, theme, use_fonts


@pytest.fixture(scope="session", autouse=True)
def styled(qapp):
    qapp.setStyle("Fusion")
    use_fonts()
    apply_theme(LIGHT)


@pytest.fixture(autouse=True)
def leaves_nothing_behind():
    yield
    if theme() is not LIGHT:
        apply_theme(LIGHT)
    assert [thread.name for thread in threading.enumerate() if thread.name == "mlpviz-worker"] == []
