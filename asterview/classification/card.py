"""The model card: everything about a model except its members' weights."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from asterview.classification.taxonomy import ALL_CLASSES
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.resampling import Grid

FORMAT = 1
Kind = Literal["gaia", "visible", "visnir"]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Member(_Record):
    """Members that share a file stand together, in the order of that file's output."""

    name: str
    file: Annotated[str, Field(pattern=r"^[\w-]+\.onnx$")]
    weight: Annotated[float, Field(gt=0)]


class Template(_Record):
    """A class's mean and standard deviation on the model's grid."""

    mean: list[float]
    spread: list[float]
    count: int


class ShapeSpace(_Record):
    """The mean log spectrum and its principal components, each scaled by its spread."""

    mean: list[float]
    components: list[list[float]]


class Score(_Record):
    """Fractions, with 95% intervals."""

    count: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    balanced_accuracy: float
    balanced_interval: tuple[float, float]
    calibration_error: float
    calibration_interval: tuple[float, float]


class Trial(_Record):
    """Out-of-fold predictions for one set of spectra under one condition."""

    key: str
    title: str
    score: Score
    asteroid: list[str]
    truth: list[str]
    predicted: list[str]
    probability: list[float]
    signal_to_noise: list[float]

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        columns = self.truth, self.predicted, self.probability, self.signal_to_noise
        if not self.asteroid or any(len(column) != len(self.asteroid) for column in columns):
            raise ValueError("its predictions differ in length")
        return self


class Card(_Record):
    """`outputs` are the members' output classes, which may be subclasses.

    The members' probabilities are combined, raised to the power `1 / temperature` and scaled to
    add up to 1.
    """

    format: int = FORMAT
    kind: Kind
    title: str
    taxonomy: str
    recipe: str
    seed: int
    epochs: int = 100
    trained_with: str
    outputs: Annotated[list[str], Field(min_length=2)]
    grid: Grid
    parameters: list[str]
    members: Annotated[list[Member], Field(min_length=1)]
    combine: Literal["mean", "vote"]
    temperature: Annotated[float, Field(gt=0)]
    templates: dict[str, Template]
    shapes: ShapeSpace
    sources: list[str]
    trained_on: list[str]
    trials: list[Trial]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        at, step = self.grid.wavelengths, self.grid.knot_spacing
        rising = 16 <= len(at) <= 2000 and at[0] > 0 and list(at) == sorted(set(at))
        if not (rising and 0 < at[-1] - at[0] < 500 * step):
            raise ValueError("its grid is not one of wavelengths")
        curves = [self.shapes.mean, *self.shapes.components]
        curves += [curve for t in self.templates.values() for curve in (t.mean, t.spread)]
        if any(len(curve) != len(self.grid.wavelengths) for curve in curves):
            raise ValueError("its curves do not fit its grid")
        if not {name[:1] for name in self.outputs} <= self.templates.keys():
            raise ValueError("a class has no mean")
        if not set(self.outputs) <= set(ALL_CLASSES):
            raise ValueError("it has an unknown class")
        if not set(self.parameters) <= PARAMETERS.keys():
            raise ValueError("it uses an unknown parameter")
        return self
