"""Errors whose message is written for the user."""

import errno
from typing import Any, Literal


class AsterViewError(Exception):
    """The base class of every error that AsterView raises on purpose.

    Examples
    --------
    >>> try:
    ...     asterview.classify("missing.txt")
    ... except asterview.AsterViewError as error:
    ...     print(error)
    missing.txt: ...
    """

    def __reduce__(self) -> tuple[Any, ...]:
        # Python would call the constructor with the message alone, and some need more.
        return _bare_error, (type(self), self.args), self.__dict__


def _bare_error(kind: type[AsterViewError], arguments: tuple[Any, ...]) -> AsterViewError:
    return kind.__new__(kind, *arguments)


class ReadError(AsterViewError):
    """The error for a file or arrays that cannot be read as a spectrum.

    Examples
    --------
    >>> asterview.from_arrays([0.5, 0.6, 0.7], [1.0, 1.1])
    Traceback (most recent call last):
    asterview.errors.ReadError: the arrays must have one dimension, and the same length
    """


class NotASpectrumError(ReadError):
    """The error for a file that holds something else altogether, as a survey's readme does.

    Examples
    --------
    >>> issubclass(asterview.NotASpectrumError, asterview.ReadError)
    True
    """


class AmbiguousError(ReadError):
    """The error for a file that can be read in several ways.

    Attributes
    ----------
    option : str
        The argument of `read` that settles it: "columns", "unit" or "filters".

    Examples
    --------
    >>> error = asterview.AmbiguousError("two columns could be the reflectance", "columns")
    >>> print(f"{error}: give `{error.option}`")
    two columns could be the reflectance: give `columns`
    """

    def __init__(self, cause: str, option: Literal["columns", "unit", "filters"]) -> None:
        super().__init__(cause)
        self.option = option


class DataError(AsterViewError):
    """The error for a catalogue or a training set that is missing or damaged.

    Examples
    --------
    >>> try:
    ...     records = asterview.lookup(4, offline=True)
    ... except asterview.DataError as error:
    ...     print("A data set must be imported again:", error)
    """


class ServiceError(AsterViewError):
    """The error for an online service that was not reached, or whose reply is of no use.

    Examples
    --------
    With no data on this computer, a spectrum has to come from the Gaia archive.

    >>> asterview.classify(4, offline=True)
    Traceback (most recent call last):
    asterview.errors.ServiceError: (4): Gaia DR3 is not downloaded, and the search is offline
    """


class SearchError(AsterViewError):
    """The error for a search that names no asteroid, or several.

    Attributes
    ----------
    choices : tuple of str
        Searches that each name one of the asteroids which may have been meant.

    Examples
    --------
    >>> try:
    ...     asterview.lookup("2024 II")
    ... except asterview.SearchError as error:
    ...     print(error, error.choices)
    2024 II: that is not a valid designation ()
    """

    def __init__(self, cause: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.choices = choices


class NoSpectrumError(AsterViewError):
    """The error for an asteroid that is known, but has no spectrum.

    Examples
    --------
    >>> def classes_of(asteroid):
    ...     try:
    ...         return [result.class_ for result in asterview.classify(asteroid)]
    ...     except asterview.NoSpectrumError:
    ...         return []
    >>> classes_of(asterview.example("visible_V"))
    ['V']
    """


class ModelError(AsterViewError):
    """The error for a model that is unknown or damaged, or that cannot be written.

    Examples
    --------
    >>> asterview.classify(asterview.example("visible_V"), model="mine")
    Traceback (most recent call last):
    asterview.errors.ModelError: there is no model called 'mine'; there are: gaia, visible, ...
    """


class MissingLibraryError(AsterViewError, ImportError):
    """The error for an optional library that is not installed.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
    >>> try:
    ...     converted = spectrum.to_specutils()
    ... except asterview.MissingLibraryError:
    ...     converted = spectrum.to_table()
    """


class CancelledError(AsterViewError):
    """What a progress callback raises to stop the work that called it."""


def cause_of(error: Exception) -> str:
    """Return what went wrong in plain words, without the system's error number."""
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    return str(getattr(error, "strerror", None) or error)
