"""`asterview models`."""

from pathlib import Path
from typing import Annotated

import typer

from asterview.cli.console import print_table
from asterview.cli.output import Overwrite
from asterview.outputs import MEANS, MODEL, check_output


def models(
    name: Annotated[str, typer.Argument(help="The model to describe or to manage.")] = "",
    use: Annotated[bool, typer.Option("--use", help="Use it for its kind of spectrum.")] = False,
    rename: Annotated[str, typer.Option(help="Give it this name.")] = "",
    delete: Annotated[bool, typer.Option("--delete", help="Delete it for good.")] = False,
    export: Annotated[Path | None, typer.Option(help="Write it to this zip file.")] = None,
    import_: Annotated[
        Path | None,
        typer.Option(
            "--import", help="Import a model from this zip file or folder, and call it NAME."
        ),
    ] = None,
    means: Annotated[
        Path | None, typer.Option(help="Write its mean spectrum of each class to this table.")
    ] = None,
    overwrite: Overwrite = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Also list the shipped models for the other taxonomies.")
    ] = False,
) -> None:
    """List the models with their cross-validated accuracy, or manage one."""
    from asterview.classification import model_store, model_tables
    from asterview.classification.model import load_model

    acts_on_a_model = bool(use or rename or delete or export or means)
    if export:
        check_output(export, MODEL, overwrite=overwrite)
    if import_:
        name = model_store.import_model(import_, name)
    if acts_on_a_model and not name:
        raise typer.BadParameter("name the model first, as in `asterview models NAME --use`")
    if export:
        model_store.export_model(name, export)
    if means:
        _write_means(name, means, overwrite)
    if use:
        model_store.use_model(name)
    if delete:
        model_store.delete_model(name)
    elif rename:
        model_store.rename_model(name, rename)
    if acts_on_a_model or import_ or not name:
        print_table(model_tables.list_of_models(everything))
        return
    model = load_model(name)
    print_table(model_tables.card_of(model))
    if model.card.trials:
        print("\nTen-fold cross-validation by asteroid, in percent:")
        print_table(model_tables.scores_of(model))


def _write_means(name: str, path: Path, overwrite: bool) -> None:
    from asterview.classification.model import load_model
    from asterview.workspace import table_formats
    from asterview.workspace.result_tables import mean_rows

    check_output(path, MEANS, overwrite=overwrite)
    table_formats.save(mean_rows(load_model(name)), path)
