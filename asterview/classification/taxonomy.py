"""The taxonomies, and how their classes meet."""

from asterview.errors import DataError

GROUPS = ("A", "C", "D", "S", "V", "X")
"""The six merged classes of Ge et al. 2024."""

_GROUP_OF_LETTER = {
    letter: group
    for group, letters in zip(GROUPS, ("A", "CB", "DT", "SQORKL", "V", "X"), strict=True)
    for letter in letters
}
LETTERS = tuple(sorted(_GROUP_OF_LETTER))
LUO_CLASSES = ("A", "B", "C", "D", "K", "L", "S", "T", "V", "X")

_IN_BOTH = (*LETTERS, "Cb", "Cg", "Cgh", "Ch", "Sa", "Sq", "Sr", "Xc", "Xe", "Xk")
BUS_CLASSES = tuple(sorted((*_IN_BOTH, "Ld", "Sk", "Sl")))
BUS_DEMEO_CLASSES = tuple(sorted((*_IN_BOTH, "Sv")))
ALL_CLASSES = tuple(sorted({*BUS_CLASSES, *BUS_DEMEO_CLASSES}))

MEANINGS = {
    "A": "Very red, with a deep 1 µm band: almost pure olivine.",
    "B": "Flat to blue: dark carbonaceous material, often heated or hydrated.",
    "C": "Flat and dark: carbonaceous, like the CI and CM chondrites.",
    "D": "Steeply red and featureless: primitive, thought to be rich in organics.",
    "K": "Moderately red, with a shallow 1 µm band: like the CO and CV chondrites.",
    "L": "Red up to 0.75 µm, then flat: rich in spinel and the oldest solids.",
    "O": "A very deep, round 1 µm band: rich in pyroxene, and very rare.",
    "Q": "A deep, broad 1 µm band with little reddening: fresh ordinary chondrite.",
    "R": "Red, with deep 1 and 2 µm bands: olivine and pyroxene.",
    "S": "Red, with a moderate 1 µm band: stony, like weathered ordinary chondrites.",
    "T": "Red and featureless, between X and D: dark, of uncertain make-up.",
    "V": "Very deep, narrow pyroxene bands: basalt, like Vesta and the HED meteorites.",
    "X": "Slightly red and featureless: metal, enstatite or primitive, by its albedo.",
}


def letter_of(name: str) -> str:
    """The main letter of a class or subclass: C for Ch."""
    return name[:1]


def known_class(text: str) -> str:
    """A class of the Bus or Bus-DeMeo taxonomy in any letter case, without its `w` or `:`."""
    name = text.strip().capitalize().rstrip(":").removesuffix("w")
    if name not in ALL_CLASSES:
        raise DataError(f"{text!r} is no known class; they are: {' '.join(ALL_CLASSES)}")
    return name


def group_of(name: str) -> str:
    return _GROUP_OF_LETTER.get(letter_of(name), "")


def letters_in(group: str) -> list[str]:
    return [letter for letter, its_group in _GROUP_OF_LETTER.items() if its_group == group]
