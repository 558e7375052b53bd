"""What Gaia's spectra say of an asteroid family."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from asterview.analysis.class_mixture import LEAST_UNLIKENESS, Mixture, fit_mixture
from asterview.catalog.families import PREFIX, family_called, member_names
from asterview.catalog.held_classes import classes_of
from asterview.catalog.held_spectra import gaia_spectra_of
from asterview.classification.own_probabilities import assumed_shares, own_probabilities
from asterview.classification.result_columns import Results
from asterview.errors import NoSpectrumError, SearchError
from asterview.progress import Progress, silent
from asterview.spectra.resampling import GAIA_GRID
from asterview.spectra.spectrum import Floats
from asterview.wording import counted
from asterview.workspace.choices import Choices
from asterview.workspace.population.catalogue import classified
from asterview.workspace.population.columns import Column
from asterview.workspace.population.published import main_classes_in
from asterview.workspace.population.table import Population

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MEMBER_COLUMNS = (
    "number",
    "name",
    "unlikeness",
    "own_class",
    "own_probability",
    "albedo",
    "snr",
    "published",
)
"""The columns of a family's members that a person reads first."""
UNLIKENESS = Column(
    "Unlikeness",
    "How many times as likely the spectrum and the albedo are for any asteroid as for a member; "
    f"an interloper has {LEAST_UNLIKENESS:g} or more",
    1,
)

# These are our choices.
_LEAST_SHARE_NAMED = 0.01
_MOST_CLASSES_NAMED = 4
_FEWEST_FOR_A_MAKE_UP = 10


@dataclass(frozen=True)
class Share:
    """The fraction of a family's members that are of one class.

    Attributes
    ----------
    value, error : float
        The maximum-likelihood fraction of the members in this class, and its standard error.
        The error is that of sampling and noise, and leaves out the model's own. For a family that
        lies between classes, the value is the mean probability and the error is wide.
    mean_probability, clearest : float
        The class's mean probability over all members, and over the fifth with the best spectra.
        Noise draws both towards the shares of the whole catalogue.

    Examples
    --------
    >>> share = asterview.Share(0.86, 0.012, 0.49, 0.73)
    >>> share.value, share.error, share.mean_probability, share.clearest
    (0.86, 0.012, 0.49, 0.73)
    >>> print(share)
    86 ± 1%
    """

    value: float
    error: float
    mean_probability: float
    clearest: float

    def __str__(self) -> str:
        return f"{100 * self.value:.0f} ± {max(100 * self.error, 1):.0f}%"


class FamilyStudy:
    """A family's classes, spectrum, albedos and interlopers. `asterview.family` makes one.

    Each member is classified by its own Gaia spectrum and albedo. Its orbit is not used.

    Attributes
    ----------
    name, size
        The family's name, and the number of its members, with a spectrum or not.
    results : Results
        The members that have a class, from the least like the family to the most.
    unlikeness : ndarray
        For each of them, how many times as likely its spectrum and albedo are for any asteroid as
        for one of the family's main classes.
    shares : dict of str to Share
        By class, the largest first.
    population
        The same members as the window's table.

    Examples
    --------
    These need Gaia's spectra and a table of families.

    >>> themis = asterview.family("Themis")  # doctest: +SKIP
    >>> themis.name, themis.size, len(themis.results), len(themis.population)  # doctest: +SKIP
    >>> themis.shares["C"], themis.published, themis.cautions  # doctest: +SKIP
    >>> themis.interlopers[0], themis.unlikeness[0], themis.albedos  # doctest: +SKIP
    >>> wavelength, mean, spread = themis.mean_spectrum  # doctest: +SKIP
    >>> print(themis.summary, themis.to_frame())  # doctest: +SKIP
    >>> themis.plot(asterview.family("Eos"))  # doctest: +SKIP
    """

    def __init__(self, name: str, size: int, results: Results, progress: Progress = silent) -> None:
        self.name = name
        self.size = size
        classes, mixture = mixture_of(results)
        self._is_between_classes = mixture.is_between_classes
        order = np.argsort(-mixture.unlikeness, stable=True)
        self.results = results.take(order)
        self.unlikeness = mixture.unlikeness[order]
        population = Population(self.results, progress)
        self.population = population.with_numbers("unlikeness", UNLIKENESS, self.unlikeness)
        figures = (mixture.shares, mixture.errors, mixture.mean_probabilities, mixture.clearest)
        self.shares: dict[str, Share] = {}
        for place in np.argsort(-mixture.shares, stable=True).tolist():
            self.shares[classes[place]] = Share(*(float(figure[place]) for figure in figures))

    def __repr__(self) -> str:
        return f"<FamilyStudy of {self.name}: {counted(len(self.results), 'member')} with a class>"

    @cached_property
    def interlopers(self) -> Results:
        """The likely interlopers: the members whose `unlikeness` is 5 or more."""
        return self.results[: int((self.unlikeness >= LEAST_UNLIKENESS).sum())]

    @cached_property
    def albedos(self) -> Floats:
        """The measured albedos, of the members that have one."""
        albedos = self.population.values["albedo"]
        return albedos[np.isfinite(albedos)]

    @cached_property
    def mean_spectrum(self) -> tuple[Floats, Floats, Floats]:
        """Gaia's wavelengths in micron, and the mean and standard deviation of the reflectance.

        Interlopers and flagged bands are left out. The deviation includes the noise.
        """
        fitting = self.results[len(self.interlopers) :] or self.results
        resampled = GAIA_GRID.resample(fitting.spectra)
        is_measured = resampled.covered.any(axis=0)
        values = np.where(resampled.covered, resampled.values, np.nan)[:, is_measured]
        wavelength = np.array(GAIA_GRID.wavelengths)[is_measured]
        return wavelength, np.nanmean(values, axis=0), np.nanstd(values, axis=0)

    @cached_property
    def published(self) -> dict[str, int]:
        """How many members have each main class in any published table, the commonest first."""
        rows = self.population.where("published!=none")
        counts: Counter[str] = Counter()
        for classes in classes_of(self.results.take(rows).spectra.asteroids):
            firsts = [main.name for one in classes for main in main_classes_in(one)[:1]]
            counts.update(sorted(set(firsts)))
        return dict(counts.most_common())

    @property
    def cautions(self) -> list[str]:
        """A sentence on each reason not to take the shares and the interlopers at face value."""
        if len(self.results) < _FEWEST_FOR_A_MAKE_UP:
            return ["So few spectra say little of the shares, or of which members are strangers."]
        if not self._is_between_classes:
            return []
        by_clearest = sorted(self.shares, key=lambda name: -self.shares[name].clearest)
        first, second = sorted(by_clearest[:2])
        return [
            f"These shares are rough. Even the clearest spectra lie between {first} and "
            f"{second}, so the family is probably of a kind that the model knows poorly, such as "
            "K or L, and no mixture."
        ]

    @property
    def summary(self) -> str:
        """The findings in a few lines, as the window and the command line give them."""
        return "\n".join([*findings_of(self), *self.cautions])

    def to_frame(self) -> "pd.DataFrame":
        """Make a table of `results`, with every column that the window exports."""
        from asterview.workspace.population.exports import member_rows
        from asterview.workspace.table_formats import as_frame

        return as_frame(member_rows([self]), len(self.results))

    def plot(self, *others: "FamilyStudy") -> "Figure":
        """Plot the members, the mean spectrum, the albedos and the shares, beside any others'."""
        from asterview.charts.pyplot_figures import plot_families

        return plot_families([self, *others])


