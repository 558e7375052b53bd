from tests.made_up import VISIBLE, as_text, points


def test_a_short_spectrum_is_measured_and_flux_is_not(window, drop, settle, tmp_path):
    short, flux = tmp_path / "a.txt", tmp_path / "b.txt"
    short.write_text(as_text(*(column[:60] for column in points("S"))))
    flux.write_text(as_text(VISIBLE, 1e-15 * points("S")[1], heading="# BUNIT = erg/s/cm2/A\n"))
    drop(short, flux)
    answer = window.view.answer
    for row, is_measured in enumerate([True, False]):
        window.list.view.selectRow(row)
        settle()
        assert answer.headline.text() == "Refused"
        assert answer.measurements.isVisible() == is_measured
        if is_measured:
            assert answer.measurements.text().startswith("Slope")
