"""The training sets of the three models, built from the data that the user holds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asterview.catalog.contents import held_labels, read_contents
from asterview.catalog.datasets import DATASETS
from asterview.catalog.parameters import parameters_of
from asterview.classification.taxonomy import GROUPS, Taxonomy
from asterview.errors import DataError
from asterview.readers import read_inputs
from asterview.spectra.asteroid import Asteroid, designation, tidy_name
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.gaia import is_of_known_release
from asterview.spectra.resampling import GAIA_GRID, LUO_CHANNELS, Grid
from asterview.spectra.spectrum import Spectrum
from asterview.training.examples import OWN, Examples, TrainingSet
from asterview.training.label_book import (
    BUS,
    BUS_DEMEO,
    LabelBook,
    letters_allowed,
    plain_class,
    subclasses_allowed,
    with_letters,
)
from asterview.training.own_labels import Labelled, own_labels
from asterview.training.plan import REQUIRED_DATA, Plan

VISIBLE_GRID = Grid(tuple(LUO_CHANNELS), anchor=0.55, knot_spacing=0.02)
VISNIR_GRID = Grid(tuple(np.arange(450, 2451, 25) / 1000), anchor=1.2, knot_spacing=0.05)

LUO_CLASSES = ("A", "B", "C", "D", "K", "L", "S", "T", "V", "X")
REFERENCE_SCHEMES = ("Bus-DeMeo", "Bus", "S3OS2")
# In order of priority, with each scheme's share of an asteroid's vote.
_GAIA_VOTES = {
    "Bus-DeMeo": 3.0,
    "Bus": 2.0,
    "S3OS2": 1.0,
    "Marsset": 0.5,
    "Binzel": 0.5,
    "Mahlke": 0.2,
}


@dataclass(frozen=True)
class _Row:
    spectrum: Spectrum
    survey: str
    allowed: Sequence[str]
    weight: float = 1.0
    truth: str = ""


def training_set(plan: Plan) -> TrainingSet:
    own = own_labels(plan)
    if missing := [DATASETS[k].title for k in REQUIRED_DATA[plan.kind] if not DATASETS[k].is_held]:
        needs = " and ".join(missing)
        raise DataError(f"training needs {needs}: get it with `asterview data download`")
    if plan.kind == "gaia":
        return _gaia_set(own, plan.parameter_keys)
    return (_visible_set if plan.kind == "visible" else _visnir_set)(own)


def _gaia_set(own: Sequence[Labelled], parameter_keys: tuple[str, ...]) -> TrainingSet:
    book = _label_book()
    rows = [
        _Row(x.spectrum, OWN, [BUS.group_of(x.label[0])], 1.0, BUS.group_of(x.label[0]))
        for x in own
    ]
    relabelled = {one.spectrum.asteroid.key for one in own}
    unlabelled = []
    for spectrum in filter(is_of_known_release, _spectra("gaia")):
        if spectrum.asteroid.key in relabelled:
            continue
        published = book.of(spectrum.asteroid)
        votes = {
            scheme: sorted(
                {BUS.group_of(x) for x in letters_allowed(scheme, published[scheme])} - {""}
            )
            for scheme in _GAIA_VOTES
            if scheme in published
        }
        votes = {scheme: groups for scheme, groups in votes.items() if groups}
        total = max(1.0, sum(_GAIA_VOTES[scheme] for scheme in votes))
        for rank, (scheme, groups) in enumerate(votes.items()):
            truth = BUS.group_of(letters_allowed(scheme, published[scheme])[0]) if rank == 0 else ""
            rows.append(_Row(spectrum, scheme, groups, _GAIA_VOTES[scheme] / total, truth))
        if not votes:
            unlabelled.append(spectrum)
    examples = _examples(rows, book, GROUPS.names, GAIA_GRID, 0, parameter_keys)
    faint = GAIA_GRID.resample(unlabelled or [row.spectrum for row in rows])
    sources = _credits("gaia", "mpcorb", "sbdb", "mahlke", "lcdb")
    return _checked(
        TrainingSet(
            examples, GROUPS, GROUPS.names, GAIA_GRID, sources, faint.errors, parameter_keys
        )
    )


def _visible_set(labelled: Sequence[Labelled]) -> TrainingSet:
    book = _label_book()
    own_schemes = {"smass2": "Bus", "s3os2": "S3OS2", "smass-neo": "Bus"}
    borrowed = ("Bus", "S3OS2", "Bus-DeMeo", "Binzel", "Mahlke")
    rows = _users_rows(labelled, BUS.names)
    for survey in (*own_schemes, "demeo", "binzel", "marsset", "mahlke"):
        for spectrum in _spectra(survey):
            published = book.of(spectrum.asteroid)
            own = published.get(own_schemes.get(survey, ""), "")
            rows += _surveys_row(spectrum, survey, own, BUS.names) or _borrowed_row(
                spectrum, survey, published, borrowed, BUS.names, weight=0.03
            )
    examples = _examples(rows, book, BUS.names, VISIBLE_GRID, least_coverage=0.5)
    return _ground_set(examples, BUS, VISIBLE_GRID)


def _visnir_set(labelled: Sequence[Labelled]) -> TrainingSet:
    book = _label_book()
    own_schemes = {"demeo": "Bus-DeMeo", "binzel": "Binzel"}
    borrowed = ("Bus-DeMeo", "Binzel", "Marsset", "Mahlke")
    rows = _users_rows(labelled, BUS_DEMEO.names)
    # The PDS collection repeats the Binzel and Marsset spectra, so it only stands in for them.
    pds = () if DATASETS["binzel"].files() and DATASETS["marsset"].files() else ("mithneos",)
    for survey in ("demeo", "binzel", "marsset", "mahlke", *pds):
        for spectrum in _spectra(survey):
            published = book.of(spectrum.asteroid)
            own = published.get(own_schemes.get(survey, "")) or book.of_file(spectrum.source)
            weight = 2.0 if survey == "demeo" else 1.0  # These spectra define the taxonomy.
            rows += _surveys_row(spectrum, survey, own, BUS_DEMEO.names, weight) or _borrowed_row(
                spectrum, survey, published, borrowed, BUS_DEMEO.names, weight=0.3
            )
    examples = _examples(rows, book, BUS_DEMEO.names, VISNIR_GRID, least_coverage=0.5)
    return _ground_set(examples, BUS_DEMEO, VISNIR_GRID)


def _users_rows(labelled: Sequence[Labelled], classes: Sequence[str]) -> list[_Row]:
    """A subclass of the other taxonomy counts as its main letter."""
    return [
        _Row(x.spectrum, OWN, [x.label], truth=x.label)
        if x.label in classes
        else _Row(x.spectrum, OWN, with_letters(x.label[0], classes), truth=x.label[0])
        for x in labelled
    ]


def _surveys_row(
    spectrum: Spectrum, survey: str, label: str, classes: Sequence[str], weight: float = 1.0
) -> list[_Row]:
    """A spectrum with the class that was assigned to it."""
    allowed = subclasses_allowed(label, classes)
    truth = plain_class(label) if plain_class(label) in classes else ""
    return [_Row(spectrum, survey, allowed, weight, truth)] if allowed else []


def _borrowed_row(
    spectrum: Spectrum,
    survey: str,
    published: dict[str, str],
    schemes: Sequence[str],
    classes: Sequence[str],
    weight: float,
) -> list[_Row]:
    """A spectrum with the main letter that its asteroid was given from another spectrum."""
    for scheme in schemes:
        if allowed := with_letters(letters_allowed(scheme, published.get(scheme, "")), classes):
            return [_Row(spectrum, survey, allowed, weight)]
    return []


def _ground_set(examples: Examples, taxonomy: Taxonomy, grid: Grid) -> TrainingSet:
    stand_in = ["demeo-splined"] * (not DATASETS["demeo"].files())
    sources = _credits(*np.unique(examples.survey), *stand_in)
    return _checked(TrainingSet(examples, taxonomy, taxonomy.names, grid, sources, np.empty(0)))


def _checked(data: TrainingSet) -> TrainingSet:
    """Without the classes that no spectrum has."""
    truth, own = data.examples.truth, data.examples.survey == OWN
    if own.any():
        data = replace(data, sources=(*data.sources, f"{own.sum():,} spectra labelled by the user"))
    for name in np.unique(truth[own]):
        if (truth == name).sum() < 2:
            raise DataError(f"class {name} has only one spectrum: label another, or leave it out")
    seen = tuple(name for name in data.classes if name in data.examples.truth)
    if len(data.taxonomy.main_names(seen)) < 2:
        raise DataError("training needs labelled spectra of at least two classes")
    return data.with_classes(seen)


def _examples(
    rows: Sequence[_Row],
    book: LabelBook,
    classes: Sequence[str],
    grid: Grid,
    least_coverage: float,
    parameter_keys: Sequence[str] = (),
) -> Examples:
    spectra = [row.spectrum for row in rows]
    resampled = grid.resample(spectra)
    usable = resampled.covered.mean(axis=1) >= least_coverage
    for row, enough in zip(rows, usable, strict=True):
        if row.survey == OWN and not enough:
            raise DataError(
                f"{row.spectrum.source} covers too little of the model's range to train"
            )
    if not usable.any():
        raise DataError("none of the spectra held has a label: see `asterview data status`")
    return Examples(
        np.array(spectra, dtype=object),
        np.array([book.key(spectrum.asteroid) for spectrum in spectra]),
        np.array([row.survey for row in rows]),
        resampled.values,
        resampled.errors,
        parameters_of(spectra, parameter_keys),
        np.array([[name in row.allowed for name in classes] for row in rows]),
        np.array([row.weight for row in rows]),
        np.array([row.truth for row in rows]),
    )[usable]


def _spectra(key: str) -> Iterable[Spectrum]:
    if key == "mahlke":
        return _one_to_a_row(key, are_logarithms=True)
    if key == "demeo" and not DATASETS[key].files():
        return _one_to_a_row("demeo-splined", are_logarithms=False)
    return list(read_inputs(DATASETS[key].files()).spectra)


def _one_to_a_row(key: str, are_logarithms: bool) -> Iterator[Spectrum]:
    for file in DATASETS[key].files():
        table = pd.read_csv(file)
        values = table.filter(regex=r"^\d\.\d+$")
        wavelength = values.columns.to_numpy(float)
        no_errors = np.full(len(wavelength), np.nan)
        for number, name, row in zip(
            table["number"].fillna(0), table["name"], values.to_numpy(), strict=True
        ):
            spectrum = cleaned_spectrum(
                wavelength, np.exp(row) if are_logarithms else row, no_errors
            )
            yield replace(spectrum, asteroid=Asteroid(int(number) or None, tidy_name(name)))


def _label_book() -> LabelBook:
    logs = (read_contents(DATASETS["logs"], file).bodies for file in DATASETS["logs"].files())
    aliases = [
        Asteroid(number, name)
        for log in logs
        if log is not None
        for number, name in zip(log["number"].tolist(), log["name"], strict=True)
        if designation(name)
    ]
    return LabelBook(held_labels(), aliases)


def _credits(*keys: str) -> tuple[str, ...]:
    used = [d for d in DATASETS.values() if (d.key in keys or d.kind == "labels") and d.files()]
    return tuple(f"{dataset.title} ({dataset.credit})" for dataset in used)
