"""The functions of the Python interface that prepare spectra, and write them."""

import os
from collections.abc import Iterable
from pathlib import Path

from asterview.analysis.thermal_fit import ThermalFit
from asterview.api import Classifiable, classify
from asterview.errors import AsterViewError
from asterview.spectra.spectrum import Spectrum
from asterview.workspace import preparation
from asterview.workspace.prepared_rows import reflectance_of
from asterview.workspace.spectrum_files import save_prepared


def merge(
    inputs: "Classifiable | Iterable[Classifiable]",
    *,
    held_visible: bool = False,
    remove_tails: bool = False,
    offline: bool = False,
) -> Spectrum:
    """Make one spectrum from several of one asteroid: average the repeats, and join the ranges.

    Parameters
    ----------
    inputs
        As for `classify`.
    held_visible : bool
        Whether to join on a visible spectrum from the downloaded surveys, if the inputs cover only
        the infrared. One input is then enough.
    remove_tails : bool
        Whether each input first loses any thermal tail.
    offline : bool
        Whether to stay off the network.

    Returns
    -------
    Spectrum
        Its `history` names the parts, and has each join's error, which `measure` allows for.

    Raises
    ------
    MergeError
        If the spectra are of different asteroids, do not overlap, or disagree where they do.

    Examples
    --------
    >>> blue, red = np.arange(0.45, 0.92, 0.005), np.arange(0.8, 2.45, 0.01)
    >>> visible = asterview.from_arrays(blue, 1 + blue / 5)
    >>> infrared = asterview.from_arrays(red, (1 + red / 5) / 2)
    >>> join = asterview.merge([visible, infrared]).history[-1]
    >>> join.code, round(join.values["factor"], 2)
    ('join', 2.0)
    """
    return preparation.merge(_spectra_in(inputs, offline), held_visible, remove_tails)


def remove_thermal_tail(
    spectrum: Classifiable,
    *,
    distance: float | None = None,
    phase_angle: float | None = None,
    beaming: float | None = None,
) -> ThermalFit:
    """Fit a thermal tail with the NEATM, take it away, and give the albedo that it implies.

    Parameters
    ----------
    spectrum
        A spectrum, or a file that holds one.
    distance, phase_angle : float, optional
        The distance from the Sun in au, and the solar phase angle in degrees. Without them, those
        of the spectrum, of a survey's table or of the MPC's orbit are used. If they are not found,
        the tail is still removed, but there is no albedo.
    beaming : float, optional
        The beaming parameter. Without it, one that rises with the phase angle is assumed.

    Returns
    -------
    ThermalFit

    Raises
    ------
    ThermalError
        If no tail is seen.

    Examples
    --------
    >>> at = np.arange(0.5, 2.45, 0.01)
    >>> warm = asterview.from_arrays(at, 1 + np.exp(33 / 2.4 - 33 / at) / 3)
    >>> print(asterview.remove_thermal_tail(warm, distance=1.1, phase_angle=20))
    thermal tail of ...% at 2.4... µm removed, which implies an albedo of 0.0...
    """
    spectra = _spectra_in(spectrum, offline=True)
    if len(spectra) != 1:
        raise AsterViewError(f"a tail is fitted to one spectrum, and these are {len(spectra)}")
    return preparation.remove_tail(spectra[0], distance, phase_angle, beaming)


def write(spectrum: Spectrum, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a spectrum, with its masks and its history, as a file that `read` takes back.

    Parameters
    ----------
    spectrum : Spectrum
    path : path
        A name that ends in ``.txt``, ``.dat``, ``.csv``, ``.tsv`` or ``.ecsv``.
    overwrite : bool
        Whether to replace a file that is read-only, or is no spectrum that AsterView prepared.

    Examples
    --------
    >>> asterview.write(asterview.merge(asterview.example("rotation")), "night.txt")
    >>> asterview.read("night.txt")[0].history[-1].code
    'average'
    """
    save_prepared(spectrum, Path(path), overwrite=overwrite)


def _spectra_in(inputs: "Classifiable | Iterable[Classifiable]", offline: bool) -> list[Spectrum]:
    """Classifying is what tells flux from reflectance."""
    results = classify(inputs, parameters=False, offline=offline)
    return [reflectance_of(result) for result in results]
