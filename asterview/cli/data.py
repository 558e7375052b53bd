"""`asterview data`."""

from pathlib import Path
from typing import Annotated

import typer

from asterview import folders
from asterview.cli.console import complain, print_table, progress_line

app = typer.Typer(help="Catalogues, labels and surveys on this computer.", no_args_is_help=True)


@app.command("import")
def import_(path: Annotated[Path, typer.Argument(help="A file, or a folder to search.")]) -> None:
    """Copy the data sets found at PATH into AsterView's data folder."""
    from asterview.catalog.importing import import_data

    with progress_line() as progress:
        report = import_data(path, progress)
    for problem in report.problems:
        complain(problem)
    if report.records:
        rows = ([d.title, f"{count:,}", d.credit] for d, count in report.records.items())
        print_table([["imported", "records", "credit"], *rows])
    raise typer.Exit(1 if report.problems else 0)


@app.command()
def status() -> None:
    """Say which data sets are held, and by which file names `import` knows them."""
    from asterview.catalog.datasets import DATASETS

    rows = [["data set", "held", "file name", "credit"]]
    for dataset in DATASETS.values():
        size = sum(file.stat().st_size for file in dataset.files())
        held = f"{max(size / 1e6, 0.1):.1f} MB" if size else "no"
        rows.append([dataset.title, held, dataset.pattern, dataset.credit])
    print_table(rows)
    print(f"\nData folder: {folders.user_data()}")
