"""Why a model gave its answer, and how far such an answer can be trusted."""

from dataclasses import dataclass

import numpy as np

from asterview.classification.card import Trial
from asterview.classification.ensemble import sum_to_letters
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats

_RANGES = 16
_NEIGHBOURS = 150
_FEWEST_OF_A_CLASS = 10
_FAINT_GAIA = 40  # S/N below which too few labelled asteroids are real.
_NOISY_GROUND = 90


@dataclass(frozen=True)
class TrackRecord:
    """How the model did, in cross-validation, on spectra like this one."""

    trial: str
    accuracy: float
    count: int
    signal_to_noise: tuple[float, float]
    class_accuracy: float | None
    class_count: int


@dataclass(frozen=True)
class Explanation:
    """Support is the log-odds of the class that are lost when a range or parameter is hidden."""

    range_edges: Floats
    range_support: Floats
    parameter_support: dict[str, float]
    track_record: TrackRecord | None
    in_training_set: bool | None


def explain(result: Result) -> Explanation:
    if result.status == "refused":
        raise AsterViewError(f"a refused spectrum has no class to explain: {result.remarks[0]}")
    model, asteroid = result.model, result.spectrum.asteroid
    spectrum = model.card.grid.resample([result.spectrum])
    at = model.wavelengths
    ranges = np.array_split(np.arange(len(at)), _RANGES)
    used = list(result.parameters)

    # The first row hides nothing; each later one hides a range or a parameter.
    rows = 1 + len(ranges) + len(used)
    errors = np.repeat(spectrum.errors, rows, axis=0)
    parameters = np.tile(result.parameter_values, (rows, 1))
    for row, channels in enumerate(ranges, 1):
        errors[row, channels] = np.nan
    for row, key in enumerate(used, 1 + len(ranges)):
        parameters[row, model.card.parameters.index(key)] = np.nan
    variants = Resampled(np.repeat(spectrum.values, rows, axis=0), errors)
    letters = sum_to_letters(
        model.combine(model.run_members(variants, parameters)), model.card.outputs
    )
    chance = letters[:, model.classes.index(result.class_)].clip(1e-6, 1 - 1e-6)
    odds = np.log(chance / (1 - chance))
    support = odds[0] - odds[1:]

    half_step = np.gradient(at) / 2
    edges = [*(at[r[0]] - half_step[r[0]] for r in ranges), at[-1] + half_step[-1]]
    # A name alone cannot be matched with the numbers that the card lists.
    known = asteroid.number is not None or asteroid.key in model.trained_on
    return Explanation(
        np.array(edges),
        support[: len(ranges)],
        dict(zip(used, support[len(ranges) :].tolist(), strict=True)),
        _track_record(result, at[spectrum.covered[0]]),
        asteroid.key in model.trained_on if known else None,
    )


def _track_record(result: Result, covered: Floats) -> TrackRecord | None:
    trial = _likest_trial(result, covered)
    if trial is None:
        return None
    noise = np.array(trial.signal_to_noise)
    right = np.array(trial.truth) == np.array(trial.predicted)
    by_likeness = np.argsort(np.abs(np.log((noise + 1) / (result.signal_to_noise + 1))))
    near = by_likeness[: max(_NEIGHBOURS, len(noise) // 3)]
    same_class = near[np.array(trial.predicted)[near] == result.class_]
    return TrackRecord(
        trial.title,
        float(right[near].mean()),
        len(near),
        (float(noise[near].min()), float(noise[near].max())),
        float(right[same_class].mean()) if len(same_class) >= _FEWEST_OF_A_CLASS else None,
        len(same_class),
    )


def _likest_trial(result: Result, covered: Floats) -> Trial | None:
    card = result.model.card
    if card.kind == "gaia":
        key = "faint" if result.signal_to_noise < _FAINT_GAIA else "gaia"
        key += "+parameters" if result.parameters else ""
    elif card.kind == "visnir":
        noisy = result.signal_to_noise < 2 * _NOISY_GROUND
        key = "neo" if noisy else "infrared" if covered[0] > 0.7 else "demeo"
    elif result.signal_to_noise < _NOISY_GROUND:
        key = "noisy"
    else:
        key = "s3os2" if covered[0] > 0.48 else "short-all" if covered[-1] < 0.87 else "smass2"
    return next((trial for trial in card.trials if trial.key == key), None)
