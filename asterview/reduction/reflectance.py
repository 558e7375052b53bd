"""An asteroid's flux, divided by that of solar analogs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.errors import AsterViewError
from asterview.reduction.extinction import Extinction
from asterview.reduction.solar_lines import Likeness, likeness_in
from asterview.spectra.bins import is_telluric, running_mean, scatter
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.edits import smoothed
from asterview.spectra.medians import median
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

# Lines that the Sun and its analogs share, clear of the red, where fringes would lead astray.
_SOLAR_LINES = ((0.388, 0.44), (0.483, 0.53), (0.585, 0.594), (0.652, 0.661))
_INFRARED_LINES = ((1.11, 1.15), (1.99, 2.08))
COUNTS = "not flux-calibrated"

_PLACEHOLDER = -1  # What some files hold for a missing value.
_TINY_STEP = 1e-9  # In micron: far under any real spacing.
_TINY_NORM = 1e-30  # Prevents a division by zero.

# All the limits below are our choice. Widths and wavelengths are in micron.
_LOWEST_AIRMASS = 0.99
_HIGHEST_AIRMASS = 40
_LEAST_SIGNAL_TO_NOISE = 3
_SIGNAL_WIDTH = 0.02
_FEWEST_GOOD_POINTS = 10
_ODD_ANALOG = 5.0  # In percent per micron.

# Binning a faint spectrum.
_FAINT_BIN = 0.004
_NEGATIVE_SHARE_IF_FAINT = 0.003
_ULTRAVIOLET_ENDS = 0.42  # Negative values below it do not make a spectrum faint.

# Normalising, and resampling to the asteroid's wavelengths.
_VISIBLE_ANCHOR = 0.55
_VISIBLE_ANCHOR_NEEDS = (0.54, 0.56)
_INFRARED_ANCHOR = 1.2
_INFRARED_ANCHOR_NEEDS = 1.18
_ANCHOR_REACH = 0.01
_NEAREST_POINT_SLACK = 1.01  # Widens the reach to take in the nearest point, if that is further.
_WIDEST_GAP = 0.004
_WIDEST_GAP_IN_STEPS = 3

# Shifting an analog.
_INFRARED_STARTS = 0.64  # A spectrum that starts here or later is shifted by the infrared lines.
_FEWEST_LINE_POINTS = 20
_CONTINUUM_WIDTH = 0.012
_DEEPEST_LINE = 0.5  # As a natural logarithm.
_LARGEST_SHIFT = 0.004
_TRIAL_SHIFTS = 801
_LEAST_CORRELATION = 0.3

# Finding fringes.
_FEWEST_FRINGE_POINTS = 100
_CCD_ENDS = 1.2  # Only CCDs fringe.
_FRINGE_LEVEL_WIDTH = 0.03
_RIPPLE_WIDTH = 0.003
_CALM_STARTS = 0.45  # From here to where fringes start, ripples are only noise.
_FRINGES_START = 0.62
_FRINGE_AMPLITUDE = 0.02  # As a share of the level.
_FRINGE_POWER_TO_NOISE = 6
_FRINGED_SHARE = 0.7  # Of the points from the fringes' start to the red end.
_SHORTEST_FRINGES = 0.02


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
    likenesses = [(analog.name, likeness_to_the_sun(analog, target)) for analog in analogs]
    warnings = [f"{name} is {found.value}" for name, found in likenesses if found.is_unlike]
    target, bin_width = _binned_if_faint(target)
    if bin_width:
        analogs = [_smoothed(analog, bin_width) for analog in analogs]
    grid = target.spectrum.wavelength[~target.spectrum.mask]
    anchor = _anchor(grid)
    own = _aligned(target, grid, anchor, extinction)
    stars = []
    for analog in analogs:
        shift = _shift(own.values, grid, analog.spectrum)
        if shift is None:
            warnings.append(
                f"{analog.name} is not aligned, as its lines do not meet the asteroid's: "
                "check the wavelengths of both"
            )
        stars.append(_aligned(analog, grid, anchor, extinction, shift or 0.0))

    star_values = np.array([star.values for star in stars])
    star_errors = np.array([star.errors for star in stars])
    sun = star_values.mean(axis=0)
    sun_error = np.sqrt((star_errors**2).sum(axis=0)) / len(stars)
    ratio = own.values / sun
    ratio_error = np.hypot(own.errors, ratio * sun_error) / sun
    divided = cleaned_spectrum(grid, ratio, ratio_error)

    quality = divided.quality.copy()
    good = ~divided.mask
    signal = running_mean(grid[good], ratio[good], _SIGNAL_WIDTH)
    noise = running_mean(grid[good], divided.error[good], _SIGNAL_WIDTH)
    dim = signal < _LEAST_SIGNAL_TO_NOISE * noise
    quality[np.flatnonzero(good)[dim]] = Quality.WILD_END.value
    telluric = is_telluric(grid)
    quality[good & telluric] = Quality.TELLURIC.value
    fringed = _fringed(grid, ratio, good & ~telluric)
    quality[good & fringed] = Quality.FRINGED.value
    clear = quality == Quality.GOOD.value
    if clear.sum() < _FEWEST_GOOD_POINTS:
        raise AsterViewError(f"{target.name} and its analogs share too few good points")

    analog_ratios = star_values / sun
    slopes = 100 * np.polyfit(grid[clear], analog_ratios[:, clear].T, 1)[0]
    if fringed.any():
        warnings.append(f"fringes from {grid[fringed][0]:.2f} µm on are masked")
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


def likeness_to_the_sun(star: Flux, asteroid: Flux) -> Likeness:
    """Return how a star's lines compare with the Sun's, which an asteroid's light holds."""
    grid, values, errors = _good_points(asteroid.spectrum)
    shift = _shift(values, grid, star.spectrum)
    if shift is None:
        return Likeness.UNKNOWN
    wavelength, star_values, star_errors = _good_points(star.spectrum)
    ratio = values / _resampled(grid, wavelength, star_values, shift)
    star_noise = _resampled(grid, wavelength, star_errors / star_values, shift)
    return likeness_in(grid, ratio, ratio * np.hypot(errors / values, star_noise))


