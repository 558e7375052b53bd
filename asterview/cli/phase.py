"""`asterview phase`."""

from typing import Annotated

import typer

from asterview.cli.console import complain, progress_line
from asterview.cli.inputs import Inputs, Offline, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, Plot, emit
from asterview.errors import AsterViewError
from asterview.outputs import PHASES, PLOT, check_output

_SHOWN = ("source", "time", "jd", "phase", "phase_error", "status", "class", "probability")


def phase(
    inputs: Inputs,
    period: Annotated[float | None, typer.Option(help="Hours; by default the tables'.")] = None,
    epoch: Annotated[float | None, typer.Option(help="The Julian date of phase zero.")] = None,
    format: Format = None,
    output: Output = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
    asteroid: Annotated[str, typer.Option("--object", help="The asteroid of them all.")] = "",
) -> None:
    """Compare each asteroid's spectra by rotational phase. The verdict goes to standard error."""
    from asterview.analysis.rotation.phases import Spin
    from asterview.workspace import result_tables
    from asterview.workspace.rotation_series import build_series, by_group

    spin = Spin(period, epoch)
    results, gathered = classify_inputs(inputs, offline, asteroid=asteroid)
    if output:
        check_output(output, PHASES, gathered.paths, overwrite)
    if plot:
        check_output(plot, PLOT, gathered.paths, overwrite)
    groups = by_group(results, gathered.groups)
    if len(groups) > 1 and (period or plot):
        raise AsterViewError(
            f"--period and --plot are for one asteroid, and these are {len(groups)}: see --object"
        )
    with progress_line() as progress:
        # A catalogue of single spectra must not start a request for each.
        alone = [len(group) == 1 < len(groups) for group in groups.values()]
        rotations = [
            build_series(group, offline or single, progress).phased(gathered.spin_of(name, spin))
            for (name, group), single in zip(groups.items(), alone, strict=True)
        ]
    if results:
        emit(result_tables.phase_rows(rotations), format, output, _SHOWN)
    for rotation, single in zip(rotations, alone, strict=True):
        if single:
            continue
        series, used = rotation.series, rotation.spin.period
        lines = [series.combined.in_words()] if series.combined else []
        lines.append(f"period {f'{used:.10g} h' if used else 'unknown'} ({rotation.period_origin})")
        if used and rotation.phases.epoch > 0:
            lines[-1] += f"; phase 0 at JD {rotation.phases.epoch:.6f}"
        for line in filter(None, (*lines, rotation.headline, rotation.evidence, *rotation.caveats)):
            complain(f"{series.asteroid}: {line}".lstrip(": "))
    if plot and rotations:
        from asterview.charts.figure_files import save_chart
        from asterview.charts.rotation import rotation_chart

        save_chart(rotation_chart(rotations[0]), plot)
    raise typer.Exit(1 if gathered.problems or not results else 0)
