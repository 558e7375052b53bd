import os
import shutil
import threading

import pytest
from hypothesis import settings

from asterview.catalog.data_import import import_data
from asterview.settings import change_settings
from tests.built_services import BuiltServices
from tests.made_up import SHARED, write_data_folder

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would skip")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's data or models, and none goes online without `services`."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ASTERVIEW_HOME", str(folder))
    change_settings(offline=True)
    return folder


@pytest.fixture
def services(home, no_leaked_threads, monkeypatch):
    monkeypatch.setattr("asterview.catalog.services.http.RETRY.backoff_factor", 0)
    with BuiltServices() as running:
        change_settings(offline=False, **running.addresses)
        yield running


@pytest.fixture(scope="session")
def _imported_home(tmp_path_factory, data_folder):
    folder = tmp_path_factory.mktemp("imported")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASTERVIEW_HOME", str(folder))
        import_data(data_folder)
    return folder


@pytest.fixture
def imported(home, _imported_home):
    shutil.copytree(_imported_home, home, dirs_exist_ok=True)


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    new = set(threading.enumerate()) - before
    for thread in new:
        thread.join(1)
    assert not [thread.name for thread in new if thread.is_alive()]


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the archives' real data are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory):
    return write_data_folder(tmp_path_factory.mktemp("data"))


@pytest.fixture
def cli(capsys):
    """Run the command line, and return its exit status, output and messages."""
    from asterview.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return run