def _good_points(spectrum: Spectrum) -> tuple[Floats, Floats, Floats]:
    """Return the wavelengths, values and errors of the points that are not masked."""
    used = ~spectrum.mask
    values = spectrum.reflectance[used]
    # Some pipelines' error columns are far too small, and none can be under the scatter.
    return spectrum.wavelength[used], values, np.fmax(spectrum.error[used], scatter(values))


def _anchor(wavelength: Floats) -> float:
    """Return where to normalise: at 0.55 or 1.2 micron, or else in the middle."""
    blue_side, red_side = _VISIBLE_ANCHOR_NEEDS
    if wavelength[0] < blue_side and wavelength[-1] > red_side:
        return _VISIBLE_ANCHOR
    if wavelength[0] < _INFRARED_ANCHOR_NEEDS < wavelength[-1]:
        return _INFRARED_ANCHOR
    return median(wavelength)


def _disagreement(analogs: Sequence[Flux], slopes: Floats) -> str:
    warning = f"the analogs' slopes differ by {np.ptp(slopes):.0f} %/µm"
    if len(analogs) > 2:
        distances = np.abs(slopes - np.median(slopes))
        odd = analogs[int(distances.argmax())]
        warning += f", and {odd.name} is furthest out"
    return warning


def _check(target: Flux, analogs: Sequence[Flux]) -> None:
    if not analogs:
        raise AsterViewError(f"{target.name} needs a solar analog to be divided by")
    for flux in (target, *analogs):
        has_airmass = _LOWEST_AIRMASS <= flux.spectrum.airmass <= _HIGHEST_AIRMASS
        if flux.needs_correction and not has_airmass:
            raise AsterViewError(
                f"{flux.name} has no airmass: give it, or switch its correction off"
            )
        if flux.kind != target.kind:
            raise AsterViewError(
                f"{target.name} is {target.kind} and {flux.name} is {flux.kind}, so one cannot be "
                "divided by the other"
            )


def _binned_if_faint(flux: Flux) -> tuple[Flux, float]:
    """Return the flux, binned if it is faint, and the bins' width or else 0.

    Values under zero count as masked, so a spectrum that has many would come out too high.
    """
    spectrum = flux.spectrum
    negative = (spectrum.reflectance < 0) & (spectrum.reflectance != _PLACEHOLDER)
    beyond_ultraviolet = spectrum.wavelength > _ULTRAVIOLET_ENDS
    is_bright = negative[beyond_ultraviolet].sum() < _NEGATIVE_SHARE_IF_FAINT * len(negative)
    if is_bright:
        return flux, 0
    spacing = np.ptp(spectrum.wavelength) / len(negative)
    if spacing > _FAINT_BIN / 2:  # A bin would hold fewer than two points.
        return flux, 0

    used = negative | ~spectrum.mask
    wavelength = spectrum.wavelength[used]
    values = spectrum.reflectance[used]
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
    flux: Flux, grid: Floats, anchor: float, extinction: Extinction, shift: float = 0
) -> AlignedFlux:
    """Return a flux corrected for the air, shifted, put on `grid`, and 1 at the anchor."""
    spectrum = flux.spectrum
    wavelength, values, errors = _good_points(spectrum)
    gain = np.ones(len(wavelength))
    if flux.needs_correction:
        gain = 10 ** (0.4 * extinction.at(wavelength) * spectrum.airmass)  # From magnitudes.

    raw = _resampled(grid, wavelength, values, shift=0)
    ready = _resampled(grid, wavelength, values * gain, shift)
    to_anchor = np.abs(grid - anchor)
    near = to_anchor <= max(_ANCHOR_REACH, _NEAREST_POINT_SLACK * to_anchor.min())
    if not np.isfinite(ready[near] + raw[near]).all():
        raise AsterViewError(
            f"{flux.name} does not cover {anchor:.2f} µm, where all are normalised"
        )
    level = float(np.median(ready[near]))
    return AlignedFlux(
        flux,
        raw=raw / np.median(raw[near]),
        values=ready / level,
        errors=_resampled(grid, wavelength, errors * gain, shift) / level,
        shift=shift,
    )


