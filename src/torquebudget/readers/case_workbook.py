"""A case from a workbook: one of ours, found by its named cells, or a plain list of values."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from torquebudget.case.build import Entry, Rows
from torquebudget.case.cells import (
    FOLLOWING,
    MARKS,
    TABLE_SHEETS,
    Layout,
    TablePlace,
    cell_beside,
    heading,
    mark,
    value_cell,
)
from torquebudget.case.field import fields_of, find_field, squashed
from torquebudget.case.model import FIELDS, TABLES
from torquebudget.core.errors import InputError, quoted
from torquebudget.core.units import is_numeric
from torquebudget.readers.case_list import field_named, is_list, listed, roles, strays, typed
from torquebudget.readers.grid import TABLE_LIMIT_MB, Grid, Line
from torquebudget.readers.sheets import Sheets, sheets_in
from torquebudget.readers.table import Table, find_table
from torquebudget.readers.text import read_bytes
from torquebudget.xlsx.addresses import Cell

MOST_CASE_ROWS = 20_000  # on any one sheet
_last_read = lru_cache(maxsize=1)(sheets_in)  # a run asks for the case, and then for the revisions


def case_sheets(path: Path) -> Sheets:
    return _last_read(read_bytes(path, TABLE_LIMIT_MB), path, MOST_CASE_ROWS)


def workbook_entries(path: Path, sheets: Sheets) -> tuple[list[Entry], str]:
    """The entries, and the decimal mark of any that are text."""
    grids = [grid for grid in sheets.grids if grid.lines]
    anchor = sheets.names.get(cell_beside(FIELDS["format"], "as_run"))
    if anchor:
        ours = [grid for grid in grids if grid.sheet == anchor.sheet]
    else:  # an Inputs sheet is still ours where an export has dropped the names
        ours = [grid for grid in grids if "as_run" in roles(grid)[1]]
    tables = [(name, g) for g in grids for name in TABLES if _holds(g, name, sheets, bool(ours))]
    read = {grid.sheet for grid in ours} | {grid.sheet for _, grid in tables}
    results = {area.sheet for name, area in sheets.names.items() if anchor and name[0] != "_"}
    others = [grid for grid in grids if grid.sheet not in read | results and not grid.is_own]
    for grid in others:
        _refuse_unread_table(grid)
    lists = ours or [grid for grid in others if is_list(grid)]
    if not lists:
        raise InputError(
            f"{path}: found no case in it. Start from 'torquebudget new case.xlsx', or list "
            "names such as altitude down one column, with their values in the next."
        )
    if anchor and ours:
        entries = list(_named_cells(sheets, ours[0]))
    else:
        entries = [entry for grid in lists for entry in listed(grid)]
    entries += [Entry(name, _rows(name, g, sheets), f"{path} {g.sheet}") for name, g in tables]
    marks = {grid.decimal for grid in lists} - {""}
    return entries, "?" if len(marks) > 1 else "".join(marks)


def budget_layout(sheets: Sheets) -> Layout | None:
    """None for a workbook that holds a case and no budget."""
    anchor = sheets.names.get(cell_beside(FIELDS["format"], "as_run"))
    if not anchor or sheets.names.keys().isdisjoint({"fingerprint", "verdict"}):
        return None
    grids = {grid.sheet: grid for grid in sheets.grids if grid.lines}
    inputs, named = grids[anchor.sheet], {area.first for area in sheets.names.values()}
    read = {entry.place for entry in _named_cells(sheets, inputs)}
    added = [
        Cell(inputs.sheet, row, at + 1 + beside)
        for row, cells in inputs.lines
        for at in cells
        if inputs.place(row, at) in read and Cell(inputs.sheet, row, at + 1) not in named
        for beside in (-1, 0, 1)
    ]
    tables = {
        name: _place(name, _table(name, grid, sheets))
        for grid in grids.values()
        for name in TABLES
        if _holds(grid, name, sheets, ours=True)
    }
    return Layout(added, tables)


def _place(name: str, table: Table) -> TablePlace:
    headings = {}
    for column, text in table.columns.items():
        found = None if text.startswith("#") else find_field(TABLES[name], text)
        own = text if text.startswith("#") else f"# {text}"
        headings[column + 1] = heading(found.field) if found and not found.is_source else own
    rows = [row.number for row in table.rows if any(table.named(row))]
    return TablePlace(table.grid.sheet, table.header.number, headings, rows)


def _holds(grid: Grid, table: str, sheets: Sheets, ours: bool) -> bool:
    """A table's sheet is known by its named cells, whatever it is called, or else by its title."""
    named = sheets.names.get(f"{table}_list")
    # In a budget, the sheet called Modes holds results.
    titles = {TABLE_SHEETS[table].lower()} | (set() if ours else {table, table[:-1]})
    return bool(named and named.sheet == grid.sheet) or (
        squashed(grid.sheet) in titles and not grid.is_own
    )


