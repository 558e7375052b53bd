"""Spectra on their way from tables, which many files travel together, stage by stage."""

from collections.abc import Generator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from asterview.errors import ReadError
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


Drafting = Generator[None, None, list[Draft]]
"""Work that returns drafts, and that pauses with `yield` after each of its stages."""


def drafted_in_step(all_work: Sequence[Drafting]) -> list[list[Draft] | ReadError]:
    """Return what each piece of work returns or raises. All do a stage before any does the next.

    A stage's code then stays in the processor's cache, which saves a fifth of the reading.
    """
    outcomes: dict[int, list[Draft] | ReadError] = {}
    unfinished = list(range(len(all_work)))
    while unfinished:
        for number in unfinished:
            try:
                next(all_work[number])
            except StopIteration as end:
                outcomes[number] = end.value
            except ReadError as error:
                outcomes[number] = error
        unfinished = [number for number in unfinished if number not in outcomes]
    return [outcomes[number] for number in range(len(all_work))]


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
