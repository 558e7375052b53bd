"""One page on an asteroid: its class, the evidence, what is published, and what to cite."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten, wrap

from matplotlib.figure import SubFigure

from asterview import __version__
from asterview.catalog.datasets import DATASETS, OTHER_GAIA
from asterview.charts.figure_files import draw_chart, figure_file
from asterview.charts.spectrum import likeliest, spectrum_chart
from asterview.classification.explanation import explain
from asterview.classification.result import Result
from asterview.spectra.parameters import ANGLES, PARAMETERS
from asterview.spectra.times import format_time
from asterview.workspace.result_measurements import measure
from asterview.workspace.rotation import Rotation

_A4_INCHES = 8.27, 11.69
_MOST_SPECTRA_LISTED = 5
_COLUMN_CHARACTERS = 62

Sections = dict[str, Sequence[str]]


def save_report(rotation: Rotation, shown: Result, path: Path) -> None:
    """`shown` is the spectrum that is plotted and measured."""
    series, asteroid = rotation.series, rotation.series.asteroid
    facts = {k: fact for k, fact in series.record.parameters.items() if k not in ANGLES}
    listed = [_one_line(result) for result in series.results[:_MOST_SPECTRA_LISTED]]
    if more := len(series.results) - len(listed):
        listed.append(f"and {more} more")
    left: Sections = {
        "Spectra": listed,
        f"Measured on {shown.spectrum.short_source}": measure(shown).in_words(),
        rotation.headline: [rotation.evidence, *rotation.caveats] if rotation.verdict else [],
    }
    right: Sections = {
        "Published classes": [
            f"{x.class_} ({x.taxonomy}; {x.reference})" for x in series.record.classes
        ],
        "Parameters": [
            PARAMETERS[k].in_words(fact.value, fact.origin) for k, fact in facts.items()
        ],
        "To cite": list(_citations(series.results, {fact.source for fact in facts.values()})),
    }
    with figure_file(path, _A4_INCHES) as figure:
        head, plot, text = figure.subfigures(3, 1, False, height_ratios=[1, 5, 6.2])[:, 0]
        name = shorten(str(asteroid) or shown.spectrum.short_source, 50)
        head.text(0.07, 0.5, name, size=18, weight="bold")
        head.text(0.07, 0.2, series.combined.in_words() if series.combined else "No class", size=12)
        chart = spectrum_chart(shown, likeliest(shown), explain(shown) if shown.class_ else None)
        draw_chart(plot.subfigures(1, 3, width_ratios=[1, 22, 1])[1], chart)
        _write_column(text, 0.07, left)
        _write_column(text, 0.53, right)


def _one_line(result: Result) -> str:
    spectrum = result.spectrum
    verdict = (
        f"{result.class_} {min(result.probability, 0.99):.2f}" if result.probability else "refused"
    )
    return f"{verdict}: {spectrum.short_source} {format_time(spectrum.time)[:16]}"


def _citations(results: Sequence[Result], sources: set[str]) -> Iterator[str]:
    models = {result.model.name: result.model for result in results}
    versions = ", ".join(f"{name} {model.version}" for name, model in models.items())
    yield f"AsterView {__version__}; models {versions}"
    cards = [model.card for model in models.values()]
    yield "Methods: " + "; ".join(sorted({card.specification.method for card in cards}))
    yield "Classes: " + "; ".join(sorted({model.taxonomy.citation for model in models.values()}))
    sources = sources | {result.spectrum.source.partition(": ")[0] for result in results}
    if any(result.spectrum.other_release for result in results):
        sources.add(OTHER_GAIA.title)
    if credits := dict.fromkeys(d.credit for d in DATASETS.values() if d.title in sources):
        yield "Data: " + "; ".join(credits)


def _write_column(figure: SubFigure, x: float, sections: Sections) -> None:
    lines: list[tuple[str, str]] = []
    for title, paragraphs in sections.items():
        if paragraphs:
            lines += [(line, "bold") for line in wrap(title, _COLUMN_CHARACTERS - 10)]
            for paragraph in paragraphs:
                wrapped = wrap(paragraph, _COLUMN_CHARACTERS, subsequent_indent="   ", max_lines=9)
                lines += [(line, "normal") for line in wrapped]
            lines.append(("", "normal"))
    step = min(0.027, 0.92 / max(len(lines), 1))
    for row, (line, weight) in enumerate(lines):
        figure.text(x, 0.96 - row * step, line, size=7.5, weight=weight)
