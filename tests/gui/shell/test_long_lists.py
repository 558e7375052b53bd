"""What a job does for a long list gives the same as the window's thread does for a short one."""

from asterview.gui.population import view as population_view
from asterview.gui.shell import entry_list
from asterview.gui.spectrum import overlay_plot
from tests.gui.using import drawn, listed
from tests.made_up import write


def test_filtering_and_plotting_in_jobs(window, qtbot, drop, settle, tmp_path, monkeypatch):
    monkeypatch.setattr(entry_list, "_MOST_FILTERED_AT_ONCE", 0)
    monkeypatch.setattr(overlay_plot, "_MOST_BINNED_AT_ONCE", 0)
    monkeypatch.setattr(population_view, "_MOST_PLOTTED_AT_ONCE", 0)
    drop(*(write(tmp_path / f"{n}.txt", letter, seed=n) for n, letter in enumerate("VCV", 1)))

    qtbot.keyClicks(window.list.filter, "v")
    settle()
    assert listed(window) == ["V", "V"]
    window.list.filter.clear()
    window.workspace.remove(0)  # Before the job's outline comes, which must not bring it back.
    settle()
    assert listed(window) == ["C", "V"]

    window.list.view.selectAll()
    settle()
    assert len(window.view.overlay.canvas.chart.panels[0].key) == 2

    window.tabs.turn_to("Population")
    settle()
    window.tabs.population.filter.setText("class=C")
    settle()
    assert len(drawn(window.tabs.population.canvas, "dots")) == 1
