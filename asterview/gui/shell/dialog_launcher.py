"""The window's dialogs, each made when it is first wanted, and what their work changes."""

import platform
import traceback
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QWidget

from asterview import __version__, folders
from asterview.classification.model import model_folders
from asterview.classification.refusals import is_flux
from asterview.gui.shell.loader import Loader
from asterview.readers import Input

if TYPE_CHECKING:
    from asterview.gui.dialogs.data import DataDialog
    from asterview.gui.dialogs.models import ModelManager
    from asterview.gui.dialogs.reduction import ReductionDialog
    from asterview.gui.dialogs.reflectance import ReflectanceDialog
    from asterview.gui.dialogs.retrain import RetrainDialog


class Dialogs(QObject):
    data_changed = Signal()
    models_changed = Signal()

    def __init__(self, window: QWidget, loader: Loader) -> None:
        super().__init__(window)
        self._window, self._loader, self._jobs = window, loader, loader.jobs
        self.data_changed.connect(self._reclassify)
        self.models_changed.connect(self._reclassify)

    @cached_property
    def data(self) -> "DataDialog":
        from asterview.gui.dialogs.data import DataDialog

        dialog = DataDialog(self._window, self._jobs)
        dialog.changed.connect(self.data_changed)
        return dialog

    @cached_property
    def retrain(self) -> "RetrainDialog":
        from asterview.gui.dialogs.retrain import RetrainDialog

        dialog = RetrainDialog(self._window, self._jobs, self._loader.list)
        dialog.models_changed.connect(self.models_changed)
        dialog.data_wanted.connect(self.offer_data)
        self.data_changed.connect(dialog.refresh)
        return dialog

    @cached_property
    def models(self) -> "ModelManager":
        from asterview.gui.dialogs.models import ModelManager

        dialog = ModelManager(self._window, self._jobs)
        dialog.models_changed.connect(self.models_changed)
        self.models_changed.connect(dialog.refresh)
        return dialog

    @cached_property
    def reflectance(self) -> "ReflectanceDialog":
        from asterview.gui.dialogs.reflectance import ReflectanceDialog

        dialog = ReflectanceDialog(self._window, self._jobs)
        dialog.made.connect(lambda files: self._loader.open_inputs(files))
        return dialog

    @cached_property
    def reduction(self) -> "ReductionDialog":
        from asterview.gui.dialogs.reduction import ReductionDialog

        dialog = ReductionDialog(self._window, self._jobs)
        dialog.fluxes_ready.connect(self.offer_reflectance)
        return dialog

    def offer_reflectance(self, inputs: Sequence[Input] = ()) -> None:
        """With these files, or else with those in the list that were refused as flux."""
        listed = (e.file for e in self._loader.list.entries if e.result and is_flux(e.result))
        self.reflectance.add(inputs or [file for file in listed if file])
        _present(self.reflectance)

    def offer_reduction(self) -> None:
        _present(self.reduction)

    @cached_property
    def fault(self) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.Warning, "AsterView", "", parent=self._window)
        box.setModal(False)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.addButton(QMessageBox.StandardButton.Close)
        copy = box.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(box.detailedText()))
        return box

    def show_fault(self, error: BaseException) -> None:
        """One box, however many faults follow each other."""
        self.fault.setText(
            f"AsterView met an error that it did not expect: {type(error).__name__}.\n\n"
            f"Your work is still there. The details are also in {folders.log_file()}"
        )
        about = (
            f"AsterView {__version__}, Python {platform.python_version()}, {platform.system()}\n"
        )
        self.fault.setDetailedText("".join([about, *traceback.format_exception(error)]))
        _present(self.fault)

    def offer_data(self, keys: Collection[str] = ()) -> None:
        self.data.tick(keys)
        _present(self.data)

    def offer_retraining(self) -> None:
        self.retrain.refresh()
        _present(self.retrain)

    def offer_models(self) -> None:
        self.models.refresh()
        _present(self.models)

    def _reclassify(self) -> None:
        applied = self._loader.applied
        is_gone = applied.model is not None and applied.model not in model_folders()
        self._loader.reclassify(replace(applied, model=None) if is_gone else None)


def _present(dialog: QDialog) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
