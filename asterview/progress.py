"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (stage, done, total). It may raise `CancelledError` to stop the work."""
WHOLE = 999_983
"""The total of work that is measured in shares, and not in things counted."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore a progress report."""


def prefixed(progress: Progress, prefix: str) -> Progress:
    """Return a callback that puts `prefix` before the name of each stage."""

    def report(stage: str, done: int, total: int) -> None:
        progress(f"{prefix}: {stage.lower()}", done, total)

    return report


def portion(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """Return a callback for a step that takes the work from the share `start` to `end`."""

    def report(stage: str, done: int, total: int) -> None:
        share = start + (end - start) * done / max(total, 1)
        progress(stage, round(share * WHOLE), WHOLE)

    return prefixed(report, prefix) if prefix else report


def in_words(stage: str, done: int, total: int) -> str:
    """Return a progress report as the user sees it."""
    if total == WHOLE:
        return f"{stage}: {done / total:.0%}"
    return f"{stage} {done:,} of {total:,}" if total > 1 else f"{stage}…"
