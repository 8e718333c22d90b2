"""Seeded damage: whatever is typed or stored, it is read or refused, and never crashes."""

import contextlib
import math
import random
import re

import pytest

from support.cases import worked
from support.sheets import book_of, rewritten, saved
from torquebudget import InputError, load_case, run, write_workbook
from torquebudget.case.field import find_field
from torquebudget.case.model import FIELDS, Case
from torquebudget.core import units
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.readers.case_rows import CaseRows
from torquebudget.readers.panel_table import read_panel_table
from torquebudget.readers.timeline import read_timeline
from torquebudget.workbook.template import SHIPPED

PIECES = [
    *"0159.,-+e :;x/%°²⁻µ[](){}\"'#*&!<\t\n_T٣", "km", "m2", "deg", "10^", "e999", "nan", "999999",
    "2028-03-01", "10:30", "UTC", "pm", "value", "altitude", ".source",
]  # fmt: skip


def noise(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 6)))


def damaged(rng, text):
    at = rng.randrange(len(text))
    return text[:at] + noise(rng) * rng.randint(0, 1) + text[at + rng.randint(0, 4) :]


def test_a_quantity_reads_back_however_it_is_spelt():
    rng = random.Random(1)
    for _ in range(2000):
        number = rng.choice([1, -1]) * rng.uniform(1, 10) * 10 ** rng.randint(-9, 9)
        mark, gap = rng.choice(".,"), rng.choice(["", " ", "\N{NO-BREAK SPACE}"])
        digits = format(number, rng.choice([".9e", ".9E", ",.20f", ".20f"]))
        digits = digits.replace(",", rng.choice(" '_")).replace(".", mark)
        digits = digits.replace("_", "." if mark == "," else ",").replace("-", rng.choice("-−"))
        unit, size = rng.choice([("mN·m", 1e-3), ("µNm", 1e-6), ("N*m", 1), ("N-cm", 1e-2)])
        assert math.isclose(units.TORQUE.read(digits + gap + unit), number * size, rel_tol=1e-8)


def test_a_name_finds_its_field_however_it_is_spelt():
    rng = random.Random(2)
    for field in [*FIELDS.values()] * 10:
        name = re.sub("[_.]", lambda _: rng.choice("_ -."), field.key)
        name = "".join(rng.choice([letter.upper(), letter]) for letter in name)
        unit = field.kind.unit and rng.choice([" [{}]", " ({})", "_{}"]).format(field.kind.unit)
        named = find_field(Case, name + unit)
        assert (named.field, named.unit) == (field, units.plain(field.kind.unit))


def test_noise_in_any_field_or_name():
    rng = random.Random(3)
    for field in [*FIELDS.values()] * 12:
        for entry in ({field.key: noise(rng)}, {damaged(rng, field.key): 1}):
            with contextlib.suppress(InputError):
                values = load_case(entry).typed.values()
                assert all(math.isfinite(value) for value in values if isinstance(value, float))


def every_row(path):
    return list(CaseRows(path, None))


@pytest.mark.parametrize(
    ("name", "read", "text"),
    [
        ("a.yaml", load_case, (EXAMPLE_CASES / "cubesat_6u.yaml").read_text(encoding="utf-8")),
        ("a.csv", every_row, "name,altitude,i_xx\n-,km,kg m2\nA,400,1\nB,500,2\nTotal,900,3\n"),
        ("a.geom", read_panel_table, "nx ny nz area cx cy cz\n0 0 1 2 0 0 1\n1 0 0 1 1 0 0\n"),
        ("a.csv", read_timeline, "time,qw,qx,qy,qz\n2028-03-01,1,0,0,0\n2 March 2028,1,0,0,0\n"),
    ],
    ids=["case", "batch", "panels", "timeline"],
)
def test_a_damaged_text_file(tmp_path, name, read, text):
    rng = random.Random(4)
    for _ in range(200):
        (tmp_path / name).write_text(damaged(rng, text), encoding="utf-8")
        with contextlib.suppress(InputError):
            read(tmp_path / name)


def damage_cells(rng, path, data, parts):
    """Change a value, an address or a type in one of ``parts``; the XML stays well formed."""

    def change(name, content):
        if name != part:
            return content
        spot = rng.choice(list(re.finditer(rb'(?<=[">])[^"<>=]+(?=" |"/?>|</)', content)))
        new = rng.choice(
            [b"", b"0", b"-1", b"nan", b"1e999", b"s", b"e", b"#REF!", b"Inputs!A9:A1"]
        )
        return content[: spot.start()] + new + content[spot.end() :]

    part = f"xl/{rng.choice(parts)}.xml"
    path.write_bytes(data)
    return rewritten(path, change)


def test_a_damaged_case_workbook(tmp_path):
    rng = random.Random(105)
    book = book_of(Case=[["altitude", 400, "km"]], Slews=[["angle", "duration"], [30, 90]])
    data = saved(book, tmp_path).read_bytes()
    parts = ["workbook", "styles", "worksheets/sheet1", "worksheets/sheet2"]
    for _ in range(200):
        with contextlib.suppress(InputError):
            load_case(damage_cells(rng, tmp_path / "case.xlsx", data, parts))


def test_a_damaged_template(tmp_path):
    rng, budget = random.Random(6), run(worked())
    parts = ["workbook", "worksheets/sheet1", "worksheets/sheet2", "charts/chart1"]
    for _ in range(12):
        template = damage_cells(rng, tmp_path / "ours.xlsx", SHIPPED.read_bytes(), parts)
        with contextlib.suppress(InputError):
            write_workbook(budget, tmp_path / "out.xlsx", template, force=True)
