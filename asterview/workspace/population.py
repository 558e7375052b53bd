"""Many results as columns, which can be sorted and filtered in milliseconds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.catalog.parameters import parameters_of
from asterview.classification.result import Result
from asterview.progress import Progress, silent
from asterview.spectra.asteroid import Asteroid, folded
from asterview.spectra.resampling import GAIA_GRID
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.workspace.conditions import Columns, ConditionError, rows_meeting
from asterview.workspace.result_measurements import is_reflectance

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Quantity:
    heading: str
    label: str
    digits: int


QUANTITIES = {
    "probability": Quantity("p", "Probability of the class", 2),
    "snr": Quantity("S/N", "Signal-to-noise ratio per channel", 0),
    "slope": Quantity("Vis-slope", "Visible slope, from 0.46 to 0.73 µm (%/µm)", 0),
    "depth": Quantity("Depth", "Depth at 0.9 µm (%)", 1),
    "albedo": Quantity("Albedo", "Measured albedo", 3),
    "a": Quantity("a", "Semi-major axis (au)", 3),
    "e": Quantity("e", "Eccentricity", 3),
    "i": Quantity("i", "Inclination (°)", 2),
    "H": Quantity("H", "Absolute magnitude", 2),
    "diameter": Quantity("Diameter", "Measured diameter (km)", 1),
    "period": Quantity("Period", "Rotation period (h)", 2),
}
_PARAMETERS = ("albedo", "a", "e", "i", "H", "diameter", "period")
_PART_OF_A_NAME = re.compile(r"(?=.*[^\W\d_])(?!.*\d[.,]\d)[\w .'\u2019`-]+")
_CHUNK = 2048


class Population:
    """Row i describes `results[i]`. An unknown value is NaN."""

    def __init__(self, results: Sequence[Result], progress: Progress = silent) -> None:
        self.results = results
        spectra = [result.spectrum for result in results]
        parts = [np.empty((0, 2 + len(_PARAMETERS)))]
        for start in range(0, len(spectra), _CHUNK):
            progress("Measuring", start, len(spectra))
            chunk = spectra[start : start + _CHUNK]
            parts.append(np.column_stack([*_colours(chunk), parameters_of(chunk, _PARAMETERS)]))
        self.values: dict[str, Floats] = {
            "number": np.array([s.asteroid.number or np.nan for s in spectra], np.float64),
            "probability": np.array([r.probability or np.nan for r in results], np.float64),
            "snr": np.array([result.signal_to_noise for result in results], np.float64),
            **dict(zip(("slope", "depth", *_PARAMETERS), np.concatenate(parts).T, strict=True)),
        }
        unusable = np.array([not is_reflectance(result) for result in results], bool)
        self.values["slope"][unusable] = self.values["depth"][unusable] = np.nan
        self.classes = np.array([result.class_ for result in results], "U1")
        self._names = np.array([folded(s.asteroid.name)[:24] for s in spectra], "S24")
        self._name_ranks = np.argsort(np.argsort(self._names, stable=True))
        first: dict[object, int] = {}
        self._asteroids = np.array(
            [first.setdefault(s.asteroid.key or s, row) for row, s in enumerate(spectra)], np.intp
        )

    def __len__(self) -> int:
        return len(self.results)

    def where(self, text: str) -> Rows:
        """The rows that meet conditions such as `p>0.9 (a<2.1 or a>3.9)`.

        Words outside a comparison are an asteroid's number or part of its name.

        Raises
        ------
        ConditionError
            If any part of the text is not understood.
        """
        if not text.strip():
            return np.arange(len(self))
        numbers = {key.lower(): values for key, values in self.values.items()}
        for key, quantity in QUANTITIES.items():
            numbers[quantity.heading.lower()] = self.values[key]
        texts = {"class": self._of_class, "name": self._with_name}
        return np.flatnonzero(rows_meeting(text, Columns(numbers, texts, self._meant_by)))

    def _of_class(self, letter: str) -> Bools:
        if len(letter) != 1 or not letter.isalpha():
            raise ConditionError(f"“{letter}” is not a class letter")
        return np.asarray(self.classes == letter.upper())

    def _with_name(self, name: str) -> Bools:
        rows = np.asarray(self._names == folded(name).encode())
        if not rows.any():
            raise ConditionError(f"no listed asteroid is called “{name}”")
        return rows

    def _meant_by(self, words: str) -> Bools:
        if words.isdecimal():
            return np.asarray(self.values["number"] == float(words))
        if _PART_OF_A_NAME.fullmatch(words):
            rows = np.strings.find(self._names, folded(words).encode()) >= 0
            typed = Asteroid.parse(words)
            if typed.number and not rows.any():
                rows = self._meant_by(typed.name) & (self.values["number"] == typed.number)
            if rows.any():
                return rows
        raise ConditionError(f"“{words}” is neither a condition nor part of a listed name")

    def ordered(self, rows: Rows, key: str, descending: bool = False) -> Rows:
        """By a quantity, `number`, `name` or `class`. Unknown values come last either way."""
        texts: dict[str, np.ndarray] = {
            "name": self._name_ranks,
            "class": self.classes.view(np.int32),
        }
        values = (texts[key] if key in texts else self.values[key])[rows]
        return rows[np.argsort(-values if descending else values, stable=True)]

    def by_class(self, rows: Rows) -> dict[str, Rows]:
        """The commonest class first, so that rare ones are drawn over it."""
        codes = self.classes.view(np.int32)[rows]
        groups = {chr(c).strip("\0"): rows[codes == c] for c in np.flatnonzero(np.bincount(codes))}
        return dict(sorted(groups.items(), key=lambda item: -len(item[1])))

    def one_per_asteroid(self, rows: Rows) -> Rows:
        return rows[np.unique(self._asteroids[rows], return_index=True)[1]]

    def without_orbit(self) -> int:
        """How many asteroids have none."""
        return len(self.one_per_asteroid(np.flatnonzero(np.isnan(self.values["a"]))))


def _colours(spectra: Sequence[Spectrum]) -> tuple[Floats, Floats]:
    """Slope and depth as coarsely as Gaia gives them, so that all instruments share one plot."""
    resampled, at = GAIA_GRID.resample(spectra), np.array(GAIA_GRID.wavelengths)
    blue, peak, band = (int(np.abs(at - wanted).argmin()) for wanted in (0.46, 0.73, 0.9))
    x = at[blue : peak + 1] - at[blue : peak + 1].mean()
    values, covered = resampled.values, resampled.covered
    slope = 100 * values[:, blue : peak + 1] @ x / (x @ x)
    depth = 100 * (1 - values[:, band] / np.maximum(values[:, peak], 1e-3))
    return (
        np.where(covered[:, blue : peak + 1].mean(axis=1) > 0.7, slope, np.nan),
        np.where(covered[:, peak] & covered[:, band], depth, np.nan),
    )
