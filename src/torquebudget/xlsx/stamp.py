"""Prepare a workbook once, then stamp out copies of it with other values.

A formula that is given a value keeps its formula and stores the value. Every other formula loses
what it had stored, which might be stale. Charts store the values of the cells that they show.
"""

import functools
import math
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import compress, repeat
from operator import is_not
from typing import Any, NamedTuple

from lxml import etree

from torquebudget.core.errors import InputError
from torquebudget.xlsx.addresses import Cell, read_area
from torquebudget.xlsx.members import Member, archive, member
from torquebudget.xlsx.package import CONTENT_TYPES, MAIN, Element, Package
from torquebudget.xlsx.tidying import tidy

CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
MOST_CHART_POINTS = 100_000

# Quick compression leaves a file a tenth larger. Beyond this many bytes of cells and charts, that
# is too large; and so it is with a picture.
MOST_QUICKLY_COMPRESSED = 530_000
QUICK, THOROUGH = 1, 6  # levels of compression

Values = Sequence[Any]


class Formula(NamedTuple):
    """A value that brings its own formula, without the ``=``."""

    text: str
    value: Any


# A cell's place among the pieces of text; its opening tag, not yet closed; and its formula, as XML.
# There are thousands, and a plain tuple is several times quicker to make and to store.
_CellHole = tuple[int, str, str]


class _ChartHole(NamedTuple):
    """The values that a chart stores of one range."""

    opening: str
    points: list[tuple[str, int | None, Any]]  # how each starts; its cell's number, or its value
    point_end: str
    closing: str
    is_numeric: bool

    def filled(self, values: Values) -> str:
        written, end = _as_number if self.is_numeric else _as_label, self.point_end
        texts = [
            (start, written(own if at is None else values[at])) for start, at, own in self.points
        ]
        points = "".join([f"{start}{text}{end}" for start, text in texts if text is not None])
        return f"{self.opening}{points}{self.closing}"


class _Copy(NamedTuple):
    """The last one that was made. Most cells hold the very same object in the next."""

    values: Values
    pieces: list[bytes]  # the text of the parts that have holes
    members: dict[str, tuple[bytes, int, Member]]  # each with its text and level of compression


@dataclass(init=False, repr=False, eq=False)
class Stamp:
    """``cells`` are those that each copy will fill, and ``parts`` those that it will replace.

    ``styles`` gives some of the cells another style, by its number.

    Until it is first filled it holds only plain data, so that it can be kept on disk.
    """

    _cells: list[_CellHole | None]  # of a cell that is listed twice, the last counts
    _charts: list[tuple[int, _ChartHole]]
    _spans: dict[str, tuple[int, int]]  # each part's pieces
    _fixed: list[Member]  # the parts with no holes
    _last: _Copy

    def __init__(
        self,
        package: Package,
        cells: Sequence[Cell],
        parts: Iterable[str] = (),
        styles: Mapping[Cell, str] | None = None,
    ) -> None:
        filled = {cell: number for number, cell in enumerate(cells)}
        tidy(package)
        _forget_stored_values(package, filled)
        charts: list[_ChartHole] = []
        for chart in package.charts:
            for reference in list(package.tree(chart).iter(f"{CHART}numRef", f"{CHART}strRef")):
                if hole := _chart_hole(package, reference, filled):
                    reference.insert(1, _holes([len(cells) + len(charts)]))
                    charts.append(hole)
        starts = _cut_holes(package, filled, styles or {})

        self._fixed, self._spans, pieces, places = [], {}, list[bytes](), dict[int, int]()
        for part in sorted(package.parts.keys() - {*parts}, key=lambda p: (p != CONTENT_TYPES, p)):
            content, first = package.serialised(part), len(pieces)
            if part in package.trees and b"<!--holes " in content:
                start, *rest = re.split(rb"<!--holes ([\d ]+)-->", content)
                pieces.append(start)
                for numbers, text in zip(rest[::2], rest[1::2], strict=True):
                    for number in numbers.split():
                        places[int(number)] = len(pieces)
                        pieces.append(b"")
                    pieces.append(text)
                self._spans[part] = first, len(pieces)
            else:
                self._fixed.append(member(part, content, THOROUGH))
        self._cells = [(places[n], *starts[n]) if n in places else None for n in range(len(cells))]
        self._charts = [(places[number], hole) for number, hole in enumerate(charts, len(cells))]
        self._last = _Copy([], pieces, {})

    def fill(self, values: Values, parts: Mapping[str, bytes] | None = None) -> bytes:
        """The file, from a value for each of ``cells``. None or NaN leaves a cell blank."""
        assert len(values) == len(self._cells)
        last, members = self._last, {}
        pieces = last.pieces.copy()
        is_new = map(is_not, values, last.values) if last.values else repeat(True)
        for hole, value in compress(zip(self._cells, values, strict=True), is_new):
            if hole is None:
                continue
            piece, head, formula = hole
            if type(value) is float and math.isfinite(value):  # most are
                pieces[piece] = f"{head}>{formula}<v>{value!r}</v></c>".encode()
            else:
                pieces[piece] = _cell(head, formula, value).encode()
        for piece, chart in self._charts:
            pieces[piece] = chart.filled(values).encode()
        texts = {part: b"".join(pieces[first:end]) for part, (first, end) in self._spans.items()}
        is_large = bool(parts) or sum(map(len, texts.values())) > MOST_QUICKLY_COMPRESSED
        level = THOROUGH if is_large else QUICK
        for part, text in texts.items():
            known = last.members.get(part)
            if not known or known[:2] != (text, level):
                known = text, level, member(part, text, level)
            members[part] = known
        self._last = _Copy(values, pieces, members)
        replaced = (member(part, content, QUICK) for part, content in (parts or {}).items())
        return archive([*self._fixed, *(made for *_, made in members.values()), *replaced])


