"""A night's raw frames, sorted by their headers. They are only ever opened for reading."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import nan, prod
from pathlib import Path
from typing import Any

import numpy as np
from astropy.io import fits

from asterview.errors import AsterViewError, ReadError
from asterview.progress import Progress, silent
from asterview.readers.formats.fits import keywords_of
from asterview.readers.provenance import find_airmass
from asterview.reduction.profiles import Profile
from asterview.spectra.spectrum import Floats

ROLES = ("object", "bias", "dark", "flat", "arc", "unused")
MOST_FRAMES = 5000  # In a night (our choice).
MOST_PIXELS = 100_000_000  # In a frame (our choice).
_SATURATION_OF_16_BITS = 65000  # In ADU, a little under the largest count (our choice).
_NARROWEST_FRAME = 20  # Pixels. A narrower image holds extracted spectra (our choice).
_FITS = re.compile(r"[^.].*\.(fits?|fts)(\.gz|\.fz)?", re.I)
# Whole words only, or the asteroids Testa, Darkhan and Lampland would be taken for calibrations.
_WHOLE_WORD = "(?<![a-z])({})(?![a-z])"
# The first role whose words are found wins.
_WORDS_BY_ROLE = {
    "bias": "bias|zero",
    "dark": "dark",
    "flat": "(dome|sky|lamp|spec)?flat(field)?|halogen|quartz",
    "arc": "arc|wave|comp|comparison|lamp|he-?ne(-?ar)?|he-?ar",
    "unused": "acq|acquisition|focus|test",
    "object": "object|light|science|std|standard|spectrum",
}


@dataclass(frozen=True)
class Frame:
    """One raw FITS image. `name` is its path inside the night's folder."""

    path: Path
    name: str
    header: Mapping[str, str]
    shape: tuple[int, ...]

    def role(self, profile: Profile) -> str:
        """Return the one of `ROLES` that its header gives it."""
        role = self._stated_role(profile)
        # A bias or a dark serves every set-up of its detector.
        if role in ("bias", "dark") or profile.suits(self.header):
            return role
        return "unused"

    def _stated_role(self, profile: Profile) -> str:
        for key in profile.kind_keys:
            text = self.header.get(key, "")
            for role, words in _WORDS_BY_ROLE.items():
                if re.search(_WHOLE_WORD.format(words), text, re.I):
                    return role
        return "object"

    def number(self, key_or_value: str | float, otherwise: float = nan) -> float:
        """Return a header key's number, or the number given, or else `otherwise`."""
        with suppress(ValueError):
            return float(self.header.get(str(key_or_value), key_or_value))
        return otherwise

    def airmass(self, profile: Profile) -> float:
        """Return the airmass, or NaN if the header does not tell it."""
        header = dict(self.header)
        header["AIRMASS"] = self.header.get(profile.airmass_key, "")
        return find_airmass(header)

    def saturation(self, profile: Profile) -> float:
        """Return the count, in ADU, from which a pixel is saturated."""
        if self.header["BITPIX"] == "16":
            return self.number(profile.saturation, _SATURATION_OF_16_BITS)
        return self.number(profile.saturation, np.inf)

    def pixels(self, profile: Profile) -> Floats:
        """Return the image in ADU, with the dispersion along the rows."""
        with _opened(self.path, self.name) as units:
            data = np.array(_image(units).data, np.float64).squeeze()
        if profile.dispersion == "y":
            data = data.T
        return np.ascontiguousarray(data)


def find_frames(folder: Path, progress: Progress = silent) -> tuple[list[Frame], list[str]]:
    """Return the frames at or below `folder`, and a line for each FITS file that is none."""
    if not folder.is_dir():
        raise AsterViewError(f"{folder}: no such folder")
    paths = sorted(path for path in folder.rglob("*") if _FITS.fullmatch(path.name))
    if not 0 < len(paths) <= MOST_FRAMES:
        raise AsterViewError(
            f"{folder} holds {len(paths):,} FITS files; a night has 1 to {MOST_FRAMES:,}"
        )
    frames = []
    problems = []
    for done, path in enumerate(paths):
        progress("Reading headers", done, len(paths))
        name = path.relative_to(folder).as_posix()
        try:
            with _opened(path, name) as units:
                image = _image(units)
                header = keywords_of(units[0].header) | keywords_of(image.header)
                frames.append(Frame(path, name, header, _sides(image)))
        except ReadError as error:
            problems.append(str(error))
    return frames, problems


def _sides(image: Any) -> tuple[int, ...]:
    """Return an image's shape, without the axes of length 1."""
    return tuple(length for length in image.shape if length > 1)


def _image(units: Any) -> Any:
    """Return the first unit of a FITS file that holds a frame."""
    for unit in units:
        if not unit.is_image:
            continue
        sides = _sides(unit)
        if len(sides) == 2 and min(sides) > _NARROWEST_FRAME:
            if prod(sides) > MOST_PIXELS:
                raise ReadError(f"it has more than {MOST_PIXELS:,} pixels")
            return unit
    raise ReadError("it holds no two-dimensional frame")


@contextmanager
def _opened(path: Path, name: str) -> Iterator[Any]:
    try:
        with warnings.catch_warnings(action="ignore"), fits.open(path, memmap=False) as units:
            yield units
    except ReadError as error:
        raise ReadError(f"{name}: {error}") from error
    except Exception as error:  # astropy's errors on a damaged file share no base class.
        raise ReadError(f"{name}: it is damaged, or is no FITS file") from error
