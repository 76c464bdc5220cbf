import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees, or adds to, the user's own preferences and unsaved work."""
    monkeypatch.setenv("MLPVIZ_HOME", str(tmp_path_factory.mktemp("home")))
