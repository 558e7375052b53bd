"""The job that readies a new window for its first spectrum, while the user is still looking."""

from functools import cache
from importlib import import_module

from asterview import folders
from asterview.charts.chart import Chart
from asterview.charts.spectrum import likeliest, spectrum_chart
from asterview.classification.classifier import classify_spectra
from asterview.classification.explanation import explain
from asterview.classification.model import load_model
from asterview.classification.model_choice import load_models_in_use, suitable_kind
from asterview.classification.model_kinds import VARIANTS
from asterview.readers import read_inputs
from asterview.workspace.result_measurements import measure

_EXAMPLE = folders.EXAMPLES / "simulated_visible_S.txt"
# What the other tabs need. These have no Qt in them, which only the window's thread may load.
_MODULES = (
    "asterview.charts.composition",
    "asterview.charts.family",
    "asterview.charts.rotation",
    "asterview.workspace.composition_tables",
    "asterview.workspace.compositions",
    "asterview.workspace.consent",
    "asterview.workspace.population.exports",
)


def warm_up() -> Chart:
    """Load the models and the code that the first spectrum needs, and return a typical chart."""
    load_models_in_use()
    return _rehearse()


def warm_up_tabs() -> None:
    """Load the code and the model that the other tabs need."""
    from asterview.analysis.composition.model import shipped_model

    for name in _MODULES:
        import_module(name)
    shipped_model()


def warm_up_answers() -> Chart:
    """Load the models and the code that an asteroid's answer needs, and return a typical chart."""
    from asterview.analysis.overlay import Curve, on_one_scale
    from asterview.charts.overlay import overlay_chart
    from asterview.classification.asteroid.weighing import USUAL_TAXONOMY

    import_module("asterview.workspace.asteroid_answers")
    for kind, (_, taxonomy) in VARIANTS.items():
        if taxonomy == USUAL_TAXONOMY:
            load_model(kind).check()
    (spectrum,) = read_inputs([_EXAMPLE]).spectra
    return overlay_chart("", on_one_scale([Curve.of(spectrum)]), [""])


@cache
def _rehearse() -> Chart:
    """Take an example as far as its chart, since numpy and others load parts on first use."""
    (spectrum,) = read_inputs([_EXAMPLE]).spectra
    (result,) = classify_spectra([spectrum], suitable_kind(spectrum), use_parameters=False)
    measure(result)
    return spectrum_chart(result, likeliest(result), explain(result))
