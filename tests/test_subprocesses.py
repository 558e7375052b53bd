import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

from asterview.errors import AsterViewError, CancelledError
from asterview.progress import silent
from asterview.subprocesses import run_apart, run_apart_with_events
from tests import child_tasks

ROOT = Path(__file__).parent.parent


def start_parent(code, **options):
    """Another Python that stands in for the window."""
    prelude = (
        "import pathlib, sys\n"
        "from asterview.progress import silent\n"
        "from asterview.subprocesses import run_apart\n"
        "from tests import child_tasks\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.Popen(
        [sys.executable, "-c", prelude + code],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        **options,
    )


def test_progress_events_and_the_result_come_from_another_process():
    stages, events = [], []
    pid = run_apart_with_events(
        child_tasks.count, lambda *report: stages.append(report), events.append, 6, step=2
    )
    assert pid != os.getpid()
    assert events == [0, 2, 4]
    assert ("Counting 4", 4, 6) in stages
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("how", "kind", "message"),
    [
        ("on purpose", AsterViewError, "^the table is damaged$"),
        ("on a file", AsterViewError, "^no such file: No such file"),
        ("killed", AsterViewError, "stopped from outside"),
        ("by a fault", RuntimeError, "ZeroDivisionError"),
    ],
)
def test_a_failure_reaches_the_parent(how, kind, message):
    with pytest.raises(kind, match=message):
        run_apart(child_tasks.fail, silent, how)


@pytest.mark.parametrize("stubborn", [False, True])
def test_a_cancelled_child_may_tidy_up_but_must_stop(tmp_path, stubborn):
    def cancel(stage, done, total):
        if stage == "Working":
            raise CancelledError

    with pytest.raises(CancelledError):
        run_apart(child_tasks.work_for_ever, cancel, tmp_path / "scratch", stubborn)
    assert not multiprocessing.active_children()
    assert (tmp_path / "scratch").exists() == stubborn


def test_the_child_tidies_up_and_stops_when_its_parent_is_killed(tmp_path):
    code = (
        "report = lambda stage, *_: print(stage, flush=True)\n"
        "run_apart(child_tasks.work_for_ever, report, pathlib.Path('scratch'))"
    )
    with start_parent(code, cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        assert "Working\n" in parent.stdout
        parent.kill()
        # The streams end only when the child, which shares them, has gone too.
        _, complaints = parent.communicate(timeout=20)
    assert not (tmp_path / "scratch").exists()
    assert complaints == ""


def test_the_child_leaves_standard_input_alone():
    code = "print(repr(run_apart(child_tasks.read_standard_input, silent)), input())"
    with start_parent(code, stdin=subprocess.PIPE) as parent:
        assert parent.communicate("typed\n", timeout=20)[0] == "'' typed\n"


def test_a_users_script_in_the_current_folder_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_bytes(b"raise SystemExit('mistaken for a part of Python')")
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    assert run_apart(child_tasks.is_offline, silent) is True


def test_naming_a_task_loads_no_heavy_library():
    code = "import asterview.gui.tasks; print({'torch', 'scipy', 'pandas'} & set(sys.modules))"
    with start_parent(code) as parent:
        assert parent.stdout.read() == "set()\n"
