"""The real pip installs empty stand-ins, from a loopback index into a scratch environment."""

import io
import os
import shutil
import sys
import sysconfig
import threading
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from werkzeug import Response

from asterview.errors import ModelError
from asterview.gui.shell.window import MainWindow
from asterview.progress import silent
from asterview.training import libraries
from asterview.training.plan import require_training_libraries
from asterview.training.torch_builds import CPU

LEFT = Qt.MouseButton.LeftButton


def wheel(name, version, needs=()):
    about = f"{name}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {need}" for need in needs]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{about}/METADATA", "\n".join(lines))
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{about}/RECORD", "")
    return content.getvalue()


@pytest.fixture
def publish(httpserver):
    def offer(index, name, version, needs=(), held_by=None):
        file = f"{name}-{version}-py3-none-any.whl"

        def send(request):
            if held_by:
                held_by.wait(30)
            return Response(wheel(name, version, needs))

        link = f'<a href="/{file}">{file}</a>'
        page = httpserver.expect_request(f"/{index}/{name}/")
        page.respond_with_data(link, content_type="text/html")
        httpserver.expect_request(f"/{file}").respond_with_handler(send)

    httpserver.no_handler_status_code = 404
    offer("pypi", "torch", "2.13.0")
    offer("pypi", "onnx", "1.0")
    offer("pypi", "sympy", "1.0")
    return offer


@pytest.fixture
def installed(tmp_path, monkeypatch, httpserver, system, nvidia_smi):
    """An environment like that of `start.py`. Gives a function that lists what is in it."""
    pip = pytest.importorskip("pip", minversion="24.1")
    folder = tmp_path / "an environment"
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    packages = paths["purelib"]
    shutil.copytree(pip.__path__[0], Path(packages) / "pip")
    needs = ["numpy", "torch; extra == 'train'", "onnx; extra == 'train'", "ruff; extra == 'dev'"]
    zipfile.ZipFile(io.BytesIO(wheel("asterview", "1", needs))).extractall(packages)
    (folder / "pins.txt").write_text("torch==2.13.0\n")

    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_INDEX_URL", httpserver.url_for("/pypi"))
    monkeypatch.setenv("ASTERVIEW_TORCH_INDEX", httpserver.url_for("/pytorch"))
    monkeypatch.setattr(libraries, "PINS", folder / "pins.txt")
    monkeypatch.setattr(libraries, "UNFINISHED", folder / "unfinished")
    libraries.UNFINISHED.mkdir()
    system("Linux")

    def distributions():
        return {found.name: found for found in metadata.distributions(path=[packages])}

    start_pip = libraries._start_pip

    def start_its_pip(*arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "executable", shutil.which("python", path=paths["scripts"]))
            return start_pip(*arguments)

    monkeypatch.setattr(libraries, "_start_pip", start_its_pip)
    monkeypatch.setattr(metadata, "requires", lambda name: distributions()[name].requires)
    return lambda: {name: found.version for name, found in distributions().items()}


def test_train_installs_the_build_for_the_card(cli, installed, publish, nvidia_smi):
    nvidia_smi("6.1, 580.65.06")
    publish("pytorch/cu126", "torch", "2.13.0+cu126", ["sympy", "triton; os_name == 'other'"])
    _, _, messages = cli("train", "gaia", "--name", "mine", "--device", "cpu")
    assert "CUDA 12.6" in messages and "5 GB" in messages
    assert installed() == {"asterview": "1", "torch": "2.13.0+cu126", "onnx": "1.0", "sympy": "1.0"}
    assert "training needs Gaia" in messages


def test_without_pytorchs_index_pypi_serves_with_a_note(installed, publish):
    notes = []
    libraries.install(CPU, silent, notes.append)
    assert installed()["torch"] == "2.13.0" and libraries.are_installed()
    assert len(notes) == 1 and "5 GB" in notes[0]


def test_a_failure_gives_pips_reason_and_training_stays_unavailable(installed, publish):
    publish("pytorch/cpu", "torch", "2.13.0+cpu", ["unpublished"])
    with pytest.raises(ModelError, match="unpublished"):
        libraries.install(CPU, silent, print)
    assert not libraries.are_installed()


def test_retrain_offers_and_a_cancelled_installation_can_be_taken_up(
    installed, publish, httpserver, qtbot
):
    released = threading.Event()
    publish("pytorch/cpu", "torch", "2.13.0+cpu", held_by=released)
    window = MainWindow()
    qtbot.addWidget(window)
    window.dialogs.offer_retraining()
    dialog = window.dialogs.retrain
    qtbot.waitUntil(dialog.offer.button.isVisible)
    assert "1 GB" in dialog.offer.text.text()
    assert not dialog.train_button.isEnabled() and not httpserver.log

    qtbot.mouseClick(dialog.offer.button, LEFT)
    qtbot.waitUntil(lambda: bool(httpserver.log), timeout=60_000)
    qtbot.mouseClick(dialog.status.cancel_button, LEFT)
    qtbot.waitUntil(lambda: not window.jobs.busy, timeout=60_000)
    released.set()
    assert "torch" not in installed() and not dialog.train_button.isEnabled()

    qtbot.mouseClick(dialog.offer.button, LEFT)
    qtbot.waitUntil(lambda: not window.jobs.busy, timeout=120_000)
    assert installed()["torch"] == "2.13.0+cpu"
    assert dialog.train_button.isEnabled() and not dialog.offer.isVisible()


def test_elsewhere_the_user_is_told_what_to_do(cli, system, monkeypatch, tmp_path):
    monkeypatch.setattr(libraries, "MODULES", ("not_installed",))
    monkeypatch.setattr(libraries, "PINS", tmp_path / "none")
    system("Linux")
    status, _, messages = cli("reproduce", "luo")
    assert status == 1 and 'pip install ".[train]"' in messages
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(ModelError, match="the full one"):
        require_training_libraries()
    system("Darwin", "x86_64")
    with pytest.raises(ModelError, match="Intel Macs"):
        require_training_libraries()
