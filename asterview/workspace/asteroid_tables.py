"""The table of asteroids' answers. It has the columns of the table of results, and three more."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview import __version__
from asterview.catalog.families import family_names_of
from asterview.catalog.held_classes import classes_of
from asterview.classification.asteroid.answer import AsteroidAnswer, note_on, place_of
from asterview.classification.asteroid.evidence import evidence_in_words
from asterview.classification.asteroid.weighing import Weighing
from asterview.spectra.block_sequence import Positions, numbered, object_array
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.spectra.spectrum import Bools
from asterview.wording import counted
from asterview.workspace.result_tables import (
    DEMEO_COLUMNS,
    as_cells,
    parameters_used,
    result_columns,
)
from asterview.workspace.table_formats import (
    PROBABILITY_DIGITS,
    ROWS_AT_ONCE,
    Cells,
    ColumnBatches,
    Rows,
)

READABLE_COLUMNS = (
    *("number", "name", "taxonomy", "status", "class", "probability", "subclass", "set"),
    *("family", "evidence", "note"),
)
"""The columns of `answer_rows` that a person reads."""
_OWN_COLUMNS = {"family": str, "evidence": str, "published": str}


def answer_rows(answers: Sequence[AsteroidAnswer]) -> Rows:
    """Return the table that `asterview classify --by-asteroid` prints."""
    runs = _runs(answers)
    headings: dict[str, type] = {}
    for source, _ in runs:
        space = source.space
        headings |= result_columns(source.results)
        headings |= {f"p_{name}": float for name in space.classes}
        if space.has_subclasses:
            headings |= {f"subclass_p_{name}": float for name in space.names}
    headings |= _OWN_COLUMNS

    def batches() -> Iterator[list[Cells]]:
        for source, rows in runs:
            tabled = _tabled(source, rows)
            for start in range(0, len(rows), ROWS_AT_ONCE):
                part = slice(start, start + ROWS_AT_ONCE)
                some = rows[part]
                cells = _described(source, some) | _observed(source, some) | _numbers(source, some)
                cells |= {name: column[part] for name, column in tabled.items()}
                yield [as_cells(cells.get(name, [None] * len(some))) for name in headings]

    return Rows(headings, ColumnBatches(batches()))


def _runs(answers: Sequence[AsteroidAnswer]) -> list[tuple[Weighing, Positions]]:
    """Return the rows of each run of answers that were worked out together."""
    runs = []
    for source, places in groupby(map(place_of, answers), lambda place: place[0]):
        runs.append((source, np.array([row for _, row in places])))
    return runs


def _tabled(weighing: Weighing, rows: Positions) -> dict[str, list[str]]:
    """Return the columns from the tables held, which are quicker to ask once for all rows."""
    asteroids = [weighing.asteroids[row] for row in rows.tolist()]
    published = ["; ".join(map(str, own)) for own in classes_of(asteroids)]
    return {"family": family_names_of(asteroids), "published": published}


def _described(weighing: Weighing, rows: Positions) -> dict[str, Any]:
    """Return the columns of names and words."""
    asteroids = [weighing.asteroids[row] for row in rows.tolist()]
    taxonomy = weighing.space.taxonomy
    classes = weighing.classes[rows].tolist()
    return {
        "number": [asteroid.number for asteroid in asteroids],
        "name": [asteroid.name for asteroid in asteroids],
        "taxonomy": [taxonomy.name] * len(rows),
        "status": weighing.statuses[rows],
        "class": classes,
        "subclass": weighing.subclasses[rows],
        "group": list(map(cache(taxonomy.group_of), classes)),
        "parameters": parameters_used(ALBEDO_AND_ORBIT, weighing.parameters[rows]),
        "note": [note_on(weighing, row) for row in rows.tolist()],
        "conflict": [" ".join(weighing.conflicts[row]) for row in rows.tolist()],
        "asterview_version": [__version__] * len(rows),
        "evidence": evidence_in_words(weighing, rows),
    }


def _observed(weighing: Weighing, rows: Positions) -> dict[str, Any]:
    """Return the columns that say where the observations came from, and which models read them."""
    own_rows = [weighing.own_rows[row] for row in rows.tolist()]
    results = weighing.results.take(list(chain.from_iterable(own_rows)))
    all_sources = results.spectra.sources
    all_models = tuple(results.models.tolist())
    sources = []
    models = []
    start = 0
    for count in map(len, own_rows):
        sources.append(all_sources[start] if count == 1 else counted(count, "observation"))
        models.append(all_models[start : start + count])
        start += count

    distinct, numbers = numbered(models)
    names = object_array(" ".join(one.name for one in dict.fromkeys(own)) for own in distinct)
    versions = object_array(" ".join(one.version for one in dict.fromkeys(own)) for own in distinct)
    return {"source": sources, "model": names[numbers], "model_version": versions[numbers]}


def _numbers(weighing: Weighing, rows: Positions) -> dict[str, Any]:
    """Return the columns of probabilities, and of what goes with them."""
    space = weighing.space
    has_class = weighing.classes[rows] != ""
    chances = weighing.class_probabilities[rows]
    columns: dict[str, NDArray[Any]] = {"probability": chances.max(axis=1)}
    columns |= {f"p_{name}": column for name, column in zip(space.classes, chances.T, strict=True)}
    columns["set"] = weighing.sets.names[rows]
    columns["set_probability"] = weighing.sets.probabilities[rows]
    if space.has_subclasses:
        outputs = weighing.outputs[rows]
        for name, column in zip(space.names, outputs.T, strict=True):
            columns[f"subclass_p_{name}"] = column
        given = np.array(list(map(space.taxonomy.unmarked, weighing.subclasses[rows])))
        columns["subclass_probability"] = (outputs * (given[:, None] == space.names)).sum(axis=1)
    cells = {name: _cells(column, has_class) for name, column in columns.items()}

    alone = space.sum_to_classes(weighing.observed[rows], has_albedo=False)
    is_observed = weighing.is_observed[rows]
    cells["spectrum_class"] = _cells(object_array(space.classes)[alone.argmax(axis=1)], is_observed)
    cells["spectrum_probability"] = _cells(alone.max(axis=1), is_observed)
    for name, column in zip(DEMEO_COLUMNS, weighing.demeo_places[rows].T, strict=True):
        cells[name] = _cells(column, np.isfinite(column))
    return cells


def _cells(column: NDArray[Any], is_given: Bools) -> NDArray[Any]:
    if column.dtype == float:
        return np.where(is_given, column.round(PROBABILITY_DIGITS), np.nan)
    return np.where(is_given, column, np.array(None))
