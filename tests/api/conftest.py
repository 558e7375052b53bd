import matplotlib
import pytest
from matplotlib import pyplot


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Examples write files and open figures."""
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    yield
    pyplot.close("all")
