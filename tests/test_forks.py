"""Work that is shared with a copy of the process. Each case needs a process without threads."""

import subprocess
import sys
import textwrap

import pytest

from tests.made_up import gaia_table, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

OPENING = """
import os, signal, threading, time
from asterview.forks import can_fork, in_two_processes
original = os.getpid()
"""


def printed_by(program):
    command = [sys.executable, "-c", OPENING + textwrap.dedent(program)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


def test_the_second_function_runs_in_a_copy_that_prints_nothing_twice():
    program = """
    print("once", end=" ")
    here, (there, content) = in_two_processes(os.getpid, lambda: (os.getpid(), bytes(10**6)))
    print(here == original, there == original, len(content))
    """
    assert printed_by(program) == "once True False 1000000\n"


def test_work_whose_copy_is_killed_is_done_here():
    program = """
    def work():
        if os.getpid() != original:
            os.kill(os.getpid(), signal.SIGKILL)
        return "done"
    print(in_two_processes(work, work))
    """
    assert printed_by(program) == "('done', 'done')\n"


@pytest.mark.parametrize("functions", ["fail, lambda: time.sleep(600)", "int, fail"])
def test_an_error_on_either_side_is_raised_and_leaves_no_process(functions):
    program = f"""
    def fail():
        raise ValueError("cause")
    try:
        in_two_processes({functions})
    except ValueError as error:
        print(error)
    try:
        os.wait()
    except ChildProcessError:
        print("none left")
    """
    assert printed_by(program) == "cause\nnone left\n"


def test_a_process_with_another_thread_is_not_forked():
    program = """
    os.sched_getaffinity = lambda process: {0, 1}
    print(can_fork())
    threading.Thread(target=time.sleep, args=[600], daemon=True).start()
    print(can_fork())
    """
    assert printed_by(program) == "True\nFalse\n"


def test_many_files_give_the_same_on_two_cores_as_on_one(tmp_path):
    for number in range(1, 221):
        write(tmp_path / f"a{number:06}.txt", "SCV"[number % 3])
    for name in ("a000007.txt", "a000207.txt", "readme.txt"):
        (tmp_path / name).write_text("no spectrum")

    def classified_on(cores):
        return printed_by(f"""
        import sys
        from asterview.cli import main
        os.sched_getaffinity = lambda process: set(range({cores}))
        os.register_at_fork(after_in_parent=lambda: print("forked"))
        sys.stderr = sys.stdout
        sys.argv = ["asterview", "classify", {str(tmp_path)!r}, "--format", "csv"]
        try:
            main()
        except SystemExit as end:
            print("status", end.code)
        """)

    alone = classified_on(1)
    assert alone.count("a000207.txt: ") == alone.count("skipped 1 ") == alone.count("status 1") == 1
    assert alone.count(",visible,") == 218
    assert classified_on(2) == "forked\n" + alone


def test_bulk_files_are_left_to_the_threads(tmp_path):
    for name, letters in (("first.csv", "CS"), ("second.csv", "V")):
        gaia_table(letters).to_csv(tmp_path / name, index=False)
    program = f"""
    from asterview.readers import inputs, large_files
    inputs.can_fork = lambda: True
    inputs._FEWEST_FILES_FOR_TWO_CORES = 2
    large_files._FEWEST_BYTES = 1
    os.register_at_fork(after_in_parent=lambda: print("forked"))
    print(len(inputs.read_inputs([{str(tmp_path)!r}]).spectra))
    """
    assert printed_by(program) == "3\n"