def _resampled(grid: Floats, wavelength: Floats, values: Floats, shift: float) -> Floats:
    """Return shifted values on `grid`, with NaN past their ends and inside their gaps."""
    shifted = wavelength + shift
    steps = np.diff(wavelength)
    point_before = np.searchsorted(shifted, grid - _TINY_STEP) - 1
    step_around = steps[point_before.clip(0, len(steps) - 1)]
    widest_step = max(_WIDEST_GAP, _WIDEST_GAP_IN_STEPS * median(steps))
    in_gap = (step_around > widest_step) & ~np.isin(grid, wavelength)
    interpolated = np.interp(grid, shifted, values, left=np.nan, right=np.nan)
    return np.where(in_gap, np.nan, interpolated)


def _shift(target: Floats, grid: Floats, analog: Spectrum) -> float | None:
    """Return what must be added to the analog's wavelengths for its lines to meet the target's.

    It is None if no shift makes them meet, or if the two share no lines to compare.
    """
    wavelength = analog.wavelength[~analog.mask]
    values = analog.reflectance[~analog.mask]
    windows = _SOLAR_LINES if grid[0] < _INFRARED_STARTS else _INFRARED_LINES
    inside = np.zeros(len(grid), bool)
    for start, end in windows:
        inside |= (grid > start) & (grid <= end)
    inside &= (grid > wavelength[0] + _LARGEST_SHIFT) & (grid < wavelength[-1] - _LARGEST_SHIFT)
    if inside.sum() < _FEWEST_LINE_POINTS:
        return None

    target_lines = _lines(grid, target)[inside].clip(-_DEEPEST_LINE, _DEEPEST_LINE)
    analog_lines = _lines(wavelength, values)
    shifts = np.linspace(-_LARGEST_SHIFT, _LARGEST_SHIFT, _TRIAL_SHIFTS)
    moved = np.array(
        [np.interp(grid[inside], wavelength + shift, analog_lines) for shift in shifts]
    )
    norms = np.linalg.norm(moved, axis=1) * np.linalg.norm(target_lines)
    correlation = moved @ target_lines / (norms + _TINY_NORM)
    best = int(correlation.argmax())
    is_peak = 0 < best < len(shifts) - 1
    if is_peak and correlation[best] > _LEAST_CORRELATION:
        return float(shifts[best])
    return None


def _lines(wavelength: Floats, values: Floats) -> Floats:
    """Return the logarithm of a flux over its continuum, which leaves only its lines."""
    continuum = running_mean(wavelength, values, _CONTINUUM_WIDTH)
    return np.asarray(np.log(values / continuum))


def _fringed(grid: Floats, ratio: Floats, good: Bools) -> Bools:
    """Return the points from where fringes set in.

    Fringes are ripples that are too wide for noise and too narrow for a band.
    """
    wavelength = grid[good]
    values = ratio[good]
    if len(wavelength) < _FEWEST_FRINGE_POINTS or wavelength[-1] > _CCD_ENDS:
        return np.zeros(len(grid), bool)

    level = running_mean(wavelength, values, _FRINGE_LEVEL_WIDTH)
    ripples = running_mean(wavelength, values, _RIPPLE_WIDTH) / level - 1
    power = running_mean(wavelength, ripples**2, _FRINGE_LEVEL_WIDTH)

    noise = scatter(values) / level
    spacing = np.gradient(wavelength).clip(_TINY_STEP)
    points_averaged = np.maximum(_RIPPLE_WIDTH / spacing, 1)
    noise_power = running_mean(wavelength, noise**2 / points_averaged, _FRINGE_LEVEL_WIDTH)
    # Resampled or smoothed noise ripples more than its scatter says, in the blue as in the red.
    calm = (wavelength > _CALM_STARTS) & (wavelength < _FRINGES_START)
    if calm.any():
        noise_power *= max(1, median(power[calm] / noise_power[calm]))

    least_power = _FRINGE_AMPLITUDE**2 + _FRINGE_POWER_TO_NOISE * noise_power
    strong = (power > least_power) & (wavelength > _FRINGES_START)
    strong_to_end = np.cumsum(strong[::-1])[::-1]
    points_to_end = np.arange(len(wavelength), 0, -1)
    lasts_to_end = strong_to_end / points_to_end > _FRINGED_SHARE
    is_long_enough = wavelength < wavelength[-1] - _SHORTEST_FRINGES
    starts = wavelength[strong & lasts_to_end & is_long_enough]
    return np.asarray(grid >= starts.min(initial=np.inf))
