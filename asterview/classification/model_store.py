"""Select, rename, delete, export and import models. The shipped ones never change."""

import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from asterview import folders
from asterview.classification.card_file import CARD_FILE
from asterview.classification.model import (
    Model,
    load_model,
    model_folders,
    new_model_folder,
)
from asterview.errors import ModelError, ReadError, cause_of
from asterview.readers.archives import unpack
from asterview.readers.files import File, Folder
from asterview.settings import change_settings, load_settings

MAX_MODEL_BYTES = 500 * 1024**2


def use_model(name: str) -> None:
    """From now on, for every spectrum of its kind."""
    model = load_model(name)
    model.check()
    chosen = load_settings().models | {model.card.kind: name}
    change_settings(models={kind: x for kind, x in chosen.items() if x != kind})


def rename_model(name: str, new_name: str) -> None:
    folder = _own_folder(name)
    with writing(folder):
        folder.rename(new_model_folder(new_name))
    chosen = load_settings().models
    change_settings(models={kind: new_name if x == name else x for kind, x in chosen.items()})


def delete_model(name: str) -> None:
    """It need not be readable. Where it was in use, the shipped one takes over."""
    folder, chosen = _own_folder(name), load_settings().models
    change_settings(models={kind: x for kind, x in chosen.items() if x != name})
    (folder / CARD_FILE).unlink()
    shutil.rmtree(folder)


def export_model(name: str, path: Path) -> None:
    if path.suffix.lower() not in ("", ".zip"):
        raise ModelError(f"{path}: an exported model's name must end in .zip")
    model = load_model(name)
    with (
        writing(path),
        folders.written_atomically(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for file in model.files:
            archive.write(model.folder / file, f"{name}/{file}")


def import_model(path: Path, name: str = "") -> str:
    """From a zip archive or a folder. Only the card, and the members that it names, are read."""
    name = name or (path.name if path.is_dir() else path.stem)
    target = new_model_folder(name)
    try:
        given = _given_files(path)
        with TemporaryDirectory() as scratch:
            trial = Path(scratch) / name
            write_model(trial, {CARD_FILE: _content(given, CARD_FILE)})
            model = Model(trial)
            files = {file: _content(given, file) for file in model.files}
            for file, content in files.items():
                (trial / file).write_bytes(content)
            model.check()
    except (ReadError, ModelError) as error:
        raise ModelError(f"{path} was not imported: {error}") from error
    write_model(target, files)
    return name


def write_model(folder: Path, files: Mapping[str, bytes]) -> None:
    folders.sweep_scratch()
    with writing(folder), folders.written_atomically(folder) as draft:
        draft.mkdir()
        for file, content in files.items():
            (draft / file).write_bytes(content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(f"{path} cannot be written: {cause_of(error)}") from error


def is_shipped(name: str) -> bool:
    return (folders.SHIPPED_MODELS / name / CARD_FILE).exists()


def _own_folder(name: str) -> Path:
    if name not in model_folders():
        load_model(name)  # It raises, and lists the models.
    if is_shipped(name):
        raise ModelError(f"{name} comes with AsterView, and cannot be renamed or deleted")
    return model_folders()[name]


def _given_files(path: Path) -> dict[str, File]:
    if path.is_dir():  # A link could lead anywhere.
        plain = [file for file in path.iterdir() if file.is_file() and not file.is_symlink()]
        return {file.name: Folder(path).file(file) for file in plain}
    if not zipfile.is_zipfile(path):
        raise ReadError("it is neither a model's folder nor a zip archive")
    files = unpack(Folder(path.parent).file(path))
    if sum(file.name == CARD_FILE for file in files) > 1:
        raise ReadError("it holds several models")
    return {file.name: file for file in files}


def _content(given: Mapping[str, File], name: str) -> bytes:
    if name not in given:
        raise ReadError(f"it has no {name}")
    if len(content := given[name].read()) > MAX_MODEL_BYTES:
        raise ReadError(f"{name} is over {MAX_MODEL_BYTES // 1024**2} MB")
    return content
