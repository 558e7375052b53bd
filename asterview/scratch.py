"""Scratch folders, in which a file is written whole before it takes another's place."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from asterview.folders import home, unsaved_work, user_data, user_models

SCRATCH = ".writing-"
_LOCK, _DRAFTS = "lock", "drafts"
_SECONDS_IN_A_DAY = 86400


def sweep_scratch() -> None:
    """Remove what a killed download, training or save left in the user's folders."""
    data_sets = user_data().glob("*/")
    for parent in (home(), user_data(), *data_sets, user_models(), unsaved_work()):
        remove_abandoned_scratch(parent)


def remove_abandoned_scratch(parent: Path) -> None:
    """Remove the scratch folders in `parent` that no running process is writing to."""
    for scratch in parent.glob(f"{SCRATCH}*"):
        with suppress(OSError):
            if (scratch / _DRAFTS).is_dir():
                _take_over(scratch / _LOCK)
            elif time.time() - scratch.stat().st_mtime < _SECONDS_IN_A_DAY:
                continue  # It has no lock to go by, and may be in use.
            shutil.rmtree(scratch)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Give an empty folder inside `parent`, and remove it afterwards.

    If the process is killed, the next one to write in `parent` removes it.
    """
    parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned_scratch(parent)
    scratch = parent / f"{SCRATCH}{os.urandom(6).hex()}"
    # On Windows a private folder's rights stay on the files that are moved out of it.
    scratch.mkdir(mode=0o777 if sys.platform == "win32" else 0o700)
    try:
        with (scratch / _LOCK).open("wb") as lock:
            with suppress(OSError):  # Some network drives have no locks, so nothing is swept there.
                _hold(lock)
            (scratch / _DRAFTS).mkdir()
            yield scratch / _DRAFTS
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def written_atomically(target: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `target` only if the block finishes."""
    with scratch_folder(target.parent) as scratch:
        draft = scratch / target.name
        yield draft
        if target.is_file():
            # It keeps its permissions, but Windows replaces no file that is read-only.
            permissions = target.stat().st_mode | stat.S_IWUSR
            with suppress(OSError):
                draft.chmod(permissions)
                target.chmod(permissions)
        draft.replace(target)


def _hold(lock: IO[bytes]) -> None:
    """Lock a file until it is closed. On Windows, being open is its lock."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _take_over(lock: Path) -> None:
    """Raise `OSError` if a process still holds the lock."""
    with lock.open("ab") as stream:
        _hold(stream)
    lock.unlink()
