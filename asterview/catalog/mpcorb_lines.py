"""The lines of the Minor Planet Center's `MPCORB.DAT`: their columns, and one asteroid's orbit."""

from datetime import UTC, datetime
from pathlib import Path

from asterview.progress import silent
from asterview.readers.files import Folder
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.orbits import Orbit
from asterview.spectra.times import julian_date

VALUE_BYTES = {
    "H": slice(8, 13),
    "G": slice(14, 19),
    "anomaly": slice(26, 35),
    "perihelion_argument": slice(37, 46),
    "node": slice(48, 57),
    "i": slice(59, 68),
    "e": slice(70, 79),
    "a": slice(92, 103),
}
"""Where each parameter stands in a line."""
NAME_BYTES = slice(166, 202)
DATE_BYTES = slice(194, 202)
LINE_WIDTH = 202

_EPOCH_BYTES = slice(20, 25)
_ELEMENTS = ("a", "e", "i", "node", "perihelion_argument", "anomaly")  # In the order of `Orbit`.
_BYTES_AT_ONCE = 4_000_000  # Our choice.


def orbit_in(path: Path, asteroid: Asteroid) -> Orbit | None:
    """Find an asteroid's line by its readable name, such as `(433)` or `2024 YR4`.

    Reaching the end of the MPC's whole file takes over a second, nearly all of it to unpack.
    """
    name = f"({asteroid.number})" if asteroid.number else f" {asteroid.name} "
    for chunk in Folder(path.parent).file(path).chunks(_BYTES_AT_ONCE, silent):
        found = chunk.find(name.encode())
        if found >= 0:
            return _orbit_of(chunk[chunk.rfind(b"\n", 0, found) + 1 : found].decode("latin-1"))
    return None


def _orbit_of(line: str) -> Orbit | None:
    try:
        # The epoch is packed: K2669 is 2026 June 9, and letters count on from 10.
        century, decade, year, month, day = (int(digit, 36) for digit in line[_EPOCH_BYTES])
        epoch = datetime(100 * century + 10 * decade + year, month, day, tzinfo=UTC)
        elements = [float(line[VALUE_BYTES[key]]) for key in _ELEMENTS]
    except ValueError:
        return None
    orbit = Orbit(julian_date(epoch), *elements)
    return orbit if orbit.a > 0 and 0 <= orbit.e < 1 else None
