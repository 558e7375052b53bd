"""One family, or several side by side: the members, and what they have in common."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, cycle

import numpy as np

from asterview.charts.chart import INK, SERIES_COLOURS, Chart, Column, Marks, Panel, span_of
from asterview.charts.population import class_dots, dot_size
from asterview.charts.spectrum import WAVELENGTH
from asterview.classification.classifier import SURE
from asterview.workspace.population.family import FamilyStudy

# These are our choices. Sizes are in pixels.
_RING_SIZE = 8
_MOST_RINGS = 30  # More would hide the dots.
_UNSURE_OPACITY = 0.3
_HALF_A_BAR = 0.12  # Of a row.
_LEAST_SHARE_DRAWN = 0.02
_FEWEST_ROWS_OF_SHARES = 4
_RANGE_OF_SHARES = (-2, 112)  # Percent.
_ALBEDO_BINS = np.linspace(0, 0.6, 31)
_SPREAD_OPACITY = 0.18
_ROOM_FOR_THE_KEY = 0.18  # Of a panel's range.
_FAMILY_COLOURS = (INK, *SERIES_COLOURS[4:])  # The first of those are also the classes'.


def first_ids(studies: Sequence[FamilyStudy]) -> list[int]:
    """Return the id of each family's first member in `members_chart`. The others' follow it."""
    return list(accumulate((len(study.results) for study in studies[:-1]), initial=0))


def members_chart(studies: Sequence[FamilyStudy]) -> Chart:
    """Plot each family's members in e, i and H against a, coloured by their own classes.

    The elements are proper, unless no member has any. An unsure class is pale, and the least
    likely members have rings.
    """
    columns = [_members(*pair) for pair in zip(studies, first_ids(studies), strict=True)]
    return Chart(" and ".join(study.name for study in studies), columns)


def _members(study: FamilyStudy, first_id: int) -> Column:
    population = study.population
    is_proper = bool(np.isfinite(population.values["proper_a"]).any())
    across, e, i = ("proper_a", "proper_e", "proper_i") if is_proper else ("a", "e", "i")
    kind = "Proper " if is_proper else ""
    x = population.values[across]
    rows = np.arange(len(population))
    is_sure = population.values["own_probability"] >= SURE
    ringed = rows[: min(len(study.interlopers), _MOST_RINGS)]
    panels = []
    for up, label in ((e, f"{kind}e"), (i, f"{kind}i (°)"), ("H", "H (mag)")):
        y = population.values[up]
        marks = []
        for some, opacity in ((rows[~is_sure], _UNSURE_OPACITY), (rows[is_sure], 1)):
            for dots in class_dots(population, some, across, up, "own_class", dot_size(len(rows))):
                assert dots.ids is not None
                marks.append(replace(dots, ids=dots.ids + first_id, opacity=opacity))
        placed = ringed[np.isfinite(x[ringed] + y[ringed])]
        marks.append(Marks("rings", x[placed], y[placed], INK, _RING_SIZE))
        panels.append(Panel(label, marks, span_of(y)))
    key = {
        name: population.colour_of(name) for name in sorted(population.by_class(rows, "own_class"))
    }
    panels[0] = _with_key(panels[0], key)
    return Column(f"{study.name}: {kind.lower()}a (au)", span_of(x), panels)


def _with_key(panel: Panel, key: dict[str, str]) -> Panel:
    low, high = panel.y_range
    return replace(panel, key=key, y_range=(low, high + _ROOM_FOR_THE_KEY * (high - low)))


def traits_chart(studies: Sequence[FamilyStudy]) -> Chart:
    """Plot the families' mean spectra with their spreads, their albedos, and their shares."""
    coloured = list(zip(studies, cycle(_FAMILY_COLOURS)))
    return Chart("", [_spectra(coloured), _albedos(coloured), _shares(studies)])


def _spectra(coloured: list[tuple[FamilyStudy, str]]) -> Column:
    marks = []
    limits = []
    for study, colour in coloured:
        wavelength, mean, spread = study.mean_spectrum
        marks.append(Marks("band", wavelength, mean, colour, 1, _SPREAD_OPACITY, spread))
        marks.append(Marks("line", wavelength, mean, colour, size=2))
        limits += [mean - spread, mean + spread]
    key = {study.name: colour for study, colour in coloured}
    panel = _with_key(Panel("Mean reflectance", marks, span_of(*limits)), key)
    return Column(WAVELENGTH, span_of(*(one.x for one in marks)), [panel], width=5)


def _albedos(coloured: list[tuple[FamilyStudy, str]]) -> Column:
    marks = []
    for study, colour in coloured:
        if len(study.albedos):
            counts, edges = np.histogram(study.albedos.clip(max=_ALBEDO_BINS[-1]), _ALBEDO_BINS)
            steps = np.pad((100 * counts / len(study.albedos)).repeat(2), 1)
            marks.append(Marks("line", edges.repeat(2), steps, colour, size=1.5))
    caption = "" if marks else "no albedo is known"
    panel = Panel("Members (%)", marks, span_of(*(one.y for one in marks)), caption)
    return Column("Albedo", span_of(_ALBEDO_BINS), [panel], width=4)


def _shares(studies: Sequence[FamilyStudy]) -> Column:
    """A bar for each class of each family, one under the other, with its words above it."""
    marks = []
    depth = 0.0
    for study in studies:
        for name, share in study.shares.items():
            if share.value < _LEAST_SHARE_DRAWN:
                continue
            depth -= 1
            level = np.full(2, depth)
            colour = study.population.colour_of(name)
            bar = np.array([0, 100 * share.value])
            error = 100 * (share.value + share.error * np.array([-1, 1]))
            words = f"{study.name}: {name} {share}" if len(studies) > 1 else f"{name} {share}"
            marks.append(Marks("band", bar, level, colour, spread=np.full(2, _HALF_A_BAR)))
            marks.append(Marks("line", error.clip(0, 100), level, INK, 1.5))
            marks.append(Marks("text", np.zeros(1), level[:1] + 0.48, INK, 0.8, texts=[words]))
    bottom = min(depth, -_FEWEST_ROWS_OF_SHARES) - 0.4
    panel = Panel("", marks, (bottom, 0), y_ticks=False)
    return Column("Share (%)", _RANGE_OF_SHARES, [panel], width=4)
