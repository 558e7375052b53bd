"""A model folder, loaded and run. No code in it is ever executed."""

import re
import zlib
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from asterview import folders
from asterview.classification import ensemble, priors
from asterview.classification.card import Template, Trial
from asterview.classification.card_file import CARD_FILE, read_card
from asterview.classification.model_kinds import TAXONOMIES_BY_INPUT, VARIANTS
from asterview.classification.taxonomy import GROUPS
from asterview.errors import ModelError
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats

_SPECTRA_IN_A_BATCH = 2048  # Our choice: it bounds the memory that a graph takes.
_ONLY_FATAL_MESSAGES = 4  # One of onnxruntime's levels of logging.
_OUTSIDE_DATA = b"location"
"""The key by which an ONNX tensor names a file to read its values from."""
_FOREST = b"TreeEnsemble"
"""How the names of ONNX's operators for forests begin."""
_opening_graphs = Lock()


class Model:
    """A trained classifier: a folder with its description, or card, and its members as ONNX files.

    The members are the networks or forests whose probabilities are combined. To use a model, pass
    its `name` to `classify`.

    Attributes
    ----------
    folder, name
        Where it lies, and that folder's name.
    card
        Everything about the model except its members' weights.
    taxonomy, output_taxonomy
        The taxonomy of its results, and that of its members' outputs. They differ only for the
        model that `in_groups` gives.
    classes
        The main classes that it can give, in alphabetical order.
    accepts, limits
        Which spectra it accepts, and how odd a spectrum must be to be unusual or refused.
    wavelengths
        The channels of its grid, in micron.

    Examples
    --------
    >>> model = asterview.models()[1]
    >>> model.name, model.folder.name, model.taxonomy.name, model.has_subclasses
    ('visible', 'visible', 'Bus', True)
    >>> "V" in model.classes, "4" in model.trained_on, model.files[0], model.version
    (True, True, 'card.json', 'm...')
    >>> model.in_groups.classes, model.in_groups.output_taxonomy.name
    (('A', 'C', 'D', 'S', 'V', 'X'), 'Bus')
    >>> model.headline_trial in model.card.trials
    True
    >>> specification = model.card.specification
    >>> (model.accepts, model.limits) == (specification.accepts, specification.limits)
    True

    `classify` runs a model in these steps, and screens the spectra first.

    >>> model.check()
    >>> on_grid = model.card.grid.resample(asterview.read(asterview.example("visible_V")))
    >>> on_grid.values.shape == (1, len(model.wavelengths))
    True
    >>> members = model.run_members(on_grid, np.empty((1, 0)))
    >>> model.classes[model.sum_to_classes(model.combine(members)).argmax()]
    'V'
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self.card = read_card(folder)
        self.output_taxonomy = self.card.full_taxonomies()[0]
        self.taxonomy = self.output_taxonomy
        self._main_names = self.taxonomy.main_names(self.card.outputs)
        self.classes = self.taxonomy.with_stand_ins(self._main_names)
        self.accepts = self.card.specification.accepts
        self.limits = self.card.specification.limits
        self.wavelengths = np.array(self.card.grid.wavelengths)
        self._output_membership = self.taxonomy.membership(self.card.outputs)
        self._membership = self._output_membership

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle or a copy refers to the model, and holds neither its card nor its sessions.
        return _same_model, (self.folder, self.version, self.taxonomy is not self.output_taxonomy)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.card.title}>"

    @cached_property
    def version(self) -> str:
        """A checksum that changes with any of the model's files, and not with its name."""
        content = b"".join((self.folder / file).read_bytes() for file in sorted(self.files))
        return f"m{zlib.crc32(content):08x}"

    @cached_property
    def in_groups(self) -> "Model":
        """The same model, with its probabilities summed over each of Ge's groups."""
        if self.taxonomy is GROUPS:
            return self
        groups = [self.taxonomy.group_of(name) for name in self.card.outputs]
        summed = object.__new__(Model)
        vars(summed).update(vars(self))
        summed.taxonomy = GROUPS
        summed._main_names = summed.classes = GROUPS.main_names(groups)
        summed._membership = GROUPS.membership(groups)
        templates = {}
        for group in summed.classes:
            names = [name for name in self._main_names if self.taxonomy.group_of(name) == group]
            templates[group] = _pooled([self.card.templates[name] for name in names])
        # Its tests were of the finer classes, and say nothing exact of the groups.
        summed.card = self.card.model_copy(update={"templates": templates, "trials": []})
        return summed

    @property
    def files(self) -> list[str]:
        """The names of the card's file and of the members' files."""
        return [CARD_FILE, *dict.fromkeys(member.file for member in self.card.members)]

    @cached_property
    def trained_on(self) -> frozenset[str]:
        """The keys of the asteroids that it learned from."""
        return frozenset(self.card.trained_on)

    @property
    def has_subclasses(self) -> bool:
        """Whether its answers are finer than the main classes."""
        is_summed = self.taxonomy is not self.output_taxonomy
        return not is_summed and not set(self.card.outputs) <= set(self.classes)

    @property
    def headline_trial(self) -> Trial | None:
        """Its cross-validation on its main survey, by main class, or None if it has had none."""
        return self.card.trial(self.card.specification.headline_trial)

    def run_members(self, spectra: Resampled, parameters: Floats) -> Floats:
        """Return each member's probabilities, as members by spectra by outputs.

        Parameters
        ----------
        spectra
            On the model's grid.
        parameters
            Spectra by the card's parameters, with NaN where one is unknown. The members of a model
            with priors are not given them.
        """
        if self.card.priors:
            parameters = parameters[:, :0]
        inputs = ensemble.model_inputs(spectra, parameters)
        outputs = np.empty((len(self.card.members), len(inputs), len(self.card.outputs)))
        self.check()
        for start in range(0, len(inputs), _SPECTRA_IN_A_BATCH):
            rows = slice(start, start + _SPECTRA_IN_A_BATCH)
            feed = {"inputs": inputs[rows]}
            answers = [session.run(["probabilities"], feed)[0] for session in self._sessions]
            outputs[:, rows] = np.concatenate(answers, axis=1).swapaxes(0, 1)
        return outputs

    def combine(self, members: Floats) -> Floats:
        """Return the calibrated probability of each output, from what `run_members` gave."""
        weights = [member.weight for member in self.card.members]
        combined = ensemble.combine(members, weights, self.card.combine)
        return ensemble.calibrate_subclasses(
            ensemble.calibrate(combined, self.card.temperature),
            self._output_membership,
            self.card.subclass_temperature,
        )

    def factors(self, parameters: Floats) -> priors.Factors:
        """Return what albedos and orbits say of each output. Without priors, all factors are 1.

        Parameters
        ----------
        parameters
            Asteroids by the card's parameters, with NaN where one is unknown.

        Examples
        --------
        >>> gaia = asterview.models()[0]
        >>> bright_in_the_outer_belt = np.array([[0.3, 3.15, 0.15, 1.5]])
        >>> albedo, orbit = gaia.factors(bright_in_the_outer_belt)
        >>> column = gaia.card.outputs.index("C")
        >>> bool(albedo[0, column] < 1 < orbit[0, column])
        True
        """
        card = self.card
        if card.priors is None:
            return priors.Factors.neutral(len(parameters), len(card.outputs))
        groups = [self.output_taxonomy.group_of(name) for name in card.outputs]
        return priors.factors_of(card.priors, parameters, card.parameters, card.outputs, groups)

    def sum_to_classes(self, outputs: Floats, has_albedo: ArrayLike = False) -> Floats:
        """Return the probabilities of `classes`, from those of the outputs along the last axis.

        `has_albedo` is for each row or for all. Without one, E, M and P are summed as X.
        """
        summed = outputs @ self._membership
        if not self.taxonomy.without_albedo:
            return summed
        return self.taxonomy.merged(summed, self._main_names, has_albedo)

    def check(self) -> None:
        """Load and try the members. Raise `ModelError` if one is damaged."""
        with _opening_graphs:  # Or each of several threads would open them.
            _ = self._sessions

    @cached_property
    def _sessions(self) -> list[Any]:
        sessions = []
        for file, members in groupby(self.card.members, lambda member: member.file):
            sessions.append(self._open_graph(file, member_count=len(list(members))))
        _ = self.version  # While the files are sure to be these.
        return sessions

    def _open_graph(self, file: str, member_count: int) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL_MESSAGES
        # Idle pools would otherwise spin, and take the cores from the member that is running.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        width = 2 * len(self.wavelengths)
        if not self.card.priors:
            width += len(self.card.parameters)
        probe = {"inputs": np.ones((1, width), np.float32)}
        try:
            graph = (self.folder / file).read_bytes()
            if _OUTSIDE_DATA in graph:
                raise ModelError(f"model {self.name}: {file} refers to other files")
            # Bands come in chunks that have a thread each. Sharing out a network's many small
            # steps as well takes half as much processor time again.
            if self.accepts.instrument != "ground" and _FOREST not in graph:
                options.intra_op_num_threads = 1
            session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            (answer,) = session.run(["probabilities"], probe)
        except ModelError:
            raise
        except Exception as error:  # onnxruntime's errors share no base class.
            raise ModelError(f"model {self.name}: {file} is missing or damaged") from error
        if answer.shape != (1, member_count, len(self.card.outputs)):
            raise ModelError(f"model {self.name}: {file} does not fit its card")
        return session


