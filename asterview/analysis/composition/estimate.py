"""The meteorite group and the minerals of a spectrum that is known to be a reflectance."""

from dataclasses import dataclass, field, replace
from math import inf, isnan, nan
from typing import Literal

import numpy as np

from asterview.analysis.bands import Absence
from asterview.analysis.composition.adjustments import AUTOMATIC, BAND_NAMES, Adjustments
from asterview.analysis.composition.analogues import STRANGEST, Analogue, nearest, strangeness
from asterview.analysis.composition.band_parameters import (
    AREA_RATIO,
    BAND_1,
    BAND_2,
    band_parameters,
    is_mainly_olivine,
)
from asterview.analysis.composition.channels import (
    EARLIEST_END,
    LATEST_START,
    Channels,
    features_of,
)
from asterview.analysis.composition.groups import CHONDRITES, GROUPS, HED, IRON, SUBGROUPS
from asterview.analysis.composition.minerals import MINERALS, regressed_minerals, solved
from asterview.analysis.composition.model import CompositionModel, sharpened, shipped_model
from asterview.analysis.measurements import Measured, Measurements, band_title
from asterview.analysis.slope_and_bands import measure_reflectance
from asterview.spectra.spectrum import Floats, Spectrum

NO_ANALOGUE = "no good analogue"
Status = Literal["ok", "uncertain", "no analogue", "refused"]

# These are our choice.
_LEAST_SURE = 0.7
_LEAST_FOR_MINERALS = 0.6
_LEAST_FOR_A_MEAN = 0.1
_MOST_MEANS = 3
_DARKEST_METAL = 0.1  # A geometric albedo. D types have iron's shape.
_BEFORE_THERMAL_ONSET = 0.1  # Micron. At its onset a tail is already 5% of the light.


