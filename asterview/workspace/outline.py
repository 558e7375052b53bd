"""The lines of the list: a heading for each asteroid that has several rows, and those under it."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools
from asterview.workspace.asteroid_codes import asteroid_codes
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.listing import Listing

Kind = Literal["alone", "heading", "member"]

_MOST_ROWS_SEARCHED = 50  # For the widest spectrum under a heading. Our choice.


@dataclass(frozen=True)
class Folding:
    """Which headings hide their rows: all or none of them, but for the codes in `exceptions`."""

    usually: bool = False
    exceptions: frozenset[int] = frozenset()

    def hides(self, code: int) -> bool:
        """Return whether an asteroid's heading is folded."""
        return self.usually != (code in self.exceptions)

    def with_one(self, code: int, folded: bool) -> "Folding":
        """Return the same, with one heading folded or unfolded."""
        if self.hides(code) == folded:
            return self
        return replace(self, exceptions=self.exceptions ^ {code})


@dataclass(frozen=True, eq=False)
class Line:
    """One line of an outline.

    Attributes
    ----------
    kind
        A row that is its asteroid's only one, a heading, or a row under a heading.
    code
        That of its asteroid, from `asteroid_codes`.
    place
        The position in the outline's `shown` of its row, or of the first row under it.
    """

    kind: Kind
    code: int
    place: int
    outline: "Outline" = field(repr=False)

    @cached_property
    def rows(self) -> Entries:
        """All the listed rows of its asteroid, whether or not they pass the filter."""
        if self.kind == "alone":
            return self.outline.shown[self.place : self.place + 1]
        return self.outline.rows_of(self.code)

    @property
    def shown_rows(self) -> Entries:
        """Those of `rows` that pass the filter."""
        return self.outline.shown_rows_of(self.code)

    @cached_property
    def entry(self) -> Entry:
        """Its row, or the one that stands for a heading."""
        if self.kind != "heading":
            return self.outline.shown[self.place]
        return self.outline.widest_of(self.code)

    @property
    def title(self) -> str:
        """The name of its asteroid, or of the user's group."""
        listing = self.rows.listing
        by_nature = self.rows.take(~listing.where_id(listing.groups))
        return by_nature[0].title if by_nature else self.rows[0].group


def _extent(entry: Entry) -> float:
    if entry.result is None:
        return -1
    return float(np.ptp(entry.result.spectrum.wavelength)) if entry.result.class_ else 0


class _Layout(NamedTuple):
    """The arrays of an outline, which do not depend on the rows' results."""

    listed_codes: Positions
    order: Positions  # Where each row that is shown stands among those listed.
    codes: Positions  # For each row that is shown, as is the next.
    is_member: Bools
    places: Positions  # For each line, as is the next.
    is_heading: Bools


@lru_cache(maxsize=1)
def unfiltered_layout(listing: Listing, folding: Folding) -> _Layout:
    """Return the layout of a whole list. The last is kept, so a job can make it beforehand."""
    return _layout(listing, folding, None)


def _layout(listing: Listing, folding: Folding, passes: Bools | None) -> _Layout:
    listed_codes = asteroid_codes(listing)
    is_shared, firsts = _kinship(listed_codes)
    order = np.argsort(firsts, stable=True)
    if passes is not None:
        order = order[passes[order]]
    codes = listed_codes[order]
    is_member = is_shared[order]

    has_heading = is_member.copy()
    has_heading[1:] &= codes[1:] != codes[:-1]
    is_folded = np.isin(codes, list(folding.exceptions)) != folding.usually
    own_places = np.flatnonzero(~(is_member & is_folded))
    heading_places = np.flatnonzero(has_heading)
    before = np.searchsorted(own_places, heading_places)
    places = np.insert(own_places, before, heading_places)
    is_heading = np.insert(np.zeros(len(own_places), bool), before, True)
    return _Layout(listed_codes, order, codes, is_member, places, is_heading)


class Outline:
    """Rows by asteroid, as lines. An asteroid stands where its first row came.

    Parameters
    ----------
    listed, passing
        All rows, and those of them that pass the filter.

    Attributes
    ----------
    shown
        The rows that pass, in the order of the lines, and with those that are folded away.
    ids, is_heading
        For each line, the id of its row or of the first under it, and whether it is a heading.
    """

    def __init__(self, listed: Entries, passing: Entries, folding: Folding) -> None:
        self.listed = listed
        self.folding = folding
        self._widest: dict[int, Entry] = {}
        if passing is listed:
            layout = unfiltered_layout(listed.listing, folding)
        else:
            layout = _layout(listed.listing, folding, np.isin(listed.ids, passing.ids))
        self._listed_codes = layout.listed_codes
        self._codes = layout.codes
        self._is_member = layout.is_member
        self._places = layout.places
        self.is_heading = layout.is_heading
        self.shown = listed.take(layout.order)
        self.ids = self.shown.ids[self._places]

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, position: int) -> Line:
        place = int(self._places[position])
        kind: Kind = "member" if self._is_member[place] else "alone"
        if self.is_heading[position]:
            kind = "heading"
        return Line(kind, int(self._codes[place]), place, self)

    def has_same_lines_as(self, other: "Outline") -> bool:
        """Return whether both have the same rows and headings, whatever the rows' edits."""
        has_same_ids = np.array_equal(self.ids, other.ids)
        return has_same_ids and np.array_equal(self.is_heading, other.is_heading)

    def code_of(self, row_id: int) -> int | None:
        """Return the code of a row's asteroid, or None if the row does not pass the filter."""
        place = self.shown.position_of(row_id)
        return None if place is None else int(self._codes[place])

    def rows_of(self, code: int) -> Entries:
        """Return all the listed rows of an asteroid."""
        return self.listed.take(self._listed_codes == code)

    def shown_rows_of(self, code: int) -> Entries:
        """Return those rows of an asteroid that pass the filter."""
        return self.shown.take(self._codes == code)

    def widest_of(self, code: int) -> Entry:
        """Return the row that stands for a heading: it has a class and the widest range."""
        if code not in self._widest:
            self._widest[code] = max(self.shown_rows_of(code)[:_MOST_ROWS_SEARCHED], key=_extent)
        return self._widest[code]

    def position_of_row(self, row_id: int) -> int | None:
        """Return where a row's own line stands, or None if it has none."""
        return _first_true((self.ids == row_id) & ~self.is_heading)

    def position_of_asteroid(self, code: int) -> int | None:
        """Return where an asteroid's heading or only row stands, or None if it has no line."""
        return _first_true(self._codes[self._places] == code)

    def rows_at(self, is_chosen: Bools) -> Entries:
        """Return the rows of some lines. A heading stands for those under it, folded or not."""
        headings = self._codes[self._places[is_chosen & self.is_heading]]
        is_meant = np.isin(self._codes, headings)
        is_meant[self._places[is_chosen]] = True
        return self.shown.take(is_meant)


def _kinship(codes: Positions) -> tuple[Bools, Positions]:
    """Return whether each row shares its code, and where the first row with that code stands."""
    # In a long list few rows share one, so only those go through the slow `np.unique`.
    rising = np.sort(codes)
    is_shared = np.isin(codes, rising[1:][rising[1:] == rising[:-1]])
    shared = np.flatnonzero(is_shared)
    _, starts, owners = np.unique(codes[shared], return_index=True, return_inverse=True)
    firsts = np.arange(len(codes))
    firsts[shared] = shared[starts[owners]]
    return is_shared, firsts


def _first_true(holds: Bools) -> int | None:
    return int(holds.argmax()) if holds.any() else None
