"""A `WhatIf` in a workbook: its steps and tables on one sheet, and the cells that they take over.

Each case has its own steps, so they read one another by address and not by name.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from torquebudget.analysis.budget.figures import DRIVEN, FIGURES
from torquebudget.analysis.budget.result import Budget
from torquebudget.analysis.budget.what_if.model import LIMIT, Entry, WhatIf, as_it_is
from torquebudget.case.cells import DERIVED, FOLLOWING, cell_beside, mark, value_cell
from torquebudget.case.field import fields_of
from torquebudget.case.kinds import Number
from torquebudget.case.model import FIELDS, TABLES
from torquebudget.formulas.lookups import Table
from torquebudget.formulas.spelling import literal
from torquebudget.formulas.steps import Step
from torquebudget.output.cache import remembered
from torquebudget.workbook.template import Content, Template
from torquebudget.workbook.tripwires import changed, rewritten_addresses, summed
from torquebudget.xlsx.addresses import Area, Cell, quoted_sheet
from torquebudget.xlsx.stamp import Formula

TITLE, STEP_LIST = "What if", "what_if_list"
TABLE_LISTS = {"narrow_tables_list": 6, "wide_tables_list": 20}  # each with its number of columns
TEST = "Test: "  # starts the label of a limit
_FIGURES = {*FIGURES, *(f"{name}_driver" for name in DRIVEN)}


class Following(NamedTuple):
    """What the watches must know. A test is a formula that is above 0, or an error, if it fires."""

    limits: list[tuple[str, str]]  # the words and the test of each
    tampered: list[str]  # tests that the sheet itself has been edited
    taken_over: set[str]  # the figures and the inputs whose cells now hold a formula


class _Line(NamedTuple):
    label: str
    unit: str
    formula: str  # none for a constant
    source: int | str  # of its value: a step's place, or the name of a figure as run


class _Plan(NamedTuple):
    """All that two cases with the same steps have in common."""

    lines: list[_Line]
    places: dict[str, str]  # where each name's last step is
    limits: list[tuple[str, str]]
    constants: list[tuple[int, str]]  # each one's line and place
    tampered: list[str]


_PLANS: dict[Any, _Plan] = {}
_MOST_PLANS = 64


def put_what_if(content: Content, what: WhatIf, budget: Budget, template: Template) -> Following:
    content.cells[FOLLOWING] = None
    if not what.steps:
        return Following([], [], set())
    content.sheets.add(TITLE)
    for table, row, _ in what.entries:  # the steps may follow an empty row at the end of a table
        rows = content.lists[f"{table}_list"]
        if row == len(rows):
            content.lists[f"{table}_list"] = [*rows, [None] * len(rows[0])]
    tables = _laid_out(tuple(what.tables), template)
    content.lists |= tables.lists
    steps = repr([(s.name, s.label, s.unit, _home(s.body), s.arguments) for s in what.steps])
    key = template, tables.shape, steps
    if key not in _PLANS:
        if len(_PLANS) >= _MOST_PLANS:
            _PLANS.clear()
        _PLANS[key] = remembered(  # spelling the formulas means parsing the steps' source
            lambda: (template.data, tables.shape, steps, list(what.entries)),
            lambda: _plan(what, tables, template),
        )
    plan = _PLANS[key]
    values = [
        _plain(what.values[source] if isinstance(source, int) else budget.cells[source])
        for *_, source in plan.lines
    ]
    content.lists[STEP_LIST] = [
        (label, Formula(formula or '""', value) if formula or value == "" else value, unit)
        for (label, unit, formula, _), value in zip(plan.lines, values, strict=True)
    ]
    constants = changed(tuple((at, values[line]) for line, at in plan.constants))
    links = dict(_take_over(content, plan.places))
    following = (value_cell(FIELDS[name]) for name in links if name in FIELDS)
    content.cells[FOLLOWING] = " ".join(map(mark, following))
    tampered = [*plan.tampered, *tables.tampered, constants, "+".join(links.values()) or "0"]
    return Following(plan.limits, tampered, set(links))


def entry_cell(entry: Entry, template: Template) -> Cell:
    first = template.names[f"{entry.table}_list"].first
    column = list(fields_of(TABLES[entry.table])).index(entry.column)
    return Cell(first.sheet, first.row + entry.row, first.column + column)


def _home(body: Callable[..., Any]) -> tuple[str, int]:
    """What tells a step's function from every other, in any process."""
    return body.__module__, body.__code__.co_firstlineno


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    return value if value == value else ""


