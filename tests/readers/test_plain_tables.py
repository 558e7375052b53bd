"""Even columns of numbers are parsed at once, whatever stands above them."""

import pytest

from tests.made_up import points, read_text

WAVELENGTH, VALUES, ERRORS = (column.round(4).tolist() for column in points("S"))


def lines(separator):
    rows = zip(WAVELENGTH, VALUES, ERRORS, strict=True)
    return [separator.join(map(str, row)) for row in rows]


@pytest.mark.parametrize("separator", [" ", "\t", ",", ", "])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize(
    "head",
    [[], ["0 1 2"], ["# Object: 4 Vesta", "wavelength reflectance error"], ["Night 2", "-----"]],
)
def test_every_row_is_read_below_any_head(head, separator, end):
    head = [line if line[0] in "#N" else line.replace(" ", separator) for line in head]
    (spectrum,) = read_text(end.join([*head, *lines(separator)]))
    assert spectrum.wavelength.tolist() == WAVELENGTH
    assert spectrum.reflectance.tolist() == VALUES
    assert spectrum.error.tolist() == ERRORS


def test_the_head_still_names_the_object_and_the_columns():
    (spectrum,) = read_text("\n".join(["# Object: 4", "wavelength,error,reflectance", *lines(",")]))
    assert spectrum.asteroid.number == 4
    assert spectrum.reflectance.tolist() == ERRORS


def test_rows_above_a_remark_belong_to_the_table_too():
    rows = lines(",")
    rows.insert(20, "# clouds")
    (spectrum,) = read_text("\n".join(["wavelength,reflectance,error", *rows]))
    assert spectrum.reflectance.tolist() == VALUES


def test_decimal_commas_between_blanks_are_no_separators():
    (spectrum,) = read_text("\n".join(lines(" ")).replace(".", ","))
    assert spectrum.reflectance.tolist() == VALUES
