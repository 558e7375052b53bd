"""What the Lightcurve Database says of a rotation period, in the form that the index stores."""

import re
from enum import Enum

_SEPARATOR = ", "
_PERIOD_FLAGS = {">": "a lower limit", "<": "an upper limit", "U": "uncertain", "S": "sidereal"}
_TUMBLING_CODE = re.compile(r"T([-+?0]?)")


class Tumbling(Enum):
    """How sure it is that an asteroid tumbles. Indexes store these values, so they must stay."""

    CERTAIN = "tumbles"
    POSSIBLE = "may tumble"


_TUMBLING_BY_SIGN = {"": Tumbling.CERTAIN, "?": Tumbling.POSSIBLE, "+": Tumbling.POSSIBLE}


def period_note(quality: str, flag: str, notes: str, binary: str) -> str:
    """Return the note for the LCDB's codes of a period."""
    parts = [f"U = {quality}" if quality else "unrated"]
    if flag in _PERIOD_FLAGS:
        parts.append(_PERIOD_FLAGS[flag])
    if "A" in notes:
        parts.append("ambiguous")
    code = _TUMBLING_CODE.search(notes)
    if code and code[1] in _TUMBLING_BY_SIGN:
        parts.append(_TUMBLING_BY_SIGN[code[1]].value)
    if binary in ("B", "M"):
        parts.append("binary")
    return _SEPARATOR.join(parts)


def tumbling_in(note: str) -> Tumbling | None:
    """Return what a stored note says of tumbling."""
    for tumbling in Tumbling:
        if tumbling.value in note.split(_SEPARATOR):
            return tumbling
    return None
