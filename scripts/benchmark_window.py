"""The window's part of `benchmark.py`, in a process of its own so that start-up counts."""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchmark_inputs import Inputs

from asterview.process_tuning import tune_process

# The window's child processes import this file again, and must not load Qt by that.
if TYPE_CHECKING:
    from asterview.gui.shell.window import MainWindow

RSS_PER_MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


def report(window: "MainWindow", title: str, actions: Iterable[Callable[[], object]]) -> None:
    """Print the median time of some actions, and the longest stall in any."""
    from asterview.gui.driver import run_until_idle

    timings = [run_until_idle(window, action) for action in actions]
    median = statistics.median_high(seconds for seconds, _ in timings)
    longest_stall = max(stall for _, stall in timings)
    print(f"window: {title:52} {median:7.3f} s   stall {1000 * longest_stall:4.0f} ms")


def report_drop(window: "MainWindow", title: str, given: Path) -> None:
    """Time a drop on the empty window."""
    window.work.start_anew()
    report(window, f"drop {title}", [partial(window.open_inputs, [given])])


def time_loading(window: "MainWindow", inputs: Inputs) -> None:
    """Time dropping files, searching, and changing the taxonomy."""
    files = sorted(inputs.smass.iterdir())[::150]
    report(window, "drop one file", [partial(window.open_inputs, [file]) for file in files])
    searches = [partial(window.loader.search, str(number)) for number in range(11, 999, 97)]
    report(window, "local search", searches)
    report(
        window,
        "similar asteroids",
        [partial(window.dialogs.offer_similar, window.list.current)] * 5,
    )
    window.dialogs.similar.close()
    report(window, "change the taxonomy of those", taxonomy_changes(window))
    report_drop(window, "1,341 SMASS II files", inputs.smass)
    report_drop(window, "491 near-infrared files", inputs.infrared)
    report_drop(window, "1,000 rows of colours", inputs.colours)
    report_drop(window, "Gaia's bulk files", inputs.gaia)
    answers = partial(window.exporter.export, "asteroids", inputs.scratch / "answers.csv")
    report(window, "export their asteroids' answers", [answers])
    report(window, "change the taxonomy of 60,518", taxonomy_changes(window))
    window.work.start_anew()


def taxonomy_changes(window: "MainWindow") -> list[Callable[[], object]]:
    """Return the actions that choose Tholen's classes, Mahlke's, and then the usual ones."""
    box = window.toolbar.taxonomy_box

    def choose(text: str) -> None:
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())

    return [partial(choose, text) for text in ("Tholen", "Mahlke", "Automatic")]


def time_analyses(window: "MainWindow", inputs: Inputs) -> None:
    """Time composition, measurements and the preparation of spectra."""
    from asterview.gui.dialogs.thermal_tail import ThermalTailDialog

    window.tabs.turn_to("Composition")
    report_drop(window, "one spectrum on Composition", inputs.eros)
    report_drop(window, "100 spectra on Composition", inputs.series)
    window.tabs.turn_to("Spectrum")
    measure = partial(window.exporter.export, "measurements", inputs.scratch / "measured.csv")
    report(window, "export their measurements", [measure])

    report_drop(window, "24 spectra", inputs.zwetana)
    report(window, "overlay them", [partial(window.list.select_rows, window.workspace.entries)])
    report(window, "merge them", [window.editor.merge])
    report_drop(window, "a spectrum with a thermal tail", inputs.warm_asteroid)
    window.list.select_rows(window.workspace.entries)
    report(window, "fit its tail", [window.editor.remove_tails])
    report(window, "remove its tail", [window.findChild(ThermalTailDialog).remove_button.click])


def time_outputs(window: "MainWindow", inputs: Inputs) -> None:
    """Time what goes into a paper."""
    report_drop(window, "20 spectra", inputs.twenty)
    report(window, "preview their figure", [window.exporter.offer_paper])
    report(window, "add the class means to it", [window.exporter.paper.means.click])
    window.exporter.paper.reject()
    page = partial(window.exporter.export, "report", inputs.scratch / "page.pdf")
    report(window, "export a report", [page])
    window.work.start_anew()


