"""The series about which the user has let the window ask JPL."""

from collections.abc import Sequence
from datetime import date

from asterview.classification.result import Result
from asterview.progress import Progress
from asterview.workspace.rotation_series import RotationSeries, build_series


class JplConsent:
    """What JPL has answered at the user's wish, for as long as the window is open.

    The times of someone's observations are their own, so a new asteroid or time is never sent
    unasked.
    """

    def __init__(self) -> None:
        self._answered: set[frozenset[tuple[str, date | None]]] = set()

    def series_of(self, results: Sequence[Result], progress: Progress) -> RotationSeries:
        """Return the series, with light times only if JPL has given them already."""
        offline = _question_of(results) not in self._answered
        return build_series(results, offline, progress)

    def ask(self, results: Sequence[Result], progress: Progress) -> RotationSeries:
        """Return the series with what JPL says of it."""
        series = build_series(results, False, progress)
        if not series.without_light_time:
            self._answered.add(_question_of(results))
        return series


def _question_of(results: Sequence[Result]) -> frozenset[tuple[str, date | None]]:
    return frozenset((result.spectrum.asteroid.key, result.spectrum.time) for result in results)