def _take_over(content: Content, places: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Gives each figure or input that now follows a step, with a test that it no longer does."""
    cells = content.cells
    for name, place in places.items():
        field = FIELDS.get(name.removesuffix("_derived")) if name.endswith("_derived") else None
        if name in _FIGURES:
            value = cells[name]
            cells[name] = Formula(place, value.value if isinstance(value, Formula) else value)
            yield name, f"({name}<>{place})"
        elif field and cells[cell_beside(field, "origin")] == DERIVED:
            assert isinstance(field.kind, Number)
            size = field.kind.dimension.to_si(1.0, field.kind.unit)
            shown = place if size == 1 else f"{place}/{literal(size)}"
            # The hidden copy has the same formula, which tells `run` that nobody typed over it.
            as_run = cell_beside(field, "as_run")
            cells[value_cell(field)] = cells[as_run] = Formula(shown, cells[as_run])
            yield field.attribute, f"({as_run}<>{shown})"


class _Tables(NamedTuple):
    lists: dict[str, list[tuple[Any, ...]]]
    shape: tuple[tuple[str, Area], ...]  # where each table and each column is
    tampered: list[str]


@lru_cache(maxsize=32)
def _laid_out(tables: tuple[Table, ...], template: Template) -> _Tables:
    """One under another, each below its title and its headings."""
    lists: dict[str, list[tuple[Any, ...]]] = {}
    shape, tampered = [], []
    for table in tables:
        count = len(table.columns)
        name, width = next(pair for pair in TABLE_LISTS.items() if count <= pair[1])
        rows, (sheet, top, left) = lists.setdefault(name, []), template.names[name].first
        top += len(rows) + 2
        whole = Area(sheet, range(top, top + len(table.rows)), range(left, left + count))
        for row in ([table.title], table.headings, *table.rows):
            rows.append((*row, *[None] * (width - len(row))))
        columns = [whole._replace(columns=range(at, at + 1)) for at in whole.columns]
        shape += [(table.name, whole), *zip(table.columns, columns, strict=True)]
        references = (column.reference for column in columns)
        tampered.append("+".join(map(summed, references, np.transpose(table.rows))))
    return _Tables(lists, tuple(shape), tampered)


def _plan(what: WhatIf, tables: _Tables, template: Template) -> _Plan:
    first = template.names[STEP_LIST].first
    sheet, lines = f"{quoted_sheet(first.sheet)}!", list[_Line]()
    here: dict[str, str] = {}  # each name's address on the sheet, as far as the steps have come
    taken = _FIGURES.intersection(step.name for step in what.steps)
    tops = {name: area.first for name, area in tables.shape}
    others = {name: area.address for name, area in tables.shape}
    others |= {entry.name: entry_cell(entry, template).reference for entry in what.entries}

    def place(line: int) -> str:
        return Cell(first.sheet, first.row + line, first.column + 1).address

    def put(name: str, line: _Line) -> None:
        here[name] = place(len(lines))
        lines.append(line)

    def found(name: str) -> str:
        column, _, row = name.removesuffix("]").partition("[")
        if row:
            return tops[column]._replace(row=tops[column].row + int(row)).address
        return here.get(name) or others.get(name, name)

    for number, step in enumerate(what.steps):
        for name in step.cells:
            if name in taken and name not in here:
                label, unit, _ = FIGURES.get(name, ("What drives it", "", None))
                put(name, _Line(f"{label}, as run", unit, "", name))
        formula = "" if _is_constant(step) else step.formula_at(found)
        label = f"{TEST}{step.label}" if step.unit == LIMIT else step.label
        put(step.name, _Line(label, step.unit, formula, number))
    cells = [(line, sheet + place(number)) for number, line in enumerate(lines)]
    return _Plan(
        lines,
        {name: sheet + at for name, at in here.items()},
        [(line.label.removeprefix(TEST), at) for line, at in cells if line.unit == LIMIT],
        [(number, at) for number, (line, at) in enumerate(cells) if not line.formula],
        [
            f"ISERROR(SUM({cells[0][1]}:{place(len(lines) - 1)}))",
            *rewritten_addresses(line.formula for line in lines),
        ],
    )


def _is_constant(step: Step) -> bool:
    return step.body is as_it_is and not step.arguments
