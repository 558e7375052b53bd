"""The window's part of `benchmark.py`, in a process of its own so that start-up counts."""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path


def main(launched: float, smass: Path, shared: Path, scratch: Path) -> None:
    from asterview.gui.driver import open_window, run_until_idle

    window = open_window()
    print(f"{'window: launch to first paint':52} {time.time() - launched:7.2f} s")

    def report(title: str, *actions: Callable[[], object]) -> None:
        """The median time of the actions, and the longest stall in any."""
        seconds, stalls = zip(*(run_until_idle(window, action) for action in actions), strict=True)
        median = sorted(seconds)[len(seconds) // 2]
        print(f"{f'window: {title}':52} {median:7.3f} s   stall {1000 * max(stalls):4.0f} ms")

    run_until_idle(window, lambda: None)
    files = sorted(smass.iterdir())[::150]
    report("drop one file", *(partial(window.open_inputs, [file]) for file in files))
    report("local search", *(partial(window.loader.search, str(n)) for n in range(11, 999, 97)))
    report("drop 1,341 SMASS II files", partial(window.open_inputs, [smass]))
    window.work.start_anew()
    report("drop the Gaia bulk files", partial(window.open_inputs, [shared / "data/gaia"]))
    window.work.start_anew()
    report("All of Gaia, to the population", window.open_catalogue)
    view = window.tabs.population
    view.plot_box.setCurrentIndex(2)
    sort = view.table.horizontalHeader().setSortIndicator
    order = view.table.horizontalHeader().sortIndicatorOrder()
    report("filter 60,518", *(partial(view.filter.setText, x) for x in ("p>0.9", "an", "")))
    report("sort 60,518", *(partial(sort, column, order) for column in range(1, 8)))
    report("pan 60,518", *[partial(view.canvas.plots[0].vb.translateBy, x=2)] * 5)
    report("save all of Gaia", partial(window.work.save, scratch / "all.asterview"))
    window.work.start_anew()
    window.tabs.turn_to("Spectrum")
    report("open all of Gaia", partial(window.open_inputs, [scratch / "all.asterview"]))
    window.work.start_anew()

    window.tabs.turn_to("Rotation")
    report("drop 100 spectra on Rotation", partial(window.open_inputs, [scratch / "series"]))

    def type_period(text: str) -> None:
        window.tabs.rotation.period.setText(text)
        window.tabs.rotation.period.textEdited.emit(text)

    report("change their period", *(partial(type_period, f"8.{n}") for n in range(1, 8)))
    window.dialogs.offer_reduction()
    report("sort a night", partial(window.dialogs.reduction.open_folder, str(scratch / "night")))
    report("reduce it", window.dialogs.reduction.run_button.click)
    report(
        "flux to reflectance",
        partial(window.dialogs.offer_reflectance, [shared / "samples/flux_pair"]),
    )
    run_until_idle(window, window.dialogs.offer_retraining)
    report("retrain Gaia", window.dialogs.retrain.train_button.click)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"{'window: peak memory':52} {peak // (1024**2 if sys.platform == 'darwin' else 1024)} MB"
    )
    window.close()


if __name__ == "__main__":
    main(float(sys.argv[1]), *map(Path, sys.argv[2:]))
