"""A thermal tail fitted with the NEATM: the spectrum without it, and the albedo that it implies."""

from dataclasses import dataclass, replace
from math import exp, hypot, isnan, log, nan
from typing import Literal

import numpy as np

from asterview.analysis.bands import silicate_shoulder
from asterview.analysis.neatm import Setting, thermal_excess
from asterview.analysis.slope_and_bands import measure_reflectance
from asterview.analysis.thermal import fit_over_a_line, red_end, thermal_onset
from asterview.errors import AsterViewError
from asterview.spectra.bins import Binned, binned
from asterview.spectra.edits import masked, recorded, without_smoothing
from asterview.spectra.spectrum import Floats, Quality, Spectrum

# The scatter of the excess that is fitted to 237 spectra of cold, dark main-belt asteroids.
_CONTINUUM_ERROR = 0.02
# In the logarithm of the heat. With it, the albedo's range holds two in three of 19 measured ones.
_MODEL_ERROR = 0.6
# Percent. Among the surveys' spectra with a rise, only those with silicate bands have a higher one.
_HIGHEST_SHOULDER = 6.0

# These are our choice. docs/preparing.md compares the albedos that they give with measured ones.
_BEAMING_AT_ZERO_PHASE = 0.9
_BEAMING_PER_DEGREE = 0.005
_BEAMING_SCATTER = 0.15  # As a share of it.
_TYPICAL = Setting(distance=1.1, phase_angle=40, beaming=1.1)  # For the shape, if nothing is known.
_TYPICAL_ALBEDO = 0.05
_ALBEDOS = np.geomspace(0.001, 1, 31)
_DARKEST = 0.004  # A rise that needs a lower albedo is not the asteroid's heat.
_VISUAL = 0.55  # Micron.
_NEAR_VISUAL = 0.03
_EXTRAPOLATED_FROM = 0.4  # Micron of the blue end, for a spectrum that starts beyond the visual.
_EXTRAPOLATION_ERROR = 0.1
_DEEPEST_LEFTOVER = 3.0  # Percent. A deeper 2 micron band after the removal is the fit's fault.
_TAIL_START = 1.2  # Micron.
_SAMPLES = 60  # The model's logarithm is interpolated between so many wavelengths.
_BIN_WIDTH = 0.02
_LIMITS = {
    "distance": ("the distance from the Sun", 0.05, 200.0, " au"),
    "phase_angle": ("the phase angle", 0.0, 150.0, " degrees"),
    "beaming": ("the beaming parameter", 0.3, 4.0, ""),
}

NEEDS_GEOMETRY = "an albedo needs the distance from the Sun and the phase angle"

Hindrance = Literal["not covered", "not seen", "silicate", "too cold", "out of range"]


class ThermalError(AsterViewError):
    """The error for a spectrum in which no thermal tail can be fitted.

    Attributes
    ----------
    code : {"not covered", "not seen", "silicate", "too cold", "out of range"}
        The kind of reason. The last is for a distance, angle or beaming parameter that was given.

    Examples
    --------
    >>> try:
    ...     asterview.remove_thermal_tail(asterview.example("visnir_A"))
    ... except asterview.ThermalError as error:
    ...     print(error.code)
    not seen
    """

    code: Hindrance

    def __init__(self, code: Hindrance, cause: str) -> None:
        super().__init__(cause)
        self.code = code


@dataclass(frozen=True)
class ThermalFit:
    """A spectrum without its thermal tail, and what the tail implies.

    Attributes
    ----------
    spectrum : Spectrum
        What is left. Its errors include that of the fit, and its history has the step.
    excess, wavelength : float
        The thermal emission as a fraction of the reflected light, and the wavelength in micron
        at which that holds.
    albedo, albedo_low, albedo_high : float
        The geometric albedo, and its 68% range. They are NaN if the geometry is not known.
    distance, phase_angle, beaming : float
        What was assumed, in au and degrees, or NaN.
    sources : tuple of str
        Where the distance and the phase angle came from.

    Examples
    --------
    >>> at = np.arange(0.5, 2.45, 0.01)
    >>> warm = asterview.from_arrays(at, 1 + np.exp(33 / 2.4 - 33 / at) / 3)
    >>> fit = asterview.remove_thermal_tail(warm, distance=1.1, phase_angle=20)
    >>> round(fit.excess, 1), round(fit.wavelength, 1)
    (0.4, 2.4)
    >>> round(float(fit.spectrum.reflectance[-1]), 1)
    1.0
    >>> 0.01 < fit.albedo_low < fit.albedo < fit.albedo_high < 0.2
    True
    >>> fit.distance, fit.phase_angle, fit.beaming < 1.5, fit.sources
    (1.1, 20.0, True, ('given',))
    """

    spectrum: Spectrum
    excess: float
    wavelength: float
    albedo: float = nan
    albedo_low: float = nan
    albedo_high: float = nan
    distance: float = nan
    phase_angle: float = nan
    beaming: float = nan
    sources: tuple[str, ...] = ()

    def __str__(self) -> str:
        words = str(self.spectrum.history[-1])
        if isnan(self.albedo):
            return f"{words}; {NEEDS_GEOMETRY}"
        return words


