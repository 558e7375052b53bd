"""`asterview.family`."""

from asterview.workspace.choices import Choices
from asterview.workspace.population.family import FamilyStudy, study_family


def family(name: str, *, taxonomy: str | None = None, parameters: bool = True) -> FamilyStudy:
    """Study an asteroid family in the downloaded Gaia spectra. It never goes online.

    Parameters
    ----------
    name : str
        Such as "Themis" or "24 Themis".
    taxonomy : str, optional
        As for `classify`.
    parameters : bool
        Whether the albedos may be used. The orbits never count towards a share or an interloper.

    Returns
    -------
    FamilyStudy

    Raises
    ------
    SearchError
        If no table on this computer has the family. Its `choices` are the nearest names.
    DataError, NoSpectrumError
        If Gaia's spectra have not been downloaded, or if no member gets a class from them.

    Examples
    --------
    >>> try:
    ...     print(asterview.family("Themis").summary)
    ... except asterview.SearchError as error:
    ...     print(error)
    Themis: ...
    """
    return study_family(str(name), Choices(None, parameters, taxonomy))
