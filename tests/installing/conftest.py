import os
import platform

import pytest


@pytest.fixture
def system(monkeypatch):
    """Pretend to be on another system."""

    def pretend(name, machine="x86_64", version="2.36"):
        monkeypatch.setattr(platform, "system", lambda: name)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(platform, "mac_ver", lambda: (version, ("", "", ""), machine))
        monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", version))

    return pretend


@pytest.fixture
def nvidia_smi(tmp_path, monkeypatch):
    """Put a stand-in for the driver's program on the path. Until then there is none."""
    folder = tmp_path / "programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def answer(reply, status=0):
        if os.name == "nt":
            pytest.skip("Windows starts only real programs by a bare name")
        program = folder / "nvidia-smi"
        program.write_text(f"#!/bin/sh\necho '{reply}'\nexit {status}\n")
        program.chmod(0o755)

    return answer
