"""A workbook's sheets as grids, and its named cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from torquebudget.case.kinds import Unusable
from torquebudget.readers.grid import MOST_ROWS, TABLE_LIMIT_MB, Grid, Line, Rows, require_few_rows
from torquebudget.readers.text import read_bytes
from torquebudget.xlsx.addresses import Area
from torquebudget.xlsx.archive import refusing_damage
from torquebudget.xlsx.package import Package

_XLS_MARK = b"\xd0\xcf\x11\xe0"
_ODS_MARK = b"application/vnd.oasis.opendocument.spreadsheet"
_END_OF_FILLED_ROW = rb"</(?:v|is)></c>(?:<c [^>]*/>)*+</row>"


@dataclass(frozen=True)
class Sheets:
    grids: list[Grid]
    names: dict[str, Area]  # in lower case, as a spreadsheet ignores it


def read_sheets(path: Path, most_rows: int = MOST_ROWS, *, as_stored: bool = False) -> Sheets:
    """Hidden sheets, rows and columns are read like any other. See `Package.values`."""
    return sheets_in(read_bytes(path, TABLE_LIMIT_MB), path, most_rows, as_stored)


def sheets_in(data: bytes, path: Path, most_rows: int, as_stored: bool = False) -> Sheets:
    """`read_sheets`, for a file that has been read."""
    if data.startswith(_XLS_MARK):
        from torquebudget.readers.binary_workbook import read_binary_workbook

        values, names = read_binary_workbook(data, str(path))
    elif _ODS_MARK in data[:200] or path.suffix.lower() == ".ods":
        from torquebudget.readers.opendocument import read_opendocument

        values, names = read_opendocument(data, str(path))
    else:
        return _read_xlsx(path, data, most_rows, as_stored)
    return Sheets(_grids(path, values, most_rows), names)


def _grids(path: Path, values: Iterable[tuple[str, Rows]], most_rows: int) -> list[Grid]:
    grids = []
    for title, rows in values:
        require_few_rows(path, len(rows), most_rows)
        grids.append(Grid.of(str(path), title, [Line(*row) for row in sorted(rows.items())]))
    return grids


def _read_xlsx(path: Path, data: bytes, most_rows: int, as_stored: bool) -> Sheets:
    package = Package(data, str(path))
    with refusing_damage(str(path)):
        for part in package.sheets.values():  # a quick count, to refuse before reading
            row_ends = re.finditer(_END_OF_FILLED_ROW, package.parts[part])
            require_few_rows(path, sum(1 for _ in row_ends), most_rows)
        grids = _grids(path, package.values(Unusable, as_stored=as_stored), most_rows)
        # Copying a sheet gives its names to that sheet alone; the workbook's own come first.
        return Sheets(grids, package.named_areas(local=True) | package.names)
