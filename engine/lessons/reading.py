"""Reading a lesson's file. Every page is set up once here, so that a mistake shows now and not in front of a class."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from engine.arrays import Floats
from engine.data.builtin import BUILTINS
from engine.errors import UserError
from engine.explain.parts import Part, Unit, Weight
from engine.explain.writing import Style
from engine.lessons.entries import LONGEST_TITLE, Entries, load, require_one_of
from engine.lessons.pages import COLOURINGS, PLACES, RESULTS, TABS, Comparison, Display, Lesson, Page, Question, Trial
from engine.lessons.prose import read_prose, read_slot
from engine.lessons.setup import Setup, make_setup
from engine.lessons.values import Slot
from engine.progress import Progress, unwatched
from engine.settings import SETTINGS
from engine.settings.kinds import Number
from engine.settings.revising import read_settings
from engine.sweep.plan import RESTARTS, VARIED, plan_sweep
from engine.training.steps import SIZES, Size

MOST_PAGES, MOST_RUNS, MOST_CHOICES, MOST_FIELDS, MOST_STEPS = 30, 6, 6, 6, 50
WEIGHT, PACE = Number(-1e6, 1e6), Number(0.2, 2000)

# What a lesson states for all of its pages, unless a page says otherwise.
_SHARED = ("data", "weights", "results", "tab", "step_size", "colouring", "log_scale", "unit_curves", "pace")
_LESSON = ("title", "settings", *_SHARED, "page")
_PAGE = (
    *("title", "text", "task", "settings", *_SHARED, "trained", "trace", "steps"),
    *("point", "select", "fields", "predict", "question", "run", "compare"),
)


def read_lesson(path: Path, progress: Progress = unwatched) -> Lesson:
    """Raises UserError, which says where the mistake is."""
    lesson = Entries(load(path), f"“{path.name}”", _LESSON)
    title, settings = lesson.title("title"), _settings(lesson)
    # Checked here too, so that a mistake in what the pages share is not laid at the door of page 1.
    lesson.word("data", BUILTINS, "")
    _display(lesson, ())
    _weights(lesson)
    shared = {key: lesson.values[key] for key in _SHARED if key in lesson}
    pages: list[Page] = []
    for page in (tables := lesson.tables("page", _PAGE, 1, MOST_PAGES)):
        progress(len(pages) / len(tables))
        page.values = shared | page.values
        pages.append(_page(page, settings | _settings(page)))
    return Lesson(title, tuple(pages), path)


def _page(page: Entries, settings: dict[str, Any]) -> Page:
    data, weights = page.word("data", BUILTINS), _weights(page)
    setup, sizes = _setup(page, data, settings, weights)
    trained, steps = page.get("trained", bool, False), int(page.number("steps", Number(0, MOST_STEPS, whole=True), 0))
    samples = Number(1, setup.untrained.rows, whole=True)
    trace = int(page.number("trace", samples)) - 1 if "trace" in page else None
    with page.at("trained"):
        if trained and (steps or trace is not None):
            raise UserError("A page that opens trained cannot also open on a trace or on steps.")
    runs = page.tables("run", ("label", "settings", "weights", "finding"), 0, MOST_RUNS)
    made = Page(
        title=page.title("title"),
        text=page.prose("text", sizes),
        task=page.prose("task", sizes, ""),
        setup=setup,
        trained=trained,
        trace=trace,
        steps=steps,
        display=_display(page, sizes),
        question=_question(page, sizes) if "question" in page else None,
        trials=tuple(_trial(run, data, settings, weights) for run in runs),
        comparison=_comparison(page, setup) if "compare" in page else None,
    )
    # A page that opens trained has more values than can be known without training it.
    if made.question and isinstance(answer := made.question.answer, Slot) and not trained:
        with page.at("question, answer"):
            if answer.value(made.start().snapshot(), Style()) is None:
                raise UserError("The page has no such value when it opens.")
    return made


def _settings(entries: Entries) -> dict[str, Any]:
    values = entries.get("settings", dict, {})
    with entries.at("settings"):
        return read_settings(values)


def _weights(entries: Entries) -> tuple[Floats, ...] | None:
    """An empty list asks for drawn weights."""
    matrices = entries.get("weights", list, [])
    with entries.at("weights"):
        try:
            if not all(isinstance(row, list) for matrix in matrices for row in matrix):
                raise ValueError
            return (
                tuple(np.array([list(map(WEIGHT.read, row)) for row in matrix], float) for matrix in matrices) or None
            )
        except (TypeError, ValueError, OverflowError):
            wanted = f"a matrix for each layer, in rows of one length, with each weight {WEIGHT.expects}"
            raise UserError(f"This should hold {wanted}.") from None


def _setup(
    entries: Entries, data: str, settings: dict[str, Any], weights: tuple[Floats, ...] | None
) -> tuple[Setup, tuple[int, ...]]:
    with entries.at():
        setup = make_setup(data, settings, weights)
        return setup, setup.untrained.network.sizes


def _trial(run: Entries, data: str, settings: dict[str, Any], weights: tuple[Floats, ...] | None) -> Trial:
    setup, sizes = _setup(run, data, settings | _settings(run), _weights(run) if "weights" in run else weights)
    return Trial(run.prose("label", sizes, longest=LONGEST_TITLE), setup, run.prose("finding", sizes, ""))


def _display(entries: Entries, sizes: tuple[int, ...]) -> Display:
    fields = entries.get("fields", list, [])
    with entries.at("fields"):
        if len(fields) > MOST_FIELDS:
            raise UserError(f"A page has room for {MOST_FIELDS} settings at most.")
        for name in fields:
            require_one_of(name, SETTINGS)
    return Display(
        results=entries.word("results", RESULTS, "") or None,
        tab=entries.word("tab", TABS, "calculation"),
        point=entries.word("point", (*PLACES, *fields), "") or None,
        selected=_part(entries, sizes) if "select" in entries else None,
        fields=tuple(dict.fromkeys(fields)),
        step_size=cast(Size, entries.word("step_size", SIZES, "layer")),
        colouring=entries.word("colouring", COLOURINGS, "weight"),
        log_scale=entries.get("log_scale", bool, False),
        predicting=entries.get("predict", bool, False),
        unit_curves=entries.get("unit_curves", bool, False),
        epochs_a_second=entries.number("pace", PACE, 200),
    )


def _part(page: Entries, sizes: tuple[int, ...]) -> Part:
    numbers = page.get("select", list)
    with page.at("select"):
        if len(numbers) in (2, 3) and all(type(number) is int for number in numbers):
            unit = Unit(numbers[0], numbers[1] - 1)
            part = Weight(*unit, numbers[2]) if len(numbers) == 3 else unit
            if part.exists_in(sizes):
                return part
        network = "-".join(map(str, sizes))
        raise UserError(f"This should be the [layer, unit] or [layer, unit, source] of a {network} network.")


def _question(page: Entries, sizes: tuple[int, ...]) -> Question:
    question = page.table("question", ("ask", "choices", "answer", "why"))
    ask, why = question.prose("ask", sizes), question.prose("why", sizes, "")
    if "choices" not in question:
        named = question.text("answer").strip().strip("{}")
        with question.at("answer"):
            if (slot := read_slot(named, sizes)).is_symbol:
                raise UserError("This should name a value, not a symbol.")
        return Question(ask, (), slot, why)
    texts = question.get("choices", list)
    with question.at("choices"):
        if not (2 <= len(texts) <= MOST_CHOICES and all(isinstance(t, str) and len(t) <= LONGEST_TITLE for t in texts)):
            raise UserError(f"Give from 2 to {MOST_CHOICES} texts, each of {LONGEST_TITLE} characters at most.")
        choices = tuple(read_prose(text, sizes) for text in texts)
    return Question(ask, choices, int(question.number("answer", Number(1, len(choices), whole=True))) - 1, why)


def _comparison(page: Entries, setup: Setup) -> Comparison:
    compare = page.table("compare", ("vary", "values", "restarts"))
    varied, values = compare.word("vary", VARIED), compare.get("values", list)
    with compare.at():
        restarts = RESTARTS.read(compare.values.get("restarts", 5))
        plan = plan_sweep(setup.dataset, replace(setup.settings, start=0), varied, values, 1)
    return Comparison(varied, plan.values, restarts)
