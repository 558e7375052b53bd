import pytest

from asterview.training.torch_builds import CPU, suitable_build


@pytest.mark.parametrize("name", ["Linux", "Windows"])
@pytest.mark.parametrize(
    ("reply", "folder"),
    [
        ("8.9, 580.65.06", "cu130"),
        ("7.5, 591.44", "cu130"),
        ("12.0, 580.65.06", "cu130"),
        ("7.0, 580.65.06", "cu126"),  # CUDA 13 has no kernels below Turing.
        ("6.1, 580.65.06", "cu126"),
        ("8.6, 535.183.01", "cu126"),  # The driver is too old for CUDA 13.
        ("12.0, 570.86.16", "cpu"),  # The card is too new for CUDA 12.6 as well.
        ("3.5, 470.256.02", "cpu"),
        ("8.6, 510.47.03", "cpu"),
        ("6.1, 580.65.06\r\n8.6, 580.65.06", "cu130"),
        ("[N/A], 580.65.06", "cpu"),
    ],
)
def test_the_build_follows_the_card_and_its_driver(system, nvidia_smi, name, reply, folder):
    system(name)
    nvidia_smi(reply)
    assert suitable_build().folder == folder


def test_without_a_working_driver_the_cpu_build_is_taken(system, nvidia_smi):
    system("Linux")
    assert suitable_build() == CPU
    nvidia_smi("NVIDIA-SMI has failed", status=9)
    assert suitable_build() == CPU


def test_arm_builds_begin_at_ampere(system, nvidia_smi):
    system("Linux", "aarch64")
    nvidia_smi("7.5, 580.65.06")
    assert suitable_build() == CPU


def test_a_mac_takes_the_build_on_pypi(system):
    system("Darwin", "arm64")
    assert suitable_build().folder == ""
