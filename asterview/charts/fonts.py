"""The system's fonts, for characters in a user's text that a figure's own font lacks."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from unicodedata import east_asian_width

from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from asterview.wording import shortened

_FONT_OF_BOXES = "Last Resort"  # matplotlib's own, which has a box for every character.
_REGULAR_WEIGHT = 400


def add_missing_fonts(figure: Figure | SubFigure) -> None:
    """Give each text of a figure further fonts, if it needs them to show all its characters."""
    for text in figure.findobj(Text):
        further = _further_families(text.get_text(), text.get_fontproperties())
        if further:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *further])))


def embedding_for(texts: Iterable[str]) -> dict[str, int]:
    """Return matplotlib's setting by which a PDF can hold the fonts that some texts need.

    matplotlib embeds every font as TrueType or else as Type 3, and some viewers cannot show an
    OpenType font that is passed off as TrueType.
    """
    families = _further_families("".join(texts), FontProperties())
    paths = [findfont(FontProperties(family=[family])) for family in families]
    return {} if all(map(_is_true_type, paths)) else {"pdf.fonttype": 3}


def fitted(text: str, room: int) -> str:
    """Return text shortened to the width of so many Latin letters. A Chinese one is as two."""
    length = room
    while length > 1 and _width_of(shortened(text, length)) > room:
        length -= 1
    return shortened(text, length)


def _width_of(text: str) -> int:
    return sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in text)


def _further_families(text: str, font: FontProperties) -> list[str]:
    if text.isascii():
        return []
    return _families_with(frozenset(filter(str.isprintable, text)) - _characters_of(findfont(font)))


@cache
def _families_with(characters: frozenset[str]) -> list[str]:
    """Return the families that between them have as many of some characters as can be had."""
    families = []
    for family, path in _system_fonts():
        if not characters:
            break
        font = get_font(path)
        found = {character for character in characters if font.get_char_index(ord(character))}
        if found:
            families.append(family)
            characters -= found
    return families


def _system_fonts() -> Iterator[tuple[str, str]]:
    """Yield the family and the file of each upright font, the regular weights first."""
    upright = [font for font in fontManager.ttflist if font.style == "normal"]
    # matplotlib keeps its list for good, and so may list a font that has been removed.
    upright = [font for font in upright if Path(font.fname).exists()]
    upright.sort(key=lambda font: (font.weight != _REGULAR_WEIGHT, font.name))
    for font in upright:
        if not font.name.startswith(_FONT_OF_BOXES):
            yield font.name, font.fname


def _is_true_type(path: str) -> bool:
    """Return whether a font has TrueType outlines, whose table of maxima is of version 1."""
    maxima = get_font(path).get_sfnt_table("maxp")
    return maxima is not None and maxima["version"][0] == 1


@cache
def _characters_of(path: str) -> frozenset[str]:
    return frozenset(map(chr, get_font(path).get_charmap()))
