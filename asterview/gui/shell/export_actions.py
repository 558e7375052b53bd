"""File > Export: tables, plots and the report, each written by a job."""

from collections.abc import Callable
from pathlib import Path

from asterview.analysis.rotation.phases import Spin
from asterview.charts.picture_files import check_picture_name
from asterview.errors import AsterViewError
from asterview.gui.dialogs.file_dialogs import ask_where_to_save
from asterview.gui.shell.loader import MAIN_LANE, Loader
from asterview.gui.shell.tabs import Tabs
from asterview.outputs import refuse_to_overwrite
from asterview.progress import Progress
from asterview.readers.files import paths_of
from asterview.workspace import result_tables, table_formats
from asterview.workspace.entries import group_of
from asterview.workspace.rotation import Rotation

_TABLES = {
    "csv": "CSV",
    "tsv": "TSV",
    "json": "JSON",
    "ecsv": "ECSV",
    "vot": "VOTable",
    "tex": "LaTeX",
    "txt": "Text",
}
_PICTURES = {"pdf": "PDF", "png": "PNG", "svg": "SVG"}
EXPORTS = {
    "results": _TABLES,
    "measurements": _TABLES,
    "resampled spectra": _TABLES,
    "phases": _TABLES,
    "plot": _PICTURES,
    "report": _PICTURES,
}


class Exporter:
    def __init__(self, loader: Loader, tabs: Tabs) -> None:
        self._loader, self._list, self._tabs = loader, loader.list, tabs

    def choose(self, what: str) -> None:
        if path := ask_where_to_save(
            self._tabs, f"Export the {what}", what.split()[-1], EXPORTS[what]
        ):
            self.export(what, path)

    def export(self, what: str, path: Path) -> None:
        write, shown, listed = (
            self._writer(what, path),
            self._tabs.shown_entries,
            self._list.entries,
        )
        is_part = EXPORTS[what] is _TABLES and what != "phases" and len(shown) < len(listed)
        part = f" of the {len(shown):,} rows shown, out of {len(listed):,}," * is_part

        def work(progress: Progress) -> str:
            progress("Exporting", 0, 0)
            if EXPORTS[what] is _TABLES:
                table_formats.format_for(path)
            else:
                check_picture_name(path)
            refuse_to_overwrite(path, paths_of(e.file for e in listed if e.file))
            write(progress)
            return f"Exported the {what}{part} to {path}"

        self._loader.jobs.submit(MAIN_LANE, work, self._loader.said.emit)

    def _writer(self, what: str, path: Path) -> Callable[[Progress], None]:
        """What is shown is noted now. Results are read later, after any change already queued."""
        shown, current, chart = self._tabs.shown_entries, self._list.current, self._tabs.chart

        def rotation(progress: Progress) -> Rotation:
            if not (current and current.result):
                raise AsterViewError("first choose a spectrum in the list")
            results = [e.result for e in group_of(current, self._list.entries) if e.result]
            spin = self._tabs.spins.get(current.spin_key, Spin())
            return self._tabs.jpl_consent.series_of(results, progress).phased(spin)

        def write_table(progress: Progress) -> None:
            results = [entry.result for entry in shown if entry.result]
            rows: dict[str, Callable[[], table_formats.Rows]] = {
                "results": lambda: result_tables.result_rows(results),
                "measurements": lambda: result_tables.measurement_rows(results, progress),
                "resampled spectra": lambda: result_tables.spectrum_rows(results),
                "phases": lambda: result_tables.phase_rows([rotation(progress)]),
            }
            table_formats.save(rows[what](), path)

        def draw(progress: Progress) -> None:
            from asterview.charts import figure_files, report

            if what == "report":
                found = rotation(progress)
                assert current and current.result
                report.save_report(found, current.result, path)
            elif chart and chart.columns:
                figure_files.save_chart(chart, path)
            else:
                raise AsterViewError("no plot is shown")

        return write_table if EXPORTS[what] is _TABLES else draw
