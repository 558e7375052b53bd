"""The measured parameters that can go with a spectrum."""

from dataclasses import dataclass

import numpy as np

from asterview.spectra.spectrum import Floats


@dataclass(frozen=True)
class Parameter:
    """`columns` are the headings, in lower case, that mean this parameter in a user's table."""

    label: str
    unit: str
    low: float
    high: float
    columns: tuple[str, ...]

    def plausible(self, values: Floats) -> Floats:
        """The values, with NaN for placeholders such as 0 and -9.99."""
        return np.where((values > self.low) & (values < self.high), values, np.nan)


PARAMETERS = {
    "albedo": Parameter("albedo", "", 0.005, 1.2, ("albedo", "pv", "geometricalbedo")),
    "a": Parameter("semi-major axis", "au", 0.3, 2000, ("a", "semimajoraxis", "sma")),
    "e": Parameter("eccentricity", "", 0, 1, ("e", "ecc", "eccentricity")),
    "i": Parameter("inclination", "°", 0, 180, ("i", "inc", "incl", "inclination")),
}
