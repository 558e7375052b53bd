"""Files and a loopback service, made from the shipped class means."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np
import openpyxl
from astropy.io import fits, votable
from astropy.table import Table, vstack

from asterview.classification.model import load_model


def gaia_table(letters: dict[int, str]) -> Any:
    """Return a table in the Gaia archive's form, with a class's mean for each asteroid's number."""
    model = load_model("gaia")
    tables = []
    for number, letter in letters.items():
        noise = np.random.default_rng(number).normal(0, 0.005, len(model.wavelengths))
        table = Table({"wavelength": 1000 * model.wavelengths})
        table["reflectance_spectrum"] = model.card.templates[letter].mean + noise
        table["reflectance_spectrum_err"], table["number_mp"] = 0.005, number
        tables.append(table)
    return vstack(tables)


def write_every_format(folder: Path) -> int:
    """Write a V type in each format that has a library of its own, and return how many."""
    x = np.linspace(0.44, 0.92, 121)
    model = load_model("visible")
    y = np.interp(x, model.wavelengths, model.card.templates["V"].mean)
    table = Table({"wavelength": x, "reflectance": y})
    formats = {
        "a.fits": "fits",
        "b.vot": "votable",
        "c.ecsv": "ascii.ecsv",
        "d.tab": "ascii.no_header",
    }
    for name, format in formats.items():
        table.write(folder / name, format=format)
    columns = "".join(f"OBJECT = COLUMN\nNAME = {name}\nEND_OBJECT\n" for name in table.colnames)
    label = f'PDS_VERSION_ID = PDS3\n^TABLE = "d.tab"\nOBJECT = TABLE\n{columns}END_OBJECT\nEND\n'
    (folder / "d.lbl").write_text(label, "ascii")
    multispec = {
        "CTYPE1": "MULTISPE",
        "CTYPE2": "MULTISPE",
        "WCSDIM": 2,
        "WAT0_001": "system=multispec",
    }
    multispec["WAT1_001"] = "wtype=multispec label=Wavelength units=angstroms"
    multispec["WAT2_001"] = 'wtype=multispec spec1 = "1 1 0 4400. 40. 121 0. 1. 2."'
    fits.writeto(folder / "e.fits", y[None], fits.Header(multispec))
    book = openpyxl.Workbook()
    for row in zip(x.tolist(), y.tolist(), strict=True):
        book.worksheets[0].append(row)
    book.save(folder / "f.xlsx")
    return len(formats) + 2


def write_training_data(folder: Path) -> None:
    """Write the smallest set of spectra and labels that a Gaia model can be trained on."""
    letters = dict(enumerate("CSVX" * 10, 1))
    gaia_table(letters).write(folder / "SsoReflectanceSpectrum_00.csv")
    rows = (f"{number:7}{'':73}{letter:20}" for number, letter in letters.items())
    (folder / "taxonomy10.tab").write_text("\n".join(rows), "ascii")


class _Handler(BaseHTTPRequestHandler):
    """JPL's database for a GET and the Gaia archive for a POST. Both know only Vesta."""

    def do_GET(self) -> None:
        reply = {"object": {"fullname": "4 Vesta", "kind": "an"}, "orbit": {"elements": []}}
        self._send(json.dumps(reply).encode())

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        document = votable.from_table(gaia_table({4: "V"}))
        document.resources[0].infos.append(votable.tree.Info(name="QUERY_STATUS", value="OK"))
        document.to_xml(stream := io.BytesIO())
        self._send(stream.getvalue())

    def _send(self, content: bytes) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """Keep quiet."""


@contextmanager
def loopback_service() -> Iterator[str]:
    """Run a stand-in for the online services, and give its address."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