def usual_beaming(phase_angle: float) -> float:
    """Return the beaming parameter that is assumed at a phase angle in degrees."""
    return _BEAMING_AT_ZERO_PHASE + _BEAMING_PER_DEGREE * phase_angle


def check_for_tail(spectrum: Spectrum) -> None:
    """Raise `ThermalError` unless a spectrum shows a thermal tail."""
    if spectrum.flux_unit:
        raise ThermalError("not seen", "it is flux: divide it by a solar analog first")
    was_removed = any(step.code == "thermal" for step in spectrum.history)
    if was_removed and thermal_onset(spectrum) is None:
        raise ThermalError("not seen", "its thermal tail is removed already")
    if spectrum.instrument != "ground" or red_end(spectrum) is None:
        raise ThermalError("not covered", "a thermal tail needs points from 1.7 to 2.3 µm or more")
    plain = without_smoothing(spectrum)
    if thermal_onset(plain) is None:
        raise ThermalError("not seen", "no thermal tail is seen")
    points = binned(plain, _BIN_WIDTH, without_tellurics=True)
    if (silicate_shoulder(points.wavelength, points.values) or 0) > _HIGHEST_SHOULDER:
        cause = "it has silicate bands, and the climb out of one cannot be told from a thermal tail"
        raise ThermalError("silicate", cause)


def fit_tail(
    spectrum: Spectrum, distance: float = nan, phase_angle: float = nan, beaming: float = nan
) -> ThermalFit:
    """Fit a thermal tail over a straight continuum, and take it away.

    Parameters
    ----------
    distance, phase_angle
        In au and degrees. Without both, the tail has a typical shape and gives no albedo.
    beaming
        Without it, the usual one at the phase angle.

    Raises
    ------
    ThermalError
        If no tail is seen, or no asteroid could be so warm at that distance.
    """
    check_limits(distance=distance, phase_angle=phase_angle, beaming=beaming)
    check_for_tail(spectrum)
    plain = without_smoothing(spectrum)
    points = red_end(plain)
    assert points
    at = float(points.wavelength[-1])

    tail = _fitted(points, _TYPICAL_ALBEDO, _TYPICAL)
    implied = {}
    if not isnan(distance + phase_angle):
        setting = Setting(distance, phase_angle, beaming)
        if isnan(beaming):
            setting = replace(setting, beaming=usual_beaming(phase_angle))
        level, level_error = _visual_level(plain)
        # The albedo sets the temperature, and so the shape, but so weakly that one round will do.
        albedo = _albedo_for(tail.heat / level, at, setting)
        if albedo < _DARKEST:
            raise too_cold(distance)
        tail = _fitted(points, albedo, setting)
        error = hypot(tail.error / tail.heat, level_error)
        implied = _implied(tail.heat / level, error, at, setting)

    shape = _shape(spectrum.wavelength, at, tail.albedo, tail.setting)
    excess = tail.heat / tail.reflected
    corrected = _without_heat(spectrum, tail.heat * shape, tail.error * shape)
    corrected, misfit = _without_misfit(corrected, thermal_onset(plain))
    corrected = recorded(corrected, "thermal", excess=excess, at=at, **implied, **misfit)
    known = {"distance": distance, "phase_angle": phase_angle, **implied}
    return ThermalFit(corrected, excess, at, sources=(), **known)


@dataclass(frozen=True)
class _Tail:
    """The heat, its error and the reflected light in the last bin, and what gave the shape."""

    heat: float
    error: float
    reflected: float
    albedo: float
    setting: Setting


def _fitted(points: Binned, albedo: float, setting: Setting) -> _Tail:
    x = points.wavelength
    shape = _shape(x, x[-1], albedo, setting)
    heat, error = fit_over_a_line(points, shape)
    reflected = float(np.polyval(np.polyfit(x, points.values - heat * shape, 1), x[-1]))
    if min(heat, reflected) <= 0:
        raise ThermalError("not seen", "the rise at its red end does not fit a thermal tail")
    return _Tail(heat, hypot(error, _CONTINUUM_ERROR * reflected), reflected, albedo, setting)


