"""The file that holds a model's card, in today's format or an older one."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from asterview.classification.card import FORMAT, Card
from asterview.classification.specification import specification_of
from asterview.errors import ModelError

CARD_FILE = "card.json"


def read_card(folder: Path) -> Card:
    """Return the card of the model in a folder. An older card is migrated in memory only.

    Raises
    ------
    ModelError
        If the card is missing, damaged, or of a newer format.
    """
    try:
        stored = from_json((folder / CARD_FILE).read_bytes())
        if stored["format"] > FORMAT:
            raise ModelError(f"model {folder.name} needs a newer version of AsterView")
        if stored["format"] == 1:
            stored = _from_format_1(stored)
        return Card.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([*map(str, first["loc"]), first["msg"].lower()])
        raise ModelError(f"model {folder.name}: its card is damaged ({cause})") from error
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise ModelError(f"model {folder.name}: its card cannot be read") from error


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 named one taxonomy, and its kind alone implied the specification."""
    return stored | {
        "format": FORMAT,
        "taxonomies": [stored["taxonomy"]],
        "specification": specification_of(stored["kind"]),
    }
