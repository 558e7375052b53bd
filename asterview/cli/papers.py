"""`asterview features` and `asterview reproduce`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from asterview.cli.console import complain, progress_line
from asterview.cli.libraries import provide_training_libraries
from asterview.cli.output import Overwrite
from asterview.cli.training import Device, Effort, Report, Seed
from asterview.outputs import PLOT, OutputKind, check_output
from asterview.progress import Progress
from asterview.scratch import written_atomically

if TYPE_CHECKING:
    import pandas as pd

    from asterview.training.run import Run

_SUBSETS_SHOWN = 10


def features(
    search: Annotated[
        bool,
        typer.Option(
            "--search", help="Also try every subset of the parameters. A stopped search resumes."
        ),
    ] = False,
    among: Annotated[str, typer.Option(help="The parameters to search among.")] = "all",
    best: Annotated[
        int, typer.Option(min=1, help="How many of the best subsets a model is trained on.")
    ] = 100,
    architecture: Annotated[
        str, typer.Option(help="The architecture of that model, as for `train`.")
    ] = "forest",
    report: Report = None,
    overwrite: Overwrite = False,
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> None:
    """Rank the 19 parameters of Ge et al. by how much they tell of an asteroid's class."""
    from asterview.training.plan import Plan

    keys = Plan("gaia", "paper", architecture, among).parameter_keys
    provide_training_libraries()
    from asterview.training.papers import figures, parameter_statistics, subset_search
    from asterview.training.papers.ge_data import ge_data

    output = _Report(report, overwrite)
    data = ge_data()
    ratios = parameter_statistics.gain_ratios(data)
    spearman = parameter_statistics.spearman_matrix(data)
    title = f"Information gain ratios, over {len(data.listed.examples):,} asteroids"
    output.show(title, ratios, digits=3, name="gain-ratios")
    output.show("Spearman's r", spearman, digits=2, name="spearman")
    output.draw("parameters", partial(figures.save_statistics, ratios, spearman))
    if not search:
        return
    with progress_line() as progress:
        run = _run(device, seed, effort, progress)
        found = subset_search.search_subsets(data, keys, architecture, best, run)
    title = (
        f"The best of {len(found.subsets):,} subsets. The model is scored on {found.scored_on} "
        f"other asteroids, and has {found.spectrum_alone:.3f} from the spectrum alone"
    )
    output.show(title, found.subsets.nlargest(_SUBSETS_SHOWN, "model"), digits=3)
    output.show("Frequency", found.frequency.to_frame("share"), digits=2, name="frequency")
    output.save("subsets", found.subsets.rename_axis("parameters"))
    output.draw("frequency", partial(figures.save_frequency, found.frequency))


def reproduce(
    paper: Annotated[Literal["ge", "luo"], typer.Argument(help="Ge et al. or Luo et al.")],
    report: Report = None,
    overwrite: Overwrite = False,
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> None:
    """Repeat a paper's experiments, both as it did and with cross-validation by asteroid."""
    provide_training_libraries()
    from asterview.training.papers import figures, ge, ge_data, luo

    with progress_line() as progress:
        run = _run(device, seed, effort, progress)
        found = ge.reproduce_ge(ge_data.ge_data(), run) if paper == "ge" else luo.reproduce_luo(run)
    output = _Report(report, overwrite)
    output.show("Percent right", found.accuracies, digits=1, name=f"{paper}-accuracy")
    if isinstance(found, ge.GeResults):
        output.show("The visited asteroids, by AsterRF", found.visited, digits=2, name="ge-visited")
    output.draw(f"{paper}-confusion", partial(figures.save_confusions, found.confusions))


def _run(device: str, seed: int, effort: float, progress: Progress) -> "Run":
    from asterview.training.plan import Plan
    from asterview.training.run import Run

    plan = Plan("gaia", seed=seed, device=device)
    return replace(Run.of(plan, progress, complain), effort=effort)


@dataclass(frozen=True)
class _Report:
    """Where the tables and plots are kept. Without a folder, they are only printed."""

    folder: Path | None
    overwrite: bool

    def show(self, title: str, table: "pd.DataFrame", digits: int, name: str = "") -> None:
        print(f"{title}:\n{table.round(digits).to_string(na_rep='-')}\n", flush=True)
        if name:
            self.save(name, table)

    def save(self, name: str, table: "pd.DataFrame") -> None:
        kind = OutputKind.table(f"table of {name}", map(str, table.columns))
        self._write(f"{name}.csv", kind, table.to_csv)

    def draw(self, name: str, save_plot: Callable[[Path], object]) -> None:
        self._write(f"{name}.png", PLOT, save_plot)

    def _write(self, name: str, kind: OutputKind, write: Callable[[Path], object]) -> None:
        if self.folder:
            check_output(self.folder / name, kind, overwrite=self.overwrite)
            with written_atomically(self.folder / name) as draft:
                write(draft)
