"""`asterview data` and `asterview settings`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asterview import folders
from asterview.cli import collections
from asterview.cli.console import complain, print_table, progress_line
from asterview.errors import DataError

if TYPE_CHECKING:
    from asterview.catalog.data_import import Report

app = typer.Typer(
    help="Download and import catalogues, published classes and surveys.", no_args_is_help=True
)
app.add_typer(collections.app, name="collection")

AllowShrink = Annotated[
    bool, typer.Option("--allow-shrink", help="Let a file replace one that has more records.")
]


@app.command()
def download(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Names as `data status` lists them. By default, all but mpcorb."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also download what you have already.")
    ] = False,
    allow_shrink: AllowShrink = False,
) -> None:
    """Download data sets from their archives."""
    from asterview.catalog import downloads
    from asterview.catalog.datasets import DATASETS, default_downloads
    from asterview.catalog.release_migration import refile_gaia

    refile_gaia()
    if names:
        keys = [name.lower() for name in names]
    else:
        keys = [dataset.key for dataset in default_downloads()]
    due = []
    for dataset in DATASETS.values():
        if dataset.key in keys and (again or dataset.missing_downloads()):
            due.append(dataset)
    if due:
        size = sum(dataset.megabytes for dataset in due)
        complain(f"downloading about {size:.0f} MB: {', '.join(dataset.key for dataset in due)}")
    with progress_line() as progress:
        report = downloads.download(keys, keys if again else (), progress, allow_shrink)
    if not due:
        complain("everything is downloaded already; --again downloads it anew")
    _print_report(report)


@app.command("import")
def import_(
    path: Annotated[
        Path, typer.Argument(help="A file, or a folder that is searched for data sets.")
    ],
    allow_shrink: AllowShrink = False,
    meteorites: Annotated[
        bool,
        typer.Option(
            "--meteorites", help="Import the spectra as laboratory spectra of meteorites."
        ),
    ] = False,
) -> None:
    """Import data sets, or your own tables of asteroids. They are copied to the data folder."""
    from asterview.catalog.data_import import import_data, import_meteorites

    take_in = import_meteorites if meteorites else import_data
    with progress_line() as progress:
        report = take_in(path, progress, allow_shrink)
    _print_report(report)


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(help="Names as `data status` lists them.")],
) -> None:
    """Remove your own tables or laboratory spectra. The files that you imported are kept."""
    from asterview.catalog.meteorite_library import LIBRARY_PREFIX, remove_library
    from asterview.catalog.own_tables import remove_table

    for name in names:
        if name.startswith(LIBRARY_PREFIX):
            remove_library(name.removeprefix(LIBRARY_PREFIX))
        else:
            remove_table(name)
        print(f"removed {name}")


def _print_report(report: "Report") -> None:
    from asterview.catalog.datasets import DATASETS
    from asterview.catalog.meteorite_library import LIBRARY_PREFIX
    from asterview.catalog.own_tables import own_tables

    for line in (*report.notes, *report.problems):
        complain(line)
    if report.shrinking:
        complain("the larger files were kept; --allow-shrink replaces them")
    if report.records:
        rows = [["stored", "records", "credit"]]
        for key, count in report.records.items():
            if key in DATASETS:
                rows.append([DATASETS[key].title, f"{count:,}", DATASETS[key].credit])
            elif key.startswith(LIBRARY_PREFIX):
                rows.append([key, f"{count:,}", "your library of laboratory spectra"])
        for table in own_tables():
            if table.key in report.records:
                gives = f"your table, with {', '.join(table.gives)}"
                rows.append([table.file, f"{table.asteroids:,}", gives])
        print_table(rows)
    raise typer.Exit(1 if report.problems else 0)


@app.command()
def status() -> None:
    """List the data sets that you have, and those that you lack."""
    from asterview.catalog.datasets import DATASETS, default_downloads
    from asterview.catalog.held_spectra import gaia_shortfall
    from asterview.catalog.meteorite_library import LIBRARY_PREFIX, library_files
    from asterview.catalog.missing_data import missing_datasets, size_of, topics_of
    from asterview.catalog.own_collections import own_collections
    from asterview.catalog.own_tables import own_tables

    try:
        gaia_remark = gaia_shortfall()
    except DataError as error:
        gaia_remark = str(error)
    rows = [["name", "data set", "on disk", "download", "file name", "credit"]]
    for key, dataset in DATASETS.items():
        size = f"{dataset.megabytes:g} MB" if dataset.downloads else "none"
        rows.append([key, dataset.title, dataset.state, size, dataset.patterns[0], dataset.credit])
    print_table(rows)
    if tables := own_tables():
        print()
        rows = [[table.key, table.state, ", ".join(table.gives)] for table in tables]
        print_table([["your tables, by priority", "has", "gives"], *rows])
    if libraries := [LIBRARY_PREFIX + name for name in library_files()]:
        print(f"\nLaboratory spectra: {', '.join(libraries)}")
    if held_collections := own_collections():
        print()
        collections.print_collections(held_collections)
    print(f"\nData folder: {folders.user_data()}")
    if missing := missing_datasets():
        print(f"Not downloaded yet: {topics_of(missing)}.")
        names = [] if missing == default_downloads() else [dataset.key for dataset in missing]
        command = " ".join(["asterview data download", *names])
        print(f"`{command}` fetches them ({size_of(missing)}).")
    if gaia_remark:
        again = "" if DATASETS["gaia"].missing_downloads() else " --again"
        complain(f"{gaia_remark}; `asterview data download gaia{again}` fetches them all")


def settings(
    name: Annotated[str, typer.Argument(help="The setting to change.")] = "",
    value: Annotated[str, typer.Argument(help="Its new value, or `default`.")] = "",
) -> None:
    """Show the settings, which include the online services' addresses, or change one."""
    from asterview.settings import Settings, change_settings, load_settings

    if name and not value:
        raise typer.BadParameter(f"give a value for {name}, or `default`")
    changes = {name: None if value == "default" else value}
    current = change_settings(**changes) if name else load_settings()
    rows = [["setting", "value", "meaning"]]
    for key, field in Settings.model_fields.items():
        if not name or name == key:
            rows.append([key, str(getattr(current, key)), field.description or ""])
    print_table(rows)
