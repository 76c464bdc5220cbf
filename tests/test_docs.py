"""The examples in the manual work as written."""

import re
import shlex
from pathlib import Path

import pytest

from engine.data.builtin import BUILTINS
from engine.settings import SETTINGS
from mlpviz.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def examples(name):
    return re.findall(r"```(python|sh|console)\n(.*?)```", PAGES[name].read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_the_examples_run(name, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    main(["train", "iris", "--epochs", "5", "--save", "iris.mlpviz"])
    Path("new.csv").write_text("petal width,petal length,sepal width,sepal length\n0.2,1.4,3.4,5\n")
    for language, code in examples(name):
        if language == "python":
            exec(code, {})
        for line in re.findall(r"^(?:\$ )?mlpviz ([^>\n]*)", code, re.MULTILINE) if language != "python" else ():
            assert main(shlex.split(line, comments=True)) == 0, capfd.readouterr().err


@pytest.mark.parametrize("name", PAGES)
def test_the_links_lead_somewhere(name):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", PAGES[name].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


def test_every_setting_and_dataset_is_named():
    page = PAGES["command-line-and-python.md"].read_text("utf-8")
    assert [name for name in (*SETTINGS, *BUILTINS) if f"`{name}`" not in page] == []
