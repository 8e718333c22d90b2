"""The short cuts that the other tests take in reading a workbook change nothing that they see."""

import ironcalc
import openpyxl

from support import office
from support.recalculation import Recalculation
from torquebudget.core.resources import WORKBOOKS
from torquebudget.xlsx.package import Package

BUDGET = WORKBOOKS / "worked_example_budget.xlsx"


def formulas(data):
    return {cell: formula.text for cell, formula in Package(data, "").formulas()}


def test_addresses_in_place_of_names_give_the_same_values_and_the_same_file():
    swapped, plain = Recalculation(BUDGET), ironcalc.load_from_xlsx(str(BUDGET), "en", "UTC")
    plain.set_user_input(*swapped.cell("altitude"), "450")
    plain.evaluate()

    found = swapped.after(altitude=450)

    assert len(found) > 1000
    assert found == {name: plain.get_cell_value(*swapped.cell(name)) for name in found}
    assert formulas(swapped.saved()) == formulas(bytes(plain.to_xlsx()))


def test_stored_values_are_those_that_openpyxl_reads():
    book = openpyxl.load_workbook(BUDGET, data_only=True)
    assert office.stored(BUDGET) == {n: office.named(book, n).value for n in book.defined_names}