def _refuse_unread_table(grid: Grid) -> None:
    fits = {}
    for name, owner in TABLES.items():
        table = find_table(grid, partial(find_field, owner))
        columns = table.columns.values() if table and table.rows else ()
        found = {named.field for column in columns if (named := find_field(owner, column))}
        found = {field for field in found if field.attribute != "remarks"}
        if len(found) > 1 and all(f in found for f in fields_of(owner).values() if f.required):
            fits[name] = len(found)
    if fits:
        name = max(fits, key=fits.__getitem__)
        raise InputError(
            f"{grid.file}: the sheet {quoted(grid.sheet)} looks like a table of {name}. Call it "
            f"{TABLE_SHEETS[name]} to have it read, or start its name with # to leave it out."
        )


def _named_cells(sheets: Sheets, inputs: Grid) -> Iterator[Entry]:
    """What was typed, and whatever was derived or default but has been typed over since."""
    rows = {(g.sheet, line.number): line.cells for g in sheets.grids for line in g.lines}

    def content(name: str, offset: int = 0) -> Any:
        if name not in sheets.names:
            return None
        sheet, row, column = sheets.names[name].first
        return rows.get((sheet, row), {}).get(column - 1 + offset)

    taken, value_columns = {}, []
    for field in FIELDS.values():
        if value_cell(field) not in sheets.names:
            continue
        sheet, row, column = sheets.names[value_cell(field)].first
        place = replace(inputs, sheet=sheet).place(row, column - 1)
        if (label := field_named(content(value_cell(field), -1))) not in (None, field):
            raise InputError(
                f"{place}: the cell for {field.key} is beside the label of {label and label.key}, "
                "as after sorting the rows. Undo that, or copy the values to a new case."
            )
        for name in (cell_beside(field, "as_run"), value_cell(field)):
            if name in sheets.names and sheets.names[name].sheet == inputs.sheet:
                taken[sheets.names[name].first.row] = field
        if sheet == inputs.sheet:
            value_columns.append(column - 1)
        cells = {r: content(cell_beside(field, r)) for r in ("unit", "origin", "source", "as_run")}
        cells["value"] = content(value_cell(field))
        # Replace All changes the hidden copy too. Where both hold our formula, they move together.
        follows = mark(value_cell(field)) in str(content(FOLLOWING))
        if isinstance(marks := content(MARKS), str) and not follows:
            is_as_run = mark(value_cell(field), cells["value"], cells["origin"]) in marks
            cells["as_run"] = cells["value"] if is_as_run else None
        yield from typed(field.key, cells, place)
    at = max(set(value_columns), key=value_columns.count, default=1)
    for line in inputs.lines:
        if line.number not in taken:
            yield from _added(inputs, line, at, line.number > min(taken, default=0))


def _added(grid: Grid, line: Line, at: int, among_inputs: bool) -> Iterator[Entry]:
    """An input that someone added in a row of their own is read, or refused, but not ignored."""
    label, value = line.cells.get(at - 1), line.cells.get(at)
    field = field_named(label)
    is_filled = label is not None and value is not None
    if not (among_inputs and is_filled and (field or is_numeric(value))):
        yield from strays(grid, line, None)
    elif not str(label).startswith("#"):
        cells = {"value": value, "unit": line.cells.get(at + 1)}
        yield from typed(str(label), cells, grid.place(line.number, at))


def _rows(name: str, grid: Grid, sheets: Sheets) -> Rows:
    table = _table(name, grid, sheets)
    rows = [(grid.place(row.number), list(table.named(row))) for row in table.rows]
    return Rows((place, [Entry(*cell) for cell in cells]) for place, cells in rows if cells)


def _table(name: str, grid: Grid, sheets: Sheets) -> Table:
    # Releases up to 0.1.1 kept a hidden copy beside each table.
    if (copy := sheets.names.get(f"{name}_as_run")) and copy.sheet == grid.sheet:
        kept = [
            Line(number, {c: cell for c, cell in cells.items() if c + 1 not in copy.columns})
            for number, cells in grid.lines
        ]
        grid = replace(grid, lines=[line for line in kept if line.cells])
    table = find_table(grid, partial(find_field, TABLES[name]))
    if table is None:
        wanted = ", ".join(fields_of(TABLES[name]))
        raise InputError(f"{grid.file} {grid.sheet}: found no row of column names: {wanted}.")
    return table
