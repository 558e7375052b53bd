"""What the status bar says when spectra have been classified."""

import numpy as np

from asterview.wording import counted
from asterview.workspace.arrivals import Arrival
from asterview.workspace.entries import Entries

_MOST_ABSENCES = 2  # The status bar has one line.


def summary_of(arrival: Arrival, added: Entries) -> str:
    """Return one line on what was added, and on what could not be."""
    parts = [tally(added)]
    unread = sum(failure.file is not None for failure in arrival.failures)
    if unread:
        parts.append(f"{counted(unread, 'file')} could not be read")
    parts += arrival.absences[:_MOST_ABSENCES]
    parts += arrival.warnings
    return "; ".join(parts)


def tally(entries: Entries, again: bool = False) -> str:
    """Return words for how many spectra got a class, and how many were refused."""
    spectra = len(entries.classified())
    refused = int(np.isnan(entries.results.probability).sum())  # Far quicker than by status.
    if not spectra:
        return "No spectrum"
    if refused == spectra:
        return f"Refused {counted(refused, 'spectrum', 'spectra')}"
    words = f"Classified {counted(spectra - refused, 'spectrum', 'spectra')}"
    if again:
        words += " again"
    if refused:
        words += f" and refused {refused:,}"
    return words
