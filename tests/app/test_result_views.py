from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from engine.data.builtin import builtin_dataset
from engine.data.dataset import Column, Dataset
from engine.training.session import Session
from mlpviz.theme import DARK, LIGHT, apply_theme
from mlpviz.views.results import ResultsPanel, canvas
from mlpviz.views.view import View
from tests.app.driving import hold

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
SETTINGS = {"hidden": 3, "epochs": 4, "early_stop": False, "validation": 20, "test": 20, "target_error": 0}


@pytest.fixture
def panel(qtbot):
    panel = ResultsPanel()
    hold(qtbot, panel)
    panel.resize(380, 440)
    panel.show()
    return panel


def begun(source, **settings):
    session = Session(builtin_dataset(source) if isinstance(source, str) else source)
    session.change(SETTINGS | settings)
    return session


def finished(source, **settings):
    session = begun(source, **settings)
    session.finish()
    return session


def opened(panel, session, key):
    panel.show_snapshot(session.snapshot())
    panel.open_view(key)
    panel.grab()
    return panel.view(key)


def spot(view, index):
    return QPointF(*view.pointer.spots[index]).toPoint()


def colour_at(view, point):
    return view.grab().toImage().pixelColor(point.toPoint() if isinstance(point, QPointF) else point)


def holds_colour(view, colour):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return QColor(colour).rgb() in np.frombuffer(image.constBits(), np.uint32)


def table(task, inputs, targets, rows=90):
    """Each column is "number", "constant", or a count of categories."""
    random = np.random.default_rng(0)

    def column(index, kind, role):
        name = f"<b>很长的名字</b> &\n{role} {index}" * 3
        if isinstance(kind, int):
            labels = tuple(f"<i>{label}</i>\n类" for label in range(kind))
            return Column(name, "category", role, np.arange(rows, dtype=float) % kind, labels)
        return Column(name, "number", role, random.normal(1e9, 1e6 * (kind == "number"), rows))

    roles = [(kind, "input") for kind in inputs] + [(kind, "target") for kind in targets]
    return Dataset("Odd", tuple(column(index, *each) for index, each in enumerate(roles)), task)


@pytest.mark.parametrize(
    ("source", "key"),
    [
        ("moons", "boundary"),
        ("bumps", "boundary"),
        ("sine", "curve"),
        ("iris", "confusion"),
        ("seasons", "forecast"),
        ("8-3-8", "rebuilt"),
        ("digits", "pictures"),
    ],
)
def test_the_view_that_suits_the_task_opens_by_itself(panel, source, key):
    opened(panel, begun("wine"), "weights")
    panel.show_snapshot(begun(source).snapshot())
    assert panel.current_key == key
    assert panel.view(key).isVisible()


def test_another_draw_of_the_same_data_keeps_the_view(panel):
    session = begun("moons")
    opened(panel, session, "weights")
    session.change({"noise": 0.123})
    panel.show_snapshot(session.snapshot())
    assert panel.current_key == "weights"


