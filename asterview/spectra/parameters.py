"""What can be known of an asteroid besides its spectrum: the 19 parameters of Ge et al. 2024."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from asterview.spectra.spectrum import Floats


@dataclass(frozen=True)
class Parameter:
    """`columns` are the headings, in lower case, that mean this parameter in a user's table.

    One with a `formula` of a, e and i is never stored.
    """

    label: str
    unit: str = ""
    low: float = 0
    high: float = np.inf
    columns: tuple[str, ...] = ()
    formula: Callable[[Floats, Floats, Floats], Floats] | None = None

    def plausible(self, values: Floats) -> Floats:
        """The values, with NaN for placeholders such as 0 and -9.99."""
        return np.where((values > self.low) & (values < self.high), values, np.nan)

    def with_unit(self, value: float) -> str:
        """Return a value as text, with its unit."""
        return f"{value:.4g}{'' if self.unit in ('', '°') else ' '}{self.unit}"

    def in_words(self, value: float, remark: str) -> str:
        """Return a line with the label, a value and a remark on it."""
        return f"{self.label.capitalize()} {self.with_unit(value)}: {remark}"


def _orbit_type(a: Floats, e: Floats, i: Floats) -> Floats:
    """Numbered as MPCORB's flags are. The MPC publishes no cuts for 6 to 10, so those are ours."""
    q = a * (1 - e)
    conditions = [
        np.isnan(a + e + i),
        (a < 1) & (a * (1 + e) < 0.983),  # Atira
        a < 1,  # Aten
        q < 1.017,  # Apollo
        q < 1.3,  # Amor
        q < 1.665,  # Mars crosser
        (a > 1.78) & (a < 2) & (e <= 0.18) & (i >= 16) & (i <= 34),  # Hungaria
        (a > 2.2) & (a < 2.45) & (i >= 20) & (i <= 27),  # Phocaea
        (a > 3.9) & (a < 4.02) & (e <= 0.4) & (i <= 18),  # Hilda
        (a > 4.8) & (a < 5.4) & (e < 0.3),  # Jupiter Trojan
        a >= 5.4,  # distant
    ]
    return np.select(conditions, [np.nan, *range(1, 11)], default=0.0)


PARAMETERS = {
    "albedo": Parameter("albedo", "", 0.005, 1.2, ("albedo", "pv", "geometricalbedo")),
    "a": Parameter("semi-major axis", "au", 0.3, 2000, ("a", "semimajoraxis", "sma")),
    "e": Parameter("eccentricity", "", 0, 1, ("e", "ecc", "eccentricity")),
    "i": Parameter("inclination", "°", 0, 180, ("i", "inc", "incl", "inclination")),
    "H": Parameter("absolute magnitude", "mag", -3, 40),
    "G": Parameter("phase slope", "", -1, 2),
    "diameter": Parameter("diameter", "km", 0, 3000),
    "period": Parameter("rotation period", "h", 0, 1e5),
    "amplitude": Parameter("lightcurve amplitude", "mag", 0, 5),
    "perihelion_argument": Parameter("argument of perihelion", "°", -1e-9, 360.001),
    "node": Parameter("ascending node", "°", -1e-9, 360.001),
    "anomaly": Parameter("mean anomaly", "°", -1e-9, 360.001),
    "q": Parameter("perihelion", "au", formula=lambda a, e, i: a * (1 - e)),
    "Q": Parameter("aphelion", "au", formula=lambda a, e, i: a * (1 + e)),
    "orbital_period": Parameter("orbital period", "yr", formula=lambda a, e, i: a**1.5),
    "orbit_type": Parameter("orbit type", formula=_orbit_type),
    "mean_motion": Parameter("mean motion", "°/d", formula=lambda a, e, i: 0.9856077 * a**-1.5),
    "semilatus_rectum": Parameter("semilatus rectum", "au", formula=lambda a, e, i: a * (1 - e**2)),
    "synodic_period": Parameter(
        "synodic period", "yr", formula=lambda a, e, i: 1 / np.maximum(np.abs(1 - a**-1.5), 1e-3)
    ),
}
STORED = tuple(key for key, parameter in PARAMETERS.items() if parameter.formula is None)
ORBIT = ("a", "e", "i")
ANGLES = ("perihelion_argument", "node", "anomaly")
ALBEDO_AND_ORBIT = ("albedo", *ORBIT)


def stored_behind(keys: Sequence[str]) -> list[str]:
    """The stored parameters that are needed to give `keys`."""
    derived = any(key not in STORED for key in keys)
    return [key for key in STORED if key in keys or (derived and key in ORBIT)]


def with_derived(stored: Mapping[str, Floats], keys: Sequence[str], count: int) -> Floats:
    """Asteroids by `keys`."""
    values = np.empty((count, len(keys)))
    for column, key in enumerate(keys):
        formula = PARAMETERS[key].formula
        values[:, column] = formula(*(stored[x] for x in ORBIT)) if formula else stored[key]
    return values
