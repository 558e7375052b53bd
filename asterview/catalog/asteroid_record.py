"""The asteroid record: all that is known of one asteroid, as one value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from asterview.catalog.families import families_of, proper_facts_of
from asterview.catalog.held_classes import PublishedClass, classes_of
from asterview.catalog.parameters import Fact, facts_of
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.frozen import FrozenDict
from asterview.spectra.notebook import html_table
from asterview.spectra.parameters import ANGLES, PARAMETERS
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.times import format_time


@dataclass(frozen=True)
class AsteroidRecord:
    """What has been observed, measured and published of one asteroid.

    `lookup` gives records. A record holds its values, so reading it touches neither the disk nor
    the network. `Found` is another name for this class.

    Attributes
    ----------
    asteroid : Asteroid
        Its number and name.
    spectra : tuple of Spectrum
        Its observations.
    parameters : mapping of str to Fact
        Whichever are known of `albedo`, `a`, `e`, `i`, `H`, `G`, `diameter`, `period`,
        `amplitude`, `perihelion_argument`, `node` and `anomaly`.
    classes : tuple of PublishedClass
        The classes that surveys have published.
    families : tuple of str
        The families that it is listed in. Where they are nested, the most specific comes first.
    proper_elements : mapping of str to Fact
        The proper `a`, `e` and `i`, where a table has them.

    Examples
    --------
    With no data on this computer and no network, a record is empty.

    >>> (record,) = asterview.lookup(4, offline=True)
    >>> record.asteroid.number, record.spectra, record.parameters, record.classes
    (4, (), {}, ())
    >>> record.families, record.proper_elements
    ((), {})
    """

    asteroid: Asteroid
    spectra: tuple[Spectrum, ...] = ()
    parameters: Mapping[str, Fact] = field(default_factory=FrozenDict, hash=False)
    classes: tuple[PublishedClass, ...] = ()
    families: tuple[str, ...] = ()
    proper_elements: Mapping[str, Fact] = field(default_factory=FrozenDict, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "spectra", tuple(self.spectra))
        object.__setattr__(self, "parameters", FrozenDict(self.parameters))
        object.__setattr__(self, "classes", tuple(self.classes))
        object.__setattr__(self, "families", tuple(self.families))
        object.__setattr__(self, "proper_elements", FrozenDict(self.proper_elements))

    @property
    def family(self) -> str:
        """The most specific of its families, or an empty string.

        Examples
        --------
        >>> karin = asterview.Asteroid(832, "Karin")
        >>> asterview.AsteroidRecord(karin, families=("Karin", "Koronis")).family
        'Karin'
        """
        return self.families[0] if self.families else ""

    def __repr__(self) -> str:
        return (
            f"<AsteroidRecord {self.asteroid}: spectra {len(self.spectra)}, "
            f"parameters {len(self.parameters)}, published classes {len(self.classes)}>"
        )

    def _repr_html_(self) -> str:
        return html_table(str(self.asteroid), rows_of(self))


def records_of(observed: Mapping[Asteroid, Sequence[Spectrum]]) -> list[AsteroidRecord]:
    """Return each asteroid's record, from the spectra given and the tables on this computer."""
    asteroids = list(observed)
    facts = facts_of(asteroids)
    classes = classes_of(asteroids)
    families = families_of(asteroids)
    proper_elements = proper_facts_of(asteroids)
    return [
        AsteroidRecord(
            asteroid,
            tuple(observed[asteroid]),
            facts[position],
            tuple(classes[position]),
            tuple(family.name for family in families[position]),
            proper_elements[position],
        )
        for position, asteroid in enumerate(asteroids)
    ]


def record_of(asteroid: Asteroid, spectra: Sequence[Spectrum] = ()) -> AsteroidRecord:
    """Return one asteroid's record. That of an unknown object has only the spectra."""
    if not asteroid.key:
        return AsteroidRecord(asteroid, tuple(spectra))
    return records_of({asteroid: spectra})[0]


def rows_of(record: AsteroidRecord) -> list[list[str]]:
    """Return a record in words, as rows of a label, a value and its source."""
    rows = []
    for spectrum in record.spectra:
        rows.append(["spectrum", format_time(spectrum.time), spectrum.source])
    for published in record.classes:
        rows.append([f"{published.taxonomy} class", published.class_, published.reference])
    if record.families:
        wider = ", ".join(record.families[1:])
        rows.append(["family", record.family, f"also in {wider}" if wider else ""])
    for key, fact in record.parameters.items():
        rows.append([PARAMETERS[key].label, str(fact), fact.origin])
    for key, fact in record.proper_elements.items():
        rows.append([f"proper {PARAMETERS[key].label}", str(fact), fact.source])
    return rows


def parameter_lines(parameters: Mapping[str, Fact], left_out: Sequence[str] = ()) -> list[str]:
    """Return a line of words for each parameter, apart from the orbit's angles."""
    lines = []
    for key, fact in parameters.items():
        if key not in ANGLES and key not in left_out:
            lines.append(f"{PARAMETERS[key].label.capitalize()} {fact}: {fact.origin}")
    return lines