def _pooled(templates: list[Template]) -> Template:
    """Return the mean and spread of several classes' spectra together."""
    counts = [max(template.count, 1) for template in templates]
    means = np.array([template.mean for template in templates])
    spreads = np.array([template.spread for template in templates])
    mean = np.average(means, axis=0, weights=counts)
    variance = np.average(spreads**2 + (means - mean) ** 2, axis=0, weights=counts)
    return Template(mean=mean.tolist(), spread=np.sqrt(variance).tolist(), count=sum(counts))


def _same_model(folder: Path, version: str, in_groups: bool) -> Model:
    """Load the model that a pickle refers to: from its folder, or else by its name."""
    card = folder / CARD_FILE
    model = _load(folder, card.stat().st_mtime_ns) if card.exists() else load_model(folder.name)
    if model.version != version:
        raise ModelError(f"model {model.name} has changed since this was pickled: classify again")
    return model.in_groups if in_groups else model


def model_folders() -> dict[str, Path]:
    """Return every model's folder by name. A user's model can never hide a shipped one."""
    found = _shipped_folders()
    for name, folder in _model_folders_in(folders.user_models()).items():
        found.setdefault(name, folder)
    return found


def model_folder(name: str) -> Path:
    """Return the folder of a model, or raise a `ModelError` that lists the models there are."""
    known = model_folders()
    if name not in known:
        raise ModelError(f"there is no model called {name!r}; there are: {', '.join(known)}")
    return known[name]


