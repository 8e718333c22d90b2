"""Edits that a reviewer makes in a spreadsheet, made in ironcalc."""

import re
from copy import copy

import ironcalc

from support.recalculation import Recalculation
from torquebudget import InputError, load_case
from torquebudget.analysis.budget.margins import MARGINS
from torquebudget.analysis.budget.run import run
from torquebudget.case.cells import TABLE_SHEETS, value_cell
from torquebudget.case.field import fields_of
from torquebudget.case.model import FIELDS, TABLES
from torquebudget.xlsx.addresses import read_area
from torquebudget.xlsx.package import Package

NUMBER = re.compile(r"\d+\.?\d*")
VAST_RANGE = re.compile(r"![A-Z]+(\d{5}|\d+:[A-Z]+\d{5})")  # ironcalc would take minutes over it
CHOICES = {
    "activity": ["low", "mean", "High", None],
    "wheel_layout": ["orthogonal", "pyramid", "tetrahedron", "skew", None],
    "wheel_redundancy": ["true", "false"],
}
FOR_A_BLANK = {"dump_interval": 9000, "tip_off_rate": 1, "settle": 10, "max_rate": 1, "mass": 80}
# Each figure, with -1 if it is the harsher for being smaller.
COMPARED = {
    **dict.fromkeys(("total_worst_case", "rho_si", "b_field_si", "residual_dipole_si"), 1),
    **{f"{name}_{part}": 1 for name in MARGINS for part in ("required", "smallest")},
    **{f"{name}_ratio": -1 for name in MARGINS},
    "b_field_min_si": -1,
}


class Sheet(Recalculation):
    """An open workbook."""

    def copy(self):
        other = copy(self)
        other.titles = list(self.titles)
        other.model = ironcalc.load_from_bytes(self.model.to_bytes(), "en")
        return other

    def cell(self, name):
        """None once it has been deleted. A name such as ``slews.0.angle`` is in a table."""
        if "." in name:
            table, row, column = name.split(".")
            sheet, top, left = self.cell(f"{table}_list")
            return sheet, top + int(row), left + list(fields_of(TABLES[table])).index(column)
        return super().cell(name)

    def retype(self, source, target, edit=lambda text: text):
        """Text stays text, as it does in a cell that is formatted so."""
        text = edit(self.content(source))
        is_text = isinstance(self.model.get_cell_value(*source), str) and text[:1] not in "="
        self.model.update_cell_with_text(*target, text) if is_text else self.type(target, text)

    def paste_row(self, sheet, source, target):
        for column in range(1, 30):
            self.retype((sheet, source, column), (sheet, target, column))

    def shift_rows(self, sheet, row, step):
        """Insert a row (1) or delete it (-1). ironcalc leaves the names, which Excel would move."""
        title = self.titles[sheet]
        self.open(self.saved(), swaps=lambda area: area.sheet != title)
        (self.model.insert_rows if step > 0 else self.model.delete_rows)(sheet, row, 1)
        for cell in ((sheet, below, 2) for below in range(row, row + len(FIELDS))):
            if self.content(cell) in ("TRUE", "FALSE"):  # it has typed our text in again
                self.model.update_cell_with_text(*cell, self.content(cell).lower())
        self.model.evaluate()
        package = Package(self.saved(), "")
        for name in list(package.tree(package.main).iter("{*}definedName")):
            area = read_area(name.text or "")
            if not area or area.sheet != title:
                continue
            if step < 0 and list(area.rows) == [row]:
                name.getparent().remove(name)
            name.text = re.sub(
                r"(?<=\$)\d+", lambda n: str(int(n[0]) + step * (int(n[0]) >= row)), name.text
            )
        self.open(package.saved())

    def replace_all(self, old, new, sheet=None):
        """Like Excel's: in hidden cells and in formulas too, and whatever the letter case."""
        pattern = re.compile(re.escape(old), re.IGNORECASE)
        for cell in map(tuple, self.model.get_all_cells()):
            if sheet in (None, cell[0]) and pattern.search(self.content(cell)):
                text = pattern.sub(new, self.content(cell).replace("@", ""))
                if not VAST_RANGE.search(text):
                    self.retype(cell, cell, lambda _, text=text: text)

    def verdict(self):
        self.model.evaluate()
        cell = self.cell("verdict")
        return str(self.model.get_cell_value(*cell)) if cell else "deleted"

    def save(self, path):
        self.model.evaluate()
        path.write_bytes(self.saved())
        return path


def verdict_of_run(path):
    try:
        return run(load_case(path, complete=True)).verdict
    except InputError as error:
        return f"refused: {error}"


