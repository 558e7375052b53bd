"""What a check found."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    """The verdict of a check. One that cannot apply is `NOT_RUN`, and never `PASSED`."""

    PASSED = "passed"
    FAILED = "FAILED"
    NOT_RUN = "not run"


class Outcome(NamedTuple):
    """A verdict, and the figures or the reason behind it in words."""

    status: Status
    figures: str

    @classmethod
    def judged(cls, holds: bool, figures: str) -> "Outcome":
        """Return the outcome of a check that ran, and passes if its condition `holds`."""
        return cls(Status.PASSED if holds else Status.FAILED, figures)
