"""One reflectance spectrum, as every part of AsterView passes it around."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum
from math import nan
from types import MappingProxyType
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.asteroid import Asteroid

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Instrument = Literal["gaia", "ground"]

NO_PARAMETERS: Mapping[str, float] = MappingProxyType({})


class Quality(IntEnum):
    """What is known of one point. Everything from FLAGGED on is masked."""

    GOOD = 0
    POOR = 1
    FLAGGED = 2
    PLACEHOLDER = 3
    SPIKE = 4
    WILD_END = 5
    BY_USER = 6
    TELLURIC = 7
    FRINGED = 8


MASK_REASONS = {
    Quality.FLAGGED: "flagged",
    Quality.PLACEHOLDER: "empty or not positive",
    Quality.SPIKE: "in spikes",
    Quality.WILD_END: "in wild ends",
    Quality.BY_USER: "by you",
    Quality.TELLURIC: "in telluric residue",
    Quality.FRINGED: "in fringes",
}


@dataclass(frozen=True, slots=True, eq=False)
class Spectrum:
    """Points in rising wavelength (micron), on the scale that the file gave them.

    `error` is NaN where unknown. `time` is a `datetime` in UTC, or a plain `date` where the time
    of day is unknown. `parameters` come from the file or the user, and override the tables'; NaN
    switches one off. `notes` say what a reader inferred. `flux_unit` is set when the file says
    that its values are flux. `phase_angle` is the Sun's, in degrees, and `anchor` is where the
    user normalised it. `unsmoothed` has the values from before the user smoothed them, and `anyway`
    says that the user wants a class even if the spectrum is refused. `other_release` names the
    release of a Gaia spectrum that is not of the one which the models know.
    """

    wavelength: Floats
    reflectance: Floats
    error: Floats
    quality: NDArray[np.uint8]
    source: str = ""
    instrument: Instrument = "ground"
    asteroid: Asteroid = field(default_factory=Asteroid)
    time: date | None = None
    parameters: Mapping[str, float] = field(default_factory=lambda: NO_PARAMETERS)
    notes: tuple[str, ...] = ()
    flux_unit: str = ""
    airmass: float = nan
    phase_angle: float = nan
    anchor: float = nan
    unsmoothed: Floats | None = None
    anyway: bool = False
    other_release: str = ""

    def __post_init__(self) -> None:
        for array in (self.wavelength, self.reflectance, self.error, self.quality):
            array.setflags(write=False)

    @property
    def mask(self) -> Bools:
        """True at the points that are not used."""
        return self.quality >= Quality.FLAGGED.value

    @property
    def short_source(self) -> str:
        return self.source.replace("\\", "/").rpartition("/")[2]

    def describe_mask(self) -> str:
        counts = np.bincount(self.quality, minlength=len(Quality))
        return ", ".join(f"{counts[q]} {why}" for q, why in MASK_REASONS.items() if counts[q])

    def of(self, asteroid: Asteroid) -> "Spectrum":
        return self if asteroid == self.asteroid else replace(self, asteroid=asteroid)

    def unmasked(self) -> "Spectrum":
        """A copy that uses every point which has a value, except those that the user masked."""
        stays = np.isin(self.quality, (Quality.PLACEHOLDER.value, Quality.BY_USER.value))
        quality = np.where(self.mask & ~stays, Quality.GOOD.value, self.quality)
        return replace(self, quality=quality.astype(np.uint8))

    def __repr__(self) -> str:
        return f"<Spectrum {self.asteroid} from {self.source!r}, {len(self.wavelength)} points>"
