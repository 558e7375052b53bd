"""`asterview merge` and `asterview thermal`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asterview.cli.console import complain, printable
from asterview.cli.inputs import Classified, Inputs, Offline, classify_inputs
from asterview.cli.output import Format, Overwrite, emit
from asterview.errors import AsterViewError

if TYPE_CHECKING:
    from asterview.spectra.merging import MergeError
    from asterview.spectra.spectrum import Spectrum
    from asterview.workspace.entries import Entry


def merge(
    inputs: Inputs,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A file, or a folder to hold a file for each asteroid."
        ),
    ],
    held_visible: Annotated[
        bool,
        typer.Option(
            "--held-visible", help="Join a downloaded visible spectrum to each infrared one."
        ),
    ] = False,
    remove_tails: Annotated[
        bool, typer.Option("--remove-tails", help="First remove each spectrum's thermal tail.")
    ] = False,
    overwrite: Overwrite = False,
    offline: Offline = False,
) -> None:
    """Average an asteroid's repeated spectra, and join its visible and infrared ones."""
    from asterview.spectra.history import history_in_words
    from asterview.spectra.merging import MergeError
    from asterview.workspace.preparation import by_asteroid
    from asterview.workspace.prepared_rows import merger_of

    destination = _Destination(output, overwrite)
    classified = _classified(inputs, offline)
    rows = list(classified.workspace.entries)
    groups = [rows]
    if destination.is_folder:
        positions = by_asteroid(classified.workspace.results.spectra)
        groups = [[rows[position] for position in own] for own in positions]

    has_failed = False
    for group in groups:
        title = str(group[0].asteroid) or _stem_of(group[0])
        try:
            merged, _ = merger_of(group, held_visible, remove_tails)
        except MergeError as error:
            if not destination.is_folder:
                raise
            lone = _lone_spectrum(group, error)
            if lone is None:
                complain(f"{title}: {error}")
                has_failed = True
                continue
            why = f"not merged: {error}" if held_visible else "there is nothing to merge it with"
            merged, lines = lone, [why]
        else:
            old = {note for entry in group if entry.spectrum for note in entry.spectrum.notes}
            lines = history_in_words(merged.history)
            lines += [note for note in merged.notes if note not in old]
        path = destination.save(merged, title, classified)
        print(printable(f"{path}: {'; '.join(lines)}"))
    raise typer.Exit(int(has_failed))


def _lone_spectrum(group: "list[Entry]", error: "MergeError") -> "Spectrum | None":
    """Return the spectrum of an asteroid that has just one, so that the folder lacks no object."""
    if error.code == "unfit":
        return None
    spectra = [entry.spectrum for entry in group if entry.spectrum]
    ground = [spectrum for spectrum in spectra if spectrum.instrument == "ground"]
    if len(ground) == 1 or (ground and error.code == "too few"):
        return max(ground, key=lambda spectrum: (~spectrum.mask).sum())
    return None


def thermal(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file, or a folder, for the corrected spectra."),
    ] = None,
    distance: Annotated[
        float | None, typer.Option(help="The distance from the Sun, in au.")
    ] = None,
    phase_angle: Annotated[
        float | None, typer.Option(help="The solar phase angle, in degrees.")
    ] = None,
    beaming: Annotated[
        float | None,
        typer.Option(help="The beaming parameter. By default, the usual one at that phase angle."),
    ] = None,
    format: Format = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
) -> None:
    """Fit and remove thermal tails, and print the albedos that they imply."""
    from asterview.analysis.thermal_fit import check_limits
    from asterview.workspace.preparation import remove_tail
    from asterview.workspace.prepared_rows import spectrum_of
    from asterview.workspace.thermal_tables import SHOWN, Outcome, thermal_rows

    check_limits(distance=distance, phase_angle=phase_angle, beaming=beaming)
    destination = _Destination(output, overwrite) if output else None
    classified = _classified(inputs, offline)
    rows = list(classified.workspace.entries)
    if destination and not destination.is_folder and len(rows) > 1:
        raise AsterViewError(f"these are {len(rows):,} spectra: give a folder with -o")

    outcomes: list[Outcome] = []
    for entry in rows:
        try:
            fit = remove_tail(spectrum_of(entry), distance, phase_angle, beaming)
        except AsterViewError as error:
            if destination and not destination.is_folder:
                raise AsterViewError(f"{entry.source}: {error}") from error
            outcomes.append(error)
        else:
            outcomes.append(fit)
            if destination:
                destination.save(fit.spectrum, _stem_of(entry), classified)
    emit(thermal_rows(rows, outcomes), format, None, SHOWN)


def _classified(inputs: list[str], offline: bool) -> Classified:
    """Read the inputs, and stop if any fails: a merge without it would pass for the whole."""
    classified = classify_inputs(inputs, offline, use_parameters=False)
    entries = classified.workspace.entries
    if not 0 < len(entries.classified()) == len(entries):
        classified.exit()
    return classified


def _stem_of(entry: "Entry") -> str:
    name = entry.short_source
    return name.removesuffix(entry.file.suffix) if entry.file else name


class _Destination:
    """The file or the folder that spectra are written to. A name with no suffix is a folder's."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        from asterview.workspace.spectrum_files import check_name_keeps_history

        self.is_folder = path.is_dir() or not path.suffix
        self._path = path
        self._overwrite = overwrite
        self._taken: set[str] = set()
        if not self.is_folder:
            check_name_keeps_history(path)

    def save(self, spectrum: "Spectrum", title: str, classified: Classified) -> Path:
        from asterview.workspace.spectrum_files import file_name_for, save_prepared

        path = self._path
        if self.is_folder:
            path.mkdir(parents=True, exist_ok=True)
            path /= file_name_for(title, self._taken)
        save_prepared(spectrum, path, classified.paths, self._overwrite)
        return path
