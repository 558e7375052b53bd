"""The training set of each kind of model, built from the data that the user holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.catalog.datasets import DATASETS
from asterview.catalog.parameters import parameters_of
from asterview.classification.taxonomy import GROUPS, Taxonomy
from asterview.errors import DataError
from asterview.spectra.gaia import is_of_known_release
from asterview.spectra.resampling import GAIA_GRID, LUO_CHANNELS, Grid
from asterview.spectra.spectrum import Spectrum
from asterview.training.examples import OWN, Examples, TrainingSet
from asterview.training.kinds import KINDS
from asterview.training.label_book import (
    BUS,
    BUS_DEMEO,
    LabelBook,
    classes_under,
    groups_allowed,
    letters_allowed,
    plain_class,
    subclasses_allowed,
)
from asterview.training.own_labels import Labelled, own_labels
from asterview.training.plan import Plan
from asterview.training.surveys import credits_of, held_label_book, survey_spectra

VISIBLE_GRID = Grid(tuple(LUO_CHANNELS), anchor=0.55, knot_spacing=0.02)
VISNIR_GRID = Grid(tuple(np.arange(450, 2451, 25) / 1000), anchor=1.2, knot_spacing=0.05)

LUO_CLASSES = ("A", "B", "C", "D", "K", "L", "S", "T", "V", "X")
"""The ten classes of Luo et al. 2023."""
REFERENCE_SCHEMES = ("Bus-DeMeo", "Bus", "S3OS2")
"""The schemes whose labels the Gaia model's main test is scored against."""

# The weights and the coverage below are our own choices.
# In order of priority, with each scheme's share of an asteroid's vote.
_GAIA_VOTES = {
    "Bus-DeMeo": 3.0,
    "Bus": 2.0,
    "S3OS2": 1.0,
    "Marsset": 0.5,
    "Binzel": 0.5,
    "Mahlke": 0.2,
}
# Of a spectrum whose label was given to another spectrum of its asteroid.
_BORROWED_VISIBLE_WEIGHT = 0.03
_BORROWED_VISNIR_WEIGHT = 0.3
_DEMEO_WEIGHT = 2.0  # These spectra define the taxonomy.
_LEAST_GROUND_COVERAGE = 0.5  # The share of the grid's channels.


@dataclass(frozen=True)
class _Row:
    """One row of `Examples`, before its spectrum is resampled."""

    spectrum: Spectrum
    survey: str
    allowed: Sequence[str]
    weight: float = 1.0
    truth: str = ""


def training_set(plan: Plan) -> TrainingSet:
    """Return all the labelled spectra for a plan's kind, the user's own among them.

    Raises
    ------
    DataError
        If a required data set is not held, or the labels are too few or faulty.
    """
    own = own_labels(plan)
    required = [DATASETS[key] for key in KINDS[plan.kind].required_data]
    missing = " and ".join(dataset.title for dataset in required if not dataset.is_held)
    if missing:
        raise DataError(f"training needs {missing}: get it with `asterview data download`")
    return _checked(_SET_BUILDERS[plan.kind](own, plan))


def _gaia_set(own: Sequence[Labelled], plan: Plan) -> TrainingSet:
    book = held_label_book()
    rows = []
    for one in own:
        group = one.main_class.group
        rows.append(_Row(one.spectrum, OWN, [group], truth=group))
    relabelled = {one.spectrum.asteroid.key for one in own}
    unlabelled = []
    for spectrum in survey_spectra("gaia"):
        if not is_of_known_release(spectrum) or spectrum.asteroid.key in relabelled:
            continue
        voted = _gaia_rows(spectrum, book.of(spectrum.asteroid))
        rows += voted
        if not voted:
            unlabelled.append(spectrum)
    keys = plan.parameter_keys
    examples = _examples(rows, book, GROUPS, GAIA_GRID, least_coverage=0, parameter_keys=keys)
    faint = GAIA_GRID.resample(unlabelled or [row.spectrum for row in rows])
    sources = credits_of("gaia", "mpcorb", "sbdb", "mahlke", "lcdb")
    return TrainingSet(examples, GROUPS, GROUPS.names, GAIA_GRID, sources, faint.errors, keys)


def _gaia_rows(spectrum: Spectrum, published: dict[str, str]) -> list[_Row]:
    """Return a row for each scheme that labels the asteroid. Only the first is scored."""
    votes = {}
    for scheme in _GAIA_VOTES:
        groups = groups_allowed(scheme, published[scheme]) if scheme in published else []
        if any(groups):
            votes[scheme] = groups
    total = max(1.0, sum(_GAIA_VOTES[scheme] for scheme in votes))
    rows: list[_Row] = []
    for scheme, groups in votes.items():
        truth = "" if rows else groups[0]
        rows.append(_Row(spectrum, scheme, groups, _GAIA_VOTES[scheme] / total, truth))
    return rows


def _visible_set(own: Sequence[Labelled], plan: Plan) -> TrainingSet:
    book = held_label_book()
    scheme_of_survey = {"smass2": "Bus", "s3os2": "S3OS2", "smass-neo": "Bus"}
    lenders = ("Bus", "S3OS2", "Bus-DeMeo", "Binzel", "Mahlke")
    rows = [_users_row(one, BUS) for one in own]
    for survey in (*scheme_of_survey, "demeo", "binzel", "marsset", "mahlke"):
        scheme = scheme_of_survey.get(survey, "")
        for spectrum in survey_spectra(survey):
            published = book.of(spectrum.asteroid)
            row = _assigned_row(spectrum, survey, published.get(scheme, ""), BUS, weight=1.0)
            if not row.allowed:
                allowed = _borrowed_classes(published, lenders, BUS)
                row = _Row(spectrum, survey, allowed, _BORROWED_VISIBLE_WEIGHT)
            if row.allowed:
                rows.append(row)
    return _ground_set(rows, book, BUS, VISIBLE_GRID)


