"""What is not yet held: of the usual data sets, and of the surveys that may have an asteroid."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from asterview.catalog.datasets import DATASETS, Dataset, default_downloads
from asterview.spectra.asteroid import Asteroid, folded
from asterview.wording import listed

# What the data sets give, in the order in which it is told. The rest belong to the surveys.
_TOPICS = {
    "gaia": "Gaia's spectra",
    "sbdb": "orbits",
    "neowise": "albedos",
    "families": "families",
    "labels": "published classes",
    "lcdb": "rotation periods",
}
_SURVEYS = "the main surveys"
# The data set that has the spectra of each paper in the logs. Each has over 96% of the asteroids
# that the logs list for its paper. For the other papers no data set has two thirds.
_LOGGED_IN = {
    "Xu+ 1995": "smass1",
    "Bus and Binzel 2002": "smass2",
    "Binzel+ 2019": "binzel",
    "Marsset+ 2022": "mithneos",
}
_WHOLLY_LOGGED = ("smass1", "smass2")


def missing_datasets() -> list[Dataset]:
    """List the usual data sets that are not held, or of whose files only some have come."""
    return [dataset for dataset in default_downloads() if _is_missing(dataset)]


def _is_missing(dataset: Dataset) -> bool:
    if not dataset.is_held:
        return True
    files = len(dataset.downloads or ())
    return files > 1 and 0 < len(dataset.missing_downloads()) < files


def topics_of(datasets: Sequence[Dataset]) -> str:
    """Return what some data sets give, such as `orbits, albedos and families`."""
    given = {_TOPICS.get(one.key) or _TOPICS.get(one.kind, _SURVEYS) for one in datasets}
    topics = [topic for topic in (*_TOPICS.values(), _SURVEYS) if topic in given]
    return listed(topics, len(topics))


def size_of(datasets: Sequence[Dataset]) -> str:
    """Return the size of some downloads in words."""
    return f"about {sum(dataset.megabytes for dataset in datasets):.3g} MB"


@dataclass(frozen=True)
class SurveyAdvice:
    """The surveys that are not held, and could have a spectrum of one asteroid.

    Attributes
    ----------
    logged
        Those that observed it, as the logs held show. Some can only be imported.
    possible
        Those that can be downloaded, and of which no log held tells.
    """

    logged: list[Dataset]
    possible: list[Dataset]

    @property
    def downloads(self) -> list[Dataset]:
        """The surveys to fetch: those that are known to have it, or else all that may."""
        return [survey for survey in self.logged if survey.downloads] or self.possible

    @property
    def sentences(self) -> list[str]:
        """The advice in words. There are none if no survey is left to try."""
        sentences = []
        for survey in self.logged:
            words = f"The logs list it in {survey.title} ({survey.credit}), which is not on disk"
            if not survey.downloads:
                words += f" and has no public address: import {survey.patterns[0]}"
            sentences.append(f"{words}.")
        if self.possible and self.downloads == self.possible:
            titles = listed([survey.title for survey in self.possible], len(self.possible))
            sentences.append(f"Not yet downloaded, and may have a spectrum of it: {titles}.")
        return sentences


def surveys_for(asteroid: Asteroid) -> SurveyAdvice:
    """Return the surveys that are worth getting for an asteroid. This never goes online."""
    observed: dict[str, set[int | str]] = {}
    for log in DATASETS["logs"].files():
        observed |= _asteroids_by_survey(log, log.stat().st_mtime_ns)
    sought = {asteroid.number, folded(asteroid.name)}
    logged = []
    possible = []
    for key, survey in DATASETS.items():
        if survey.kind != "spectra" or survey.instrument == "gaia" or survey.is_held:
            continue
        if sought & observed.get(key, set()):
            logged.append(survey)
        elif survey.downloads and not (key in observed and key in _WHOLLY_LOGGED):
            possible.append(survey)
    return SurveyAdvice(logged, possible)


@lru_cache(maxsize=8)
def _asteroids_by_survey(log: Path, modified: int) -> dict[str, set[int | str]]:
    """Return the numbers and folded names in a log. `modified` is for the cache's key."""
    observed: dict[str, set[int | str]] = {}
    lines = log.read_text("utf-8-sig", errors="replace").splitlines()
    for row in csv.DictReader(lines, restval=""):
        if survey := _LOGGED_IN.get(row.get("shortbib", "")):
            asteroids = observed.setdefault(survey, set())
            number = row.get("number", "").removesuffix(".0")
            if number.isdecimal():
                asteroids.add(int(number))
            if name := folded(row.get("name", "")):
                asteroids.add(name)
    return observed
