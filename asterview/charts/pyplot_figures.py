"""Figures for Python's users, which pyplot shows and which follow the user's `rcParams`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import pyplot, rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asterview.charts.chart import LARGEST_ERROR_DRAWN, span_of
from asterview.charts.class_means import compare
from asterview.charts.figure_files import draw_chart
from asterview.charts.rotation import rotation_chart
from asterview.charts.spectrum import WAVELENGTH, likeliest
from asterview.classification.result import Result, verdict_in_words
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.workspace.rotation import Rotation

if TYPE_CHECKING:
    from asterview.workspace.population.family import FamilyStudy

_ROTATION_SCALE = (1.8, 1.4)  # Of the user's figure size, to give five panels room.


def plot_spectrum(spectrum: Spectrum, axes: Axes | None) -> Figure:
    """Draw a spectrum on its own scale, and return the figure."""
    axes = axes or _new_axes()
    _draw_points(axes, spectrum.wavelength, spectrum.reflectance, spectrum.error, spectrum.mask)
    axes.set_ylabel("Flux" if spectrum.flux_unit else "Reflectance")
    return _finished(axes, _name_of(spectrum))


def plot_result(result: Result, axes: Axes | None) -> Figure:
    """Draw a spectrum over the means of its likeliest classes, and return the figure."""
    axes = axes or _new_axes()
    shown = compare(result)
    grid = shown.grid
    for name in likeliest(result):
        mean, spread = shown.means[name]
        colour = result.model.taxonomy.colour_of(name)
        axes.plot(grid, mean, color=colour, label=f"{name} mean")
        # The underscore keeps a label out of the legend.
        label = f"_{name} spread"
        axes.fill_between(
            grid, mean - spread, mean + spread, color=colour, alpha=0.2, linewidth=0, label=label
        )
    wavelength = result.spectrum.wavelength
    ink = rcParams["text.color"]
    _draw_points(axes, wavelength, shown.values, shown.errors, result.seen.mask, ink)
    axes.set_ylabel("Normalised reflectance" if result.class_ else "Value (scaled)")
    return _finished(axes, f"{_name_of(result.spectrum)}: {verdict_in_words(result)}")


def plot_rotation(rotation: Rotation) -> Figure:
    """Draw the panels of the Rotation tab, and return the figure."""
    width, height = np.multiply(rcParams["figure.figsize"], _ROTATION_SCALE)
    figure = pyplot.figure(figsize=(width, height), layout="constrained")
    with rc_context({"text.parse_math": False}):  # Dollar signs in a name are no formula.
        draw_chart(figure, rotation_chart(rotation))
    return figure


def plot_families(studies: Sequence["FamilyStudy"]) -> Figure:
    """Draw the panels of the Families tab, and return the figure."""
    from asterview.charts.family_figure import PAGE_INCHES, draw_families

    figure = pyplot.figure(figsize=PAGE_INCHES, layout="constrained")
    with rc_context({"text.parse_math": False}):
        draw_families(figure, studies)
    return figure


def _new_axes() -> Axes:
    return pyplot.figure(layout="constrained").add_subplot()


def _name_of(spectrum: Spectrum) -> str:
    return str(spectrum.asteroid) or spectrum.short_source


def _draw_points(
    axes: Axes,
    wavelength: Floats,
    values: Floats,
    errors: Floats,
    mask: Bools,
    colour: str | None = None,
) -> None:
    used = ~mask
    (dots,) = axes.plot(wavelength[used], values[used], ".", color=colour, label="Spectrum")
    has_bar = used & (errors < LARGEST_ERROR_DRAWN * values)
    low = (values - errors)[has_bar]
    high = (values + errors)[has_bar]
    axes.vlines(wavelength[has_bar], low, high, dots.get_color(), alpha=0.3, label="_Errors")

    # A wild value that is masked must not set the scale.
    bottom, top = span_of(values[used], margin=0.5)
    hollow = mask & (values > bottom) & (values < top)
    if hollow.any():
        axes.plot(
            wavelength[hollow], values[hollow], "o", color="grey", fillstyle="none", label="Masked"
        )


def _finished(axes: Axes, title: str) -> Figure:
    axes.set_xlabel(WAVELENGTH)
    axes.set_title(title, parse_math=False)
    axes.legend()
    figure = axes.figure.figure  # That of a subfigure is the whole figure.
    assert isinstance(figure, Figure)
    return figure
