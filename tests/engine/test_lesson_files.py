"""Reading lesson files: what they can say, and how a mistake in one is told."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import UserError
from engine.explain.writing import Style
from engine.lessons import find_lesson, list_lessons, pages, read_lesson
from engine.lessons.prose import read_prose
from engine.lessons.setup import make_setup
from engine.lessons.values import QUANTITIES, Slot
from mlpviz.cli import main

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
TOP = 'title = "T"\ndata = "xor"\n'
PAGE = '[[page]]\ntitle = "P"\ntext = "Words"\n'
NG, MARSLAND = Style("ng"), Style("marsland")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "mine.toml"

    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_lesson(path)

    return read


def test_the_command_lists_fifteen_lessons(capsys):
    assert main(["lessons"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 15
    assert lines[3].split(maxsplit=2) == ["4", "backpropagation", "Backpropagation by hand"]


def test_a_lesson_is_found_by_name_number_or_path():
    first = list_lessons()[0]
    assert {find_lesson(key).title for key in ("Hidden-Layer", "1", first.path)} == {first.title}
    with pytest.raises(UserError, match="The lessons: hidden-layer, features"):
        find_lesson("sixteen")
    with pytest.raises(UserError, match="there is no such file"):
        find_lesson("absent.toml")


def test_the_manual_has_a_working_example_and_names_every_place(read):
    (page,) = read(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]).pages
    opening = page.start().snapshot()
    assert page.text.plain(opening, MARSLAND) == "The network has 13 weights, and its learning rate η is 2."
    assert page.question.is_right(f"{opening.results.outputs[0, 0]:.3f}", opening, NG)
    assert [name for name in (*pages.PLACES, *pages.RESULTS, *pages.TABS) if f"`{name}`" not in MANUAL] == []


def test_a_page_adds_to_the_lessons_settings_and_a_run_to_the_pages(read):
    run = '[[page.run]]\nlabel = "R"\nsettings = { rate = 3 }\n'
    text = f"{TOP}settings = {{ rate = 2, l2 = 1 }}\n{PAGE}settings = {{ hidden = [7] }}\n{run}{PAGE}data = 'sine'"
    first, second = read(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()).pages
    settings = first.trials[0].setup.settings
    assert (settings.rate, settings.l2, settings.hidden) == (3, 1, (7,))
    assert (second.setup.settings.rate, second.setup.settings.output) == (2, "linear")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (TOP, "page: There should be from 1 to 30"),
        (TOP + PAGE * 31, "not 31"),
        (TOP + PAGE.replace("[[page]]", "[page]"), "double brackets"),
        (f'data = "xor"\n{PAGE}', "”, title: This is missing"),
        (f'title = "T"\n{PAGE}', "page 1, data: This is missing"),
        (f'title = "T"\ndata = "xorr"\n{PAGE}', "toml”, data: This cannot be “xorr”. Did you mean “xor”?"),
        (f"{TOP}{PAGE}task = 'open", "not valid TOML"),
        (f"{TOP}{PAGE}task = two words\n", "at line 6"),
        (f"{TOP}{PAGE}{PAGE}tsak = ''", "page 2: There is no key “tsak”. Did you mean “task”?"),
        (f"{TOP}{PAGE}task = 3", "page 1, task: This should be text in quotes"),
        (f"{TOP}{PAGE}task = '{{epoc}}'", "task: There is no value “epoc”. Did you mean “epoch”?"),
        (f"{TOP}{PAGE}task = '{{__import__(1)}}'", "There is no value"),
        (f"{TOP}{PAGE}task = '{{symbol epoch}}'", "There is no symbol"),
        (f"{TOP}{PAGE}task = '{{net 1 5}}'", "The network is 2-4-1"),
        (f"{TOP}{PAGE}task = '{{net 0 1}}'", "a layer (1 or more)"),
        (f"{TOP}{PAGE}task = 'a {{ b'", "has no partner"),
        (f"{TOP}{PAGE}task = '{'{epoch}' * 41}'", "40 values at most"),
        (f"{TOP}{PAGE}settings = {{ rate = -1 }}", "page 1, settings: Learning rate should be"),
        (f"{TOP}{PAGE}settings = {{ output = 'linear', loss = 'cross-entropy' }}", "page 1: Cross-entropy needs"),
        (f"{TOP}{PAGE}settings = {{ hidden = [2000, 2000] }}", "a lesson's may have 20,000"),
        (f"{TOP}{PAGE}settings = {{ size = 100000 }}", "2,000 rows at most"),
        (f"{TOP}{PAGE}weights = [[[1, 2], [3]]]", "weights: This should hold a matrix"),
        (f"{TOP}{PAGE}weights = [[[1, nan, 3]]]", "weights: This should hold a matrix"),
        (f"{TOP}{PAGE}weights = [[[1, 2, 3]]]", "needs the weights of a 2-4-1 network"),
        (f"{TOP}{PAGE}select = [1, 9]", "select: This should be"),
        (f"{TOP}{PAGE}point = 'rate'", "point: This cannot be “rate”"),
        (f"{TOP}{PAGE}fields = [1]", "fields: This cannot be"),
        (f"{TOP}{PAGE}trace = 5", "trace: This should be a whole number from 1 to 4"),
        (f"{TOP}{PAGE}trained = true\nsteps = 1", "cannot also open"),
        (f"{TOP}{PAGE}question = {{ ask = 'Q', choices = ['a', 'b'], answer = 3 }}", "question, answer: "),
        (f"{TOP}{PAGE}question = {{ ask = 'Q', answer = 'symbol rate' }}", "a value, not a symbol"),
        (f"{TOP}{PAGE}question = {{ ask = 'Q', answer = 'test_accuracy' }}", "has no such value when it opens"),
        (f"{TOP}{PAGE}[[page.run]]\nlabel = 'R'\nfinding = '{{x}}'", "page 1, run 1, finding: "),
        (f"{TOP}{PAGE}compare = {{ vary = 'rate', values = [] }}", "page 1, compare: Give from 1 to 20"),
        (TOP.encode() + b"# caf\xe9", "line 3: This is not UTF-8"),
        ("#\n" * 60_000, "too large"),
        ("a." * 600 + "a = 1", "line 1: A line may have"),
        ("a = " + "[\n" * 20_000, "nested too deeply"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_mistake_is_told_with_its_place(read, text, told):
    with pytest.raises(UserError, match=re.escape(told)) as refusal:
        read(text)
    assert str(refusal.value).startswith("“mine.toml”")


def test_text_is_escaped_and_only_bold_and_breaks_are_marked_up():
    snapshot = make_setup("xor", {}, None).untrained
    prose = read_prose("<i>a</i> & **b**\n{{c}}\n\n{symbol weight 1 2 0}", snapshot.network.sizes)
    shown = re.sub(r"<p [^>]*>", "<p>", prose.html(snapshot, NG))
    assert shown == "<p>&lt;i&gt;a&lt;/i&gt; &amp; <b>b</b><br>{c}</p><p>Θ<sup>(1)</sup><sub>20</sub></p>"
    assert prose.plain(snapshot, MARSLAND) == "<i>a</i> & b\n{c}\n\nv02"


@pytest.mark.parametrize("data", ["xor", "iris", "seasons"])
def test_every_name_gives_text_on_any_run(data):
    """The student may change the data or the network under a page."""
    session = make_setup(data, {"hidden": (3, 2)}, None).start()
    untouched = session.snapshot()
    session.forward("layer")
    for snapshot in (untouched, session.snapshot()):
        for name in QUANTITIES:
            for numbers in ((), (1.0,), (1.0, 1.0), (3.0, 1.0, 0.0), (9.0, 9.0)):
                assert re.fullmatch(r"…|[−\d.,e-]+%?", Slot(name, numbers).text(snapshot, MARSLAND))
    for style, written in ((NG, "D(1)10"), (MARSLAND, "∂E/∂v(1)01")):
        assert read_prose("{symbol gradient 1 1 0}", untouched.network.sizes).plain(untouched, style) == written


KEYS = "data weights results tab pace settings trained trace steps point select fields question run compare task"
WORDS = "ask answer choices label vary values restarts hidden rate window features activation xor sine epoch"
VALUES = st.recursive(
    st.sampled_from(["0", "1", "-1", "2.5", "nan", "inf", "true", "1979-05-27", "9" * 400, "''", "'{net 1 1}'"])
    | st.sampled_from(WORDS.split()).map("'{}'".format),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from(WORDS.split()), inner, max_size=3).map(
            lambda items: "{" + ", ".join(f"{key} = {value}" for key, value in items.items()) + "}"
        )
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, min_size=1, max_size=2))
def test_any_value_gives_a_page_or_a_refusal_with_its_place(read, entries):
    try:
        outcome = read(TOP + PAGE + "".join(f"{key} = {value}\n" for key, value in entries.items())).pages[0].title
    except UserError as error:
        outcome = str(error)
    assert outcome == "P" or outcome.startswith("“mine.toml”")