SHAPES = {
    "thirty classes": (table("classification", ["number"] * 2, [30]), {}),
    "one input, three classes": (table("classification", ["number"], [3]), {"hidden": 1}),
    "several targets": (table("regression", ["number", 3, "number"], ["number", "constant"]), {"validation": 0}),
    "one category": (table("regression", [2], ["number"]), {"hidden": ()}),
    "constant inputs": (table("classification", ["constant"] * 3, [2], rows=4), {"hidden": (2,) * 12}),
    "one-step window": ("seasons", {"window": 1, "test": 0}),
    "one row": ("worked-example", {}),
    "compressed pictures": ("digits-compression", {"epochs": 1}),
    "pictures": ("digits", {"epochs": 1, "hidden": ()}),
    "diverging": ("bumps", {"rate": 100, "activation": "relu", "optimiser": "descent"}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_view_shows_every_shape_of_table(panel, qtbot, shape):
    source, settings = SHAPES[shape]
    session = begun(source, **settings)
    snapshots = [session.snapshot()]
    session.forward("layer")
    snapshots.append(session.snapshot())
    session.finish()
    last = session.snapshot()
    huge = last.network.copy(last.network.flat * 1e30)
    snapshots += [
        replace(last, network=huge, results=replace(last.results, outputs=last.results.outputs * np.nan)),
        last,
    ]
    panel.resize(320, 300)
    panel.show_snapshot(last)
    for key in panel.available():
        panel.open_view(key)
        view = panel.view(key)
        for snapshot in snapshots:
            panel.show_snapshot(snapshot)
            qtbot.keyClick(view, Qt.Key.Key_Right)
            picture = view.grab().toImage()
        assert view.title
        assert not view.empty or last.diverged_in
        assert len(np.unique(np.frombuffer(picture.constBits(), np.uint32))) > 10


def test_tabs_that_do_not_fit_are_under_more(panel, qtbot):
    panel.resize(320, 300)
    opened(panel, begun("moons"), "boundary")
    bar, menu = panel.tabs.bar, panel.tabs.menu
    qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(1).center())
    assert panel.current_key == "confusion"
    extra = View()
    extra.draw = lambda *_: None
    panel.add_view("runs", "Runs", extra)
    titles = [bar.tabText(index) for index in range(bar.count())] + [action.text() for action in menu.actions()]
    assert sorted(titles) == sorted(panel.available().values())
    menu.actions()[-1].trigger()
    assert extra.isVisible()
    assert bar.tabText(bar.currentIndex()) == "Runs"
    assert bar.tabRect(bar.count() - 1).right() <= panel.tabs.more.x()


def test_hidden_views_do_no_work(panel):
    session = begun("moons")
    boundary = opened(panel, session, "boundary")
    seen = boundary.shown
    opened(panel, session, "weights")
    session.finish()
    panel.show_snapshot(session.snapshot())
    assert boundary.shown.position == seen.position
    panel.open_view("boundary")
    assert boundary.shown is panel.snapshot


def test_a_costly_view_skips_frames_but_ends_on_the_truth(panel, monkeypatch):
    monkeypatch.setattr(canvas, "CHEAP", 0)
    monkeypatch.setattr(canvas, "SHARE_OF_TIME", 1e-6)
    session = begun("moons")
    view = opened(panel, session, "boundary")
    session.play()
    session.work(samples=session.run.rows)
    panel.show_snapshot(session.snapshot())
    assert view.shown.position == 0
    session.pause()
    panel.show_snapshot(session.snapshot())
    assert view.shown is panel.snapshot


def test_regions_take_the_colour_of_the_predicted_class_in_both_themes(panel):
    session = begun("xor", hidden=(), scaling="none", output="logistic")
    session.restart(weights=[[[-10, 0, 20]]])
    view = opened(panel, session, "boundary")
    above, below = (colour_at(view, view.frame.point(0.5, up)) for up in (0.9, 0.1))
    assert above.blue() > above.red()
    assert below.red() > below.blue()
    apply_theme(DARK)
    assert colour_at(view, view.frame.point(0.5, 0.9)).lightness() < above.lightness()


def test_a_click_or_enter_on_a_point_picks_its_sample(panel, qtbot):
    view = opened(panel, begun("xor"), "boundary")
    picked = []
    panel.sample_picked.connect(picked.append)
    qtbot.mouseClick(view, LEFT, pos=view.frame.point(0.5, 0.5).toPoint())
    qtbot.mouseClick(view, LEFT, pos=view.frame.point(1, 0).toPoint())
    qtbot.keyClick(view, Qt.Key.Key_Up)
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert picked == [2, 3]
    assert view.accessibleDescription().startswith("Row 4 · training")


def test_the_stepped_sample_is_ringed_in_the_colour_of_its_phase(panel):
    session = begun("moons")
    assert not holds_colour(opened(panel, session, "boundary"), LIGHT.forward)
    session.forward("phase")
    assert holds_colour(opened(panel, session, "boundary"), LIGHT.forward)
    for _ in range(3):
        session.forward("phase")
    assert holds_colour(opened(panel, session, "boundary"), LIGHT.backward)


def test_a_typed_row_is_ringed_where_it_lies(panel):
    session = begun("moons", features=("x1", "x1*x2"))
    session.trace(None, tuple(Column(name, "number", "input", np.array([0.25])) for name in ("x₁", "x₂")))
    view = opened(panel, session, "boundary")
    assert view.place_of_step(panel.snapshot.step) == pytest.approx([0.25, 0.25])


def test_a_slice_never_has_one_column_on_both_axes(panel, qtbot):
    view = opened(panel, begun("iris"), "boundary")
    assert view.axes[0].name.startswith("Component 1")
    for _ in range(2):
        qtbot.keyClick(view.across, Qt.Key.Key_Down)
    assert [axis.name for axis in view.axes] == [column.name for column in panel.snapshot.dataset.inputs[1:3]]
    assert view.title.startswith("Slice")


def test_a_confusion_cell_gives_its_rows(panel, qtbot):
    view = opened(panel, begun("iris"), "confusion")
    data, results = panel.snapshot.data, panel.snapshot.results
    predicted = int(results.scores["validation"].confusion[1].argmax())
    with qtbot.waitSignal(panel.samples_picked) as picked:
        qtbot.mouseClick(view, LEFT, pos=view.matrix.cell(1, predicted).center().toPoint())
    samples, phrase = picked.args
    assert len(samples) == results.scores["validation"].confusion[1, predicted]
    assert {(data.split_of(s), data.y[s].argmax(), results.outputs[s].argmax()) for s in samples} == {
        ("validation", 1, predicted)
    }
    assert phrase.startswith("validation rows of “versicolor”")


def test_test_rows_are_shown_only_once_the_run_has_stopped(panel, qtbot):
    session = begun("iris")
    view = opened(panel, session, "confusion")
    qtbot.keyClick(view.split, Qt.Key.Key_Down)
    assert "until the run stops" in view.empty
    session.finish()
    assert opened(panel, session, "confusion").counts.sum() == session.run.data.count("test")

    session = begun("seasons")
    data = session.run.data
    assert np.isnan(opened(panel, session, "forecast").forecast[data.parts["test"], 1]).all()
    assert opened(panel, session, "fit").samples.max() < data.parts["test"].start
    session.finish()
    assert np.isfinite(opened(panel, session, "forecast").forecast).all()
    assert opened(panel, session, "fit").samples.max() >= data.parts["test"].start


def test_residuals_are_in_the_targets_own_units(panel):
    session = finished("bumps")
    actual, predicted = opened(panel, session, "fit").places.T
    view = opened(panel, session, "residuals")
    assert actual == pytest.approx(session.dataset.targets[0].values[session.run.data.rows[view.samples]], abs=1e-5)
    assert view.places[:, 1] == pytest.approx(actual - predicted)


def test_a_large_table_is_sampled_and_says_so(panel):
    view = opened(panel, begun(table("regression", ["number"] * 2, ["number"], rows=5000)), "boundary")
    assert f"{len(view.samples):,} of 4,000 rows" in [entry.text for entry in view.legend]


def test_pictures_turn_pages_and_filter_mistakes(panel, qtbot):
    view = opened(panel, begun("digits"), "pictures")
    first_page = set(view.tiles)
    qtbot.mouseClick(view.later, LEFT)
    view.grab()
    assert min(view.tiles) == max(first_page) + 1
    qtbot.mouseClick(view.mistakes, LEFT)
    view.grab()
    confusion = panel.snapshot.results.scores["validation"].confusion
    assert view.count == confusion.sum() - confusion.trace()
    with qtbot.waitSignal(panel.sample_picked) as picked:
        qtbot.mouseClick(view, LEFT, pos=spot(view, 1))
    assert picked.args == [view.samples[1]]


def test_a_weight_is_read_out_under_the_pointer(panel, qtbot):
    session = begun("xor")
    session.edit_weight(5, -1.25)
    view = opened(panel, session, "weights")
    qtbot.mouseClick(view, LEFT, pos=view.matrices[0].cell(1, 2).center().toPoint())
    assert view.accessibleDescription() == "x₂ → hidden 2. −1.25"


def test_history_runs_to_the_furthest_epoch_after_a_rewind(panel):
    session = begun("moons", epochs=12)
    assert "Play" in opened(panel, session, "history").empty
    session.finish()
    before = opened(panel, session, "history").grab().toImage()
    session.rewind(3)
    view = opened(panel, session, "history")
    assert view.epochs[-1] == 12
    assert view.lines[:, 3] == pytest.approx(session.run.network.flat)
    assert view.grab().toImage() != before


def test_the_error_surface_follows_the_chosen_weights(panel, qtbot):
    view = opened(panel, finished("xor"), "landscape")
    qtbot.waitUntil(lambda: view.landscape is not None, timeout=20_000)
    before = view.indices
    qtbot.keyClick(view.across, Qt.Key.Key_Up if view.across.currentIndex() else Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: view.landscape is not None and view.landscape.indices != before, timeout=20_000)
    assert view.axes[0].name == view.across.currentText()
    assert view.path[-1] == pytest.approx(panel.snapshot.network.flat[list(view.indices)])


def test_a_view_that_was_never_shown_exports_as_titled_vectors(panel, tmp_path):
    panel.show_snapshot(begun("bumps").snapshot())
    view = panel.view("fit")
    view.controls.hide()
    view.resize(640, 480)
    generator = QSvgGenerator()
    generator.setFileName(str(tmp_path / "fit.svg"))
    generator.setSize(QSize(640, 480))
    with QPainter(generator) as painter:
        view.render(painter, QPoint())
    svg = (tmp_path / "fit.svg").read_text("utf-8")
    assert "Predicted against actual" in svg
    assert "Actual y" in svg
    assert "<image" not in svg


def test_a_hidden_error_surface_is_worked_out_for_export(panel):
    panel.show_snapshot(finished("xor").snapshot())
    view = panel.view("landscape")
    view.resize(400, 300)
    view.grab()
    assert view.landscape is not None
    assert not view.background.busy


@pytest.fixture
def drawing(panel, qtbot):
    """The boundary view with Draw on, and the datasets that it sends, each taken up as the window would."""
    view, drawn = opened(panel, begun("moons", size=40), "boundary"), []

    def take_up(dataset):
        drawn.append(dataset)
        panel.show_snapshot(begun(dataset).snapshot())

    panel.dataset_drawn.connect(take_up)
    qtbot.mouseClick(view.drawing.switch, LEFT)
    panel.grab()
    return view, drawn


def test_a_stroke_sends_one_dataset_and_the_plane_stays(drawing, qtbot):
    view, drawn = drawing
    box, axes = view.frame.box, view.axes
    start = box.topLeft().toPoint() + QPoint(20, 20)
    qtbot.mousePress(view, LEFT, pos=start)
    qtbot.mouseMove(view, start + QPoint(90, 0))
    qtbot.mouseRelease(view, LEFT, pos=start + QPoint(90, 0))
    view.grab()
    (dataset,) = drawn
    assert dataset.rows > 45
    assert (dataset.builtin, dataset.shaped_by) == (None, ())
    assert (view.frame.box, view.axes) == (box, axes)
    qtbot.mouseClick(view, RIGHT, pos=start)
    assert drawn[1].rows < dataset.rows


def test_a_cleared_plane_is_sent_once_it_has_two_classes(drawing, qtbot):
    view, drawn = drawing
    qtbot.mouseClick(view.drawing.clear, LEFT)
    qtbot.mouseClick(view, LEFT, pos=view.frame.point(0.5, 0.5).toPoint())
    view.grab()
    assert not drawn
    qtbot.keyClick(view.drawing.brush, Qt.Key.Key_End)
    qtbot.keyClick(view, Qt.Key.Key_Left)
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert [drawn[0].targets[0].cell(row) for row in range(drawn[0].rows)] == ["0", "2"]
    assert drawn[0].inputs[0].values[0] == pytest.approx(0.5, abs=0.02)


def test_opening_another_dataset_ends_the_drawing(drawing, panel):
    view, _ = drawing
    panel.show_snapshot(begun("circle").snapshot())
    assert view.drawing.sketch is None
    assert not view.drawing.switch.isChecked()


def test_a_stroke_and_a_clearing_can_be_undone(drawing, qtbot):
    view, drawn = drawing
    qtbot.mouseClick(view, LEFT, pos=view.frame.box.center().toPoint())
    qtbot.mouseClick(view.drawing.clear, LEFT)
    for _ in range(2):
        qtbot.keySequence(view, "Ctrl+Z")
    assert (drawn[0].rows, drawn[-1].rows) == (41, 40)
