"""One page on an asteroid: its class, the evidence, what is published, and what to cite."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import wrap

import numpy as np
from matplotlib.figure import SubFigure

from asterview.catalog.asteroid_record import AsteroidRecord, parameter_lines
from asterview.charts.chart import Chart, span_of
from asterview.charts.figure_files import draw_chart, figure_file, styled
from asterview.charts.fonts import fitted
from asterview.charts.paper_layouts import draw_subject
from asterview.charts.paper_traces import subjects_of
from asterview.charts.spectrum import WAVELENGTH, likeliest, spectrum_chart
from asterview.classification.asteroid.answer import AsteroidAnswer
from asterview.classification.explanation import explain
from asterview.classification.result import (
    HIGHEST_PROBABILITY_SHOWN,
    Result,
    set_in_words,
    verdict_in_words,
)
from asterview.spectra.history import history_in_words
from asterview.spectra.parameters import ANGLES
from asterview.wording import counted
from asterview.workspace.composition_tables import minerals_of
from asterview.workspace.paper.citations import TOPICS, credits_of, model_credits, table_credit
from asterview.workspace.paper.targets import Observation, Target
from asterview.workspace.rotation import Rotation

# These are our choice.
_A4_INCHES = 8.27, 11.69
_MOST_OBSERVATIONS_LISTED = 14
_MOST_NAMED_IN_THE_KEY = 8
_MOST_COMPOSITIONS = 6
_COLUMN_CHARACTERS = 62
_TITLE_CHARACTERS = 50
_NAME_CHARACTERS = 36
_LINE_CHARACTERS = 120
_USUAL_LINE_STEP = 0.025  # Of a column's height.
_POINTS_IN_THE_COLUMN = 400  # Its height, less the space between lines.
# As shares of the page's width.
_LEFT_EDGE = 0.07
_MIDDLE = 0.53

# The blanks inside a value: around its ± or =, and before its unit.
_BLANKS_IN_A_VALUE = re.compile(r"(?<=[±=]) | (?=[±=])|(?<=\d) (?=µm|%|h\b|au\b|km\b|mag\b|spectr)")
_NO_BREAK = "\u00a0"
_MINERAL_NAMES = {"olivine": "ol/(ol+px)", "fa": "Fa", "fs": "Fs", "wo": "Wo"}

Sections = dict[str, Sequence[str]]


def save_report(target: Target, rotation: Rotation, path: Path, row_id: int | None = None) -> None:
    """Write the report on an asteroid.

    `row_id` is that of the observation to measure. Without it, the widest is taken.
    """
    widest_first = sorted(target.observations, key=_range_of, reverse=True)
    chosen = [one for one in widest_first if one.entry.id == row_id]
    shown = (chosen or widest_first)[0]
    estimated = list(dict.fromkeys([shown, *widest_first]))[:_MOST_COMPOSITIONS]
    record = rotation.series.record

    left: Sections = {
        "Evidence, each piece by itself": list(_evidence_lines(target)),
        f"Measured on {_name_of(shown)}": list(_measured_lines(shown)),
        "Composition": _composition_lines(estimated),
    }
    if rotation.verdict:
        left[rotation.headline] = [rotation.evidence, *map(_as_a_note, rotation.caveats)]
    right: Sections = {
        "Family": ["; also ".join(record.families)] if record.families else [],
        "Published classes": [str(published) for published in record.classes],
        "Parameters": parameter_lines(record.parameters),
        "To cite": list(_citations(target, estimated, record)),
    }

    with figure_file(path, _A4_INCHES) as figure:
        head, plot, text = figure.subfigures(3, 1, False, height_ratios=[1.35, 4.4, 6.5])[:, 0]
        title = fitted(target.title, _TITLE_CHARACTERS)
        head.text(_LEFT_EDGE, 0.55, title, size=18, weight="bold")
        head.text(_LEFT_EDGE, 0.33, _answer_line(target), size=12)
        details = wrap(_answer_details(target.answer), _LINE_CHARACTERS, max_lines=2)
        head.text(_LEFT_EDGE, 0.26, "\n".join(details), size=8, va="top")
        _, between_margins, _ = plot.subfigures(1, 3, False, width_ratios=[1, 22, 1])[0]
        if len(target.drawn) > 1:
            _draw_all(between_margins, target)
        else:
            _draw_lone(between_margins, (target.drawn or [shown])[0].result)
        _write_columns(text, {_LEFT_EDGE: _lines_of(left), _MIDDLE: _lines_of(right)})


def _as_a_note(caveat: str) -> str:
    return f"Note: {caveat}."


def _range_of(observation: Observation) -> float:
    spectrum = observation.result.spectrum
    return float(np.ptp(spectrum.wavelength[~spectrum.mask])) if observation.can_be_drawn else 0


def _name_of(observation: Observation) -> str:
    return fitted(observation.name, _NAME_CHARACTERS)


def _chance(probability: float) -> str:
    return f"p = {min(probability, HIGHEST_PROBABILITY_SHOWN):.2f}"


def _draw_all(figure: SubFigure, target: Target) -> None:
    """Draw all the observations on one scale, over the mean of the asteroid's class."""
    (subject,), anchor = subjects_of([target], with_means=True, anchor=None)
    axes = figure.add_subplot(xlabel=WAVELENGTH, ylabel=f"Reflectance (1 at {anchor:g} µm)")
    with styled({"lines.markersize": 2.4}):
        points = draw_subject(axes, subject)
    names = [_name_of(observation) for observation in target.drawn]
    if len(names) > _MOST_NAMED_IN_THE_KEY:  # Their colours repeat.
        points, names = points[:1], [counted(len(names), "observation")]
    if subject.mean and target.class_mean:
        points, names = [*points, axes.lines[0]], [*names, f"{target.class_mean[0]} mean ± 1σ"]
    axes.legend(points, names, fontsize=7, frameon=False, markerscale=1.5, ncols=2)
    axes.set_ylim(span_of(np.array(subject.y_range), margin=0.15))
    axes.tick_params(direction="in", top=True, right=True)


