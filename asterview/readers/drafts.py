"""Spectra that are read but for their outliers, which are quicker to find in many at once."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from asterview.spectra.outliers import with_outliers_masked
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.spectrum_columns import Spectra


class Draft(NamedTuple):
    """The spectra of one table or series, and whether their outliers have yet to be masked."""

    spectra: Sequence[Spectrum]
    may_have_outliers: bool = False

    def with_notes(self, notes: Sequence[str]) -> "Draft":
        """Return the same spectra, each with more notes after its own."""
        return Draft(Spectra.of(self.spectra).with_notes(notes), self.may_have_outliers)


def finished(drafts: Sequence[Draft]) -> Spectra:
    """Return the spectra of all the drafts, in order and with their outliers masked."""
    parts = []
    for may_have_outliers, alike in groupby(drafts, lambda draft: draft.may_have_outliers):
        each = [draft.spectra for draft in alike]
        if may_have_outliers:
            parts.append(Spectra.of(with_outliers_masked(list(chain.from_iterable(each)))))
        else:
            parts += map(Spectra.of, each)
    return Spectra.joined(parts)
