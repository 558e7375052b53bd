"""The names, keys and values that are written into figures."""

import re
import warnings
from xml.etree import ElementTree

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import fontManager

from asterview.charts.fonts import fitted
from tests.made_up import write


def texts_in(svg):
    return [node.text for node in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def install_font(folder, monkeypatch, character, is_true_type):
    """Let the system's only font of its own have one character, which is a triangle."""
    pen = TTGlyphPen(None) if is_true_type else T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    names = [".notdef", "triangle"]
    family = f"Made{ord(character)}"
    builder = FontBuilder(1000, isTTF=is_true_type)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(character): "triangle"})
    if is_true_type:
        builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    else:
        builder.setupCFF(family, {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    builder.setupOS2(usWeightClass=400)
    builder.setupPost()
    builder.save(folder / "font.otf")
    shipped = [font for font in fontManager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(fontManager, "ttflist", shipped)
    fontManager.addfont(folder / "font.otf")
    return family


@pytest.mark.parametrize(
    ("what", "character", "is_true_type"),
    [("figure", "星", True), ("figure", "夜", False), ("report", "光", False)],
)
def test_a_chinese_name_takes_a_font_of_the_system(
    cli, tmp_path, monkeypatch, what, character, is_true_type
):
    family = install_font(tmp_path, monkeypatch, character, is_true_type)
    spectrum = write(tmp_path / f"{character}.txt")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        assert cli("export", what, spectrum, "-o", tmp_path / "out.pdf")[0] == 0
    written = (tmp_path / "out.pdf").read_bytes()
    assert family.encode() in written
    assert (b"/Type3" not in written) == is_true_type


def test_wide_characters_are_shortened_by_their_width():
    assert fitted("小行星观测兴隆站", 10) == "小行…隆站"
    assert fitted("Amphitrite", 10) == "Amphitrite"


def test_many_observations_still_have_a_key(imported, cli, tmp_path):
    spectra = [write(tmp_path / f"a000004.{seed}.txt", seed=seed) for seed in range(5)]
    assert cli("export", "figure", "4", *spectra, "-o", tmp_path / "out.svg")[0] == 0
    texts = texts_in(tmp_path / "out.svg")
    assert "Gaia DR3" in texts and any(text.endswith(" ground spectra") for text in texts)


def test_a_report_keeps_each_value_on_one_line(cli, tmp_path, shared):
    eros = shared / "samples/mit/a000433.sp223.txt"
    assert cli("export", "report", eros, "--offline", "-o", tmp_path / "out.svg")[0] == 0
    text = "\n".join(filter(None, texts_in(tmp_path / "out.svg")))
    assert "±" in text and not re.search("[ \n]±|±[ \n]", text)
    assert re.search(r"type L+, p\s=\s0\.\d\d", text)