def check_limits(**given: float | None) -> None:
    """Raise `ThermalError` for an impossible `distance`, `phase_angle` or `beaming`."""
    for key, value in given.items():
        title, low, high, unit = _LIMITS[key]
        if not (value is None or isnan(value) or low <= value <= high):
            cause = f"{title} must be from {low:g} to {high:g}{unit}, and is {value:g}"
            raise ThermalError("out of range", cause)


def _shape(wavelength: Floats, at: float, albedo: float, setting: Setting) -> Floats:
    """Return the heat at each wavelength, over that at the wavelength `at`."""
    samples = np.geomspace(_TAIL_START, wavelength[-1], _SAMPLES)
    logs = np.log(thermal_excess(samples, albedo, setting))
    relative = np.interp(wavelength, samples, logs, left=-np.inf) - np.interp(at, samples, logs)
    return np.asarray(np.exp(relative))


def _visual_level(spectrum: Spectrum) -> tuple[float, float]:
    """Return the reflectance at 0.55 micron, where albedos are defined, and its relative error."""
    points = binned(spectrum, _BIN_WIDTH)
    near = points.between(_VISUAL - _NEAR_VISUAL, _VISUAL + _NEAR_VISUAL)
    if len(near.values):
        return float(near.values.mean()), 0
    # In the logarithm, so that no slope can lead to a level below zero.
    blue = points.between(0, max(points.wavelength[0] + _EXTRAPOLATED_FROM, points.wavelength[1]))
    line = np.polyfit(blue.wavelength, np.log(blue.values), 1)
    return float(np.exp(np.polyval(line, _VISUAL))), _EXTRAPOLATION_ERROR


def _albedo_for(excess: float, at: float, setting: Setting) -> float:
    """Return the albedo at which the heat at a wavelength is this share of the visual level."""
    excesses = [thermal_excess(np.array([at]), albedo, setting)[0] for albedo in _ALBEDOS]
    return exp(np.interp(-log(excess), -np.log(excesses), np.log(_ALBEDOS)))


def _implied(excess: float, error: float, at: float, setting: Setting) -> dict[str, float]:
    """Return the albedo, its range, and the setting, by their names in a history."""
    albedo = _albedo_for(excess, at, setting)
    cooler = replace(setting, beaming=setting.beaming * exp(_BEAMING_SCATTER))
    warm, cool = (thermal_excess(np.array([at]), albedo, one)[0] for one in (setting, cooler))
    spread = exp(hypot(error, log(warm / cool), _MODEL_ERROR))
    return {
        "albedo": albedo,
        "albedo_low": _albedo_for(excess * spread, at, setting),
        "albedo_high": _albedo_for(excess / spread, at, setting),
        "distance": setting.distance,
        "phase_angle": setting.phase_angle,
        "beaming": setting.beaming,
    }


def too_cold(distance: float) -> ThermalError:
    """Return the error for a rise that cannot be heat, so far from the Sun."""
    cause = f"the rise at its red end is no thermal tail: at {distance:.2f} au it is too cold"
    return ThermalError("too cold", cause)


def _without_misfit(corrected: Spectrum, onset: float | None) -> tuple[Spectrum, dict[str, float]]:
    """Mask what is left of a tail if it would pass for a band, and say from where."""
    band = measure_reflectance(without_smoothing(corrected)).bands.get("2")
    if onset is None or band is None or band.depth.value < _DEEPEST_LEFTOVER:
        return corrected, {}
    shorter = masked(corrected, onset, np.inf)
    return replace(shorter, history=corrected.history), {"fails_from": onset}


def _without_heat(spectrum: Spectrum, heat: Floats, heat_error: Floats) -> Spectrum:
    """Return a spectrum less the heat. A point that this leaves at zero or below is masked."""
    is_real = spectrum.quality != Quality.PLACEHOLDER.value
    heat = np.where(is_real, heat, 0)
    values = spectrum.reflectance - heat
    before = None if spectrum.unsmoothed is None else spectrum.unsmoothed - heat
    is_gone = values <= 0 if before is None else np.minimum(values, before) <= 0
    return replace(
        spectrum,
        reflectance=values,
        error=np.hypot(spectrum.error, heat_error),
        quality=np.where(is_gone, Quality.PLACEHOLDER.value, spectrum.quality).astype(np.uint8),
        unsmoothed=before,
    )
