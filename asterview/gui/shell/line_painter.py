"""The look of a line in the list: a badge, two lines of text and the probability."""

import re
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from asterview.classification.taxonomy import NO_CLASS_COLOUR
from asterview.gui.widgets import style
from asterview.wording import counted
from asterview.workspace.dossiers import Dossier
from asterview.workspace.entries import Entry
from asterview.workspace.outline import Line

# All are chosen by eye. Lengths are in pixels.
_SELECTION_OPACITY = 0.28
_SUBTITLE_OPACITY = 0.65
_SUBTITLE_SIZE = 0.88
_BADGE_SHARE_OF_HEIGHT = 0.72
_MEMBERS_BADGE_SHARE = 0.55
_MARGIN = 8
_INDENT = 22
_ARROW_WIDTH = 13
_ARROW_REACH = 4
_FILE_SUFFIX = re.compile(r"\.[a-z]{3,4}$")


@dataclass(frozen=True)
class Face:
    """What a line says. With `warns`, the subtitle is a problem."""

    title: str
    subtitle: str
    letter: str = ""
    colour: str = NO_CLASS_COLOUR
    probability: float | None = None
    is_sure: bool = False
    warns: bool = False


def face_of(line: Line, dossier: Dossier | None) -> Face:
    """Return what a line says, given what is known of its asteroid so far."""
    if line.kind == "heading":
        return _with_answer(Face(line.title, _count_of(line)), dossier)
    entry = line.entry
    result = entry.result
    is_member = line.kind == "member"
    if result is None:
        has_answer = bool(dossier and dossier.answer and dossier.answer.class_)
        if has_answer and not is_member:
            return _with_answer(Face(entry.title, "no spectrum"), dossier)
        return Face(entry.title, str(entry.problem), "!", warns=True)
    return Face(
        entry.observation_name if is_member else entry.title,
        _subtitle(entry, is_member),
        result.class_ or "–",
        result.colour,
        result.probability,
        is_sure=result.status == "ok",
        warns=result.refusal is not None,
    )


def _count_of(heading: Line) -> str:
    whole = counted(len(heading.rows.classified()), "observation")
    shown = heading.shown_rows
    return whole if len(shown) == len(heading.rows) else f"{len(shown):,} of {whole}"


def _with_answer(face: Face, dossier: Dossier | None) -> Face:
    answer = dossier.answer if dossier else None
    if answer is None:
        return face
    return replace(
        face,
        subtitle=f"{answer.taxonomy.name} · {face.subtitle}",
        letter=answer.class_ or "–",
        colour=answer.taxonomy.colour_of(answer.class_),
        probability=answer.probability,
        is_sure=answer.status == "ok",
    )


def _subtitle(entry: Entry, is_member: bool) -> str:
    result = entry.result
    assert result
    if result.status == "refused":
        return f"refused: {result.remarks[0]}"
    if result.status == "forced":
        return result.remarks[0]
    if is_member:
        taxonomy = result.model.taxonomy.name
        time = result.spectrum.time
        return f"{taxonomy} · {time:%Y-%m-%d}" if time else f"{taxonomy} classes"
    if entry.title == entry.short_source:
        return "object unknown"
    return entry.short_source


def fold_switch_in(rect: QRect) -> QRect:
    """Return the part of a heading where a click folds it: around its arrow."""
    height = rect.height()
    return QRect(rect.left() + height - _MARGIN, rect.center().y(), 2 * _ARROW_WIDTH, height // 2)


def paint_line(painter: QPainter, option: QStyleOptionViewItem, line: Line, face: Face) -> None:
    """Paint a line. A heading is bold and has an arrow, and the rows under it are indented."""
    palette = option.palette
    ink = palette.text().color()
    painter.save()
    painter.fillRect(option.rect, palette.base())
    if option.state & QStyle.StateFlag.State_Selected:
        painter.fillRect(option.rect, style.faded(palette.highlight().color(), _SELECTION_OPACITY))
    painter.setPen(ink)

    box = QRectF(option.rect).adjusted(_MARGIN, 4, -_MARGIN, -4)
    side = box.height() * _BADGE_SHARE_OF_HEIGHT
    if line.kind == "member":
        side = box.height() * _MEMBERS_BADGE_SHARE
        box.setLeft(box.left() + _INDENT)
    badge = QRectF(box.left(), box.center().y() - side / 2, side, side)
    style.paint_badge(painter, badge, face.letter, face.colour, filled=face.is_sure)
    box.setLeft(badge.right() + _MARGIN)

    painter.setFont(style.scaled_font(option.font, 1, bold=line.kind == "heading"))
    box.setHeight(box.height() / 2)
    chance = "" if face.probability is None else f" {style.percent(face.probability)}"
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, chance)
    taken = painter.fontMetrics().horizontalAdvance(chance)
    _paint_title(painter, box.adjusted(0, 0, -taken, 0), face.title)
    box.translate(0, box.height())
    painter.setFont(style.scaled_font(option.font, _SUBTITLE_SIZE))
    dim = style.faded(ink, _SUBTITLE_OPACITY)
    painter.setPen(style.warning_colour(palette) if face.warns else dim)
    if line.kind == "heading":
        centre = QPointF(box.left() + _ARROW_REACH, box.center().y())
        style.paint_arrow(painter, centre, _ARROW_REACH, line.outline.folding.hides(line.code))
        box.setLeft(box.left() + _ARROW_WIDTH)
    style.paint_text(painter, box, face.subtitle)
    painter.restore()


def _paint_title(painter: QPainter, box: QRectF, title: str) -> None:
    """Paint a title. A long one keeps its end, where the files of a series differ."""
    if painter.fontMetrics().horizontalAdvance(title) >= int(box.width()):
        title = _FILE_SUFFIX.sub("", title)
    style.paint_text(painter, box, title, Qt.TextElideMode.ElideMiddle)
