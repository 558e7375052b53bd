"""`asterview features` and `asterview reproduce`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from asterview.cli.console import complain, progress_line
from asterview.cli.libraries import provide_training_libraries
from asterview.cli.training import Device, Effort, Report, Seed
from asterview.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

    from asterview.training.running import Run


def features(
    search: Annotated[
        bool, typer.Option("--search", help="Also try every subset. A stopped search resumes.")
    ] = False,
    among: Annotated[str, typer.Option(help="The parameters to search among.")] = "all",
    best: Annotated[int, typer.Option(min=1, help="How many subsets the model gets.")] = 100,
    architecture: Annotated[str, typer.Option(help="That model, as for `train`.")] = "forest",
    report: Report = None,
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> None:
    """Rank the 19 parameters of Ge et al. by what they say of an asteroid's class."""
    from asterview.training.plan import Plan

    keys = Plan("gaia", "paper", architecture, among).parameter_keys
    provide_training_libraries()
    from asterview.training.papers import figures, selection
    from asterview.training.papers.ge_data import ge_data

    data = ge_data()
    ratios, spearman = selection.gain_ratios(data), selection.spearman_matrix(data)
    title = f"Information gain ratios, over {len(data.listed.examples):,} asteroids"
    _show(title, ratios, 3, report, "gain-ratios")
    _show("Spearman's r", spearman, 2, report, "spearman")
    if report:
        figures.save_statistics(ratios, spearman, report / "parameters.png")
    if not search:
        return
    with progress_line() as progress:
        found = selection.search(
            data, keys, architecture, best, _run(device, seed, effort, progress)
        )
    title = (
        f"The best of {len(found.subsets):,} subsets. The model is scored on {found.scored_on} "
        f"other asteroids, and has {found.spectrum_alone:.3f} from the spectrum alone"
    )
    _show(title, found.subsets.nlargest(10, "model"), 3, None, "")
    _show("Frequency", found.frequency.to_frame("share"), 2, report, "frequency")
    if report:
        found.subsets.to_csv(report / "subsets.csv", index_label="parameters")
        figures.save_frequency(found.frequency, report / "frequency.png")


def reproduce(
    paper: Annotated[Literal["ge", "luo"], typer.Argument(help="Ge et al. or Luo et al.")],
    report: Report = None,
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> None:
    """Repeat a paper's experiments, by its own protocol and by asteroid."""
    provide_training_libraries()
    from asterview.training.papers import figures, ge, ge_data, luo

    with progress_line() as progress:
        run = _run(device, seed, effort, progress)
        found = ge.reproduce_ge(ge_data.ge_data(), run) if paper == "ge" else luo.reproduce_luo(run)
    _show("Percent right", found.accuracies, 1, report, f"{paper}-accuracy")
    if isinstance(found, ge.GeResults):
        _show("The visited asteroids, by AsterRF", found.visited, 2, report, "ge-visited")
    if report:
        figures.save_confusions(found.confusions, report / f"{paper}-confusion.png")


def _run(device: str, seed: int, effort: float, progress: Progress) -> "Run":
    from asterview.training.plan import Plan
    from asterview.training.running import Run

    plan = Plan("gaia", seed=seed, device=device)
    return replace(Run.of(plan, progress, complain), effort=effort)


def _show(title: str, table: "pd.DataFrame", digits: int, report: Path | None, name: str) -> None:
    print(f"{title}:\n{table.round(digits).to_string(na_rep='-')}\n", flush=True)
    if report:
        report.mkdir(parents=True, exist_ok=True)
        table.to_csv(report / f"{name}.csv")
