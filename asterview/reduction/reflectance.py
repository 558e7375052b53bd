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
_FAINT_BIN, _LEAST_SIGNAL_TO_NOISE = 0.004, 3
_WIDEST_GAP = 0.004
_LARGEST_SHIFT, _LEAST_CORRELATION = 0.004, 0.3
_FRINGES_START, _FRINGE_AMPLITUDE = 0.62, 0.02
_ODD_ANALOG = 5.0  # In percent per micron.


@dataclass(frozen=True)
class Flux:
    """`why` says how it is known whether extinction must still be corrected for."""

    spectrum: Spectrum
    needs_correction: bool = True
    why: str = ""
    kind: str = COUNTS
    altitude: float = float("nan")

    @property
    def name(self) -> str:
        return self.spectrum.short_source


@dataclass(frozen=True)
class Step:
    """One flux on the asteroid's wavelengths and 1 at the anchor: as read, and made ready."""

    flux: Flux
    raw: Floats
    values: Floats
    errors: Floats
    shift: float = 0.0


@dataclass(frozen=True)
class Reflectance:
    """`analog_slopes` are each analog's against their mean, in percent per micron."""

    spectrum: Spectrum
    target: Step
    analogs: list[Step]
    analog_ratios: Floats
    analog_slopes: Floats
    warnings: list[str]


def to_reflectance(target: Flux, analogs: Sequence[Flux], extinction: Extinction) -> Reflectance:
    _check(target, analogs)
    target, width = _binned_if_faint(target)
    analogs = [_smoothed(analog, width) for analog in analogs] if width else analogs
    x = target.spectrum.wavelength[~target.spectrum.mask]
    anchor = 0.55 if x[0] < 0.54 and x[-1] > 0.56 else 1.2 if x[0] < 1.18 < x[-1] else median(x)
    own = _step(target, x, anchor, extinction)
    stars = [_step(a, x, anchor, extinction, _shift(own.values, x, a.spectrum)) for a in analogs]
    values, errors = (np.array([getattr(s, part) for s in stars]) for part in ("values", "errors"))
    sun = values.mean(axis=0)
    sun_error = np.sqrt((errors**2).sum(axis=0)) / len(stars)
    ratio = own.values / sun
    spectrum = cleaned_spectrum(x, ratio, np.hypot(own.errors, ratio * sun_error) / sun)
    quality, good = spectrum.quality.copy(), ~spectrum.mask
    noise = running_mean(x[good], spectrum.error[good], 0.02)
    dim = running_mean(x[good], ratio[good], 0.02) < _LEAST_SIGNAL_TO_NOISE * noise
    quality[np.flatnonzero(good)[dim]] = Quality.WILD_END.value
    quality[good & is_telluric(x)] = Quality.TELLURIC.value
    fringed = _fringed(x, ratio, good & ~is_telluric(x))
    quality[good & fringed] = Quality.FRINGED.value

    clear = quality == Quality.GOOD.value
    if clear.sum() < 10:
        raise AsterViewError(f"{target.name} and its analogs share too few good points")
    slopes = 100 * np.polyfit(x[clear], (values / sun)[:, clear].T, 1)[0]
    warnings = [f"fringes from {x[fringed][0]:.2f} µm on are masked"] if fringed.any() else []
    if np.ptp(slopes) > _ODD_ANALOG:
        odd = analogs[np.abs(slopes - np.median(slopes)).argmax()].name
        warnings.append(
            f"the analogs' slopes differ by {np.ptp(slopes):.0f} %/µm"
            + f", and {odd} is furthest out" * (len(analogs) > 2)
        )
    corrected = any(flux.needs_correction for flux in (target, *analogs))
    notes = (
        f"{target.name} divided by {', '.join(analog.name for analog in analogs)}",
        f"extinction from {extinction.name}" if corrected else "no extinction correction applied",
        *[f"faint, so binned by {width} µm"] * bool(width),
        *warnings,
    )
    spectrum = replace(
        target.spectrum,
        **{name: getattr(spectrum, name) for name in ("wavelength", "reflectance", "error")},
        quality=quality,
        notes=notes,
        flux_unit="",
    )
    return Reflectance(spectrum, own, stars, values / sun, slopes, warnings)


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
    s = flux.spectrum
    below = (s.reflectance < 0) & (s.reflectance != -1)
    if (
        below[s.wavelength > 0.42].sum() < 0.003 * len(below)
        or np.ptp(s.wavelength) / len(below) > _FAINT_BIN / 2
    ):
        return flux, 0
    x, y, errors = (array[below | ~s.mask] for array in (s.wavelength, s.reflectance, s.error))
    _, bins, counts = np.unique(x // _FAINT_BIN, return_inverse=True, return_counts=True)
    variances = np.fmax(errors, scatter(y)) ** 2
    x, y, variances = (np.bincount(bins, array) / counts for array in (x, y, variances))
    quality = ((y <= 0) * Quality.PLACEHOLDER.value).astype(np.uint8)
    binned = replace(
        s, wavelength=x, reflectance=y, error=np.sqrt(variances / counts), quality=quality
    )
    return replace(flux, spectrum=binned), _FAINT_BIN


def _smoothed(flux: Flux, width: float) -> Flux:
    return replace(flux, spectrum=smoothed(flux.spectrum, width))


def _step(flux: Flux, x: Floats, anchor: float, extinction: Extinction, shift: float = 0) -> Step:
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
    return Step(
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
