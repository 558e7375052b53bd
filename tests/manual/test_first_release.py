"""What the first release's manual showed still runs."""

import shlex

import pytest

import asterview


def test_the_first_releases_python(imported):
    path = asterview.example("visible_V")
    spectra = asterview.read([path], columns=(1, 2, 3), unit="micron", keep_outliers=True)
    made = asterview.from_arrays(spectra[0].wavelength, spectra[0].reflectance, asteroid=5)
    (found,) = asterview.lookup(5, offline=True)
    assert isinstance(found, asterview.Found) and found.asteroid == made.asteroid
    assert found.classes[0].class_ == "V" and found.parameters["albedo"].value == 0.35

    results = asterview.classify([*spectra, made], model="visible", parameters=False, offline=True)
    assert isinstance(spectra, list) and isinstance(results, list)
    first, second = sorted(results[:1] + results[1:], key=lambda result: result.probability)
    assert first in results and second.class_ == "V"
    assert len(asterview.classify(found)) == len(found.spectra) == 3
    for name in ["mask", "error", "source", "asteroid", "time", "notes"]:
        assert hasattr(made, name)
    with pytest.raises(AttributeError):
        first.class_ = "S"

    rotation = asterview.phase(
        asterview.example("rotation"), period=6, epoch=2460324.5, offline=True
    )
    assert rotation.phases.values[0] == pytest.approx(1 / 6)
    assert rotation.headline and rotation.evidence and rotation.caveats
    assert not rotation.verdict.is_varying
    assert asterview.to_frame(rotation)["period"].tolist() == [6] * 8
    with pytest.raises(asterview.AsterViewError, match=r"(?s)one\.txt.*two\.txt"):
        asterview.classify(["one.txt", "two.txt"])


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("classify 4 5 {visible_V} --format csv", "p_V"),
        ("classify {visible_V} --format json --model visible --no-parameters", '"class"'),
        ("classify {visible_V} --format ecsv --columns 1,2,3 --unit micron", "%ECSV"),
        ("classify {visible_V} --format votable --keep-outliers --object 5 --offline", "Body5"),
        ("lookup 5", "albedo"),
        ("phase {rotation} --period 6", "0.125"),
        ("measure {visnir_A}", "slope"),
        ("reflectance {flux_asteroid} --analog {flux_analog} -o vesta.txt", ""),
        ("data status", "Data folder"),
        ("settings timeout default", "timeout"),
        ("models gaia", "gaia"),
    ],
)
def test_the_first_releases_commands(imported, cli, command, shown):
    words = shlex.split(command)
    arguments = [asterview.example(word[1:-1]) if word[0] == "{" else word for word in words]
    status, output, _ = cli(*arguments)
    assert status == 0 and shown in output
