"""Asking for a file. Training goes on while the dialog is open."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

TABLES = "Tables (*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.ods *.arff *.mat *.npz)"
WEIGHTS = "MATLAB, Octave or NumPy arrays (*.mat *.npz)"


class FileDialogs:
    def __init__(self, parent: QWidget, memory: QSettings) -> None:
        self._parent, self._memory = parent, memory

    def ask_to_open(self, title: str, kinds: str, chosen: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, [kinds, "All files (*)"], chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def ask_to_save(self, title: str, name: str, forms: Mapping[str, str], chosen: Callable[[Path], object]) -> None:
        """`forms` gives a description for each suffix. A name typed without one gets that of the chosen form."""
        suffixes = {f"{about} (*{suffix})": suffix for suffix, about in forms.items()}

        def complete(path: Path) -> None:
            # To the dialog, a name such as "rate 0.2" has a suffix already.
            whole = path.with_name(path.name + suffixes.get(dialog.selectedNameFilter(), next(iter(forms))))
            if path.suffix.lower() in forms:
                chosen(path)
            elif whole.exists():
                self.ask_to_save(title, path.name, forms, chosen)
            else:
                chosen(whole)

        dialog = self._dialog(title, list(suffixes), complete)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(forms)))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
        dialog.selectFile(re.sub(r"[^\w .-]", "_", name)[:80] + next(iter(forms)))
        dialog.open()

    def _dialog(self, title: str, kinds: list[str], chosen: Callable[[Path], object]) -> QFileDialog:
        dialog = QFileDialog(self._parent, title, str(self._memory.value("folder", "")))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(kinds)

        def accepted() -> None:
            path = Path(dialog.selectedFiles()[0])
            self._memory.setValue("folder", str(path.parent))
            chosen(path)

        dialog.accepted.connect(accepted)
        return dialog
