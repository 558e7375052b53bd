"""`asterview data collection`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asterview.cli.console import complain, print_table, printable, progress_line
from asterview.errors import DataError

if TYPE_CHECKING:
    from asterview.catalog.own_collections import OwnCollection

app = typer.Typer(help="Make your own folders of spectra searchable.", no_args_is_help=True)


@app.command()
def add(
    folder: Annotated[Path, typer.Argument(help="A folder of spectra. It is only read.")],
    name: Annotated[
        str, typer.Option(help="The collection's name. By default, the folder's.")
    ] = "",
) -> None:
    """Add a folder as a collection."""
    from asterview.catalog.collection_import import add_collection

    with progress_line() as progress:
        collection = add_collection(folder, name, progress)
    _print_outcome(collection)


@app.command("list")
def list_(
    name: Annotated[str, typer.Argument(help="A collection whose unreadable files to list.")] = "",
) -> None:
    """List your collections."""
    from asterview.catalog.own_collections import collection_called, own_collections

    collections = [collection_called(name)] if name else own_collections()
    if not collections:
        complain("you have no collection; `asterview data collection add FOLDER` makes one")
        return
    print_collections(collections)
    if name:
        for line in collections[0].left_out:
            print(f"left out: {printable(line)}")


@app.command()
def refresh(
    names: Annotated[
        list[str] | None, typer.Argument(help="The collections. By default, all.")
    ] = None,
) -> None:
    """Read the folders of collections again."""
    from asterview.catalog.collection_import import refresh_collection
    from asterview.catalog.own_collections import own_collections

    has_failed = False
    for name in names or [collection.name for collection in own_collections()]:
        try:
            with progress_line() as progress:
                collection = refresh_collection(name, progress)
            _print_outcome(collection)
        except DataError as error:
            complain(f"{name} was not refreshed: {error}")
            has_failed = True
    raise typer.Exit(1 if has_failed else 0)


@app.command()
def remove(names: Annotated[list[str], typer.Argument(help="The collections' names.")]) -> None:
    """Take collections out of the search. Your files are kept."""
    from asterview.catalog.own_collections import remove_collection

    for name in names:
        remove_collection(name)
        print(f"removed {name}")


def print_collections(collections: "list[OwnCollection]") -> None:
    """Print a table with a row for each collection."""
    rows = [[one.name, one.state, f"{len(one.left_out):,}", one.origin] for one in collections]
    print_table([["your collections", "has", "files left out", "folder"], *rows])


def _print_outcome(collection: "OwnCollection") -> None:
    print(f"{collection.name}: {collection.state}")
    for line in collection.omissions:
        complain(f"left out {line}")
    if collection.omissions:
        complain(f'`asterview data collection list "{collection.name}"` gives each with its reason')
