"""What a service says when it sends no data."""

import html
import json
import re

from asterview.errors import ServiceError

_MOST_CHARACTERS = 300
_LAST_LINES = 3
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_IN_MARKUP = re.compile(
    r"""<(?:\w+:)?INFO\b[^<>]*value=["']ERROR["'][^<>]*>(?:\s*<!\[CDATA\[(.*?)\]\]>|([^<]*))"""
    r"|<b>Message: ?</b>([^<]*)",  # The Gaia archive's error page.
    re.S,
)
_HORIZONS_BANNER = ("API VERSION", "API SOURCE")


def refuse_web_page(content: bytes, service: str) -> None:
    """Raise a `ServiceError` if what should be data is a web page."""
    if _WEB_PAGE.match(content[:500]):
        raise ServiceError(f"{service} sent a web page and no data: it may be under maintenance")


def complaint_in(body: bytes) -> str:
    """Return, as one line, the error that a reply states in JSON, a VOTable or plain text."""
    text = body.decode(errors="replace").strip()
    if text.startswith("{"):
        complaint = _in_json(text)
    elif text.startswith("<"):
        found = _IN_MARKUP.search(text)
        complaint = html.unescape("".join(found.groups(""))) if found else ""
    else:
        complaint = _last_words(text)
    line = " ".join(complaint.split())[:_MOST_CHARACTERS]
    return "".join(filter(str.isprintable, line))


def _in_json(text: str) -> str:
    try:
        reply = json.loads(text)
    except ValueError:
        return ""
    return str(reply.get("message") or reply.get("error") or "")


def _last_words(text: str) -> str:
    """Return the last lines, since Horizons describes the target before it gives its error."""
    lines = [line.strip(" *") for line in text.splitlines()]
    worded = [line for line in lines if line and not line.startswith(_HORIZONS_BANNER)]
    return " ".join(worded[-_LAST_LINES:])
