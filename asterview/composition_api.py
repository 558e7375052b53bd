"""`asterview.composition`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from asterview.analysis.composition.adjustments import Adjustments
from asterview.analysis.composition.estimate import Composition
from asterview.classification.result import Result
from asterview.workspace.compositions import compositions_of
from asterview.workspace.program_inputs import as_list, gather_or_raise
from asterview.workspace.workspace import Workspace

if TYPE_CHECKING:
    from asterview.api import Classifiable


def composition(
    inputs: "Classifiable | Result | Iterable[Classifiable | Result] | Workspace",
    *,
    band_1: tuple[float, float] | None = None,
    band_2: tuple[float, float] | None = None,
    temperature: float | None = None,
    parameters: bool = True,
    offline: bool = False,
) -> list[Composition]:
    """Estimate the meteorite group and the minerals of asteroids' or laboratory spectra.

    Parameters
    ----------
    inputs
        Whatever `classify` takes or gives, or a `Workspace`, whose rows keep what
        `Workspace.set_bands` gave them.
    band_1, band_2 : (float, float), optional
        The shoulders of Bands I and II, in micron. Without them, they are found.
    temperature : float, optional
        The surface temperature in kelvin. By default it is estimated from the orbit and albedo.
    parameters : bool
        Whether the albedo and the orbit may be used. A `Workspace` keeps its own choice.
    offline : bool
        Whether to stay off the network.

    Returns
    -------
    list of Composition
        One for each spectrum, in the order given. Its `note` says why any value is missing.

    Raises
    ------
    AsterViewError
        If an input cannot be read or found, or a shoulder or the temperature is out of range.

    Examples
    --------
    >>> (found,) = asterview.composition(asterview.example("visible_V"))
    >>> found.status, found.note
    ('refused', 'composition needs 0.87 to 1.75 µm without wide gaps, and this runs from ...')
    """
    given = Adjustments(band_1, band_2, temperature)
    if isinstance(inputs, Workspace):
        return list(compositions_of(inputs.entries, given))
    spectra: list[Any] = [
        one.spectrum if isinstance(one, Result) else one for one in as_list(inputs)
    ]
    workspace = Workspace(parameters=parameters)
    workspace.document.include(gather_or_raise(spectra, offline))
    return list(compositions_of(workspace.entries, given))
