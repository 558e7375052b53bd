"""`asterview phase`."""

from typing import TYPE_CHECKING, Annotated

import typer

from asterview.cli.console import complain, progress_line
from asterview.cli.inputs import Inputs, Offline, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, Plot, emit
from asterview.errors import AsterViewError
from asterview.outputs import PHASES, PLOT, check_output

if TYPE_CHECKING:
    from asterview.workspace.rotation import Rotation

_SHOWN = ("source", "time", "jd", "phase", "phase_error", "status", "class", "probability")


def phase(
    inputs: Inputs,
    period: Annotated[
        float | None,
        typer.Option(help="The rotation period in hours. By default, the catalogued one."),
    ] = None,
    epoch: Annotated[float | None, typer.Option(help="The Julian date of phase zero.")] = None,
    format: Format = None,
    output: Output = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
    asteroid: Annotated[
        str,
        typer.Option("--object", help="The asteroid observed, if the files name none or another."),
    ] = "",
) -> None:
    """Compare each asteroid's spectra by rotational phase. The verdict goes to standard error."""
    from asterview.analysis.rotation.phases import Spin
    from asterview.workspace import result_tables
    from asterview.workspace.rotation import phased
    from asterview.workspace.rotation_series import build_series

    spin = Spin(period, epoch)
    classified = classify_inputs(inputs, offline, asteroid=asteroid)
    if output:
        check_output(output, PHASES, classified.paths, overwrite)
    if plot:
        check_output(plot, PLOT, classified.paths, overwrite)
    groups = classified.workspace.entries.by_group()
    if len(groups) > 1 and (period or plot):
        raise AsterViewError(
            f"--period and --plot are for one asteroid, and these are {len(groups)}: see --object"
        )
    contents = classified.workspace.document.contents
    rotations = []
    worth_a_verdict = []
    with progress_line() as progress:
        for name, results in groups.items():
            # A catalogue of single spectra must not start a request for each.
            is_alone_among_many = len(results) == 1 and len(groups) > 1
            series = build_series(results, offline or is_alone_among_many, progress)
            rotation = phased(series, contents.spin_of(name, spin))
            rotations.append(rotation)
            if not is_alone_among_many:
                worth_a_verdict.append(rotation)
    if rotations:
        emit(result_tables.phase_rows(rotations), format, output, _SHOWN)
    for rotation in worth_a_verdict:
        _print_verdict(rotation)
    if plot and rotations:
        from asterview.charts.figure_files import save_chart
        from asterview.charts.rotation import rotation_chart

        save_chart(rotation_chart(rotations[0]), plot)
    classified.exit()


def _print_verdict(rotation: "Rotation") -> None:
    series = rotation.series
    lines = [series.combined.in_words()] if series.combined else []
    lines += [_period_in_words(rotation), rotation.headline, rotation.evidence, *rotation.caveats]
    subject = f"{series.asteroid}: " if series.asteroid.key else ""
    for line in lines:
        if line:
            complain(subject + line)


def _period_in_words(rotation: "Rotation") -> str:
    hours = rotation.spin.period
    if not hours:
        return f"period unknown ({rotation.period_origin})"
    words = f"period {hours:.10g} h ({rotation.period_origin})"
    if rotation.phases.epoch > 0:
        words += f"; phase 0 at JD {rotation.phases.epoch:.6f}"
    return words
