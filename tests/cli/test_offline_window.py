import json

import pytest

from asterview import gui
from asterview.progress import silent
from asterview.settings import change_settings, load_settings, settings_path, stay_offline
from asterview.subprocesses import run_apart
from tests import child_tasks


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--offline"], ([], True)),
        (["--offline", "Vesta"], (["Vesta"], True)),
        (["open", "Vesta", "--offline"], (["Vesta"], True)),
        (["Vesta"], (["Vesta"], False)),
    ],
)
def test_the_window_takes_the_option(cli, monkeypatch, arguments, expected):
    calls = []
    monkeypatch.setattr(gui, "run", lambda *given: calls.append(given) or 0)
    assert cli(*arguments)[0] == 0
    assert calls == [expected]


def test_staying_offline_binds_children_and_is_never_stored(monkeypatch):
    monkeypatch.setenv("ASTERVIEW_OFFLINE", "")  # So that it is restored afterwards.
    assert not change_settings(offline=False).offline
    stay_offline()
    assert load_settings().offline
    assert run_apart(child_tasks.is_offline, silent)
    assert change_settings(timeout=5).offline
    assert change_settings(offline=False).offline
    assert json.loads(settings_path().read_bytes()) == {"format": 1, "timeout": 5}
