"""Whether what a GPU trained agrees with its export, with the CPU, and with a plain loop."""

from collections.abc import Sequence
from copy import deepcopy
from math import sqrt

import numpy as np
import torch

from asterview.classification.card import Trial
from asterview.spectra.spectrum import Floats
from asterview.training.examples import Inputs
from asterview.training.gpu_check.outcome import Outcome
from asterview.training.network_fit import Fitted, Networks

# Rounding to 32 bits moves a probability by about 1e-6 between torch and onnxruntime on a CPU.
_MOST_ROUNDING = 1e-4
# A GPU draws other random numbers, so its model is like one from another seed. On a CPU, one pair
# of seeds lay up to 1.2 times as far apart as another, after 10 to 30 epochs on real spectra.
_MOST_TIMES_AS_FAR = 2
# McNemar's test takes the spectra as independent, but a seed also moves a whole class's boundary.
# So a share of the spectra, which is our own choice, is allowed beyond its standard deviations.
_MOST_SIGMAS = 3
_SHARE_FOR_THE_SEED = 0.01


def export_agreement(
    members: Sequence[Fitted], inputs: Inputs, exported: Floats, device: str
) -> Outcome:
    """Compare networks, run on a device, with what their exported files gave for the same inputs.

    `exported` is members by spectra by classes. A forest never runs on a GPU, and is passed over.
    """
    # TF32 keeps 10 bits of each factor. It is off in torch, but NVIDIA's containers turn it on.
    torch.set_float32_matmul_precision("highest")
    differences = []
    first = 0
    for member in members:
        own = exported[first : first + len(member.names)]
        first += len(member.names)
        if isinstance(member, Networks):
            with torch.no_grad():
                direct = deepcopy(member).to(device)(torch.tensor(inputs, device=device))
            differences.append(np.abs(direct.cpu().numpy().swapaxes(0, 1) - own).max())
    largest = float(np.max(differences))
    return Outcome.judged(
        largest <= _MOST_ROUNDING,
        f"probabilities differ by up to {largest:.1e} on {len(inputs):,} spectra "
        f"(limit {_MOST_ROUNDING:.0e})",
    )


def cpu_agreement(exported: Floats, first_seed: Floats, second_seed: Floats) -> Outcome:
    """Compare an exported model with two from the CPU. Each is members by spectra by classes."""
    tried, first, second = (one.mean(axis=0) for one in (exported, first_seed, second_seed))
    apart = (_distance(tried, first) + _distance(tried, second)) / 2
    usual = _distance(first, second)
    limit = _MOST_TIMES_AS_FAR * usual
    same_class = np.mean(tried.argmax(axis=1) == first.argmax(axis=1))
    return Outcome.judged(
        apart <= limit,
        f"{apart:.2%} from two CPU models, which are {usual:.2%} apart (limit {limit:.2%}); "
        f"the same class for {same_class:.1%}",
    )


def fold_agreement(together: Trial, one_by_one: Trial) -> Outcome:
    """Compare one test's outcome from folds that trained together with that from a plain loop."""
    truth = np.array(together.truth)
    gains = np.equal(together.predicted, truth).astype(int) - np.equal(one_by_one.predicted, truth)
    most_lost = _MOST_SIGMAS * sqrt(np.count_nonzero(gains)) + _SHARE_FOR_THE_SEED * len(truth)
    return Outcome.judged(
        -gains.sum() <= most_lost,
        f"{together.score.accuracy:.1%} right with the folds together, "
        f"{one_by_one.score.accuracy:.1%} one by one, of {len(truth):,} spectra "
        f"(limit {100 * most_lost / len(truth):.1f} points lower)",
    )


def _distance(first: Floats, second: Floats) -> float:
    """The total variation distance: the probability that lies in other classes, on average."""
    return float(np.abs(first - second).sum(axis=1).mean() / 2)