def _draw_lone(figure: SubFigure, result: Result) -> None:
    """Draw one spectrum with its residuals, and the wavelengths that drove its class."""
    explanation = explain(result) if result.class_ else None
    draw_chart(figure, Chart("", spectrum_chart(result, likeliest(result), explanation).columns))


def _answer_line(target: Target) -> str:
    answer = target.answer
    if answer.probability is None:
        return "No class"
    words = (
        f"{answer.class_}, {_chance(answer.probability)}, in the {answer.taxonomy.name} taxonomy"
    )
    return words if answer.status == "ok" else f"{words} ({answer.status})"


def _answer_details(answer: AsteroidAnswer) -> str:
    sentences = []
    if answer.subclass:
        sentences.append(f"Subclass {answer.subclass}.")
    if answer.answer_set:
        sentences.append(f"90% set: {answer.answer_set.name}.")
    if answer.note:
        sentences.append(f"Note: {answer.note}.")
    if answer.class_:
        sentences.append(answer.taxonomy.main_class_of(answer.class_).meaning)
    return " ".join(sentences)


def _evidence_lines(target: Target) -> Iterator[str]:
    observations = target.observations
    for observation in observations[:_MOST_OBSERVATIONS_LISTED]:
        evidence = observation.evidence
        yield _name_of(observation) + str(evidence).removeprefix(evidence.title)
    if len(observations) > _MOST_OBSERVATIONS_LISTED:
        yield f"and {len(observations) - _MOST_OBSERVATIONS_LISTED} more"
    yield from map(str, target.answer.evidence[len(observations) :])


def _measured_lines(observation: Observation) -> Iterator[str]:
    result = observation.result
    yield from history_in_words(result.spectrum.history)
    if result.class_:
        subclass = f" Subclass {result.subclass}." if result.subclass else ""
        yield f"{result.model.taxonomy.name} class {verdict_in_words(result)}.{subclass}"
        yield f"90% set: {set_in_words(result)}"
    if result.demeo_place:
        yield f"Bus-DeMeo's {result.demeo_place}"
    yield from observation.measurements.in_words()


def _composition_lines(observations: Sequence[Observation]) -> list[str]:
    """Return what each observation that allows one says, or else why the first does not."""
    lines = []
    for observation in observations:
        found = observation.composition
        if found.status == "refused":
            continue
        words = found.remarks[0] if found.probability is None else found.meteorite
        if found.probability is not None:
            words += f", {_chance(found.probability)}"
            words += " (uncertain)" if found.status == "uncertain" else ""
            if found.subgroup:
                chance = _chance(found.subgroup_probabilities[found.subgroup])
                words += f"; type {found.subgroup}, {chance}"
        for name, value in minerals_of(found).items():
            if value:
                words += "; " + f"{_MINERAL_NAMES[name]} {value}".replace(" ", _NO_BREAK)
        lines.append(f"{_name_of(observation)}: {words}")
    return lines or [f"None: {observations[0].composition.note}"]


def _citations(
    target: Target, estimated: Sequence[Observation], record: AsteroidRecord
) -> Iterator[str]:
    results = [one.result for one in target.observations]
    results += [one.evidence.result for one in target.observations if one.evidence.result]
    credits = [credit for result in results for credit in model_credits(result.model)]
    credits += credits_of([target], [observation.composition for observation in estimated])
    for key, fact in record.parameters.items():
        if key not in ANGLES:
            credits.append(table_credit(fact.source))
    for topic in TOPICS:
        words = dict.fromkeys(credit.words for credit in credits if credit.topic == topic)
        if words:
            yield f"{topic}: {'; '.join(words)}"
    models = dict.fromkeys(f"{result.model.name} {result.model.version}" for result in results)
    yield f"Models: {', '.join(models)}"


def _lines_of(sections: Sections) -> list[tuple[str, str]]:
    """Return a column's lines, each with the weight of its font."""
    lines: list[tuple[str, str]] = []
    for title, paragraphs in sections.items():
        if paragraphs:
            lines += [(line, "bold") for line in wrap(title, _COLUMN_CHARACTERS - 10)]
            for paragraph in paragraphs:
                wrapped = wrap(
                    _BLANKS_IN_A_VALUE.sub(_NO_BREAK, paragraph),
                    _COLUMN_CHARACTERS,
                    subsequent_indent="   ",
                    break_on_hyphens=False,  # Or a date would be cut.
                    max_lines=12,
                )
                lines += [(line, "normal") for line in wrapped]
            lines.append(("", "normal"))
    return lines


def _write_columns(figure: SubFigure, columns: dict[float, list[tuple[str, str]]]) -> None:
    """Write the lines of each column from its left edge, all in one size."""
    step = min(_USUAL_LINE_STEP, 0.92 / max(map(len, columns.values())))
    size = min(7.5, _POINTS_IN_THE_COLUMN * step)
    for x, lines in columns.items():
        for row, (line, weight) in enumerate(lines):
            figure.text(x, 0.96 - row * step, line, size=size, weight=weight)
