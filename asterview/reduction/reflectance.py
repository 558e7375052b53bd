"""An asteroid's flux, divided by that of solar analogs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.errors import AsterViewError
from asterview.reduction.extinction import Extinction
from asterview.spectra.bins import is_telluric, running_mean, scatter
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.edits import smoothed
from asterview.spectra.medians import median
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

# Lines that the Sun and its analogs share, clear of the red, where fringes would lead astray.
_SOLAR_LINES = ((0.388, 0.44), (0.483, 0.53), (0.585, 0.594), (0.652, 0.661))
_INFRARED_LINES = ((1.11, 1.15), (1.99, 2.08))
COUNTS = "not flux-calibrated"

# The limits below are our choice. Widths and wavelengths are in micron.
_FAINT_BIN = 0.004
_NEGATIVE_SHARE_IF_FAINT = 0.003
_WIDEST_GAP = 0.004
_LEAST_SIGNAL_TO_NOISE = 3
_SIGNAL_WIDTH = 0.02
_FEWEST_GOOD_POINTS = 10
_LARGEST_SHIFT = 0.004
_LEAST_CORRELATION = 0.3
_FRINGES_START = 0.62
_FRINGE_AMPLITUDE = 0.02  # As a share of the level.
_ODD_ANALOG = 5.0  # In percent per micron.


@dataclass(frozen=True)
class Flux:
    """A spectrum of flux. `why` says how it is known whether it `needs_correction` for the air."""

    spectrum: Spectrum
    needs_correction: bool = True
    why: str = ""
    kind: str = COUNTS
    altitude: float = float("nan")

    @property
    def name(self) -> str:
        """The name of its file."""
        return self.spectrum.short_source


@dataclass(frozen=True)
class AlignedFlux:
    """One flux on the asteroid's wavelengths and 1 at the anchor: as read, and made ready."""

    flux: Flux
    raw: Floats
    values: Floats
    errors: Floats
    shift: float = 0.0


@dataclass(frozen=True)
class Reflectance:
    """The outcome of a division. `analog_slopes` are against their mean, in percent per micron."""

    spectrum: Spectrum
    target: AlignedFlux
    analogs: list[AlignedFlux]
    analog_ratios: Floats
    analog_slopes: Floats
    warnings: list[str]


def to_reflectance(target: Flux, analogs: Sequence[Flux], extinction: Extinction) -> Reflectance:
    """Divide an asteroid's flux by the mean of its solar analogs, and mask what the air spoils."""
    _check(target, analogs)
    target, bin_width = _binned_if_faint(target)
    if bin_width:
        analogs = [_smoothed(analog, bin_width) for analog in analogs]
    x = target.spectrum.wavelength[~target.spectrum.mask]
    anchor = _anchor(x)
    own = _aligned(target, x, anchor, extinction)
    stars = []
    for analog in analogs:
        shift = _shift(own.values, x, analog.spectrum)
        stars.append(_aligned(analog, x, anchor, extinction, shift))

    star_values = np.array([star.values for star in stars])
    star_errors = np.array([star.errors for star in stars])
    sun = star_values.mean(axis=0)
    sun_error = np.sqrt((star_errors**2).sum(axis=0)) / len(stars)
    ratio = own.values / sun
    divided = cleaned_spectrum(x, ratio, np.hypot(own.errors, ratio * sun_error) / sun)

    quality = divided.quality.copy()
    good = ~divided.mask
    noise = running_mean(x[good], divided.error[good], _SIGNAL_WIDTH)
    dim = running_mean(x[good], ratio[good], _SIGNAL_WIDTH) < _LEAST_SIGNAL_TO_NOISE * noise
    quality[np.flatnonzero(good)[dim]] = Quality.WILD_END.value
    quality[good & is_telluric(x)] = Quality.TELLURIC.value
    fringed = _fringed(x, ratio, good & ~is_telluric(x))
    quality[good & fringed] = Quality.FRINGED.value
    clear = quality == Quality.GOOD.value
    if clear.sum() < _FEWEST_GOOD_POINTS:
        raise AsterViewError(f"{target.name} and its analogs share too few good points")

    analog_ratios = star_values / sun
    slopes = 100 * np.polyfit(x[clear], analog_ratios[:, clear].T, 1)[0]
    warnings = []
    if fringed.any():
        warnings.append(f"fringes from {x[fringed][0]:.2f} µm on are masked")
    if np.ptp(slopes) > _ODD_ANALOG:
        warnings.append(_disagreement(analogs, slopes))

    notes = [f"{target.name} divided by {', '.join(analog.name for analog in analogs)}"]
    if any(flux.needs_correction for flux in (target, *analogs)):
        notes.append(f"extinction from {extinction.name}")
    else:
        notes.append("no extinction correction applied")
    if bin_width:
        notes.append(f"faint, so binned by {bin_width} µm")
    spectrum = replace(
        target.spectrum,
        wavelength=divided.wavelength,
        reflectance=divided.reflectance,
        error=divided.error,
        quality=quality,
        notes=(*notes, *warnings),
        flux_unit="",
    )
    return Reflectance(spectrum, own, stars, analog_ratios, slopes, warnings)


