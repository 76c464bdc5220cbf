"""Every action, declared once. The menus, the toolbar, the shortcuts and the list of keys all come from here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.data.builtin import BUILTINS
from engine.explain.notation import NOTATIONS
from engine.settings.defaults import PRESETS
from engine.settings.layers import with_layer, without_layer
from engine.training.session import Session
from engine.training.snapshot import Snapshot
from engine.training.steps import SIZES
from mlpviz.dialogs import notes
from mlpviz.viewing import COLOURINGS
from mlpviz.window.panes import TABS
from mlpviz.window.wiring import flip

if TYPE_CHECKING:
    from mlpviz.window.main_window import MainWindow

Does = Callable[["MainWindow"], object]


@dataclass(frozen=True)
class Action:
    key: str
    # A menu, then any submenu, with / between. A | before the text begins a new section.
    menu: str
    text: str
    does: Does
    shortcut: str = ""
    tip: str = ""
    enabled: Callable[[Snapshot], bool] | None = None
    checked: Callable[["MainWindow"], bool] | None = None


def _on_session(command: Callable[[Session], object]) -> Does:
    return lambda w: w.controller.do(command)


def _next(setting: str) -> Does:
    return _on_session(lambda session: session.change({setting: (getattr(session.settings, setting) + 1) % 2**32}))


def _choice(menu: str, text: str, name: str, value: Any, shortcut: str = "") -> Action:
    return Action(
        f"{name} {value}", menu, text, lambda w: w.viewing.choose(**{name: value}), shortcut,
        checked=lambda w: getattr(w.viewing.choices, name) == value)  # fmt: skip


def _switch(menu: str, text: str, name: str, shortcut: str = "") -> Action:
    def is_on(w: "MainWindow") -> bool:
        return bool(getattr(w.viewing.choices, name))

    return Action(name, menu, text, lambda w: w.viewing.choose(**{name: not is_on(w)}), shortcut, checked=is_on)


def _has_past(snapshot: Snapshot) -> bool:
    return snapshot.position > 0 or snapshot.step is not None


def _each(method: Callable[["MainWindow", Any], object], value: object) -> Does:
    return lambda w: method(w, value)


# fmt: off
def _file() -> Iterator[Action]:
    menu, export = "&File", "&File/&Export"
    yield Action("open", menu, "&Open…", lambda w: w.opening.ask_for_file(), "Ctrl+O")
    yield Action("paste", menu, "Paste a &table", lambda w: w.opening.paste(), "Ctrl+V")
    yield Action("save", menu, "|&Save", lambda w: w.saving.save(), "Ctrl+S")
    yield Action("save as", menu, "Save &as…", lambda w: w.saving.save_as(), "Ctrl+Shift+S")
    yield Action("predict", menu, "|&Predict on a file…", lambda w: w.saving.ask_to_predict())
    yield Action("load weights", menu, "&Load weights…", lambda w: w.opening.ask_for_weights())
    yield Action("save weights", menu, "Save &weights…", lambda w: w.saving.export(".mat", ".npz"))
    yield Action("script", export, "Model as a &NumPy script…", lambda w: w.saving.export(".py"))
    yield Action("onnx", export, "Model as &ONNX…", lambda w: w.saving.export(".onnx"))
    yield Action("history", export, "&History as CSV…", lambda w: w.saving.export(".csv"))
    yield Action("markdown", export, "|Worked solution as &Markdown…", lambda w: w.saving.export_solution(".md"))
    yield Action("pdf", export, "Worked solution as &PDF…", lambda w: w.saving.export_solution(".pdf"))
    yield Action("network picture", export, "|Picture of the net&work…", lambda w: w.export_picture("network"))
    yield Action("chart picture", export, "Picture of the &error chart…", lambda w: w.export_picture("errors"))
    yield Action("view picture", export, "Picture of the result &view…", lambda w: w.export_picture(None))
    yield Action("quit", menu, "|&Quit", lambda w: w.close(), "Ctrl+Q")


def _edit() -> Iterator[Action]:
    menu = "&Edit"
    yield Action("undo", menu, "&Undo weight", _on_session(Session.undo), "Ctrl+Z", enabled=lambda s: s.can_undo)
    yield Action("redo", menu, "&Redo weight", _on_session(Session.redo), "Ctrl+Shift+Z", enabled=lambda s: s.can_redo)
    yield Action("edit weight", menu, "Edit the selected &weight", lambda w: w.wiring.edit_selected_weight(), "F2")
    yield Action("add layer", menu, "|&Add a hidden layer", lambda w: w.wiring.edit_settings(with_layer))
    yield Action(
        "remove layer", menu, "Remove the last hidden &layer", lambda w: w.wiring.edit_settings(without_layer),
        enabled=lambda s: bool(s.settings.hidden))
    for language in ("NumPy", "Octave", "LaTeX"):
        yield Action(
            f"copy {language}", f"{menu}/&Copy the step as", f"&{language}",
            _each(lambda w, name: w.panes.matrices.copy(name), language), enabled=lambda s: s.step is not None)


def _dataset() -> Iterator[Action]:
    menu, group = "&Dataset", ""
    for key, entry in BUILTINS.items():
        yield Action(
            f"dataset {key}", menu, "|" * (entry.group != group) + entry.title,
            _each(lambda w, key: w.opening.open_builtin(key), key), tip=entry.about,
            checked=partial(lambda key, w: w.controller.snapshot.dataset.builtin == key, key))
        group = entry.group
    yield Action("draw", menu, "|&New draw", _next("draw"), "Ctrl+D", enabled=lambda s: "draw" in s.dataset.shaped_by)
    yield Action("target", menu, "Choose the &target…", lambda w: w.opening.ask_for_target(), "Ctrl+T")
    yield Action("import again", menu, "Columns and &import options…", lambda w: w.opening.import_again())


def _train() -> Iterator[Action]:
    menu = "&Train"
    yield Action("play", menu, "&Play or pause", lambda w: w.controller.toggle_play(), "Space", "Train, or pause.")
    yield Action(
        "reset", menu, "&Reset", _on_session(Session.restart), "Ctrl+R",
        "Go back to the same initial weights. The run so far is kept under Runs.")
    yield Action("new weights", menu, "Draw new &weights", _next("start"), "Ctrl+Shift+R")
    yield Action(
        "step", menu, "|&Step", lambda w: w.controller.forward(w.viewing.choices.step_size), "Right",
        "Take one step of the calculation.")
    yield Action(
        "back", menu, "&Back", lambda w: w.controller.back(w.viewing.choices.step_size), "Left",
        "Take one step back, across updates and epochs too.", _has_past)
    for size, modifier in (("sample", "Shift"), ("batch", "Ctrl+Shift"), ("epoch", "Ctrl")):
        yield Action(
            size, menu, f"Finish the {size}", _each(lambda w, size: w.controller.forward(size), size),
            f"{modifier}+Right", f"Finish this {size}.")
        yield Action(
            f"back {size}", menu, f"Back one {size}", _each(lambda w, size: w.controller.back(size), size),
            f"{modifier}+Left", enabled=_has_past)
    for size in SIZES:
        yield _choice(f"{menu}/Step b&y", f"&{size.capitalize()}", "step_size", size)
    yield _switch(menu, "Predict, then re&veal", "predicting", "Ctrl+P")
    yield Action("trace", menu, "Trace a typed &input…", lambda w: w.ask_for_input(), "Ctrl+I")
    yield Action("escape", menu, "Leave the step or trace", lambda w: w.escape(), "Esc")
    yield Action("faster", menu, "|Faster", lambda w: w.controller.set_pace(w.controller.pace.place + 6), "]")
    yield Action("slower", menu, "Slower", lambda w: w.controller.set_pace(w.controller.pace.place - 6), "[")
    yield Action(
        "keep going", menu, "|&Keep going", _on_session(Session.keep_going), "Ctrl+K",
        enabled=lambda s: s.stop is not None)
    yield Action(
        "flip", menu, "&Flip between best and last", _on_session(flip), "Ctrl+B",
        enabled=lambda s: s.errors.shape[1] > 1)
    for key, name in PRESETS.items():
        yield Action(
            f"preset {key}", f"{menu}/&Method", name,
            _on_session(partial(lambda key, session: session.change({}, key), key)))
    yield Action("compare", menu, "|&Compare settings…", lambda w: w.compare(), "Ctrl+M")
    yield Action("check", menu, "Check the &gradient", lambda w: w.check_gradient(), "Ctrl+G")
    yield Action("mark", menu, "Check my gradients…", lambda w: w.ask_for_gradients())


def _view() -> Iterator[Action]:
    menu = "&View"
    for place, (key, title) in enumerate(TABS.items(), 1):
        yield Action(
            f"tab {key}", menu, title, _each(lambda w, key: w.panes.open_tab(key), key), f"Ctrl+{place}",
            checked=partial(lambda key, w: w.panes.tab == key, key))
    for key, notation in NOTATIONS.items():
        yield _choice(f"{menu}/&Notation", f"&{notation.title}", "notation", key)
    for key, name in COLOURINGS.items():
        yield _choice(f"{menu}/&Colour the edges by", f"&{name}", "colouring", key)
    for key in ("system", "light", "dark"):
        yield _choice(f"{menu}/&Theme", f"&{key.capitalize()}", "theme", key)
    yield _switch(menu, "|&Animate the steps", "animated")
    yield _switch(menu, "&Unfold long sums", "unfolded", "Ctrl+U")
    yield _switch(menu, "&Logarithmic error scale", "log_scale", "Ctrl+L")
    yield Action("zoom in", menu, "|Zoom &in", lambda w: w.panes.graph.zoom_by(1.5), "Ctrl+=")
    yield Action("zoom out", menu, "Zoom &out", lambda w: w.panes.graph.zoom_by(1 / 1.5), "Ctrl+-")
    yield Action("fit", menu, "&Fit the network", lambda w: w.panes.graph.fit(), "Ctrl+0")
    yield Action(
        "present", menu, "|&Present", lambda w: w.present(not w.is_presenting), "F5",
        checked=lambda w: w.is_presenting)


def _help() -> Iterator[Action]:
    yield Action(
        "keys", "&Help", "&Keys",
        lambda w: notes.show_keys(w, [*w.menus.actions.values(), *w.lessons.actions.values()]), "F1")
    yield Action("about", "&Help", "&About mlpviz", notes.show_about)
# fmt: on


ACTIONS = (*_file(), *_edit(), *_dataset(), *_train(), *_view(), *_help())
