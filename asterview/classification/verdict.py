"""The part of a result that is words: its status, its classes and the remarks on them."""

from typing import NamedTuple

from asterview.classification.model import Model
from asterview.classification.priors import Conflict
from asterview.classification.refusals import Reason
from asterview.classification.result import SOUND_POINTS, Refusal, Status
from asterview.spectra.steps import Step

_WHERE_RARE: dict[Conflict, str] = {
    "albedo": "at this albedo",
    "orbit": "among its neighbours in orbit",
}


class Verdict(NamedTuple):
    """The fields of a `Result` that are not numbers. Thousands of rows share one verdict."""

    status: Status
    class_: str = ""
    subclass: str = ""
    plausible: tuple[str, ...] = ()
    unusual: bool = False
    remarks: tuple[str, ...] = ()
    refusal: Refusal | None = None
    steps: tuple[Step, ...] = ()
    doubted: bool = False
    spectrum_class: str = ""
    conflicts: tuple[Conflict, ...] = ()
    unmet_taxonomy: str = ""

    @property
    def is_reflectance(self) -> bool:
        """Whether the points can be used: the spectrum has a class, or is too short for one."""
        return self.refusal in SOUND_POINTS


class Findings(NamedTuple):
    """All that was found out about a spectrum, and that its verdict rests on.

    Attributes
    ----------
    plausible
        The classes that cannot be told apart, likeliest first.
    reason, is_refused
        Why it should get no class, and whether that stands. The user can overrule it.
    disguise
        The doubt that it is plain reflectance, or None.
    doubts, remarks, steps
        Those of preparing it for the model.
    spectrum_class, conflicts
        The class from the spectrum alone, and what disagrees with it.
    """

    plausible: tuple[str, ...]
    subclass: str
    unusual: bool
    reason: Reason | None
    is_refused: bool
    disguise: str | None
    doubts: tuple[str, ...]
    remarks: tuple[str, ...]
    steps: tuple[Step, ...]
    instrument: str
    spectrum_class: str
    conflicts: tuple[Conflict, ...]


def verdict_on(found: Findings, model: Model) -> Verdict:
    """Return the verdict on a spectrum. Its remarks run from the gravest to the slightest."""
    reason = found.reason
    if reason and found.is_refused:
        return Verdict("refused", remarks=(reason.words,), refusal=reason.kind)

    doubts = list(found.doubts)
    if found.disguise:
        doubts.append(found.disguise)
    is_close_call = len(found.plausible) > 1

    status: Status = "ok"
    remarks = []
    if reason:
        status = "forced"
        remarks.append(f"classified anyway, despite this: {reason.words}")
    elif doubts or is_close_call:
        status = "uncertain"
    if is_close_call:
        remarks.append(" or ".join(found.plausible))
    remarks += [*doubts, *found.remarks]
    for conflict in found.conflicts:
        rare = _WHERE_RARE[conflict]
        remarks.append(f"the spectrum alone says {found.spectrum_class}, which is rare {rare}")
    if found.unusual:
        remarks.append("unusual: far from the spectra that the model learned from")
    if found.instrument != model.accepts.instrument:
        remarks.append("this model was trained on another instrument's spectra")

    return Verdict(
        status=status,
        class_=found.plausible[0],
        subclass=found.subclass,
        plausible=found.plausible,
        unusual=found.unusual,
        remarks=tuple(remarks),
        refusal=reason.kind if reason else None,
        steps=found.steps,
        doubted=bool(doubts or reason),
        spectrum_class=found.spectrum_class,
        conflicts=found.conflicts,
    )
