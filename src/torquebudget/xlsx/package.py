"""A workbook as the XML parts that it is made of, to be read, or edited without losing any.

openpyxl drops what it does not know, such as text boxes and sparklines, when it saves.
Parts are parsed when first needed, so work on a user's file within `refusing_damage`.
"""

import io
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import Any, TypeAlias

from lxml import etree

from torquebudget.core.dates import SERIAL_ZERO
from torquebudget.xlsx.addresses import (
    Area,
    Cell,
    column_letters,
    column_number,
    quoted_sheet,
    read_area,
)
from torquebudget.xlsx.archive import (
    MOST_MARKUP,
    linked_part,
    links_part,
    refusing_damage,
    require_little_markup,
    unpacked,
)
from torquebudget.xlsx.formats import number_formats
from torquebudget.xlsx.values import Book, SharedStrings, SheetValues

Element: TypeAlias = Any

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
CONTENT_TYPES = "[Content_Types].xml"
MOST_INDEX_MARKUP = 2_000_000  # in the list of sheets and names, or of styles
_TRUE = ("1", "true")
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)


class Package:
    """``parts`` holds every part's bytes; one that has been opened with `tree` is in ``trees``."""

    def __init__(self, data: bytes, name: str, most_markup: int = MOST_MARKUP) -> None:
        self.name = name
        self.parts = unpacked(data, name, most_markup)
        self.trees: dict[str, Element] = {}
        self._indexes: dict[str, tuple[dict[int, Element], dict[Cell, Element]]] = {}
        with refusing_damage(name):
            [self.main] = self.linked("", "officeDocument")
            for part in (self.main, links_part(self.main), *self.linked(self.main, "styles")):
                require_little_markup(name, MOST_INDEX_MARKUP, self.parts[part])
            targets = {link.get("Id"): part for _, part, link in self.links(self.main)}
            self.sheets: dict[str, str] = {
                sheet.attrib["name"]: targets[link]
                for sheet in self.tree(self.main).iterfind("{*}sheets/{*}sheet")
                for attribute, link in sheet.items()
                if attribute.endswith("}id") and link  # a sheet of old macros has none
            }

    def tree(self, part: str) -> Element:
        if part not in self.trees:
            self.trees[part] = etree.fromstring(self.parts[part], _PARSER)
        return self.trees[part]

    @cached_property
    def names(self) -> dict[str, Area]:
        """The whole workbook's named cells and ranges, in lower case: a spreadsheet ignores it."""
        return self.named_areas(local=False)

    def named_areas(self, *, local: bool) -> dict[str, Area]:
        """A ``local`` name holds on one sheet only."""
        areas = {
            name.attrib["name"].lower(): read_area(name.text or "")
            for name in self.tree(self.main).iter("{*}definedName")
            if ("localSheetId" in name.attrib) == local
        }
        return {name: area for name, area in areas.items() if area and area.sheet in self.sheets}

    @property
    def charts(self) -> list[str]:
        overrides = self.tree(CONTENT_TYPES).iterfind("{*}Override")
        return [
            o.get("PartName")[1:] for o in overrides if o.get("ContentType").endswith(".chart+xml")
        ]

    def values(
        self, unusable: Callable[[str], Any], *, as_stored: bool = False
    ) -> Iterator[tuple[str, dict[int, dict[int, Any]]]]:
        """Each sheet's title and `SheetValues.rows`, read as a stream from the file as it came.

        ``as_stored`` takes a formula's stored value even where it may be out of date.
        """
        styles = [number_formats(self.tree(part)) for part in self.linked(self.main, "styles")]
        book = self._book._replace(formats=styles[0] if styles else {}, unusable=unusable)
        book = book._replace(calculated=as_stored or book.calculated)
        for title, part in self.sheets.items():
            yield title, SheetValues(self.parts[part], book).rows

    def value(self, cell: Cell) -> Any:
        """What one cell holds now: a number, text, or None."""
        element = self.cells(cell.sheet).get(cell) if cell.sheet in self.sheets else None
        if element is None or not len(element):
            return None
        text = "".join(piece.text or "" for piece in element.iter(f"{MAIN}v", f"{MAIN}t"))
        return self._book.value(text, element.get("t", "n")) if text else None

    def cells(self, sheet: str) -> dict[Cell, Element]:
        """The element of each cell that the file lists."""
        return self._index(sheet)[1]

    def formulas(self) -> Iterator[tuple[Cell, Element]]:
        """Each cell that has a formula, and its ``f`` element."""
        for sheet in self.sheets:
            for cell, element in self.cells(sheet).items():
                if len(element) and element[0].tag == f"{MAIN}f":
                    yield cell, element[0]

    def is_empty(self, cell: Cell) -> bool:
        return not len(self.cells(cell.sheet).get(cell, ()))

    def clear(self, cell: Cell, *, keep_formula: bool = False) -> None:
        if (element := self.cells(cell.sheet).get(cell)) is not None:
            element[:] = element.findall(f"{MAIN}f") if keep_formula else []
            element.attrib.pop("t", None)

    def set_formula(self, cell: Cell, formula: str) -> None:
        """Give a cell this formula, or none; its value is left for the stamp."""
        element = self.element(cell)
        element[:] = element.findall(f"{MAIN}v") + element.findall(f"{MAIN}is")
        if formula:
            element.insert(0, etree.Element(f"{MAIN}f"))
            element[0].text = formula

    def set_text(self, cell: Cell, text: str) -> None:
        element = self.element(cell)
        element[:] = [element.makeelement(f"{MAIN}is")]
        element.set("t", "inlineStr")
        etree.SubElement(element[0], f"{MAIN}t").text = text

    def define(self, name: str, area: Area) -> None:
        """Give these cells a name, which any others lose."""
        group = self.tree(self.main).find(f"{MAIN}definedNames")
        group[:] = [element for element in group if element.get("name").lower() != name]
        left, right = (column_letters(area.columns[end]) for end in (0, -1))
        cells = f"{quoted_sheet(area.sheet)}!${left}${area.rows[0]}:${right}${area.rows[-1]}"
        etree.SubElement(group, f"{MAIN}definedName", name=name).text = cells
        self.forget_names()

    def row(self, sheet: str, number: int) -> Element:
        """A row's element, made if the file has none."""
        rows = self._index(sheet)[0]
        if number not in rows:
            row = etree.Element(f"{MAIN}row", r=str(number))
            data = self.tree(self.sheets[sheet]).find(f"{MAIN}sheetData")
            earlier = [number - 1] if number - 1 in rows else [n for n in rows if n < number]
            if earlier:
                rows[max(earlier)].addnext(row)
            else:
                data.insert(0, row)
            rows[number] = row
        return rows[number]

    def element(self, cell: Cell) -> Element:
        """A cell's element, made if the file has none."""
        cells = self.cells(cell.sheet)
        if cell not in cells:
            row = self.row(cell.sheet, cell.row)
            row.attrib.pop("spans", None)
            element = cells[cell] = row.makeelement(f"{MAIN}c", r=cell.address)
            from_the_right = row.iterchildren(f"{MAIN}c", reversed=True)
            before = next((c for c in from_the_right if _column_of(c) < cell.column), None)
            if before is None:
                row.insert(0, element)
            else:
                before.addnext(element)
            for extent in self.tree(self.sheets[cell.sheet]).iterchildren(f"{MAIN}dimension"):
                extent.getparent().remove(extent)  # optional, and readers trust it over the cells
        return cells[cell]

    def replace_cells(
        self, sheet: str, rows: dict[int, dict[str, str]], cells: dict[Cell, Element]
    ) -> None:
        """Give a sheet these rows' attributes and these cells, in place of all that it has."""
        tree = self.tree(self.sheets[sheet])
        etree.strip_elements(tree, f"{MAIN}dimension")
        data, made = tree.find(f"{MAIN}sheetData"), {}
        for number in sorted({*rows, *(cell.row for cell in cells)}):
            made[number] = data.makeelement(f"{MAIN}row", rows.get(number, {}), r=str(number))
            made[number].attrib.pop("spans", None)
        data[:] = made.values()
        for cell in sorted(cells):
            cells[cell].set("r", cell.address)
            made[cell.row].append(cells[cell])
        self._indexes[sheet] = made, cells

    def repeat_height(self, sheet: str, model: int, rows: Iterable[int]) -> None:
        """Give these rows the height of the row ``model``, if it has one of its own."""
        source = self.row(sheet, model).attrib
        for number in rows if source.get("customHeight") in _TRUE else ():
            self.row(sheet, number).attrib.update({"ht": source["ht"], "customHeight": "1"})

    def parts_under(self, part: str) -> list[str]:
        """``part``, and every part that it leads to."""
        found = [part]
        for known in found:
            found += [target for _, target, _ in self.links(known) if target not in found]
        return found

    def free_title(self, title: str) -> str:
        """``title``, with a number if a sheet has it. A title may have 31 letters."""
        taken = {other.lower() for other in self.sheets}
        options = (f"{title[:26]} ({n})" if n > 1 else title for n in count(1))
        return next(option for option in options if option.lower() not in taken)

    def drop_sheets(self, titles: Collection[str]) -> None:
        """Take sheets out, with their names; `tidy` the package afterwards."""
        book = self.tree(self.main)
        sheets = book.find(f"{MAIN}sheets")
        positions = [at for at, title in enumerate(self.sheets) if title in titles]
        for name in list(book.iter(f"{MAIN}definedName")):
            scope, area = int(name.get("localSheetId", -1)), read_area(name.text or "")
            if scope in positions or (area and area.sheet in titles):
                name.getparent().remove(name)
            elif scope >= 0:
                name.set("localSheetId", str(scope - sum(at < scope for at in positions)))
        for position in reversed(positions):
            sheets.remove(sheets[position])
        for title in titles:
            self.unlink(self.sheets.pop(title))
        self.forget_names()

    def forget_names(self) -> None:
        """Call this after editing the defined names."""
        self.__dict__.pop("names", None)

    def serialised(self, part: str) -> bytes:
        if part not in self.trees:
            return self.parts[part]
        options = {"encoding": "UTF-8", "xml_declaration": True, "standalone": True}
        return bytes(etree.tostring(self.trees[part], **options))

    def saved(self, compression: int = zipfile.ZIP_STORED) -> bytes:
        """The file as it stands."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for part in self.parts:
                archive.writestr(zipfile.ZipInfo(part), self.serialised(part), compression)
        return file.getvalue()

    @cached_property
    def _book(self) -> Book:
        groups = self.tree(self.main).iterchildren("{*}workbookPr", "{*}calcPr")
        settings = {key: value for group in groups for key, value in group.items()}
        strings = [self.parts[part] for part in self.linked(self.main, "sharedStrings")]
        return Book(
            strings=SharedStrings(strings[0]).strings if strings else [],
            formats={},
            day_zero=datetime(1904, 1, 1) if settings.get("date1904") in _TRUE else SERIAL_ZERO,
            calculated=_is_calculated(settings),
            unusable=lambda why, _="": why,
        )

    def _index(self, title: str) -> tuple[dict[int, Element], dict[Cell, Element]]:
        if title not in self._indexes:
            rows, cells = self._indexes[title] = {}, {}
            for row in self.tree(self.sheets[title]).iterfind(f"{MAIN}sheetData/{MAIN}row"):
                rows[number := int(row.get("r"))] = row
                for element in row.iterchildren(f"{MAIN}c"):
                    cells[Cell(title, number, _column_of(element))] = element
        return self._indexes[title]

    def linked(self, part: str, kind: str) -> list[str]:
        """The parts of one kind that a part links to."""
        return [target for found, target, _ in self.links(part) if found == kind]

    def links(self, part: str) -> list[tuple[str, str, Element]]:
        """The kind, target and element of each of a part's links to other parts."""
        if links_part(part) not in self.parts:
            return []
        return [
            (
                link.get("Type").rpartition("/")[2],
                linked_part(part, link.get("Target")),
                link,
            )
            for link in self.tree(links_part(part))
            if link.get("TargetMode") != "External"
        ]

    def unlink(self, part: str) -> None:
        for _, target, link in [*self.links(self.main), *self.links("")]:
            if target == part:
                link.getparent().remove(link)


def _is_calculated(settings: dict[str, str]) -> bool:
    """A program that cannot calculate stores 0 for each formula, and asks to be recalculated."""
    unsaved = settings.get("calcMode") == "manual" and settings.get("calcOnSave", "1") not in _TRUE
    unfinished = settings.get("calcCompleted", "1") not in _TRUE
    return not (settings.get("fullCalcOnLoad") in _TRUE or unsaved or unfinished)


def _column_of(element: Element) -> int:
    return column_number(element.get("r").rstrip("0123456789"))
