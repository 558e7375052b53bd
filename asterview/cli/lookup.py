"""`asterview lookup`."""

from typing import Annotated

import typer

from asterview.cli.console import complain, print_table, progress_line
from asterview.cli.inputs import Offline


def lookup(
    asteroids: Annotated[list[str], typer.Argument(help="Numbers, names, designations, ranges.")],
    offline: Offline = False,
) -> None:
    """Print what is known of asteroids: spectra, published classes and parameters."""
    from asterview.catalog.queries import rejoin
    from asterview.catalog.search import search
    from asterview.spectra.parameters import PARAMETERS
    from asterview.spectra.times import format_time
    from asterview.workspace.arrivals import describe

    with progress_line() as progress:
        outcome = search(rejoin(asteroids), offline, progress)
    for match, found in zip(outcome.found, outcome.records(), strict=True):
        rows = [[str(found.asteroid), "", ""]]
        rows += [["  no Gaia spectrum", "", str(match.absence)]] * bool(match.absence)
        rows += [["  spectrum", format_time(s.time), s.source] for s in found.spectra]
        rows += [[f"  {x.taxonomy} class", x.class_, x.reference] for x in found.classes]
        for key, fact in found.parameters.items():
            parameter = PARAMETERS[key]
            rows.append([f"  {parameter.label}", parameter.with_unit(fact.value), fact.origin])
        print_table(rows)
    for line in (*outcome.warnings, *(describe(*item) for item in outcome.problems.items())):
        complain(line)
    raise typer.Exit(1 if outcome.problems else 0)
