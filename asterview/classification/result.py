"""What a model says about one spectrum."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from asterview.classification.model import Model
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.steps import Step

Status = Literal["ok", "uncertain", "forced", "refused"]


class Refusal(Enum):
    """The kind of reason for which a spectrum gets no class."""

    COVERAGE = "coverage"
    """Too little of the model's range is measured. The points themselves may be sound."""
    FLUX = "flux"
    """The values have not been divided by the Sun."""
    NOISE = "noise"
    """No shape stands out from the scatter or the error bars."""
    NONSENSE = "nonsense"
    """The values are no asteroid's reflectance: a lamp, a star, or a ratio upside down."""


SOUND_POINTS = (None, Refusal.COVERAGE)
"""The values of `Result.refusal` with which a spectrum's points can still be used."""


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """A model's answer for one spectrum.

    A refused spectrum has an empty `class_`, no probabilities, the kind of reason in `refusal`,
    and the reason in words in `remarks`. One that the user had classified anyway has the status
    "forced" and a class, and keeps its `refusal`.
    `plausible` holds the classes that cannot be told apart, likeliest first. `seen` is the
    spectrum as the model was given it: unsmoothed, with its `steps` taken out, and with a thermal
    tail or a bad end masked. `doubted` says that something other than the probability keeps the
    status from being "ok", and `remarks` say what.
    """

    spectrum: Spectrum
    model: Model
    status: Status
    class_: str
    probability: float | None
    subclass: str
    plausible: tuple[str, ...]
    unusual: bool
    remarks: tuple[str, ...]
    signal_to_noise: float
    class_probabilities: Floats = field(repr=False)
    output_probabilities: Floats = field(repr=False)
    member_probabilities: Floats = field(repr=False)
    parameter_values: tuple[float, ...] = field(repr=False)
    seen: Spectrum = field(repr=False)
    refusal: Refusal | None = None
    steps: tuple[Step, ...] = ()
    doubted: bool = False

    @property
    def group(self) -> str:
        """The class's place among the six of Ge et al., where all models' answers meet."""
        return self.model.taxonomy.group_of(self.class_)

    @property
    def colour(self) -> str:
        """The class's colour in plots and badges, as `#rrggbb`. It is grey if there is no class."""
        return self.model.taxonomy.colour_of(self.class_)

    @property
    def probabilities(self) -> dict[str, float]:
        if self.status == "refused":
            return {}
        return dict(zip(self.model.classes, self.class_probabilities.tolist(), strict=True))

    @property
    def subclass_probability(self) -> float | None:
        if not self.subclass:
            return None
        return float(self.output_probabilities[self.model.card.outputs.index(self.subclass)])

    @property
    def votes(self) -> dict[str, tuple[str, float]]:
        """Each member's class, and its own probability for it before calibration."""
        if self.status == "refused":
            return {}
        letters = self.model.sum_to_classes(self.member_probabilities)
        return {
            member.name: (self.model.classes[row.argmax()], float(row.max()))
            for member, row in zip(self.model.card.members, letters, strict=True)
        }

    @property
    def parameters(self) -> dict[str, float]:
        """The measured parameters that the model used."""
        pairs = zip(self.model.card.parameters, self.parameter_values, strict=True)
        return {key: value for key, value in pairs if value == value}  # NaN is not.

    @property
    def note(self) -> str:
        """The verdict's remarks, and then what reading the file inferred or masked."""
        return joined_note(self.remarks, self.spectrum.notes, self.spectrum.describe_mask())


def joined_note(remarks: tuple[str, ...], notes: tuple[str, ...], masked: str) -> str:
    """Return a verdict's remarks, a spectrum's notes and the words on its mask as one text."""
    parts = [*remarks, *notes]
    if masked:
        parts.append(f"masked {masked}")
    return "; ".join(parts)