def time_table(window: "MainWindow") -> None:
    """Time the table and the plot of the population that is shown."""
    view = window.tabs.population
    view.plot.choose("slope", "depth")
    filters = [partial(view.filter.setText, text) for text in ("p>0.9", "an", "")]
    report(window, "filter them", filters)
    header = view.table.horizontalHeader()
    order = header.sortIndicatorOrder()
    sorts = [partial(header.setSortIndicator, column, order) for column in range(1, 8)]
    report(window, "sort them", sorts)
    pans = [partial(view.canvas.plots[0].vb.translateBy, x=2) for _ in range(5)]
    report(window, "pan their plot", pans)


def time_catalogue(window: "MainWindow") -> None:
    """Time the catalogue and its families."""
    report(window, "All of Gaia, to the population", [window.open_catalogue])
    time_table(window)

    def open_family(name: str) -> None:
        box = window.tabs.families.boxes[0]
        box.setEditText(name)
        box.activated.emit(0)

    report(window, "the Families tab, first time", [partial(window.tabs.turn_to, "Families")])
    names = ("Themis", "Eos", "Flora", "Vesta")
    report(window, "open a family", [partial(open_family, name) for name in names])


def time_long_list(window: "MainWindow", title: str, given: Path, saved: Path) -> None:
    """Time browsing, edits and saving with a long list."""
    window.tabs.turn_to("Spectrum")
    report_drop(window, title, given)

    def browse() -> None:
        window.tabs.turn_to("Population")
        window.tabs.population.browse(catalogue=False)

    report(window, "their population", [browse])
    time_table(window)

    workspace = window.workspace
    rows = range(0, 50_000, 10_000)
    edits = [partial(workspace.edit, row, mask=(0.6, 0.65)) for row in rows]
    report(window, "edit one of them, in Population", edits)
    removals = [partial(workspace.remove, row) for row in rows]
    report(window, "remove one of them, in Population", removals)
    report(window, "undo one of those", [workspace.undo for _ in (*edits, *removals)])

    report(window, "save them", [partial(window.work.save, saved)])
    window.work.start_anew()
    window.tabs.turn_to("Spectrum")
    report(window, "open them again", [partial(window.open_inputs, [saved])])
    window.work.start_anew()


def time_rotation(window: "MainWindow", series: Path) -> None:
    """Time the Rotation tab."""

    def type_period(text: str) -> None:
        window.tabs.rotation.period.setText(text)
        window.tabs.rotation.period.textEdited.emit(text)

    window.tabs.turn_to("Rotation")
    report_drop(window, "100 spectra on Rotation", series)
    periods = [partial(type_period, f"8.{tenths}") for tenths in range(1, 8)]
    report(window, "change their period", periods)


def time_reduction(window: "MainWindow", inputs: Inputs) -> None:
    """Time the way from raw frames to reflectance."""
    dialogs = window.dialogs
    dialogs.offer_reduction()
    report(window, "sort a night", [partial(dialogs.reduction.open_folder, str(inputs.night))])
    report(window, "reduce it", [dialogs.reduction.run_button.click])
    report(window, "flux to reflectance", [partial(dialogs.offer_reflectance, [inputs.flux_pair])])


def main(launched: float, part: str, inputs: Inputs) -> None:
    """Print the figures of one part. `launched` is the time at which this process was started."""
    tune_process()  # As the command that opens the window does.
    from asterview.gui.driver import open_window, run_until_idle

    window = open_window()
    print(f"window: {'launch to first paint':52} {time.time() - launched:7.3f} s")
    run_until_idle(window, lambda: None)
    saved = inputs.scratch / f"{part}.asterview"
    if part == "training":
        run_until_idle(window, window.dialogs.offer_retraining)
        report(window, "retrain Gaia", [window.dialogs.retrain.train_button.click])
    elif part == "large":
        time_long_list(window, "ten times Gaia", inputs.ten_times_gaia, saved)
    else:
        time_loading(window, inputs)
        time_analyses(window, inputs)
        time_outputs(window, inputs)
        time_catalogue(window)
        time_long_list(window, "Gaia's bulk files again", inputs.gaia, saved)
        time_rotation(window, inputs.series)
        time_reduction(window, inputs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // RSS_PER_MEGABYTE
    print(f"window: {'peak memory':52} {peak:7} MB")
    window.work.start_anew()
    window.close()


if __name__ == "__main__":
    launched, part, shared, scratch = sys.argv[1:]
    main(float(launched), part, Inputs(Path(shared), Path(scratch)))
