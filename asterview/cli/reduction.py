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
    from asterview.reduction.outcomes import Night
    from asterview.reduction.reflectance import AlignedFlux
    from asterview.spectra.spectrum import Spectrum


ExtinctionCurve = Annotated[
    str,
    typer.Option(
        help="A file of the extinction curve, or a site such as lapalma. By default, a model."
    ),
]


def reflectance(
    target: Annotated[Path, typer.Argument(help="The asteroid's 1-D flux.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write. Its suffix gives the format.")
    ],
    analog: Annotated[
        list[Path] | None, typer.Option(help="A solar analog's 1-D flux. Repeat it for several.")
    ] = None,
    extinction: ExtinctionCurve = "",
    altitude: Annotated[
        float | None,
        typer.Option(
            min=0, max=6000, help="The site's altitude in metres. By default, the header's."
        ),
    ] = None,
    airmass: Annotated[
        list[float] | None,
        typer.Option(
            help="In place of the headers'. Give it for the asteroid, and then for each analog."
        ),
    ] = None,
    correct: Annotated[
        Literal["auto", "yes", "no"],
        typer.Option(help="Whether to correct for extinction. auto follows the headers."),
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
    folder: Annotated[Path, typer.Argument(help="The folder of a night's raw FITS frames.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="The folder for the flux, the reflectance and the plots."
        ),
    ],
    lamp: Annotated[
        str, typer.Option(help="The arc lamp's elements, such as HgArNe. By default, the header's.")
    ] = "",
    rough_range: Annotated[
        str,
        typer.Option(
            "--range", help="The rough range of wavelengths in Angstrom, such as 4000-8000."
        ),
    ] = "",
    lines: Annotated[
        Path | None, typer.Option(help="Your own list of arc lines, in Angstrom in air.")
    ] = None,
    profile: Annotated[
        str,
        typer.Option(
            help="An instrument profile's name or file, or none. By default, the one that matches."
        ),
    ] = "",
    save_profile: Annotated[
        str, typer.Option(help="Store the wavelength solution as a profile of this name.")
    ] = "",
    role: Annotated[
        list[str] | None,
        typer.Option(help="What a frame is: FILE=object, bias, dark, flat, arc or unused."),
    ] = None,
    position: Annotated[
        list[str] | None,
        typer.Option(help="Where the target lies along the slit: FILE=ROW, or ROW for all frames."),
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(help="What an object is: NAME=asteroid, analog or other."),
    ] = None,
    pair: Annotated[
        list[str] | None,
        typer.Option(help="Which analog to use: ASTEROID=ANALOG. Repeat it for several."),
    ] = None,
    extinction: ExtinctionCurve = "",
    overwrite: Overwrite = False,
) -> None:
    """Reduce a long-slit night to 1-D flux, and its asteroids to classified reflectance."""
    from asterview.reduction.options import Options, parse_range, read_lines
    from asterview.reduction.profiles import require_reduction_libraries

    require_reduction_libraries()
    pairs: dict[str, list[str]] = {}
    for asteroid, analog in _assignments(pair):
        pairs.setdefault(asteroid, []).append(analog)
    options = Options(
        profile=profile,
        roles={name: value.lower() for name, value in _assignments(role)},
        lamp=lamp,
        rough_range=parse_range(rough_range),
        lines=read_lines(lines) if lines else (),
        positions={name: _row(value) for name, value in _assignments(position)},
        kinds={name: value.lower() for name, value in _assignments(kind)},
        pairs=pairs,
        extinction=extinction,
        save_profile=save_profile,
        overwrite=overwrite,
    )
    from asterview.reduction.night import reduce_night

    with progress_line() as progress:
        night = reduce_night(folder, output, options, progress)
    _draw_checks(night, output / "plots", overwrite)
    _report(night)
    raise typer.Exit(1 if night.problems else 0)


def _assignments(texts: list[str] | None) -> list[tuple[str, str]]:
    """Return the name and the value of each NAME=VALUE. A value alone has an empty name."""
    return [text.rpartition("=")[::2] for text in texts or ()]


def _row(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise AsterViewError(f"--position takes a row or FILE=ROW, and {text} is no row")
    return float(text)


def _draw_checks(night: "Night", folder: Path, overwrite: bool) -> None:
    from asterview.charts.figure_files import save_chart
    from asterview.charts.reduction import extraction_chart

    for reduced in night.reduced:
        if reduced.curves:
            path = folder / f"{reduced.frame.replace('/', '_')}.png"
            try:
                check_output(path, PLOT, overwrite=overwrite)
            except AsterViewError as error:
                night.problems.append(str(error))
                continue
            save_chart(extraction_chart(reduced), path)


def _report(night: "Night") -> None:
    rows = [[one.frame, one.file, one.summary] for one in night.reduced if one.file]
    if rows:
        print_table([["frame", "flux", "trace and wavelengths"], *rows])
    counts = (f"{count} {role}" for role, count in night.frames_by_role.items())
    complain(f"frames: {', '.join(counts)}")
    for target in night.targets:
        if target.file:
            complain(f"{target.name}: {target.summary}")
    if night.lacks_asteroids:
        complain("no object was taken for an asteroid; --kind NAME=asteroid names one")
    for name in night.saved_profiles:
        complain(f"saved the profile {name}")
    for line in (*night.warnings, *night.problems):
        complain(line)
    if night.reflectances:
        from asterview import api
        from asterview.workspace.result_tables import VERDICT_COLUMNS, result_rows

        print()
        results = api.classify([Path(file).absolute() for file in night.reflectances])
        emit(result_rows(results), None, None, list(VERDICT_COLUMNS))