@dataclass(frozen=True, eq=False)
class Composition:
    """The meteorites that one spectrum is like, and its minerals.

    Attributes
    ----------
    spectrum : Spectrum
        The spectrum that was analysed: unsmoothed, and with any steps and bad ends taken out.
    status : {"ok", "uncertain", "no analogue", "refused"}
        For "no analogue" and "refused" there is no group, probability or mineral.
    meteorite : str
        The likeliest group, such as "OC" or "HED".
    probabilities : dict
        Each group's calibrated probability, likeliest first.
    subgroup : str
        "H", "L" or "LL" for an ordinary chondrite with clear bands.
    subgroup_probabilities : dict
        The probabilities of H, L and LL, assuming that it is an ordinary chondrite.
    olivine, fa, fs, wo : Measured or None
        The fraction ol / (ol + px), and the olivine's fayalite and the low-calcium pyroxene's
        ferrosilite and wollastonite in mol percent. Each is None where it is not calibrated.
    measurements : Measurements
        The bands as they were observed, between the shoulders that were given.
    band_parameters : dict
        "band_1_centre", "band_2_centre" and "area_ratio" at room temperature, if measured.
    temperature : float or None
        The temperature in kelvin that they were corrected from.
    means, samples : tuple of Analogue
        The likeliest groups' means, and the nearest samples of any imported library.
    remarks : tuple of str
        Why values are missing, and what else was used.

    Examples
    --------
    >>> (found,) = asterview.composition(asterview.example("visnir_A"), temperature=180)
    >>> found.status, found.meteorite, found.probability, found.probabilities
    ('no analogue', '', None, {})
    >>> found.subgroup, found.subgroup_probabilities, found.olivine, found.fa, found.fs, found.wo
    ('', {}, None, None, None, None)
    >>> round(found.band_parameters["band_1_centre"].value, 2), found.temperature
    (1.06, 180.0)
    >>> found.measurements.bands["2"], found.means[0].name, found.samples
    (None, 'OC', ())
    >>> found.spectrum.short_source, found.remarks[0] in found.note
    ('simulated_visnir_A.txt', True)
    """

    spectrum: Spectrum
    status: Status
    meteorite: str = ""
    probabilities: dict[str, float] = field(default_factory=dict)
    subgroup: str = ""
    subgroup_probabilities: dict[str, float] = field(default_factory=dict)
    olivine: Measured | None = None
    fa: Measured | None = None
    fs: Measured | None = None
    wo: Measured | None = None
    measurements: Measurements = field(default_factory=Measurements)
    band_parameters: dict[str, Measured] = field(default_factory=dict)
    temperature: float | None = None
    means: tuple[Analogue, ...] = ()
    samples: tuple[Analogue, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def probability(self) -> float | None:
        """The probability of `meteorite`, or None if there is none."""
        return self.probabilities.get(self.meteorite)

    @property
    def note(self) -> str:
        """The remarks as one text."""
        return "; ".join(self.remarks)

    def __repr__(self) -> str:
        name = str(self.spectrum.asteroid) or self.spectrum.short_source
        answer = f"{self.meteorite} {self.subgroup}".strip() or self.status
        return f"<Composition of {name}: {answer}>"


def channels_before(spectrum: Spectrum, onset: float | None) -> Channels:
    """Return a spectrum's channels, short of any thermal tail that begins at `onset`."""
    return Channels.of(spectrum, _end_before(onset))


def _end_before(onset: float | None) -> float:
    return onset - _BEFORE_THERMAL_ONSET if onset else inf


def estimate(
    spectrum: Spectrum,
    onset: float | None = None,
    adjustments: Adjustments = AUTOMATIC,
    albedo: float = nan,
    model: CompositionModel | None = None,
) -> Composition:
    """Return a reflectance's composition. `onset` is where a thermal tail begins, in micron."""
    model = model or shipped_model()
    measurements = measure_reflectance(spectrum, onset, adjustments.shoulders)
    found = Composition(
        spectrum,
        "refused",
        measurements=measurements,
        band_parameters=band_parameters(measurements, adjustments.temperature),
        temperature=adjustments.temperature,
    )
    onset = measurements.thermal_onset
    if onset:
        found = _remarked(found, f"the rise beyond {onset:.1f} µm looks thermal, and is left out")
    channels = channels_before(spectrum, onset)
    if not channels.covers_enough:
        return _remarked(found, _too_little_range(spectrum, onset))

    (features,) = features_of(channels, model.weights.basis)
    found = _with_group(found, channels, features, albedo, model)
    if not found.meteorite:
        return found
    if not (measurements.bands.get("1") or measurements.bands.get("2")):
        doubt = "neither Band I nor Band II was measured, and such a curve suits several groups"
        return _remarked(replace(found, status="uncertain"), doubt)
    if found.meteorite not in (CHONDRITES, HED):
        return _remarked(found, "minerals are calibrated only for OC and HED")
    if found.probabilities[found.meteorite] < _LEAST_FOR_MINERALS:
        return _remarked(found, "no minerals, since the group is in doubt")
    for name, title in BAND_NAMES.items():
        absence = measurements.absences.get(band_title(name))
        if absence in (Absence.NOT_DETECTED, Absence.NO_SHOULDER):
            return _remarked(found, f"no minerals: {title} is {absence.value}")
    if found.meteorite == CHONDRITES:
        found = _with_subgroup(found, channels, features, model)
        if not found.subgroup:
            return found
    found = _with_equations(found, model)
    if adjustments.shoulders:
        return _remarked(found, "shoulders were set by hand; the calibration is for automatic ones")
    return found


def _remarked(found: Composition, remark: str) -> Composition:
    return replace(found, remarks=(*found.remarks, remark))


def _too_little_range(spectrum: Spectrum, onset: float | None) -> str:
    needed = f"composition needs {LATEST_START} to {EARLIEST_END} µm without wide gaps"
    x = spectrum.wavelength[~spectrum.mask & (spectrum.wavelength < _end_before(onset))]
    if not len(x):
        return f"{needed}, and every point is masked"
    return f"{needed}, and this runs from {x[0]:.2f} to {x[-1]:.2f}"


def _by_chance(names: tuple[str, ...], chances: Floats) -> dict[str, float]:
    return {names[place]: float(chances[place]) for place in np.argsort(-chances)}


def _with_group(
    found: Composition, channels: Channels, features: Floats, albedo: float, model: CompositionModel
) -> Composition:
    weights = model.weights
    names = tuple(GROUPS)
    chances = sharpened(weights.group_chances(features), model.card.group_sharpness)
    if not isnan(albedo):
        alone = names[chances.argmax()]
        chances = weights.with_albedo(chances, albedo)
        remark = f"albedo {albedo:.2g} used"
        if names[chances.argmax()] != alone:
            remark += f" (the spectrum alone favours {alone})"
        found = _remarked(found, remark)

    best, *others = np.argsort(-chances)[:_MOST_MEANS].tolist()
    means: list[Analogue] = []
    for place in (best, *(other for other in others if chances[other] >= _LEAST_FOR_A_MEAN)):
        means += nearest(channels, [names[place]], weights.means[place : place + 1], 1)
    found = replace(found, means=tuple(means))
    if strangeness(channels, weights.means[best], weights.variations[best]) > STRANGEST:
        return _without_analogue(found, f"even {names[best]}, the likeliest group, does not fit")
    if names[best] == IRON and albedo < _DARKEST_METAL:
        return _without_analogue(found, "it is as red and smooth as iron, but too dark for metal")
    if names[best] in (CHONDRITES, HED) and is_mainly_olivine(found.band_parameters):
        cause = "its bands are olivine's, as in brachinites and pallasites, which are not modelled"
        return _without_analogue(found, cause)
    return replace(
        found,
        status="ok" if chances[best] >= _LEAST_SURE else "uncertain",
        meteorite=names[best],
        probabilities=_by_chance(names, chances),
    )


def _without_analogue(found: Composition, cause: str) -> Composition:
    remarks = (f"{NO_ANALOGUE}: {cause}", *found.remarks)
    return replace(found, status="no analogue", remarks=remarks)


def _with_subgroup(
    found: Composition, channels: Channels, features: Floats, model: CompositionModel
) -> Composition:
    minerals = regressed_minerals(channels, model)
    if not minerals:
        return _remarked(found, "no minerals: its bands are beyond those of the chondrite samples")
    chances = sharpened(model.weights.subgroup_chances(features), model.card.subgroup_sharpness)
    return replace(
        found,
        subgroup=SUBGROUPS[chances.argmax()],
        subgroup_probabilities=_by_chance(SUBGROUPS, chances),
        fa=minerals["fa"],
        fs=minerals["fs"],
    )


_LACKS = {
    BAND_1: "it needs Band I",
    BAND_2: "it needs Band II",
    AREA_RATIO: "it needs both bands with their shoulders",
}


def _with_equations(found: Composition, model: CompositionModel) -> Composition:
    known = dict(found.band_parameters)
    if found.fa:
        known["fa"] = found.fa
    values: dict[str, Measured] = {}
    reasons: dict[str, str] = {}
    settled = set()
    for equation in model.card.equations:
        quantity = equation.quantity
        if equation.group != found.meteorite or quantity in settled:
            continue
        if missing := [name for name in equation.slopes if name not in known]:
            reasons[quantity] = _LACKS[missing[0]]
            continue
        settled.add(quantity)
        if value := solved(equation, known):
            values[quantity] = value
        else:
            reasons[quantity] = "the bands lie outside the range of the laboratory's"
    for quantity, reason in reasons.items():
        if quantity not in values:
            found = _remarked(found, f"no {MINERALS[quantity]}: {reason}")
    fs = values.get("fs", found.fs)
    return replace(found, olivine=values.get("olivine"), fs=fs, wo=values.get("wo"))
