"""Many results as columns, which can be sorted and filtered in milliseconds."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from asterview.catalog.families import PREFIX, family_called
from asterview.classification.priors import Conflict
from asterview.classification.result import HIGHEST_PROBABILITY_SHOWN, Result, Status
from asterview.classification.result_columns import Results
from asterview.classification.taxonomy import NO_CLASS_COLOUR, label_choices, main_classes_of
from asterview.errors import SearchError
from asterview.progress import Progress, silent
from asterview.spectra.asteroid import Asteroid, folded
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.spectrum import Bools, Floats
from asterview.workspace.population.cells import cells_of
from asterview.workspace.population.columns import COLUMNS, Column, Label, probability_columns
from asterview.workspace.population.conditions import ConditionError, Vocabulary, rows_meeting
from asterview.workspace.population.published import NOVELTIES

# It has a letter, and no decimal number.
_PART_OF_A_NAME = re.compile(r"(?=.*[^\W\d_])(?!.*\d[.,]\d)[\w .'\u2019`-]+")
_WORDS_OF: dict[str, tuple[str, ...]] = {
    "conflict": get_args(Conflict),
    "status": get_args(Status),
    "novelty": NOVELTIES,
    "unusual": ("yes", "no"),
}
_NOTHING = "none"  # What a condition calls an empty cell of text.

# These are our choices.
_LONGEST_NAME = 24  # In letters. The rest is neither searched nor sorted.
_ROWS_AT_ONCE = 16_384


class Population:
    """A table in which row i describes `results[i]`. It never changes.

    Parameters
    ----------
    results
        Those to describe.
    progress
        Is told of the rows that have to be measured.
    earlier
        A population to copy rows from, in place of measuring them again. That is done for each
        result that was selected or joined from its `results`, wherever it now stands.

    Attributes
    ----------
    columns
        All of them, by key.
    values
        The columns of numbers. An unknown value is NaN.
    main_classes
        Those of the results' taxonomies, by name.
    without_orbit
        The number of asteroids for which no orbit is held.
    """

    def __init__(
        self,
        results: Sequence[Result],
        progress: Progress = silent,
        earlier: "Population | None" = None,
    ) -> None:
        self.results = Results.of(results)
        models = {block.model for block in self.results.blocks}
        self.main_classes = main_classes_of(block.model.taxonomy for block in self.results.blocks)
        self._known_classes = label_choices(*(model.taxonomy for model in models))
        classes = sorted({name for model in models for name in model.classes})
        self.columns = COLUMNS | probability_columns(classes)

        # A cell of text is held as the place of its label among those of its column.
        self._places: dict[str, dict[Label, int]] = {}
        self._cells: dict[str, NDArray[Any]] = {}
        self.values: dict[str, Floats] = {}
        count = len(self.results)
        for key, column in self.columns.items():
            if key == "name":
                self._cells[key] = np.empty(count, f"S{_LONGEST_NAME}")
            elif column.is_text:
                self._places[key] = dict(earlier._places[key]) if earlier else {}
                self._cells[key] = np.empty(count, np.int32)
            else:
                # Single precision is ample for the many columns of probabilities.
                precision = np.float64 if key in COLUMNS else np.float32
                self._cells[key] = self.values[key] = np.full(count, np.nan, precision)
        new_rows = self._copy_from(earlier) if earlier else np.arange(count)
        self._measure(new_rows, progress)
        self._labels = {key: list(places) for key, places in self._places.items()}
        # These are worked out now, because a job does this, and later the window would wait.
        self.without_orbit = len(self.one_per_asteroid(np.flatnonzero(np.isnan(self.values["a"]))))
        self._name_ranks = np.empty(count, np.intp)
        self._name_ranks[np.argsort(self._cells["name"], stable=True)] = np.arange(count)

    def _copy_from(self, earlier: "Population") -> Positions:
        """Copy the rows that an earlier population has, and return the others."""
        earlier_rows = self.results.positions_in(earlier.results)
        new_rows = np.flatnonzero(earlier_rows < 0)
        for key in self._cells.keys() & earlier._cells.keys():
            # One pass over all rows is quickest. The new ones get a wrong cell for the moment.
            earlier._cells[key].take(earlier_rows, out=self._cells[key], mode="clip")
            if key in self.values:
                self._cells[key][new_rows] = np.nan
        return new_rows

    def _measure(self, new_rows: Positions, progress: Progress) -> None:
        for start in range(0, len(new_rows), _ROWS_AT_ONCE):
            progress("Measuring", start, len(new_rows))
            rows = new_rows[start : start + _ROWS_AT_ONCE]
            for key, cells in cells_of(self.results.take(rows)):
                if key in self._places:
                    places = self._places[key]
                    labels = cells.tolist()
                    self._cells[key][rows] = [places.setdefault(one, len(places)) for one in labels]
                else:
                    self._cells[key][rows] = cells

    def updated(self, results: Results, progress: Progress = silent) -> "Population":
        """Return the population of other results, measuring only the rows that are new."""
        return Population(results, progress, earlier=self)

    def with_numbers(self, key: str, column: Column, values: Floats) -> "Population":
        """Return the same rows with one more column of numbers."""
        wider = copy(self)
        wider.columns = self.columns | {key: column}
        wider.values = self.values | {key: values}
        return wider

    def __len__(self) -> int:
        return len(self.results)

    def texts(self, key: str, rows: Positions) -> NDArray[np.object_]:
        """Return some rows' cells in a column of text, other than the name."""
        texts = object_array(label.text for label in self._labels[key])
        return np.asarray(texts[self._cells[key][rows]])

    def shown_at(self, key: str, row: int) -> str:
        """Return one cell as a person reads it."""
        if key in self.values:
            value = self.values[key][row]
            if key in ("probability", "own_probability") or key.startswith(("p_", "own_p_")):
                value = np.minimum(value, HIGHEST_PROBABILITY_SHOWN)
            return "" if np.isnan(value) else f"{value:z.{self.columns[key].digits}f}"
        if key == "name":
            spectrum = self.results[row].spectrum
            return spectrum.asteroid.name or spectrum.short_source
        return self._labels[key][int(self._cells[key][row])].text

    def colour_of(self, name: str) -> str:
        """Return a class's colour, or grey for the rows that have no class."""
        return self.main_classes[name].colour if name else NO_CLASS_COLOUR

    def where(self, text: str) -> Positions:
        """Return the rows that meet conditions such as `p>0.9 (a<2.1 or a>3.9)`.

        Words outside a comparison are an asteroid's number or part of its name.

        Raises
        ------
        ConditionError
            If any part of the text is not understood.
        """
        if not text.strip():
            return np.arange(len(self))
        numbers = {}
        for key, values in self.values.items():
            numbers[key.lower()] = numbers[self.columns[key].heading.lower()] = values
        texts = {key: partial(self._equal_to, key) for key in self._labels}
        vocabulary = Vocabulary(numbers, {**texts, "name": self._with_name}, self._meant_by)
        return np.flatnonzero(rows_meeting(text, vocabulary))

    def _equal_to(self, key: str, word: str) -> Bools:
        is_blank = word.lower() in ("", _NOTHING)
        wanted = "" if is_blank else folded(word)
        spellings = self._spellings[key]
        if not is_blank and (not wanted or wanted not in spellings):
            wanted = folded(self._checked(key, word))
        is_equal = np.zeros(len(self._labels[key]), dtype=bool)
        is_equal[spellings.get(wanted, [])] = True
        return np.asarray(is_equal.take(self._cells[key]))

    @cached_property
    def _spellings(self) -> dict[str, dict[str, list[int]]]:
        """For each column of text, the places of the labels that each folded word equals."""
        by_column: dict[str, dict[str, list[int]]] = {key: {} for key in self._labels}
        for key, labels in self._labels.items():
            for place, label in enumerate(labels):
                for word in label.words or (label.text,):
                    by_column[key].setdefault(folded(word), []).append(place)
        return by_column

    def _checked(self, key: str, word: str) -> str:
        """Return a word as a column would hold it, or raise `ConditionError` if it never could."""
        if key == "family":
            return _family_name(word)
        if key in _WORDS_OF:
            if word.lower() not in _WORDS_OF[key]:
                raise ConditionError(f"{key} is {' or '.join(_WORDS_OF[key])}, not “{word}”")
        else:
            is_letter = len(word) == 1 and word.isalpha()
            if not is_letter and word.lower() not in map(str.lower, self._known_classes):
                raise ConditionError(f"“{word}” is not a class")
        return word

    def _with_name(self, name: str) -> Bools:
        rows = np.asarray(self._cells["name"] == folded(name).encode())
        if not rows.any():
            raise ConditionError(f"no listed asteroid is called “{name}”")
        return rows

    def _meant_by(self, words: str) -> Bools:
        if words.isdecimal():
            return np.asarray(self.values["number"] == float(words))
        if _PART_OF_A_NAME.fullmatch(words):
            rows = np.strings.find(self._cells["name"], folded(words).encode()) >= 0
            typed = Asteroid.parse(words)
            if typed.number and not rows.any():
                rows = self._meant_by(typed.name) & (self.values["number"] == typed.number)
            if rows.any():
                return rows
        raise ConditionError(f"“{words}” is neither a condition nor part of a listed name")

    def ordered(self, rows: Positions, key: str, descending: bool = False) -> Positions:
        """Sort rows by any column. Unknown values come last, and ties keep their order."""
        values: NDArray[Any]
        if key == "name":
            values = self._name_ranks[rows]
        elif key in self._labels:
            values = self._alphabetical_ranks(key)[self._cells[key][rows]]
        else:
            values = self.values[key][rows]
        return rows[_stable_order(-values if descending else values)]

    def _alphabetical_ranks(self, key: str) -> Floats:
        """Return each label's rank, or NaN for the empty one."""
        texts = np.array([label.text for label in self._labels[key]], dtype=str)
        _, ranks = np.unique(texts, return_inverse=True)
        return np.where(texts == "", np.nan, ranks)

    def without_classes(self, rows: Positions, names: set[str]) -> Positions:
        """Return those of some rows whose class is not among these."""
        if not names:
            return rows
        is_kept = np.array([label.text not in names for label in self._labels["class"]], bool)
        return np.asarray(rows[is_kept[self._cells["class"][rows]]])

    def by_class(self, rows: Positions, key: str = "class") -> Mapping[str, Positions]:
        """Split rows by a column of classes, the commonest first, so that rare ones lie on top."""
        places = self._cells[key][rows].astype(np.uint16)  # numpy sorts these in one pass.
        counts = np.bincount(places)
        groups = np.split(rows[np.argsort(places, stable=True)], counts.cumsum())
        commonest_first = np.argsort(-counts, stable=True).tolist()
        labels = self._labels[key]
        return {labels[place].text: groups[place] for place in commonest_first if counts[place]}

    def one_per_asteroid(self, rows: Positions) -> Positions:
        """Return the first of these rows for each asteroid. Each unknown object counts as one."""
        _, firsts = np.unique(self._asteroid_codes[rows], return_index=True)
        return rows[firsts]

    @cached_property
    def _asteroid_codes(self) -> Floats:
        """An asteroid's number, or else a negative code of its own."""
        codes = self.values["number"].copy()
        unnumbered = np.flatnonzero(np.isnan(codes))
        asteroids = self.results.take(unnumbered).spectra.asteroids
        first_row_of: dict[str | int, int] = {}
        for row, asteroid in zip(unnumbered.tolist(), asteroids, strict=True):
            codes[row] = -1 - first_row_of.setdefault(asteroid.key or row, row)
        return codes


def _family_name(word: str) -> str:
    try:
        return family_called(word).name
    except SearchError as error:
        nearest = " or ".join(choice.removeprefix(PREFIX) for choice in error.choices)
        raise ConditionError(f"{error}; try {nearest}" if nearest else str(error)) from None


def _stable_order(values: NDArray[Any]) -> Positions:
    """Return what a stable `argsort` does of values in single precision, several times as fast.

    Each value's bits go above its position in one integer, and numpy sorts those with SIMD.
    """
    single = np.where(np.isnan(values), np.inf, values).astype(np.float32)
    bits = single.view(np.int32)
    # A negative float's bits rise as it falls.
    rising = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits).astype(np.int64)
    packed = rising << 32 | np.arange(len(values))
    packed.sort()
    return np.asarray(packed & 0xFFFFFFFF, dtype=np.intp)
