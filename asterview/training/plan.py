"""What the user chooses about a training. It needs no torch, so that the window can offer it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from asterview.catalog.datasets import DATASETS
from asterview.errors import ModelError
from asterview.spectra.parameters import ALBEDO_AND_ORBIT, PARAMETERS
from asterview.training import libraries

RECIPES: dict[str, tuple[str, ...]] = {
    "gaia": ("default", "paper"),
    "visible": ("default", "paper"),
    "visnir": ("default",),
}
_GROUND = {"five-anns": "Five ANNs", "ann": "One ANN"}
ARCHITECTURES: dict[str, dict[str, str]] = {
    "gaia": {
        "asterrf": "AsterRF",
        "asternet": "AsterNet",
        "forest": "Random forest",
        "a2net": "A2-Net",
        "mlp": "MLP",
    },
    "visible": _GROUND,
    "visnir": _GROUND,
}
"""Titles by name. The first is the default."""

GE_THIRTEEN = (
    *("H", "G", "amplitude", "period", "diameter", "albedo"),
    *("a", "e", "i", "q", "Q", "orbital_period", "orbit_type"),
)
# Of Ge's recommended sets, the text gives `orbit-type`, `with-G` and `selected` in full.
PARAMETER_SETS: dict[str, tuple[str, ...]] = {
    "albedo-orbit": ALBEDO_AND_ORBIT,
    "none": (),
    "orbit-type": ("orbit_type",),
    "with-H": ("H", "orbit_type", "i", "Q"),
    "with-period": ("H", "period", "orbit_type", "i", "Q"),
    "with-albedo": ("H", "albedo", "orbit_type", "Q"),
    "with-G": ("H", "G", "orbit_type", "i", "Q"),
    "selected": ("H", "G", "albedo", "orbit_type", "Q"),
    "all": GE_THIRTEEN,
}
REQUIRED_DATA: dict[str, tuple[str, ...]] = {
    "gaia": ("gaia", "taxonomy"),
    "visible": ("smass2", "taxonomy"),
    "visnir": ("taxonomy",),
}
_HELPFUL_DATA: dict[str, tuple[str, ...]] = {
    "gaia": ("sbdb", "lcdb", "mahlke", "mahlke-classes"),
    "visible": ("s3os2", "smass-neo", "mahlke", "mahlke-classes", "logs"),
    "visnir": ("demeo-splined", "demeo-classes", "mithneos", "mahlke", "mahlke-classes"),
}
MOST_EPOCHS = 10_000


@dataclass(frozen=True)
class Plan:
    """What is left empty takes the recipe's default. The last two are read by `own_labels`."""

    kind: str
    recipe: str = "default"
    architecture: str = ""
    parameters: str = ""
    epochs: int = 0
    seed: int = 0
    device: str = "auto"
    labels_file: str = ""
    labelled: Sequence[dict[str, Any]] = ()

    def __post_init__(self) -> None:
        known = ARCHITECTURES[self.kind]
        if self.recipe not in RECIPES[self.kind]:
            raise ModelError(f"the {self.kind} model has no {self.recipe} recipe")
        if self.body not in known:
            raise ModelError(f"the {self.kind} model's architectures are: {', '.join(known)}")
        if self.parameter_keys and self.kind != "gaia":
            raise ModelError("only the gaia model takes parameters")

    @property
    def body(self) -> str:
        return self.architecture or next(iter(ARCHITECTURES[self.kind]))

    @property
    def parameter_keys(self) -> tuple[str, ...]:
        """`parameters` is the name of a set, or keys between commas."""
        usual = "albedo-orbit" if (self.kind, self.recipe) == ("gaia", "default") else "none"
        text = self.parameters.strip() or usual
        keys = PARAMETER_SETS.get(text, tuple(dict.fromkeys(text.replace(",", " ").split())))
        if unknown := [key for key in keys if key not in PARAMETERS]:
            raise ModelError(
                f"{unknown[0]!r} is neither a set ({', '.join(PARAMETER_SETS)}) "
                f"nor a parameter ({', '.join(PARAMETERS)})"
            )
        return keys

    @property
    def usual_epochs(self) -> int:
        if (self.kind, self.recipe) == ("gaia", "paper"):
            return 1000 if self.body == "mlp" else 80
        return 100

    @property
    def effort(self) -> float:
        return self.epochs / self.usual_epochs if self.epochs else 1.0


def missing_data(kind: str) -> list[str]:
    """The data sets that would add to this kind's training, and can be downloaded."""
    return [
        key for key in (*REQUIRED_DATA[kind], *_HELPFUL_DATA[kind]) if not DATASETS[key].is_held
    ]


def require_training_libraries() -> None:
    """Raise a `ModelError` that says what to do, if the libraries that train are missing."""
    if not libraries.are_installed():
        raise ModelError(libraries.advice())
