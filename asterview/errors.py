"""Errors whose message is written for the user."""

import errno
from typing import Literal


class AsterViewError(Exception):
    """The root of every error that AsterView raises on purpose."""


class ReadError(AsterViewError):
    """A file could not be read as a spectrum."""


class NotASpectrumError(ReadError):
    """A file holds something else altogether, as a survey's index and readme files do."""


class AmbiguousError(ReadError):
    """A file can be read in several ways. `option` names the read option that settles it."""

    def __init__(self, cause: str, option: Literal["columns", "unit"]) -> None:
        super().__init__(cause)
        self.option = option


class DataError(AsterViewError):
    """A catalogue or training data set is missing or damaged."""


class ServiceError(AsterViewError):
    """An online service could not be reached, or its reply could not be used."""


class SearchError(AsterViewError):
    """A search names no asteroid, or several: then `choices` are searches that each name one."""

    def __init__(self, cause: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.choices = choices


class NoSpectrumError(AsterViewError):
    """An asteroid is known, but no spectrum of it is."""


class ModelError(AsterViewError):
    """A model is unknown, damaged or cannot be written."""


class CancelledError(AsterViewError):
    """Raised by a progress callback to stop the work that called it."""


def cause_of(error: Exception) -> str:
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    return str(getattr(error, "strerror", None) or error)
