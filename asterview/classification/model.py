"""A model folder, loaded and run. No code in it is ever executed."""

import json
import re
import zlib
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, get_args

import numpy as np
from pydantic import ValidationError

from asterview import folders
from asterview.classification import ensemble
from asterview.classification.card import FORMAT, Card, Kind, Trial
from asterview.errors import ModelError
from asterview.settings import load_settings
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats, Spectrum

CARD_FILE = "card.json"
_BATCH = 2048
_OUTSIDE_DATA = b"location"
"""The key by which an ONNX tensor names a file to read its values from."""


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self.card = _read_card(folder)
        self.classes = ensemble.letters_of(self.card.outputs)
        self.wavelengths = np.array(self.card.grid.wavelengths)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.card.title}>"

    @cached_property
    def version(self) -> str:
        """It changes with any of the model's files, and not with its name."""
        content = b"".join((self.folder / file).read_bytes() for file in sorted(self.files))
        return f"m{zlib.crc32(content):08x}"

    @property
    def files(self) -> list[str]:
        return [CARD_FILE, *dict.fromkeys(member.file for member in self.card.members)]

    @cached_property
    def trained_on(self) -> frozenset[str]:
        return frozenset(self.card.trained_on)

    @property
    def headline_trial(self) -> Trial | None:
        """The test on the model's main survey, by main letter."""
        return next((t for t in self.card.trials if t.key in ("gaia", "smass2", "demeo")), None)

    def run_members(self, spectra: Resampled, parameters: Floats) -> Floats:
        """Members by spectra by outputs. `parameters` are the card's, in its order."""
        inputs = ensemble.model_inputs(spectra, parameters)
        outputs = np.empty((len(self.card.members), len(inputs), len(self.card.outputs)))
        for start in range(0, len(inputs), _BATCH):
            rows = slice(start, start + _BATCH)
            feed = {"inputs": inputs[rows]}
            answers = [session.run(["probabilities"], feed)[0] for session in self._sessions]
            outputs[:, rows] = np.concatenate(answers, axis=1).swapaxes(0, 1)
        return outputs

    def combine(self, members: Floats) -> Floats:
        """The calibrated probability of each output."""
        weights = [member.weight for member in self.card.members]
        combined = ensemble.combine(members, weights, self.card.combine)
        return ensemble.calibrate(combined, self.card.temperature)

    def check(self) -> None:
        """Load and try the members. Raises `ModelError` if one is damaged."""
        _ = self._sessions

    @cached_property
    def _sessions(self) -> list[Any]:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Idle pools would otherwise spin, and take the cores from the member that is running.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        width = 2 * len(self.wavelengths) + len(self.card.parameters)
        sessions = []
        for file, members in groupby(self.card.members, lambda member: member.file):
            try:
                graph = (self.folder / file).read_bytes()
                if _OUTSIDE_DATA in graph:
                    raise ModelError(f"model {self.name}: {file} refers to other files")
                session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
                probe = session.run(["probabilities"], {"inputs": np.ones((1, width), np.float32)})
            except ModelError:
                raise
            except Exception as error:  # onnxruntime's errors share no base class.
                raise ModelError(f"model {self.name}: {file} is missing or damaged") from error
            if probe[0].shape != (1, len(list(members)), len(self.card.outputs)):
                raise ModelError(f"model {self.name}: {file} does not fit its card")
            sessions.append(session)
        _ = self.version  # While the files are sure to be these.
        return sessions


def model_folders() -> dict[str, Path]:
    """Every model by name. A user's model can never hide a shipped one."""
    found: dict[str, Path] = {}
    for root in (folders.SHIPPED_MODELS, folders.user_models()):
        for card in sorted(root.glob(f"[!.]*/{CARD_FILE}")):
            found.setdefault(card.parent.name, card.parent)
    return found


def load_model(name: str) -> Model:
    known = model_folders()
    if name not in known:
        raise ModelError(f"there is no model called {name!r}; there are: {', '.join(known)}")
    return _load(known[name], (known[name] / CARD_FILE).stat().st_mtime_ns)


def warm_up() -> None:
    """Load the models in use ahead of the first spectrum."""
    for name in models_in_use().values():
        load_model(name).check()


def suitable_kind(spectrum: Spectrum) -> Kind:
    """The kind of model for a spectrum's instrument and range."""
    if spectrum.instrument == "gaia":
        return "gaia"
    used = spectrum.wavelength[~spectrum.mask]
    # Half of the 2 micron band's rise, or too little of the visible for that model.
    infrared = len(used) and (used[-1] >= 1.5 or (used[0] >= 0.7 and used[-1] >= 1.1))
    return "visnir" if infrared else "visible"


def models_in_use() -> dict[Kind, str]:
    """The one that each kind of spectrum gets. The shipped models are named after their kinds."""
    chosen = load_settings().models
    return {kind: chosen.get(kind, kind) for kind in get_args(Kind)}


def new_model_folder(name: str, root: Path | None = None) -> Path:
    """Where a new model may be written without replacing another."""
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ModelError(f"{name!r} cannot name a model: use letters, digits, '-', '_' and '.'")
    folder = (root or folders.user_models()) / name
    if folder.exists() or (root is None and name.lower() in map(str.lower, model_folders())):
        raise ModelError(f"there is already a model called {name!r}: choose another name")
    return folder


@lru_cache(maxsize=16)
def _load(folder: Path, modified: int) -> Model:
    return Model(folder)


def _read_card(folder: Path) -> Card:
    try:
        stored = json.loads((folder / CARD_FILE).read_bytes())
        if stored["format"] > FORMAT:
            raise ModelError(f"model {folder.name} needs a newer version of AsterView")
        return Card.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([*map(str, first["loc"]), first["msg"].lower()])
        raise ModelError(f"model {folder.name}: its card is damaged ({cause})") from error
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise ModelError(f"model {folder.name}: its card cannot be read") from error
