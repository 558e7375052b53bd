"""Published labels by asteroid, and what each says in the taxonomies that the models learn."""

from collections import defaultdict
from collections.abc import Container, Iterable

from asterview.catalog.published_classes import Label
from asterview.classification.taxonomy import SHIPPED_TAXONOMIES, Taxonomy
from asterview.spectra.asteroid import Asteroid

BUS = SHIPPED_TAXONOMIES["Bus"]
BUS_DEMEO = SHIPPED_TAXONOMIES["Bus-DeMeo"]

# Mahlke's classes rest on albedo too, so several of them span more than one spectral class.
_MAHLKE_LETTERS = {"E": "X", "M": "X", "P": "XCT", "Z": "D", "C": "CB", "D": "DT"}
_COMPLEXES = {"S_comp": "S", "CX": "CX"}


class LabelBook:
    """Every label held, by asteroid. A designation and its later number are one asteroid.

    Parameters
    ----------
    labels
        Of two in one scheme for one asteroid, the first counts.
    aliases
        Numbered asteroids, each with a designation as its name.
    """

    def __init__(self, labels: Iterable[Label], aliases: Iterable[Asteroid] = ()) -> None:
        labels = list(labels)
        self._numbers = {alias.name.upper(): alias.number for alias in aliases if alias.number}
        for label in labels:
            if label.provisional and label.asteroid.number:
                self._numbers[label.provisional] = label.asteroid.number
        self._by_file = {label.file.lower(): label.text for label in labels if label.file}
        self._by_asteroid: dict[str, dict[str, str]] = defaultdict(dict)
        for label in labels:
            self._by_asteroid[self.key(label.asteroid)].setdefault(label.scheme, label.text)
        for published in self._by_asteroid.values():
            if _binzel_is_contradicted(published):
                del published["Binzel"]

    def key(self, asteroid: Asteroid) -> str:
        """Return an asteroid's key, which is its number if any label or alias gives one."""
        number = asteroid.number or self._numbers.get(asteroid.key)
        return str(number) if number else asteroid.key

    def of(self, asteroid: Asteroid) -> dict[str, str]:
        """Return an asteroid's published classes by scheme."""
        return self._by_asteroid.get(self.key(asteroid), {})

    def of_file(self, source: str) -> str:
        """Return the class that was published for one file, or nothing."""
        file_name = source.rpartition("/")[2]
        return self._by_file.get(file_name.lower(), "")


def _binzel_is_contradicted(published: dict[str, str]) -> bool:
    """Return whether all other schemes put the asteroid in another group than Binzel's does.

    That table is an unchecked transcription, in which some plain S types read as D.
    """
    if "Binzel" not in published:
        return False
    own = set(groups_allowed("Binzel", published["Binzel"]))
    others = [
        groups_allowed(scheme, text)
        for scheme, text in published.items()
        if scheme not in ("Binzel", "Tholen")
    ]
    return bool(others) and all(own.isdisjoint(groups) for groups in others)


def plain_class(text: str) -> str:
    """Return a label without the marks for doubt and for a reddened slope: `Sqw:` is Sq."""
    return text.rstrip(":").removesuffix("w")


def letters_allowed(scheme: str, text: str) -> list[str]:
    """Return the main classes of Bus and Bus-DeMeo that agree with a label, the likeliest first.

    The published tables hold classes that no taxonomy here has, such as `Xn` or `Caa`. Their
    authors all begin a class with the letter of the one that it refines.
    """
    if scheme == "Mahlke":
        if text == "Ch":
            return ["C"]
        return list(_MAHLKE_LETTERS.get(text[:1], text[:1]))
    text = plain_class(text)
    if text in _COMPLEXES:
        return list(_COMPLEXES[text])
    return [part[0] for part in text.split(";") if part]


def groups_allowed(scheme: str, text: str) -> list[str]:
    """Return Ge's group for each of `letters_allowed`, or nothing for a letter that has none."""
    return [BUS.group_of(letter) for letter in letters_allowed(scheme, text)]


def subclasses_allowed(text: str, taxonomy: Taxonomy) -> list[str]:
    """Return the classes of a taxonomy that agree with a label given in it."""
    parts = plain_class(text).split(";")
    # Marsset's `C;X` means either complex, and Xn is newer than the 24 classes.
    if all(part in taxonomy for part in parts) and parts != ["C", "X"]:
        return parts
    return classes_under(letters_allowed("", text), taxonomy)


def classes_under(main_names: Container[str], taxonomy: Taxonomy) -> list[str]:
    """Return some main classes of a taxonomy, with all their subclasses."""
    return [name for name in taxonomy.names if taxonomy.main_class_of(name).name in main_names]
