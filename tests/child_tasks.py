"""Tasks for `test_subprocesses.py`. A child process must be able to import them by name."""

import os
import signal
import sys
import time
from pathlib import Path

from asterview.errors import DataError
from asterview.settings import load_settings


def count(progress, emit, up_to, *, step):
    print("Libraries print, and that must do no harm.")
    for number in range(0, up_to, step):
        progress(f"Counting {number}", number, up_to)
        emit(number)
    return os.getpid()


def fail(progress, how):
    if how == "on purpose":
        raise DataError("the table is damaged")
    if how == "on a file":
        Path("no such file").read_bytes()
    if how == "killed":
        os.kill(os.getpid(), signal.SIGTERM)
    return 1 / 0


def work_for_ever(progress, scratch, stubborn=False):
    """Keep `scratch` for as long as the work runs."""
    try:
        scratch.write_bytes(b"")
        while True:
            try:
                while True:
                    progress("Working", 0, 0)
                    time.sleep(0.01)
            except KeyboardInterrupt:
                if not stubborn:
                    raise
    finally:
        scratch.unlink()


def read_standard_input(progress):
    return sys.stdin.read()


def is_offline(progress):
    return load_settings().offline
