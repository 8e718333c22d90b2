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

# Quick compression leaves a file a fifth larger. Beyond this many bytes of cells and charts, that
# is too large; and so it is with a picture.
MOST_QUICKLY_COMPRESSED = 530_000
# Beyond this many, a workbook has a sweep or carries a file. Full compression would then take three
# times as long as moderate compression, to save 2 % of the size.
MOST_FULLY_COMPRESSED = 800_000
QUICK, MODERATE, FULL = 1, 6, 9  # zlib's levels

Values = Sequence[Any]


class Formula(NamedTuple):
    """A value that brings its own formula, without the ``=``."""

    text: str
    value: Any


class _CellHole(NamedTuple):
    piece: int  # its place among the pieces of text
    head: str  # its opening tag, not yet closed
    formula: str  # its own, as XML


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

    Until it is first filled it holds only plain data, so that it can be kept on disk.
    """

    _cells: list[_CellHole | None]  # of a cell that is listed twice, the last counts
    _charts: list[tuple[int, _ChartHole]]
    _spans: dict[str, tuple[int, int]]  # each part's pieces
    _fixed: list[Member]  # the parts with no holes
    _last: _Copy

    def __init__(self, package: Package, cells: Sequence[Cell], parts: Iterable[str] = ()) -> None:
        filled = {cell: number for number, cell in enumerate(cells)}
        tidy(package)
        _forget_stored_values(package, filled)
        charts: list[_ChartHole] = []
        for chart in package.charts:
            for reference in list(package.tree(chart).iter(f"{CHART}numRef", f"{CHART}strRef")):
                if hole := _chart_hole(package, reference, filled):
                    reference.insert(1, etree.Comment(f"hole {len(cells) + len(charts)}"))
                    charts.append(hole)
        elements = {number: package.element(cell) for cell, number in filled.items()}
        starts = {number: _start_of(element) for number, element in elements.items()}
        for number, element in elements.items():
            element.getparent().replace(element, etree.Comment(f"hole {number}"))

        self._fixed, self._spans, pieces, places = [], {}, list[bytes](), dict[int, int]()
        for part in sorted(package.parts.keys() - {*parts}, key=lambda p: (p != CONTENT_TYPES, p)):
            content, first = package.serialised(part), len(pieces)
            if part in package.trees and b"<!--hole " in content:
                pieces += re.split(rb"<!--hole (\d+)-->", content)
                places |= {int(pieces[at]): at for at in range(first + 1, len(pieces), 2)}
                self._spans[part] = first, len(pieces)
            else:
                self._fixed.append(member(part, content, MODERATE))
        self._cells = [
            _CellHole(places[n], *starts[n]) if n in places else None for n in range(len(cells))
        ]
        self._charts = [(places[number], hole) for number, hole in enumerate(charts, len(cells))]
        self._last = _Copy([], pieces, {})

    def fill(self, values: Values, parts: Mapping[str, bytes] | None = None) -> bytes:
        """The file, from a value for each of ``cells``. None or NaN leaves a cell blank."""
        assert len(values) == len(self._cells)
        last, members = self._last, {}
        pieces = last.pieces.copy()
        is_new = map(is_not, values, last.values) if last.values else repeat(True)
        for hole, value in compress(zip(self._cells, values, strict=True), is_new):
            if hole and type(value) is float and math.isfinite(value):  # most are
                pieces[hole.piece] = f"{hole.head}>{hole.formula}<v>{value!r}</v></c>".encode()
            elif hole:
                pieces[hole.piece] = _cell(hole.head, hole.formula, value).encode()
        for piece, chart in self._charts:
            pieces[piece] = chart.filled(values).encode()
        texts = {part: b"".join(pieces[first:end]) for part, (first, end) in self._spans.items()}
        level = _level(sum(map(len, texts.values())), has_picture=bool(parts))
        for part, text in texts.items():
            known = last.members.get(part)
            if not known or known[:2] != (text, level):
                known = text, level, member(part, text, level)
            members[part] = known
        self._last = _Copy(values, pieces, members)
        replaced = (member(part, content, QUICK) for part, content in (parts or {}).items())
        return archive([*self._fixed, *(made for *_, made in members.values()), *replaced])


def _level(size: int, has_picture: bool) -> int:
    if size > MOST_FULLY_COMPRESSED:
        return MODERATE
    return FULL if has_picture or size > MOST_QUICKLY_COMPRESSED else QUICK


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
    fixed = {cell: package.value(cell) for cell in cells if cell not in filled}
    c = f"{reference.prefix}:" if reference.prefix else ""
    head = f"<{c}formatCode>General</{c}formatCode>" if kind == "numCache" else ""

    # A range may leave room for many more rows than are filled.
    in_use = [
        (f'<{c}pt idx="{index}"><{c}v>', filled.get(cell), fixed.get(cell))
        for index, cell in enumerate(cells)
        if cell in filled or fixed[cell] is not None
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


def _start_of(element: Element) -> tuple[str, str]:
    """See `_CellHole`."""
    kept = {name: element.get(name) for name in ("r", "s", "cm") if element.get(name)}
    if element.prefix:
        kept["xmlns"] = MAIN[1:-1]
    source, own = element.find(f"{MAIN}f"), ""
    if source is not None:
        own = f"<f{_attributes(source.attrib)}>{escape(source.text or '', False)}</f>"
    return f"<c{_attributes(kept)}", own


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