def _chart_hole(
    package: Package, reference: Element, filled: Mapping[Cell, int]
) -> _ChartHole | None:
    """It takes away the values that the reference stored."""
    kind = "numCache" if reference.tag == f"{CHART}numRef" else "strCache"
    for old in reference.findall(f"{CHART}{kind}"):
        reference.remove(old)
    area = read_area(reference.findtext(f"{CHART}f") or "")
    if area is None or len(area.rows) * len(area.columns) > MOST_CHART_POINTS:
        return None
    cells = area.cells
    in_file = package.cells(area.sheet) if area.sheet in package.sheets else {}
    fixed = {cell: package.value(cell) for cell in cells if cell in in_file and cell not in filled}
    c = f"{reference.prefix}:" if reference.prefix else ""
    head = f"<{c}formatCode>General</{c}formatCode>" if kind == "numCache" else ""

    # A range may leave room for many more rows than are filled.
    in_use = [
        (f'<{c}pt idx="{index}"><{c}v>', filled.get(cell), fixed.get(cell))
        for index, cell in enumerate(cells)
        if cell in filled or fixed.get(cell) is not None
    ]
    opening = f'<{c}{kind}>{head}<{c}ptCount val="{len(cells)}"/>'
    return _ChartHole(opening, in_use, f"</{c}v></{c}pt>", f"</{c}{kind}>", kind == "numCache")


def _as_number(value: Any) -> str | None:
    value = value.value if type(value) is Formula else value
    is_number = type(value) is float or isinstance(value, int | float)
    return str(value) if is_number and math.isfinite(value) else None


def _as_label(value: Any) -> str | None:
    return _escaped(value) if isinstance(value, str) else _as_number(value)


def _forget_stored_values(package: Package, filled: Container[Cell]) -> None:
    for cell, formula in list(package.formulas()):
        if formula.get("t") in ("array", "dataTable"):
            spill = read_area(f"sheet!{formula.get('ref')}")
            if spill and len(spill.rows) * len(spill.columns) > MOST_CHART_POINTS:
                raise InputError(f"{package.name}: the array at {cell.address} is too large.")
            for other in spill.cells if spill else ():
                package.clear(other._replace(sheet=cell.sheet), keep_formula=True)
        if cell not in filled:
            package.clear(cell, keep_formula=True)


def _cut_holes(
    package: Package, filled: Mapping[Cell, int], styles: Mapping[Cell, str]
) -> dict[int, tuple[str, str]]:
    """Put comments with the cells' numbers in their places. Gives each one's tag and formula.

    Most cells of a long list are not in the file, and an element for each would be slow to make.
    So one element stands for a run of such neighbours.
    """
    runs: list[tuple[Element, list[int]]] = []
    starts, continuation = {}, None  # the cell that would continue the last run
    in_file = {sheet: set(package.cells(sheet)) for sheet in package.sheets}
    for cell, number in filled.items():
        is_new = cell not in in_file[cell.sheet]
        if not (is_new and cell == continuation):
            element = package.element(cell)
            runs.append((element, []))
            own_style, rest, formula = _description(element)
        runs[-1][1].append(number)
        style = styles.get(cell, own_style)
        styled = f' s="{int(style)}"' if style else ""
        starts[number] = f'<c r="{cell.address}"{styled}{rest}', formula
        continuation = (cell.sheet, cell.row, cell.column + 1) if is_new else None
    for element, numbers in runs:
        element.getparent().replace(element, _holes(numbers))
    return starts


def _holes(numbers: Iterable[int]) -> Element:
    return etree.Comment(f"holes {' '.join(map(str, numbers))}")


def _description(element: Element) -> tuple[str, str, str]:
    """A cell's style, the other attributes that it keeps, and its formula as XML."""
    kept = {"cm": element.get("cm")} if element.get("cm") else {}
    if element.prefix:
        kept["xmlns"] = MAIN[1:-1]
    source, formula = element.find(f"{MAIN}f"), ""
    if source is not None:
        formula = f"<f{_attributes(source.attrib)}>{escape(source.text or '', False)}</f>"
    return element.get("s", ""), _attributes(kept), formula


def _cell(head: str, formula: str, value: Any) -> str:
    if type(value) is Formula:
        value, formula = value.value, f"<f>{_escaped(value.text)}</f>"
    if type(value) is bool:
        return f'{head} t="b">{formula}<v>{value:d}</v></c>'
    if value is not None and type(value) is not str and math.isfinite(value):
        return f"{head}>{formula}<v>{value}</v></c>"
    text = _escaped(value) if type(value) is str else ""
    if formula:
        return f'{head} t="str">{formula}<v>{text}</v></c>'
    return (
        f'{head} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        if text
        else f"{head}/>"
    )


@functools.lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    return escape(text, quote=False)


def _attributes(attributes: Mapping[str, str]) -> str:
    return "".join(
        f' {name}="{escape(value)}"' for name, value in attributes.items() if "{" not in name
    )
