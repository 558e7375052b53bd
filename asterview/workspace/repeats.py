"""What happens to the list when a file or an asteroid comes again, or a table is read again."""

from dataclasses import replace

import numpy as np

from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools, Spectrum
from asterview.workspace.batch import Origin
from asterview.workspace.entries import Entry
from asterview.workspace.listing import Listing
from asterview.workspace.row_edits import carried_over

Identity = tuple[str, str]
"""A spectrum's source and asteroid as read: the same when it is dropped, or found, again."""


def merged(listed: Listing, new: Listing) -> tuple[Listing, Positions]:
    """Return the whole list, and the ids of the rows that stand for `new` at its end.

    A file or an asteroid that comes again replaces its rows, but never one that was edited, and a
    failure never replaces a spectrum.
    """
    if not listed:
        return new, new.ids
    comes_again = _spectra_that_come_again(listed, new) | _failures_that_come_again(listed, new)
    is_edited = listed.is_edited
    arrived = _with_edited_twins(new, listed, listed.ids[comes_again & is_edited])
    is_gone = (comes_again & ~is_edited) | np.isin(listed.ids, arrived)
    ids = np.concatenate([listed.ids[~is_gone], arrived])
    return Listing.joined([listed, new]).with_rows(ids), arrived


def reread(listed: Listing, old: Entry, new: Listing) -> Listing:
    """Return the list with `new` in the place of the rows that came from the same columns.

    A single spectrum keeps what the user gave the row.
    """
    (batch,) = new.batches
    is_replaced = listed.ids == old.id
    if len(batch) == 1 and old.spectrum:
        row_id = batch.first_id
        new = new.with_edit(row_id, carried_over(old.spectrum, batch.spectra[0]))
        if old.label:
            new = replace(new, labels={row_id: old.label})
        if old.group:
            new = replace(new, groups={row_id: old.group})
    else:
        sources = {old.source, *batch.sources.tolist()}
        listed_sources = listed.column(lambda other: other.sources, object, as_read=True)
        is_replaced |= [source in sources for source in listed_sources.tolist()]
    first_replaced = int(np.argmax(is_replaced))
    ids = np.insert(listed.ids[~is_replaced], first_replaced, new.ids)
    return Listing.joined([listed, new]).with_rows(ids)


def _spectra_that_come_again(listed: Listing, new: Listing) -> Bools:
    files = _sources_of_readable_files(new)

    def is_read_again(origin: Origin) -> bool:
        return origin.file is not None and origin.file.source in files

    comes_again = listed.where_origin(is_read_again)
    found_now = set(_identities(new, _found(new)))
    if found_now:
        found_before = _found(listed)
        identities = _identities(listed, found_before)
        comes_again[found_before] = [identity in found_now for identity in identities]
    return comes_again


def _failures_that_come_again(listed: Listing, new: Listing) -> Bools:
    """Return the failures of the files that come again and, at any search, those of searches."""
    failed_files = [failure.file for failure in new.failures.values()]
    files = _sources_of_readable_files(new) | {file.source for file in failed_files if file}
    is_search = None in failed_files or len(_found(new)) > 0
    gone = []
    for row_id, failure in listed.failures.items():
        comes_again = failure.file.source in files if failure.file else is_search
        if comes_again:
            gone.append(row_id)
    return listed.where_id(gone)


def _with_edited_twins(new: Listing, listed: Listing, edited_ids: Positions) -> Positions:
    """Return the new rows' ids, with an edited row's in place of each that has its points."""
    ids = new.ids.copy()
    if not len(edited_ids):
        return ids
    twins = {}
    for row_id in edited_ids.tolist():
        spectrum = _as_read(listed, row_id)
        twins[spectrum.source, spectrum.asteroid.key] = row_id
    unedited = np.flatnonzero(new.has_spectrum & ~new.is_edited)
    for position, identity in zip(unedited.tolist(), _identities(new, unedited), strict=True):
        if identity in twins:
            before = _as_read(listed, twins[identity]).reflectance
            now = _as_read(new, int(ids[position])).reflectance
            if np.array_equal(before, now, equal_nan=True):
                ids[position] = twins.pop(identity)
    return ids


def _sources_of_readable_files(listing: Listing) -> set[str]:
    origins = [origin for batch in listing.batches for origin in batch.origins]
    return {origin.file.source for origin in origins if origin.file}


def _found(listing: Listing) -> Positions:
    return np.flatnonzero(listing.where_origin(lambda origin: origin.was_found))


def _identities(listing: Listing, positions: Positions) -> list[Identity]:
    if not len(positions):
        return []
    sources = listing.column(lambda batch: batch.sources, object, as_read=True)
    keys = listing.column(lambda batch: batch.keys, object, as_read=True)
    return list(zip(sources[positions].tolist(), keys[positions].tolist(), strict=True))


def _as_read(listing: Listing, row_id: int) -> Spectrum:
    batch, position = listing.place_of(row_id)
    return batch.spectra[position]
