"""The manual's table of contents, which the window's viewer and the site take from its index."""

import re
from dataclasses import dataclass
from pathlib import Path

from asterview import folders

_LISTED_LINK = re.compile(r"^- \[([^]]+)\]\(([^)]+\.md)\)", re.MULTILINE)


@dataclass(frozen=True)
class Section:
    """A heading of the index, with the file of each page under it by the page's title."""

    title: str
    pages: dict[str, Path]


def manual_sections() -> list[Section]:
    """Read the sections of the index, in their order."""
    index = folders.MANUAL_INDEX
    sections = []
    for text in index.read_text("utf-8").split("\n## ")[1:]:
        pages = {}
        for title, link in _LISTED_LINK.findall(text):
            pages[title] = (index.parent / link).resolve()
        sections.append(Section(text.partition("\n")[0], pages))
    return sections


def manual_pages() -> list[Path]:
    """List the index, and then every page in the order of the index."""
    pages = [folders.MANUAL_INDEX]
    for section in manual_sections():
        pages.extend(section.pages.values())
    return pages
