"""What has been done to a spectrum's points, as coded steps with their values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from asterview.spectra.frozen import FrozenDict
from asterview.wording import listed

_WORDS = {
    "trim": "trimmed to {low:.3g}–{high:.3g} µm",
    "mask": "masked from {low:.3g} to {high:.3g} µm",
    "smooth": "smoothed over {width:.2g} µm",
    "normalise": "normalised at {at:.3g} µm",
    "part": "{low:.2f}–{high:.2f} µm",
    "average": "{count:.0f} repeats averaged from {low:.2f} to {high:.2f} µm",
    "join": "joined at {low:.2f}–{high:.2f} µm, with the red side × {factor:.4g} ± {error:.1%}",
    "thermal": "thermal tail of {excess:.0%} at {at:.2f} µm removed",
}
_ALBEDO_WORDS = (
    ", which implies an albedo of {albedo:.2g} ({albedo_low:.2g} to {albedo_high:.2g}) "
    "at {distance:.3f} au, phase angle {phase_angle:.0f}° and beaming {beaming:.2f}"
)
_MISFIT_WORDS = "; the model fits poorly, so the rest was masked from {fails_from:.2f} µm"
_MOST_PARTS_NAMED = 4


@dataclass(frozen=True, slots=True)
class Treatment:
    """One step in a spectrum's history.

    Attributes
    ----------
    code : {"trim", "mask", "smooth", "normalise", "part", "average", "join", "thermal"}
        What was done. A "part" is one of the spectra that a merged one was made from.
    values : mapping of str to float
        Its numbers. Wavelengths are in micron, and a join's `error` is a share of its `factor`.
    source : str
        The part's name. Any other step has one if it was done to that part before the merge.
    fingerprint : str
        A checksum of a part's points, by which the same observation is recognised again.

    Examples
    --------
    >>> workspace = asterview.Workspace()
    >>> _ = workspace.add(asterview.example("visible_V"))
    >>> workspace.edit(0, trim=(0.5, 0.9))
    >>> (step,) = workspace.entries[0].spectrum.history
    >>> step.code, step.values, step.source, step.fingerprint
    ('trim', {'low': 0.5, 'high': 0.9}, '', '')
    >>> print(step)
    trimmed to 0.5–0.9 µm
    """

    code: str
    values: Mapping[str, float] = field(hash=False)
    source: str = ""
    fingerprint: str = ""

    def __post_init__(self) -> None:
        numbers = {name: float(value) for name, value in self.values.items()}
        object.__setattr__(self, "values", FrozenDict(numbers))

    def __str__(self) -> str:
        words = _WORDS[self.code].format_map(self.values)
        if "albedo" in self.values:
            words += _ALBEDO_WORDS.format_map(self.values)
        if "fails_from" in self.values:
            words += _MISFIT_WORDS.format_map(self.values)
        return f"{self.source}: {words}" if self.source else words


def history_in_words(history: Sequence[Treatment]) -> list[str]:
    """Return a line that names the parts, if there are any, and one for each other step."""
    lines = [str(step) for step in history if step.code != "part"]
    parts = [step.source for step in history if step.code == "part"]
    if parts:
        lines.insert(0, f"made from {listed(parts, _MOST_PARTS_NAMED)}")
    return lines


def encoded(step: Treatment) -> str:
    """Return a step as one word, with no blank, comma or quote that a table's reader could take."""
    texts = {"code": step.code, "source": step.source, "fingerprint": step.fingerprint}
    fields = {name: text for name, text in texts.items() if text}
    return urlencode({**fields, **step.values}, errors="backslashreplace")


def decoded(text: str) -> Treatment:
    """Return the step that `encoded` gave. Raise `ValueError` if the text is none."""
    fields = dict(parse_qsl(text))
    code, source, fingerprint = (fields.pop(name, "") for name in ("code", "source", "fingerprint"))
    values = {name: float(value) for name, value in fields.items()}
    step = Treatment(code, values, source, fingerprint)
    try:
        str(step)
    except KeyError:
        raise ValueError("a step of an unknown kind, or without its values") from None
    if code == "join" and not (0 < values["low"] < values["high"] and 0 <= values["error"] < 1):
        raise ValueError("an impossible join")
    return step