def random_edit(sheet, rng):
    """Make one, and say what it was."""
    inputs = sheet.titles.index("Inputs")
    tables = [sheet.titles.index(t) for t in TABLE_SHEETS.values() if t in sheet.titles]
    fields = [field for field in FIELDS.values() if sheet.cell(value_cell(field))]
    actuators = [field for field in fields if field.group in ("Actuators", "Worst-case inputs")]
    field = rng.choice(rng.choice([fields, actuators]))
    cell = sheet.cell(value_cell(field))
    if tables and rng.random() < 0.3:
        cell = rng.choice(tables), rng.choice([4, 5, 5, 6, 7, 9, 70, 150]), rng.randint(1, 6)
    page, row, _ = cell
    old = sheet.content(cell)
    first = NUMBER.search(old)
    number = first[0] if first else rng.choice(["0.02", "1", "30"])
    scaled = f"{float(number) * rng.choice([0.001, 0.1, 0.4, 0.9, 1.2, 3, 10, 1000]):.6g}"
    kind = rng.choice(
        [*["scale"] * 4, "zero", "blank", "text", "formula", "beside", "paste", "insert", "delete"]
        + ["replace"] * 2
    )
    if kind == "scale":
        sheet.type(cell, old.replace(number, scaled, 1) if first else scaled)
    elif kind in ("zero", "blank"):
        sheet.type(cell, "0" if kind == "zero" else None)
    elif kind == "text":
        sheet.type(cell, scaled := rng.choice(["TBD", "n/a", "TRUE", "-1", "2 mm", "1e40", " "]))
    elif kind == "formula":
        sheet.type(cell, scaled := rng.choice([f"={scaled}*1", "=1-1", '=""', "=1/0", "=Z99"]))
    elif kind == "beside":
        column, scaled = rng.choice([(3, "mm"), (3, ""), (4, "typed"), (4, "default"), (8, scaled)])
        sheet.type((page, row, column), scaled)
    elif kind == "paste":
        sheet.paste_row(page, row, scaled := max(1, row + rng.choice([-2, -1, 1, 2])))
    elif kind == "delete":
        sheet.shift_rows(page, row, -1)
    elif kind == "insert":
        sheet.shift_rows(page, row, 1)
        typed = [rng.choice([field.key, "wind"]), scaled] if page == inputs else ["New", 170, 5]
        for column, text in enumerate(typed, 1):
            sheet.type((page, row, column), text)
    else:
        pairs = [(number, scaled)] * 4 + [("km", "m"), ("N m", "mN m"), ("deg", "rad"), ("0", "5")]
        number, scaled = rng.choice([*pairs, ("1.5", "0.5"), ("true", "false"), ("2", "1")])
        sheet.replace_all(number, scaled, rng.choice([None, page]))
    return f"{kind} at {sheet.titles[page]} {cell[1:]} ({field.key}): {number} to {scaled}"


def false_passes(path, rng, count, folder):
    """Edit ``count`` copies. Gives those that `run` refuses or finds too mild, and the passes."""
    original, wrong, passes = Sheet(path), [], 0
    for _ in range(count):
        sheet = original.copy()
        edits = [random_edit(sheet, rng) for _ in range(rng.choice([1, 1, 2, 3]))]
        if sheet.verdict().startswith("PASS"):
            passes += 1
            try:
                found = harshness(sheet.value, sheet.save(folder / "edited.xlsx"))
            except InputError as error:
                found = {f"refused: {error}": 0}
            wrong += [(edits, name) for name, ratio in found.items() if ratio < 1 - 1e-9]
    return wrong, passes


def what_if(sheet, name, rng):
    """A value that a reviewer might try in a cell."""
    if name in CHOICES:
        return rng.choice(CHOICES[name])
    old = sheet.value(name)
    if name.endswith("altitude") or name == "semi_major_axis":
        return round(old + rng.uniform(-150, 150), 1)
    if name == "inclination":
        return round(rng.uniform(0.5, 179), 1)
    # A small change in one moment leaves three that a body can have.
    change = rng.uniform(0.93, 1.07) if name.startswith("i_") else 2 ** rng.uniform(-1, 1)
    new = float(f"{change * (old or FOR_A_BLANK[name.rpartition('.')[2]]):.4g}")
    return min(new, 1) if name == "torquer_duty" else max(new, 1) if "margin" in name else new


def harshness(value_of, path, compared=COMPARED):
    """Each of a sheet's figures over that of a run of its file, so that above 1 is harsher."""
    cells, found = run(load_case(path, complete=True)).cells, {}
    for name, power in compared.items():
        ours, theirs = value_of(name), cells[name]
        assert isinstance(ours, int | float) == (theirs == theirs), name
        if theirs == theirs:
            found[name] = 1.0 if ours == theirs else (ours / theirs) ** power
    return found