def shipped_names() -> list[str]:
    """Return the names of the models that come with AsterView. Each is named after its kind."""
    return list(_shipped_folders())


def load_model(name: str) -> Model:
    """Return the model of this name. It is read again only when its card has changed.

    Raises
    ------
    ModelError
        If there is none, or its card cannot be used.
    """
    folder = model_folder(name)
    return _load(folder, (folder / CARD_FILE).stat().st_mtime_ns)


def new_model_folder(name: str, root: Path | None = None) -> Path:
    """Return where a new model may be written, in `root` or among the user's models.

    Raises
    ------
    ModelError
        If the name is taken, or unfit for a folder.
    """
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ModelError(f"{name!r} cannot name a model: use letters, digits, '-', '_' and '.'")
    if folders.is_reserved_name(name):
        raise ModelError(f"{name!r} cannot name a model, because Windows has no such folder")
    folder = (root or folders.user_models()) / name
    is_listed = root is None and name.lower() in map(str.lower, model_folders())
    if is_listed or folder.exists():
        raise ModelError(f"there is already a model called {name!r}: choose another name")
    return folder


def _shipped_folders() -> dict[str, Path]:
    """Return each input's usual model, and then those for the other taxonomies."""
    found = _model_folders_in(folders.SHIPPED_MODELS)
    in_order = [kind for kind in (*TAXONOMIES_BY_INPUT, *VARIANTS) if kind in found]
    return {kind: found[kind] for kind in (*in_order, *found)}


def _model_folders_in(root: Path) -> dict[str, Path]:
    return {card.parent.name: card.parent for card in sorted(root.glob(f"[!.]*/{CARD_FILE}"))}


@lru_cache(maxsize=32)
def _load(folder: Path, modified: int) -> Model:
    """Read a model. `modified` is there only as part of the cache's key."""
    return Model(folder)
