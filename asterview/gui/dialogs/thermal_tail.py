"""The dialog that fits a thermal tail, and shows what it assumes and implies."""

from math import isnan, nan

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QWidget

from asterview.analysis.neatm import EMISSIVITY, PHASE_SLOPE
from asterview.analysis.thermal_fit import NEEDS_GEOMETRY, ThermalError, ThermalFit, fit_tail
from asterview.catalog.parameters import tabled_values
from asterview.gui.widgets.style import plain_label, sentence
from asterview.spectra.spectrum import Spectrum
from asterview.wording import listed
from asterview.workspace.preparation import Whereabouts

_WIDTH = 440


class ThermalTailDialog(QDialog):
    """The geometry and the beaming parameter, over the albedo that follows from them.

    Attributes
    ----------
    fit
        That of the values shown, or None if they give none.
    """

    def __init__(self, parent: QWidget, spectrum: Spectrum, found: Whereabouts) -> None:
        super().__init__(parent)
        self.setWindowTitle("Remove the thermal tail")
        self.setMinimumWidth(_WIDTH)
        self._spectrum = spectrum
        self._tabled_albedo = tabled_values([spectrum.asteroid], ["albedo"])[0, 0]
        self.fit: ThermalFit | None = None
        self.distance = self._box(found.distance, "unknown", " au", 0, 200, 0.01, decimals=3)
        self.phase_angle = self._box(found.phase_angle, "unknown", "°", -1, 180, 1, decimals=1)
        self.beaming = self._box(nan, "usual at this angle", "", 0.25, 4, 0.05, decimals=2)
        self.albedo = plain_label(size=1.15, bold=True)
        self.outcome = plain_label()
        assumed = f"The model is the NEATM, with emissivity {EMISSIVITY} and G = {PHASE_SLOPE}."
        if found.sources:
            assumed += f" The geometry was taken from {listed(found.sources)}."
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.remove_button = buttons.addButton("&Remove", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        form.addRow("&Distance from the Sun", self.distance)
        form.addRow("&Phase angle", self.phase_angle)
        form.addRow("&Beaming parameter", self.beaming)
        for row in (self.albedo, self.outcome, plain_label(assumed, size=0.88, dim=True), buttons):
            form.addRow(row)
        self._fit_again()

    def _box(
        self,
        value: float,
        unset: str,
        unit: str,
        lowest: float,
        highest: float,
        step: float,
        decimals: int,
    ) -> QDoubleSpinBox:
        """Make a box whose lowest value stands for none, and reads as `unset`."""
        box = QDoubleSpinBox(decimals=decimals, minimum=lowest, maximum=highest, singleStep=step)
        box.setSuffix(unit)
        box.setSpecialValueText(unset)
        box.setValue(lowest if isnan(value) else value)
        box.valueChanged.connect(lambda: self._fit_again())
        return box

    def _fit_again(self) -> None:
        boxes = (self.distance, self.phase_angle, self.beaming)
        given = [nan if box.value() == box.minimum() else box.value() for box in boxes]
        self.albedo.setText("")
        try:
            self.fit = fit_tail(self._spectrum, *given)
        except ThermalError as error:
            self.fit = None
            self.outcome.setText(sentence(str(error)))
        else:
            self._show_fit(self.fit)
        self.albedo.setVisible(bool(self.albedo.text()))
        self.remove_button.setEnabled(self.fit is not None)

    def _show_fit(self, fit: ThermalFit) -> None:
        words = [f"thermal emission adds {fit.excess:.0%} at {fit.wavelength:.2f} µm"]
        if isnan(fit.albedo):
            words.append(NEEDS_GEOMETRY)
        else:
            span = f"{fit.albedo_low:.2g} to {fit.albedo_high:.2g}"
            self.albedo.setText(f"Albedo {fit.albedo:.2g} ({span})")
            words.append(
                f"the range is a 68% interval, for a beaming parameter near {fit.beaming:.2f}"
            )
        if not isnan(self._tabled_albedo):
            words.append(f"the catalogued albedo is {self._tabled_albedo:.2g}")
        self.outcome.setText(" ".join(map(sentence, words)))
