"""The migration of format 1, which had a record for each spectrum and two arrays of points."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from asterview.analysis.rotation.phases import Spin
from asterview.readers import ReadOptions
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import object_array
from asterview.spectra.spectrum import Floats
from asterview.spectra.spectrum_columns import BandBlock, Spectra, SpectrumBlock
from asterview.workspace.batch import INFERRED, Batch, Origin, new_ids
from asterview.workspace.choices import Choices
from asterview.workspace.storage.saved_rows import SavedRows
from asterview.workspace.storage.stored_spectra import (
    FLOAT,
    ArrayReader,
    Count,
    Description,
    PartReader,
    Stored,
    file_called,
    spectrum_from,
)

# The positions of the spectrum as read, of the one as edited, and of the file; the label; the
# group; the options that it was read with; and the parameters that its result used.
_Entry = tuple[Count, Count, Count | None, str, str, ReadOptions | None, dict[str, float]]


class _Index(Stored):
    choices: Choices
    spins: dict[str, Spin]
    files: list[str]
    spectra: list[Description]
    entries: list[_Entry]
    anyway: list[Count] = Field(default_factory=list)
    other_releases: dict[Count, str] = Field(default_factory=dict)


def read_format_1(index: bytes, read_part: PartReader) -> SavedRows:
    """Return the rows of a file in format 1."""
    stored = _Index.model_validate_json(index)
    spectra = _spectra_of(stored, read_part)
    origins: dict[tuple[int | None, ReadOptions | None], int] = {}
    origin_numbers = []
    as_read = []
    edits = {}
    labels = {}
    groups = {}
    used: dict[str, Floats] = defaultdict(lambda: np.full(len(stored.entries), np.nan))
    for place, (first, edited, file, label, group, options, values) in enumerate(stored.entries):
        as_read.append(first)
        origin_numbers.append(origins.setdefault((file, options), len(origins)))
        if edited != first:
            edits[place] = spectra[edited]
        if label:
            labels[place] = label
        if group:
            groups[place] = group
        for key, value in values.items():
            used[key][place] = value

    files = [file_called(name) for name in stored.files]
    distinct = []
    for file, options in origins:
        if file is None:
            distinct.append(Origin(was_found=True))
        else:
            distinct.append(Origin(files[file], options or INFERRED))
    numbers = np.array(origin_numbers, np.intp)
    batch = Batch(new_ids(len(as_read)), spectra.take(as_read), tuple(distinct), numbers)
    places = np.arange(len(batch))
    return SavedRows([batch], places, edits, labels, groups, used, stored.choices, stored.spins)


def _spectra_of(stored: _Index, read_part: PartReader) -> Spectra:
    """Return every stored spectrum. Those of one Gaia table become the rows of one block."""
    descriptions = stored.spectra
    for position in stored.anyway:
        descriptions[position] = descriptions[position]._replace(anyway=True)
    for position, release in stored.other_releases.items():
        descriptions[position] = descriptions[position]._replace(other_release=release)
    lengths = np.array([described.points for described in descriptions], np.intp)
    starts = np.cumsum(lengths) - lengths
    all_values = ArrayReader(read_part("points.f8")).read(FLOAT, 3 * lengths.sum())
    all_codes = ArrayReader(read_part("quality.u1")).read_quality(lengths.sum())

    kinds: dict[object, list[int]] = defaultdict(list)
    for position, described in enumerate(descriptions):
        kinds[_kind_of(described)].append(position)
    blocks: list[SpectrumBlock] = []
    for positions in kinds.values():
        alike = [descriptions[position] for position in positions]
        length = alike[0].points
        firsts = starts[positions, None]
        points = all_values[3 * firsts + np.arange(3 * length)].reshape(len(alike), 3, length)
        blocks.append(_block_of(alike, points, all_codes[firsts + np.arange(length)]))
    order = [position for positions in kinds.values() for position in positions]
    return Spectra(blocks).take(np.argsort(order))


def _kind_of(described: Description) -> object:
    """Return a key that is equal for spectra which may share a block. It includes their length."""
    if not _is_plain_gaia(described):
        return described.points
    words = (described.source, described.notes, described.flux_unit, described.other_release)
    return described.points, described.anyway, words


def _block_of(
    alike: list[Description], points: Floats, quality: NDArray[np.uint8]
) -> SpectrumBlock:
    share_their_bands = (points[:, 0] == points[0, 0]).all()
    if not (_is_plain_gaia(alike[0]) and share_their_bands):
        return tuple(map(spectrum_from, alike, points, quality))
    shared = spectrum_from(alike[0], points[0], quality[0])
    asteroids = object_array(Asteroid(described.number, described.name) for described in alike)
    return BandBlock(shared, points[:, 1], points[:, 2], quality, asteroids)


def _is_plain_gaia(described: Description) -> bool:
    """Return whether a `BandBlock` can hold all that is said of a spectrum."""
    extras = (described.time, described.airmass, described.phase_angle, described.anchor)
    has_extras = bool(described.parameters) or any(value is not None for value in extras)
    return described.instrument == "gaia" and not has_extras