def _visnir_set(own: Sequence[Labelled], plan: Plan) -> TrainingSet:
    book = held_label_book()
    scheme_of_survey = {"demeo": "Bus-DeMeo", "binzel": "Binzel"}
    lenders = ("Bus-DeMeo", "Binzel", "Marsset", "Mahlke")
    surveys = ["demeo", "binzel", "marsset", "mahlke"]
    # The PDS collection repeats the Binzel and Marsset spectra, so it only stands in for them.
    if not (DATASETS["binzel"].files() and DATASETS["marsset"].files()):
        surveys.append("mithneos")
    rows = [_users_row(one, BUS_DEMEO) for one in own]
    for survey in surveys:
        scheme = scheme_of_survey.get(survey, "")
        weight = _DEMEO_WEIGHT if survey == "demeo" else 1.0
        for spectrum in survey_spectra(survey):
            published = book.of(spectrum.asteroid)
            label = published.get(scheme) or book.of_file(spectrum.source)
            row = _assigned_row(spectrum, survey, label, BUS_DEMEO, weight)
            if not row.allowed:
                allowed = _borrowed_classes(published, lenders, BUS_DEMEO)
                row = _Row(spectrum, survey, allowed, _BORROWED_VISNIR_WEIGHT)
            if row.allowed:
                rows.append(row)
    return _ground_set(rows, book, BUS_DEMEO, VISNIR_GRID)


_SET_BUILDERS: dict[str, Callable[[Sequence[Labelled], Plan], TrainingSet]] = {
    "gaia": _gaia_set,
    "visible": _visible_set,
    "visnir": _visnir_set,
}


def _users_row(one: Labelled, taxonomy: Taxonomy) -> _Row:
    """Return a user's row. A subclass of another taxonomy counts as its main class."""
    if one.label in taxonomy:
        return _Row(one.spectrum, OWN, [one.label], truth=one.label)
    main_name = one.main_class.name
    return _Row(one.spectrum, OWN, classes_under([main_name], taxonomy), truth=main_name)


def _assigned_row(
    spectrum: Spectrum, survey: str, label: str, taxonomy: Taxonomy, weight: float
) -> _Row:
    """Return a spectrum with the class that was assigned to it. Without one, it allows no class."""
    name = plain_class(label)
    truth = name if name in taxonomy else ""
    return _Row(spectrum, survey, subclasses_allowed(label, taxonomy), weight, truth)


def _borrowed_classes(
    published: dict[str, str], schemes: Sequence[str], taxonomy: Taxonomy
) -> list[str]:
    """Return the classes under the main class that the first of these schemes gave the asteroid."""
    for scheme in schemes:
        letters = letters_allowed(scheme, published.get(scheme, ""))
        allowed = classes_under(letters, taxonomy) if letters else []
        if allowed:
            return allowed
    return []


def _ground_set(
    rows: Sequence[_Row], book: LabelBook, taxonomy: Taxonomy, grid: Grid
) -> TrainingSet:
    examples = _examples(rows, book, taxonomy, grid, _LEAST_GROUND_COVERAGE)
    surveys = np.unique(examples.survey).tolist()
    if not DATASETS["demeo"].files():
        surveys.append("demeo-splined")
    return TrainingSet(examples, taxonomy, taxonomy.names, grid, credits_of(*surveys), np.empty(0))


def _checked(data: TrainingSet) -> TrainingSet:
    """Return the set with the user credited, and without the classes that no spectrum has."""
    truth = data.examples.truth
    is_own = data.examples.survey == OWN
    if is_own.any():
        credit = f"{is_own.sum():,} spectra labelled by the user"
        data = replace(data, sources=(*data.sources, credit))
    for name in np.unique(truth[is_own]):
        if (truth == name).sum() < 2:
            raise DataError(f"class {name} has only one spectrum: label another, or leave it out")
    data = data.with_classes(tuple(name for name in data.classes if name in truth))
    if len(data.main_classes) < 2:
        raise DataError("training needs labelled spectra of at least two classes")
    return data


def _examples(
    rows: Sequence[_Row],
    book: LabelBook,
    taxonomy: Taxonomy,
    grid: Grid,
    least_coverage: float,
    parameter_keys: Sequence[str] = (),
) -> Examples:
    spectra = [row.spectrum for row in rows]
    resampled = grid.resample(spectra)
    usable = resampled.covered.mean(axis=1) >= least_coverage
    for row, is_usable in zip(rows, usable, strict=True):
        if row.survey == OWN and not is_usable:
            source = row.spectrum.source
            raise DataError(f"{source} covers too little of the model's range to train")
    if not usable.any():
        raise DataError("none of the spectra held has a label: see `asterview data status`")
    classes = taxonomy.names
    examples = Examples(
        spectrum=np.array(spectra, dtype=object),
        asteroid=np.array([book.key(spectrum.asteroid) for spectrum in spectra]),
        survey=np.array([row.survey for row in rows]),
        values=resampled.values,
        errors=resampled.errors,
        parameters=parameters_of(spectra, parameter_keys),
        allowed=np.array([[name in row.allowed for name in classes] for row in rows]),
        weight=np.array([row.weight for row in rows]),
        truth=np.array([row.truth for row in rows]),
    )
    return examples[usable]
