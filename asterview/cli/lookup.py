"""`asterview lookup`."""

from typing import Annotated

import typer

from asterview.cli.console import complain, print_table, progress_line
from asterview.cli.inputs import Offline


def lookup(
    asteroids: Annotated[
        list[str], typer.Argument(help="Numbers, names, ranges such as 1-10, or family:NAME.")
    ],
    offline: Offline = False,
) -> None:
    """Print what is known of asteroids: spectra, published classes, family and parameters."""
    from asterview.catalog.asteroid_record import rows_of
    from asterview.catalog.missing_data import surveys_for
    from asterview.catalog.queries import rejoin
    from asterview.catalog.search import search
    from asterview.workspace.arrivals import describe

    with progress_line() as progress:
        outcome = search(rejoin(asteroids), offline, progress)
    for match, record in zip(outcome.found, outcome.records(), strict=True):
        rows = rows_of(record)
        if match.absence:
            rows.insert(0, ["no Gaia spectrum", "", str(match.absence)])
        indented = [[f"  {label}", value, source] for label, value, source in rows]
        print_table([[str(record.asteroid), "", ""], *indented])
        if not match.spectra:
            advice = surveys_for(match.asteroid)
            for sentence in advice.sentences:
                print(f"  {sentence}")
            if keys := [survey.key for survey in advice.downloads]:
                print(f"  To fetch: asterview data download {' '.join(keys)}")
    for warning in outcome.warnings:
        complain(warning)
    for typed, error in outcome.problems.items():
        complain(describe(typed, error))
    raise typer.Exit(1 if outcome.problems else 0)
