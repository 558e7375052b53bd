"""The model card: everything about a model except its members' weights."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from asterview.classification.card_part import CardPart
from asterview.classification.priors import Priors
from asterview.classification.specification import Specification
from asterview.classification.taxonomy import SHIPPED_TAXONOMIES, Taxonomy
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.resampling import Grid

FORMAT = 2

# An explanation hides 16 ranges in turn. The other two are our own bounds on time and memory.
_FEWEST_CHANNELS = 16
_MOST_CHANNELS = 2000
_MOST_KNOTS = 500


class Member(CardPart):
    """One network or forest. Those that share a file stand together, in the order of its output."""

    name: str
    file: Annotated[str, Field(pattern=r"^[\w-]+\.onnx\Z")]
    weight: Annotated[float, Field(gt=0)]


class Template(CardPart):
    """A main class's mean and standard deviation on the model's grid, from `count` spectra."""

    mean: list[float]
    spread: list[float]
    count: int


class ShapeSpace(CardPart):
    """The mean log spectrum and its principal components, each scaled by its spread."""

    mean: list[float]
    components: list[list[float]]


class Score(CardPart):
    """How well a model did on `count` spectra, in fractions with their 95% intervals."""

    count: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    balanced_accuracy: float
    balanced_interval: tuple[float, float]
    calibration_error: float
    calibration_interval: tuple[float, float]


class SetScore(CardPart):
    """How a test's answer sets did.

    Attributes
    ----------
    coverage, coverage_interval
        The share of them that hold the published class, and its 95% interval.
    probability, size
        The mean of their stated probabilities, and of their numbers of classes.
    """

    coverage: float
    coverage_interval: tuple[float, float]
    probability: float
    size: float


class Trial(CardPart):
    """One test of a model: out-of-fold predictions for one set of spectra under one condition.

    `sets` is there if its classes are as fine as those of the model's answer sets.
    """

    key: str
    title: str
    score: Score
    asteroid: list[str]
    truth: list[str]
    predicted: list[str]
    probability: list[float]
    signal_to_noise: list[float]
    sets: SetScore | None = None

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        columns = self.truth, self.predicted, self.probability, self.signal_to_noise
        if not self.asteroid or any(len(column) != len(self.asteroid) for column in columns):
            raise ValueError("its predictions differ in length")
        return self


class Card(CardPart):
    """The description of a model, as `card.json` holds it.

    Attributes
    ----------
    kind
        A name for the model's job. One model of each kind is in use at a time.
    taxonomies
        Those in which its outputs are classes: each a shipped one's name, or one given in full.
        The model answers in the first.
    specification
        Which spectra it accepts, when it refuses one, and which test's accuracy is quoted for one.
    outputs
        The members' output classes, which may be subclasses.
    parameters, priors
        The keys of the parameters that it uses. Its members are given them, unless it has priors.
    combine, temperature
        The members' probabilities are combined, raised to the power `1 / temperature` and scaled
        to add up to 1.
    subclass_temperature
        The same is then done within each main class.
    templates
        The mean spectrum of each main class, and of any subclasses.
    trained_on
        The keys of the asteroids that it learned from.
    """

    format: int = FORMAT
    kind: Annotated[str, Field(pattern=r"^\w[\w.-]{0,59}\Z")]
    title: str
    taxonomies: Annotated[list[Taxonomy | str], Field(min_length=1)]
    specification: Specification
    recipe: str
    seed: int
    epochs: int = 100
    trained_with: str
    outputs: Annotated[list[str], Field(min_length=2)]
    grid: Grid
    parameters: list[str]
    priors: Priors | None = None
    members: Annotated[list[Member], Field(min_length=1)]
    combine: Literal["mean", "vote"]
    temperature: Annotated[float, Field(gt=0)]
    subclass_temperature: Annotated[float, Field(ge=0.1, le=10)] = 1
    templates: dict[str, Template]
    shapes: ShapeSpace
    sources: list[str]
    trained_on: list[str]
    trials: list[Trial]

    @property
    def taxonomy(self) -> str:
        """The name of the taxonomy that the model answers in."""
        return self.full_taxonomies()[0].name

    def full_taxonomies(self) -> list[Taxonomy]:
        """Return its taxonomies, with the shipped ones looked up by their names."""
        return [SHIPPED_TAXONOMIES[one] if isinstance(one, str) else one for one in self.taxonomies]

    def trial(self, key: str) -> Trial | None:
        """Return the test with this key, if the model has had it."""
        return next((trial for trial in self.trials if trial.key == key), None)

    @model_validator(mode="after")
    def _has_a_sound_grid(self) -> Self:
        wavelengths = list(self.grid.wavelengths)
        if not (
            _FEWEST_CHANNELS <= len(wavelengths) <= _MOST_CHANNELS
            and wavelengths[0] > 0
            and wavelengths == sorted(set(wavelengths))
            and wavelengths[-1] - wavelengths[0] < _MOST_KNOTS * self.grid.knot_spacing
        ):
            raise ValueError("its grid is not one of wavelengths")
        curves = [self.shapes.mean, *self.shapes.components]
        for template in self.templates.values():
            curves += [template.mean, template.spread]
        if any(len(curve) != len(wavelengths) for curve in curves):
            raise ValueError("its curves do not fit its grid")
        return self

    @model_validator(mode="after")
    def _has_known_classes(self) -> Self:
        for one in self.taxonomies:
            if isinstance(one, str) and one not in SHIPPED_TAXONOMIES:
                raise ValueError("it names an unknown taxonomy")
            if isinstance(one, Taxonomy) and one.name in SHIPPED_TAXONOMIES:
                raise ValueError("its own taxonomy has the name of a shipped one")
        taxonomies = self.full_taxonomies()
        for taxonomy in taxonomies:
            if not all(name in taxonomy for name in self.outputs):
                raise ValueError("it has an unknown class")
        classes = taxonomies[0].with_stand_ins(taxonomies[0].main_names(self.outputs))
        if not self.templates.keys() >= set(classes):
            raise ValueError("a class has no mean")
        return self

    @model_validator(mode="after")
    def _has_known_parameters(self) -> Self:
        if not set(self.parameters) <= PARAMETERS.keys():
            raise ValueError("it uses an unknown parameter")
        return self

    @model_validator(mode="after")
    def _has_fitting_priors(self) -> Self:
        if self.priors is None:
            return self
        if sorted(self.parameters) != sorted(self.priors.parameters):
            raise ValueError("its parameters are not those of its priors")
        outputs = set(self.outputs)
        lacks_albedos = self.priors.albedo and self.priors.albedo.shares.keys() != outputs
        if lacks_albedos or self.priors.class_shares.keys() != outputs:
            raise ValueError("its priors do not fit its classes")
        return self
