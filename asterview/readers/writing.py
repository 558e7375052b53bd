"""One spectrum as text that the readers take back whole."""

from pathlib import Path

import numpy as np

from asterview import __version__
from asterview.folders import written_atomically
from asterview.readers.building import OWN_MASK
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.times import format_time


def as_text(spectrum: Spectrum, **more_keys: object) -> str:
    """The time is that of mid-exposure, so no exposure time is given that would move it again."""
    header = {
        "OBJECT": spectrum.asteroid,
        "DATE-OBS": format_time(spectrum.time).replace(" ", "T"),
        "AIRMASS": round(spectrum.airmass, 4),
        "PHASE_ANGLE": spectrum.phase_angle,
        "BUNIT": spectrum.flux_unit,
        **more_keys,
        "HISTORY": "; ".join(spectrum.notes),
        "CREATOR": f"AsterView {__version__}",
        OWN_MASK[0]: OWN_MASK[1],
    }
    texts = {key: " ".join(str(value).split()) for key, value in header.items()}
    lines = [f"# {key} = {text}" for key, text in texts.items() if text not in ("", "nan")]
    lines.append(f"wavelength[um] {'flux' if spectrum.flux_unit else 'reflectance'} error mask")
    points = np.column_stack([spectrum.wavelength, spectrum.reflectance, spectrum.error]).tolist()
    lines += (
        f"{x:.7f} {y:.7g} {error:.4g} {code}"
        for (x, y, error), code in zip(points, spectrum.quality.tolist(), strict=True)
    )
    return "\n".join(lines) + "\n"


def save_text(text: str, path: Path) -> None:
    with written_atomically(path) as draft:
        draft.write_text(text, "utf-8", "replace")