def findings_of(study: FamilyStudy) -> list[str]:
    """Return a sentence each on the members, the shares, the albedos and the published classes."""
    shares = study.shares.items()
    fitted = [f"{name} {share}" for name, share in shares if share.value >= _LEAST_SHARE_NAMED]
    by_mean = sorted(shares, key=lambda pair: -pair[1].mean_probability)[:_MOST_CLASSES_NAMED]
    means = [f"{name} {share.mean_probability:.0%}" for name, share in by_mean]
    lines = [
        f"{study.name}: {len(study.results):,} of {counted(study.size, 'member')} have a class "
        f"from Gaia, with {counted(len(study.interlopers), 'likely interloper')}.",
        f"Shares: {', '.join(fitted)}.",
        f"Mean probabilities: {', '.join(means)}.",
    ]
    if len(study.albedos):
        low, median, high = np.percentile(study.albedos, [16, 50, 84])
        lines.append(
            f"Albedo: median {median:.3f} of {len(study.albedos):,}, "
            f"with 68% from {low:.3f} to {high:.3f}."
        )
    if study.published:
        commonest = list(study.published.items())[:_MOST_CLASSES_NAMED]
        counts = ", ".join(f"{count:,} {name}" for name, count in commonest)
        lines.append(f"Members with a published class: {counts}.")
    return lines


def mixture_of(results: Results) -> tuple[Sequence[str], Mixture]:
    """Return the classes and the make-up of results that all have a class from one model."""
    model = results.blocks[0].model
    probabilities = np.empty((len(results), len(model.classes)))
    for block, rows, positions in results.parts():
        # A family's shares can part E, M and P, even if some members have no albedo.
        probabilities[positions] = own_probabilities(block, rows, has_albedo=True)
    assumed = assumed_shares(model)
    used = np.flatnonzero(assumed > 0)
    mixture = fit_mixture(probabilities[:, used], assumed[used], results.signal_to_noise)
    return [model.classes[place] for place in used], mixture


def study_family(name: str, choices: Choices, progress: Progress = silent) -> FamilyStudy:
    """Return the study of a family, from the Gaia spectra that are held.

    Raises
    ------
    SearchError
        If no table has the family. Its message and its choices give the nearest names.
    NoSpectrumError
        If none of its members gets a class.
    """
    try:
        family = family_called(name.strip().removeprefix(PREFIX))
    except SearchError as error:
        nearest = tuple(choice.removeprefix(PREFIX) for choice in error.choices)
        advice = f"; try {' or '.join(nearest)}" if nearest else ""
        raise SearchError(f"{name}: {error}{advice}", nearest) from None
    members = member_names(family)
    results = classified(gaia_spectra_of(members), choices, progress)
    if not results:
        raise NoSpectrumError(f"no member of the {family.name} family has a Gaia spectrum")
    with_class = results.take(results.classes != "")
    if not with_class:
        reason = results[0].remarks[0]
        raise NoSpectrumError(f"no member of the {family.name} family has a class: {reason}")
    usual_model = Counter(with_class.models.tolist()).most_common(1)[0][0]
    usable = with_class.take(with_class.models == usual_model)
    return FamilyStudy(family.name, len(members), usable, progress)
