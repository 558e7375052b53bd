"""The services on loopback. Their replies are built from their documentation, not recorded."""

import io
import json
import re
import threading

from astropy.io.votable import from_table, tree
from astropy.table import Table
from pytest_httpserver import HTTPServer
from werkzeug import Response

from asterview import folders
from asterview.settings import SERVICE_SETTINGS
from tests.made_up import gaia_table

GAIA_LETTERS = "CSXV" * 40
NAMES = {4: "Vesta", 101955: "Bennu", 3200: "Phaethon", 2357: "O'Neill"}
NAMES |= {n: "" for n in range(1, 161) if n != 4}
ELEMENTS = {"a": "2.36", "e": ".09", "i": "7.1", "albedo": ".42"}
DR3_SOLUTION = 4167557769573408785
MAINTENANCE = "<!DOCTYPE html><html><body>Down for maintenance</body></html>"


class BuiltServices:
    """`faults` replaces a service's reply, and `files` are served below any other address."""

    def __init__(self):
        self.server = HTTPServer("127.0.0.1", threaded=True)
        self.server.expect_request(re.compile(".*")).respond_with_handler(self._answer)
        self.requests, self.faults, self.files = [], {}, {}
        self.solution_id = DR3_SOLUTION
        self.released = threading.Event()

    def __enter__(self):
        self.server.start()
        keys = set(SERVICE_SETTINGS) - {"timeout"}
        self.addresses = {key: self.server.url_for(f"/{key}") for key in keys}
        return self

    def __exit__(self, *_):
        self.released.set()
        self.server.stop()

    def asked(self, service):
        return [values for name, values in self.requests if name == service]

    def hang(self, request):
        self.released.wait(30)
        return Response(status=503)

    def _answer(self, request):
        service = request.path.split("/")[1]
        self.requests.append((service, request.values.to_dict()))
        if service in self.faults:
            fault = self.faults[service]
            return fault(request) if callable(fault) and not isinstance(fault, Response) else fault
        return self.usual_answer(request)

    def usual_answer(self, request):
        service = request.path.split("/")[1]
        if hasattr(self, f"_{service}"):
            return getattr(self, f"_{service}")(request.values)
        content = self.files.get(request.path.rpartition("/")[2])
        if content is None:
            return Response(status=404)
        return content if isinstance(content, Response) else Response(content)

    def _gaia_tap(self, values):
        numbers = re.findall(r"\d+", values["QUERY"].partition(" IN ")[2])
        table = gaia_table(GAIA_LETTERS).assign(solution_id=self.solution_id)
        rows = table[table["number_mp"].isin(list(map(int, numbers)))][:2000]
        return tap_reply(rows)

    def _sbdb(self, values):
        wanted = values.get("des") or values["sstr"]
        if wanted == "Twin":
            matches = [{"pdes": "4", "name": "4 Vesta (A807 FA)"}, {"pdes": "2001 VB", "name": "x"}]
            return Response(json.dumps({"code": 300, "list": matches}), 300)
        number = next((n for n, x in NAMES.items() if wanted.lower() in (str(n), x.lower())), None)
        if number is None:
            return Response(
                json.dumps({"code": "200", "message": "specified object was not found"})
            )
        reply = {
            "object": {"fullname": _full_name(number), "kind": "an"},
            "orbit": {"elements": [{"name": k, "value": ELEMENTS[k]} for k in "aei"]},
            "phys_par": [
                {"name": "albedo", "value": ELEMENTS["albedo"]},
                {"name": "spec_B", "value": "V", "ref": "SMASS II"},
            ],
        }
        return Response(json.dumps(reply))

    def _horizons(self, values):
        """The light time is 15 minutes at JD 2460000.5, and grows by one each day."""
        days = sorted(map(float, values["TLIST"].split()))
        heading = " Date__(UT)__HR:MN:SC.fff, Date_________JDUT, , , 1-way_down_LT, S-T-O,"
        rows = (f" 2023-Feb-25 00:00:00.000, {d:.9f}, , , {d - 2459985.5:.6f}, 12.5," for d in days)
        target = values["COMMAND"].strip('";')
        name = f"{target} {NAMES.get(int(target), '')}" if target.isdecimal() else f"({target})"
        lines = [f"Target body name: {name}", heading, "***", "$$SOE", *rows, "$$EOE"]
        return Response("\n".join(lines))

    def _sbdb_query(self, values):
        fields, numbers = values["fields"].split(","), sorted(NAMES)
        if "sb-cdata" in values:
            numbers = [n for n in numbers if f'|{n}"' in values["sb-cdata"]]
        rows = [[{**ELEMENTS, "full_name": _full_name(n)}.get(f) for f in fields] for n in numbers]
        start = int(values.get("limit-from", 0))
        page = rows[start : start + 100]  # Fewer than were asked for, which a client must survive.
        return Response(json.dumps({"fields": fields, "data": page, "count": len(rows)}))


def everything_held():
    return {path: path.read_bytes() for path in folders.user_data().rglob("*") if path.is_file()}


def tap_reply(rows, **infos):
    table = Table({name: column.to_numpy() for name, column in rows.items()})
    if "denomination" in rows:
        table["denomination"] = rows["denomination"].to_numpy("U20")
    document = from_table(table)
    for name, value in {"QUERY_STATUS": "OK", **infos}.items():
        document.resources[0].infos.append(tree.Info(name=name, value=value))
    document.to_xml(stream := io.BytesIO())
    return Response(stream.getvalue())


def _full_name(number):
    return f"{number:6} {NAMES[number]} (2001 AB{number % 1000})"
