"""A workbook in ironcalc, a spreadsheet engine that is not ours.

ironcalc searches the whole list of names each time that a formula uses one, and a budget has over a
thousand. So each name in a formula is swapped for its address on the way in, and back on the way
out. That makes loading ten times quicker. LibreOffice is given the formulas as they are written.
"""

import io
import re
import tempfile
import zipfile
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import ironcalc
from lxml import etree

from torquebudget.xlsx.addresses import read_area

TEXT = r'"[^"]*"'
ADDRESS = r"(?:'[^']+'|\w+)![$A-Z\d:]+"
# Text and addresses are matched too, so that nothing within them is taken for a name.
TERM = re.compile(rf"{TEXT}|{ADDRESS}|[\w.]+\(?")
FORMULAS = "{*}f", "{*}formula"  # of cells, and of conditional formats


class Recalculation:
    """A cell is its sheet's number, its row and its column. An error is text that starts with #."""

    def __init__(self, path):
        self.open(Path(path).read_bytes())

    def open(self, data, swaps=lambda area: True):
        """``swaps`` says of each name's area whether to put it in the name's place."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            defined = list(etree.XML(archive.read("xl/workbook.xml")).iter("{*}definedName"))
        local = {name.get("name") for name in defined if name.get("localSheetId")}
        targets = {name.get("name"): name.text or "" for name in defined}
        areas = {name: read_area(text) for name, text in targets.items() if name not in local}
        self.names = {name: area for name, area in areas.items() if area}
        self._swapped = {}
        self._with_names = cache(partial(TERM.sub, self._name_of))

        def address_of(term):
            area = self.names.get(term[0])
            if not area or not swaps(area) or self._swapped.setdefault(area, term[0]) != term[0]:
                return term[0]  # of two names for one area, only one could be swapped back
            return targets[term[0]]

        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "swapped.xlsx").write_bytes(
                _respelt(data, partial(TERM.sub, address_of))
            )
            self.model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
        self.titles = [sheet["name"] for sheet in self.model.get_worksheets_properties()]

    def saved(self):
        """The file, with the values of the last calculation."""
        return _respelt(bytes(self.model.to_xlsx()), self._with_names)

    def cell(self, name):
        """None once it has been deleted."""
        area = self.names.get(name)
        return area and (self.titles.index(area.sheet), *area.first[1:])

    def value(self, name):
        return self.model.get_cell_value(*self.cell(name))

    def content(self, cell):
        """What is typed in it."""
        text = self.model.get_cell_content(*cell)
        return self._with_names(text) if text.startswith("=") else text.removeprefix("'")

    def type(self, cell, text):
        cell = self.cell(cell) if isinstance(cell, str) else cell
        if text in (None, ""):
            self.model.clear_cell_contents(*cell)
        else:
            self.model.set_user_input(*cell, str(text))

    @contextmanager
    def typed_in(self, edits):
        """Recalculated with these values in these cells; and afterwards as it was."""
        model, cells = self.model, [self.cell(c) if isinstance(c, str) else c for c in edits]
        before = [(c, model.get_cell_content(*c), model.get_cell_value(*c)) for c in cells]
        try:
            for cell, value in zip(cells, edits.values(), strict=True):
                self.type(cell, value)
            model.evaluate()
            yield self
        finally:
            for cell, content, value in before:
                if content.startswith("=") or value is None:
                    self.type(cell, content)
                elif isinstance(value, str):
                    model.update_cell_with_text(*cell, value)
                else:
                    model.update_cell_with_number(*cell, value)

    def after(self, **edits):
        """Each named cell's value, with these named cells typed over."""
        with self.typed_in(edits):
            return {name: self.value(name) for name in self.names}

    def _name_of(self, term):
        return self._swapped.get(read_area(term[0]), term[0]) if "!$" in term[0] else term[0]


def _respelt(data, spelling):
    """The file, with each formula replaced by its ``spelling``."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            if name.startswith("xl/worksheets/") and re.search(rb"</(f|formula)>", part):
                tree = etree.XML(part)
                for formula in tree.iter(*FORMULAS):
                    formula.text = formula.text and spelling(formula.text)
                part = etree.tostring(tree, encoding="utf-8", xml_declaration=True)
            target.writestr(name, part)
    return result.getvalue()
