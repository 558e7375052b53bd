"""Match spectra with published labels, and translate labels between taxonomies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from asterview.catalog.published_classes import Label
from asterview.classification.taxonomy import SHIPPED_TAXONOMIES
from asterview.spectra.asteroid import Asteroid

BUS = SHIPPED_TAXONOMIES["Bus"]
BUS_DEMEO = SHIPPED_TAXONOMIES["Bus-DeMeo"]

# Mahlke's classes rest on albedo too, so several of them span more than one spectral class.
_MAHLKE_LETTERS = {"E": "X", "M": "X", "P": "XCT", "Z": "D", "C": "CB", "D": "DT"}
_COMPLEXES = {"S_comp": "S", "CX": "CX"}


class LabelBook:
    """Every label held, by asteroid. A designation and its later number are one asteroid."""

    def __init__(self, labels: Iterable[Label], aliases: Iterable[Asteroid] = ()) -> None:
        labels = list(labels)
        self._numbers = {a.name.upper(): a.number for a in aliases if a.number}
        self._numbers |= {
            label.provisional: label.asteroid.number
            for label in labels
            if label.provisional and label.asteroid.number
        }
        self._by_asteroid: dict[str, dict[str, str]] = defaultdict(dict)
        self._by_file = {label.file.lower(): label.text for label in labels if label.file}
        for label in labels:
            self._by_asteroid[self.key(label.asteroid)].setdefault(label.scheme, label.text)
        for published in self._by_asteroid.values():
            if _binzel_is_contradicted(published):
                del published["Binzel"]

    def key(self, asteroid: Asteroid) -> str:
        number = asteroid.number or self._numbers.get(asteroid.key)
        return str(number) if number else asteroid.key

    def of(self, asteroid: Asteroid) -> dict[str, str]:
        """Published classes by scheme."""
        return self._by_asteroid.get(self.key(asteroid), {})

    def of_file(self, source: str) -> str:
        return self._by_file.get(source.rpartition("/")[2].lower(), "")


def _binzel_is_contradicted(published: dict[str, str]) -> bool:
    """That table is an unchecked transcription, in which some plain S types read as D."""
    groups = {
        scheme: {BUS.group_of(letter) for letter in letters_allowed(scheme, text)}
        for scheme, text in published.items()
        if scheme != "Tholen"
    }
    binzel = groups.pop("Binzel", None)
    return binzel is not None and bool(groups) and all(map(binzel.isdisjoint, groups.values()))


def plain_class(text: str) -> str:
    """Drop the marks for doubt and for a reddened slope: `Sqw:` is Sq."""
    return text.rstrip(":").removesuffix("w")


def letters_allowed(scheme: str, text: str) -> str:
    """The main letters that agree with a label."""
    if scheme == "Mahlke":
        return "C" if text == "Ch" else _MAHLKE_LETTERS.get(text[:1], text[:1])
    text = plain_class(text)
    return _COMPLEXES.get(text) or "".join(part[:1] for part in text.split(";"))


def subclasses_allowed(text: str, classes: Sequence[str]) -> list[str]:
    """The classes of a taxonomy that agree with a label given in it."""
    parts = plain_class(text).split(";")
    # Marsset's `C;X` means either complex, and Xn is newer than the 24 classes.
    if set(parts) <= set(classes) and parts != ["C", "X"]:
        return parts
    return with_letters(letters_allowed("", text), classes)


def with_letters(letters: str, classes: Sequence[str]) -> list[str]:
    return [name for name in classes if name[0] in letters]
