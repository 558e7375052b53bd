"""Sphinx's settings for the manual's site. `manual.md` has the command that builds it.

The source is the whole repository, so that the pages' links to the README and the changelog hold.
The pages have no directives, so those that Sphinx needs are added here as it reads them.
"""

import inspect
from pathlib import Path

from sphinx.application import Sphinx

import asterview
from asterview.manual_contents import manual_sections

ROOT = Path(__file__).resolve().parent.parent
INTERFACE_PAGE = "docs/site/interface"

project = "AsterView"
release = asterview.__version__
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "build", "dist"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 4
highlight_language = "none"
smartquotes_action = "D"  # Dashes only, since quotes in a docstring are Python's.

default_role = "py:obj"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_class_signature = "separated"
autodoc_typehints = "none"  # The docstrings give the types in words.
napoleon_google_docstring = False
# These two let one line of a docstring describe several names, as in "low, high : float".
napoleon_use_param = False
napoleon_custom_sections = [("Attributes", "params_style")]
strip_signature_backslash = True  # Without it, `class_` loses its underscore.
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"AsterView {release}"
html_favicon = "../resources/icon.svg"
html_extra_path = ["site/index.html"]
html_copy_source = False
html_show_copyright = False


def tables_of_contents() -> str:
    """Make a hidden toctree for each section of the index, which fills the sidebar."""
    lines = []
    for section in manual_sections():
        lines += ["", "```{toctree}", ":hidden:", f":caption: {section.title}", ""]
        for title, page in section.pages.items():
            lines.append(f"{title} </{page.relative_to(ROOT).as_posix()}>")
            if page.name == "python.md":
                lines.append(f"/{INTERFACE_PAGE}")
        lines.append("```")
    return "\n".join(lines)


def public_names() -> dict[str, str]:
    """Make the directives that describe every public function, class and error."""
    directives = {"function": "", "class": "", "exception": ""}
    for name in asterview.__all__:
        public = getattr(asterview, name)
        if public.__name__ != name:  # Its own docstring mentions this second name.
            continue
        if not inspect.isclass(public):
            kind = "function"
        elif issubclass(public, Exception):
            kind = "exception"
        else:
            kind = "class"
        directives[kind] += f".. auto{kind}:: {name}\n"
    return directives


def add_directives(app: Sphinx, page: str, source: list[str]) -> None:
    """Complete the index and the page of the Python interface."""
    if page == root_doc:
        source[0] += tables_of_contents()
    elif page == INTERFACE_PAGE:
        source[0] = source[0].format_map(public_names())


def is_hidden(app: Sphinx, kind: str, name: str, member: object, *_: object) -> bool | None:
    """Hide the constructors that only AsterView calls, and a named tuple's stock descriptions."""
    if name in ("__init__", "__new__"):
        return member not in (asterview.Paper.__init__, asterview.Workspace.__init__)
    if (inspect.getdoc(member) or "").startswith("Alias for field number"):
        return True
    return None


def setup(app: Sphinx) -> None:
    """Connect the functions above."""
    app.connect("source-read", add_directives)
    app.connect("autodoc-skip-member", is_hidden)
