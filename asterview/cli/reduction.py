"""`asterview reflectance` and `asterview reduce`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from asterview.cli.console import complain, print_table, progress_line
from asterview.cli.output import Overwrite, Plot, emit
from asterview.errors import AsterViewError
from asterview.outputs import PLOT, check_output

if TYPE_CHECKING:
    from asterview.reduction.reflectance import AlignedFlux
    from asterview.spectra.spectrum import Spectrum


def reflectance(
    target: Annotated[Path, typer.Argument(help="The asteroid's 1-D flux.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its suffix gives the format.")],
    analog: Annotated[
        list[Path] | None, typer.Option(help="A solar analog's flux. Give it for each.")
    ] = None,
    extinction: Annotated[
        str, typer.Option(help="A file, or a site such as lapalma. By default, a model.")
    ] = "",
    altitude: Annotated[
        float | None, typer.Option(min=0, max=6000, help="Of the site, in metres, for the model.")
    ] = None,
    airmass: Annotated[
        list[float] | None, typer.Option(help="Give it for the target, and then for each analog.")
    ] = None,
    correct: Annotated[
        Literal["auto", "yes", "no"], typer.Option(help="For extinction. auto: unless it is done.")
    ] = "auto",
    plot: Plot = None,
    overwrite: Overwrite = False,
) -> None:
    """Divide an asteroid's flux by solar analogs, save the reflectance, and classify it."""
    from asterview.reduction.fluxes import (
        altitude_of,
        find_extinction,
        read_fluxes,
        read_target,
        with_airmass,
    )
    from asterview.reduction.reflectance import to_reflectance
    from asterview.workspace.spectrum_files import reflectance_kind, save_spectrum
    from asterview.workspace.table_formats import format_for

    format_for(output)
    analog = analog or []
    fluxes = [read_target(target), *read_fluxes(analog)]
    inputs = [extinction, str(target), *map(str, analog), *(f.spectrum.source for f in fluxes)]
    check_output(output, reflectance_kind(output), inputs, overwrite)
    if plot:
        check_output(plot, PLOT, inputs, overwrite)
    if airmass:
        if len(airmass) != len(fluxes):
            raise AsterViewError(
                f"give --airmass {len(fluxes)} times: the target's, then the analogs'"
            )
        fluxes = list(map(with_airmass, fluxes, airmass))
    if correct != "auto":
        fluxes = [replace(f, needs_correction=correct == "yes", why="as asked") for f in fluxes]
    curve = find_extinction(extinction, altitude_of(fluxes) if altitude is None else altitude)
    found = to_reflectance(fluxes[0], fluxes[1:], curve)
    for aligned in (found.target, *found.analogs):
        complain(_what_was_done(aligned))
    save_spectrum(found.spectrum, output)
    if plot:
        from asterview.charts.figure_files import save_chart
        from asterview.charts.reduction import reflectance_chart

        save_chart(reflectance_chart(found), plot)
    _print_class(found.spectrum, output)


def _what_was_done(aligned: "AlignedFlux") -> str:
    flux = aligned.flux
    correction = "not corrected"
    if flux.needs_correction:
        correction = f"corrected for airmass {flux.spectrum.airmass:.2f}"
    words = f"{flux.name}: {correction} ({flux.why})"
    if aligned.shift:
        words += f"; shifted by {1e4 * aligned.shift:+.1f} Angstrom"
    return words


def _print_class(spectrum: "Spectrum", saved: Path) -> None:
    """Classify the file if it can be read back, so that `classify` later gives the same answer."""
    from asterview import api
    from asterview.workspace.result_tables import VERDICT_COLUMNS, result_rows
    from asterview.workspace.spectrum_files import reads_back

    path = saved.absolute()
    results = api.classify(path if reads_back(path) else replace(spectrum, source=str(path)))
    emit(result_rows(results), None, None, list(VERDICT_COLUMNS))


def reduce(
    folder: Annotated[Path, typer.Argument(help="A night's raw FITS frames.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="For the 1-D flux and its plots.")],
    profile: Annotated[
        str,
        typer.Option(help="The instrument's: a name or a file. By default, the one that matches."),
    ] = "",
    role: Annotated[
        list[str] | None,
        typer.Option(
            help="FILE=object, bias, dark, flat, arc or unused, in place of its header's."
        ),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Reduce a long-slit night to 1-D flux, one file for each object frame."""
    from asterview.reduction.profiles import require_reduction_libraries

    require_reduction_libraries()
    from asterview.charts.figure_files import save_chart
    from asterview.charts.reduction import extraction_chart
    from asterview.reduction.night import reduce_night

    roles = {}
    for text in role or ():
        name, _, its_role = text.rpartition("=")
        roles[name] = its_role.lower()
    with progress_line() as progress:
        night = reduce_night(folder, output, profile, roles, progress, overwrite)
    for reduced in night.reduced:
        if reduced.curves:
            path = output / "plots" / f"{reduced.frame.replace('/', '_')}.png"
            try:
                check_output(path, PLOT, overwrite=overwrite)
            except AsterViewError as error:
                night.problems.append(str(error))
                continue
            save_chart(extraction_chart(reduced.frame, reduced.curves), path)
    rows = [[one.frame, one.file, one.summary] for one in night.reduced if one.file]
    if rows:
        print_table([["frame", "flux", "wavelengths"], *rows])
    counts = (f"{count} {its_role}" for its_role, count in night.frames_by_role.items())
    complain(f"frames: {', '.join(counts)}")
    for line in (*night.warnings, *night.problems):
        complain(line)
    raise typer.Exit(1 if night.problems else 0)
