"""How long work reports on itself."""

from collections.abc import Callable, Sequence

Progress = Callable[[str, int, int], None]
"""Called with (stage, done, total). It may raise `CancelledError` to stop the work."""
WHOLE = 999_983
"""The total of work that is measured in shares, and not in things counted."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore a progress report."""


def prefixed(progress: Progress, prefix: str) -> Progress:
    return lambda stage, done, total: progress(f"{prefix}: {stage.lower()}", done, total)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """Return names as `a, b and c`, with a count in place of those beyond `most`."""
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def portion(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """For a step that takes the work from the share `start` to the share `end` of the whole."""

    def report(stage: str, done: int, total: int) -> None:
        share = start + (end - start) * done / max(total, 1)
        progress(stage, round(share * WHOLE), WHOLE)

    return prefixed(report, prefix) if prefix else report


def in_words(stage: str, done: int, total: int) -> str:
    if total == WHOLE:
        return f"{stage}: {done / total:.0%}"
    return f"{stage} {done:,} of {total:,}" if total > 1 else f"{stage}…"
