"""The tables by which values show themselves in a notebook. Every cell is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

_LEFT = 'style="text-align: left"'


def html_table(title: str, rows: Iterable[Sequence[object]], headings: Sequence[str] = ()) -> str:
    """Return a table with a caption, and with headings if any are given."""
    # Jupyter sets what stands between two dollar signs as a formula, except in these classes.
    lines = ['<table class="tex2jax_ignore mathjax_ignore">']
    lines.append(f"<caption {_LEFT}><b>{escape(title)}</b></caption>")
    if headings:
        lines.append(_html_row("th", headings))
    for row in rows:
        lines.append(_html_row("td", row))
    lines.append("</table>")
    return "\n".join(lines)


def html_card(title: str, fields: dict[str, object]) -> str:
    """Return a table of one value's fields, without those that are empty."""
    rows = [(name, value) for name, value in fields.items() if value not in (None, "")]
    return html_table(title, rows)


def _html_row(tag: str, cells: Sequence[object]) -> str:
    tagged = [f"<{tag} {_LEFT}>{escape(str(cell))}</{tag}>" for cell in cells]
    return f"<tr>{''.join(tagged)}</tr>"