def _anchor(wavelength: Floats) -> float:
    """Return where to normalise: at 0.55 or 1.2 micron, or else in the middle."""
    if wavelength[0] < 0.54 and wavelength[-1] > 0.56:
        return 0.55
    if wavelength[0] < 1.18 < wavelength[-1]:
        return 1.2
    return median(wavelength)


def _disagreement(analogs: Sequence[Flux], slopes: Floats) -> str:
    warning = f"the analogs' slopes differ by {np.ptp(slopes):.0f} %/µm"
    if len(analogs) > 2:
        odd = analogs[np.abs(slopes - np.median(slopes)).argmax()]
        warning += f", and {odd.name} is furthest out"
    return warning


def _check(target: Flux, analogs: Sequence[Flux]) -> None:
    if not analogs:
        raise AsterViewError(f"{target.name} needs a solar analog to be divided by")
    for flux in (target, *analogs):
        if flux.needs_correction and not 0.99 <= flux.spectrum.airmass <= 40:
            raise AsterViewError(
                f"{flux.name} has no airmass: give it, or switch its correction off"
            )
        if flux.kind != target.kind:
            raise AsterViewError(
                f"{target.name} is {target.kind} and {flux.name} is {flux.kind}, so one cannot be "
                "divided by the other"
            )


def _binned_if_faint(flux: Flux) -> tuple[Flux, float]:
    """Values under zero count as masked, so a spectrum that has many would come out too high."""
    spectrum = flux.spectrum
    negative = (spectrum.reflectance < 0) & (spectrum.reflectance != -1)  # -1 is a placeholder.
    beyond_ultraviolet = spectrum.wavelength > 0.42
    is_bright = negative[beyond_ultraviolet].sum() < _NEGATIVE_SHARE_IF_FAINT * len(negative)
    if is_bright or np.ptp(spectrum.wavelength) / len(negative) > _FAINT_BIN / 2:
        return flux, 0
    used = negative | ~spectrum.mask
    wavelength, values = spectrum.wavelength[used], spectrum.reflectance[used]
    variances = np.fmax(spectrum.error[used], scatter(values)) ** 2
    _, bins, counts = np.unique(wavelength // _FAINT_BIN, return_inverse=True, return_counts=True)
    means = np.bincount(bins, values) / counts
    quality = np.where(means <= 0, Quality.PLACEHOLDER.value, Quality.GOOD.value)
    binned = replace(
        spectrum,
        wavelength=np.bincount(bins, wavelength) / counts,
        reflectance=means,
        error=np.sqrt(np.bincount(bins, variances)) / counts,
        quality=quality.astype(np.uint8),
    )
    return replace(flux, spectrum=binned), _FAINT_BIN


def _smoothed(flux: Flux, width: float) -> Flux:
    return replace(flux, spectrum=smoothed(flux.spectrum, width))


def _aligned(
    flux: Flux, x: Floats, anchor: float, extinction: Extinction, shift: float = 0
) -> AlignedFlux:
    spectrum, used = flux.spectrum, ~flux.spectrum.mask
    own, values = spectrum.wavelength[used], spectrum.reflectance[used]
    # Some pipelines' error columns are far too small, and none can be under the scatter.
    errors = np.fmax(spectrum.error[used], scatter(values))
    gain = np.ones(len(own))
    if flux.needs_correction:
        gain = 10 ** (0.4 * extinction.at(own) * spectrum.airmass)

    def on_grid(curve: Floats, shift: float) -> Floats:
        gaps = np.diff(own)[(np.searchsorted(own + shift, x - 1e-9) - 1).clip(0, len(own) - 2)]
        bridged = (gaps > max(_WIDEST_GAP, 3 * median(np.diff(own)))) & ~np.isin(x, own)
        return np.where(bridged, np.nan, np.interp(x, own + shift, curve, np.nan, np.nan))

    raw, ready = on_grid(values, 0), on_grid(values * gain, shift)
    near = np.abs(x - anchor) <= max(0.01, 1.01 * np.abs(x - anchor).min())
    if not np.isfinite(ready[near] + raw[near]).all():
        raise AsterViewError(
            f"{flux.name} does not cover {anchor:.2f} µm, where all are normalised"
        )
    level = float(np.median(ready[near]))
    return AlignedFlux(
        flux,
        raw / np.median(raw[near]),
        ready / level,
        on_grid(errors * gain, shift) / level,
        shift,
    )


def _shift(target: Floats, x: Floats, analog: Spectrum) -> float:
    """What must be added to the analog's wavelengths for its lines to meet the asteroid's."""
    own, values = analog.wavelength[~analog.mask], analog.reflectance[~analog.mask]
    windows = _SOLAR_LINES if x[0] < 0.64 else _INFRARED_LINES
    inside = np.searchsorted(np.ravel(windows), x) % 2 == 1
    inside &= (x > own[0] + _LARGEST_SHIFT) & (x < own[-1] - _LARGEST_SHIFT)
    if inside.sum() < 20:
        return 0.0
    lines = np.log(target / running_mean(x, target, 0.012))[inside].clip(-0.5, 0.5)
    their_lines = np.log(values / running_mean(own, values, 0.012))
    shifts = np.linspace(-_LARGEST_SHIFT, _LARGEST_SHIFT, 801)
    moved = np.array([np.interp(x[inside], own + shift, their_lines) for shift in shifts])
    match = moved @ lines / (np.linalg.norm(moved, axis=1) * np.linalg.norm(lines) + 1e-30)
    best = int(match.argmax())
    return float(shifts[best]) if match[best] > _LEAST_CORRELATION and 0 < best < 800 else 0.0


def _fringed(x: Floats, ratio: Floats, good: Bools) -> Bools:
    """From where ripples, which are too wide for noise and too narrow for a band, set in."""
    at, values = x[good], ratio[good]
    if len(at) < 100 or at[-1] > 1.2:  # Only CCDs fringe.
        return np.zeros(len(x), bool)
    level = running_mean(at, values, 0.03)
    ripples = running_mean(at, values, 0.003) / level - 1
    noise = scatter(values) / level
    points = np.maximum(0.003 / np.gradient(at).clip(1e-9), 1)
    power, expected = (running_mean(at, y, 0.03) for y in (ripples**2, noise**2 / points))
    # Resampled or smoothed noise ripples more than its scatter says, in the blue as in the red.
    blue = (at > 0.45) & (at < _FRINGES_START)
    expected *= max(1, median(power[blue] / expected[blue]) if blue.any() else 1)
    strong = (power > _FRINGE_AMPLITUDE**2 + 6 * expected) & (at > _FRINGES_START)
    to_the_end = np.cumsum(strong[::-1])[::-1] / np.arange(len(at), 0, -1)
    starts = at[strong & (to_the_end > 0.7) & (at < at[-1] - 0.02)]
    return np.asarray(x >= starts.min(initial=np.inf))
