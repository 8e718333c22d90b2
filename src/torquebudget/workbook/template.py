"""A budget template, ours or a company's edited copy, found by its named cells.

A name stands for one cell, for the first row of a list that grows downwards, or for rows that are
hidden when they have nothing to show. A list may have such a block as its room, ``<list>_block``,
whose spare rows are hidden. A formula that is only a name, ``=total_worst_case``, stores
that name's value wherever it is. A copy is first brought up to this release: see `renewal`.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple, TypeVar

from torquebudget.case.cells import TABLE_SHEETS
from torquebudget.core.errors import InputError
from torquebudget.core.resources import TEMPLATES
from torquebudget.output.cache import remembered
from torquebudget.xlsx.addresses import Area, Cell
from torquebudget.xlsx.archive import MOST_MARKUP, refusing_damage
from torquebudget.xlsx.package import Package
from torquebudget.xlsx.references import words
from torquebudget.xlsx.stamp import Stamp

Result = TypeVar("Result")

SHIPPED = TEMPLATES / "budget.xlsx"
PICTURE_PIXELS = (1400, 800)  # by which the template's blank picture is told from a logo
MOST_SHAPES_KEPT = 64
MOST_ADDED_ROWS = 1000  # within one name
MOST_TEMPLATE_MARKUP = 2_000_000


@dataclass
class Content:
    """What goes into one workbook. ``sheets`` are titled as in the shipped template."""

    sheets: set[str]
    cells: dict[str, Any]
    lists: dict[str, Sequence[Sequence[Any]]] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)
    picture: bytes = b""
    unfolded: set[tuple[str, int]] = field(default_factory=set)  # a list, and a column of it from 0
    heights: set[tuple[str, int, float]] = field(default_factory=set)  # likewise a row, and points

    def include(self, other: "Content") -> None:
        """Take in another's sheets, cells and lists."""
        self.sheets |= other.sheets
        self.cells |= other.cells
        self.lists |= other.lists
        self.heights |= other.heights


class _Survey(NamedTuple):
    """What a template holds, once it is brought up to this release. See `Template`."""

    renewed: bytes  # the file
    edited: set[str]  # the names whose values rest on a formula that is not ours
    notices: list[str]
    names: dict[str, Area]
    formulas: dict[Cell, str]
    constants: dict[str, Cell]  # those that a formula reads
    fixed: dict[Cell, Any]


class _Prepared(NamedTuple):
    stamp: Stamp
    names: list[str]  # of the values that the stamp takes, in order
    lists: list[str]  # whose rows come after those
    picture: str


class Template:
    """``notices`` tell of the company's edits that this release could not keep.

    ``fixed`` holds the labels, notes and constants on the sheets that have a case's inputs. One
    that is made from a returned budget has the reviewer's ``sources``, by the names of their cells,
    and ``kept_sheets``, which have notes on them.
    """

    def __init__(self, data: bytes, name: str, *, is_returned: bool = False) -> None:
        self.data, self.name, self.is_returned = data, name, is_returned
        self.sources: dict[str, str] = {}
        self.kept_sheets: set[str] = set()
        self._spare_package: Package | None = None  # saves the first stamp from reading it again
        survey = self._remembered(lambda: (data, name), self._surveyed)
        self.names, self.formulas, self.fixed = survey.names, survey.formulas, survey.fixed
        self.constants, self.notices = survey.constants, survey.notices
        self._renewed, self._edited = survey.renewed, survey.edited
        self._unused_sheets: dict[frozenset[str], set[str]] = {}
        self._prepared: dict[Any, _Prepared] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return template_from, (self.data, self.name)

    def package(self) -> Package:
        """A new copy, brought up to this release."""
        return Package(self._renewed, self.name)

    def fill(self, content: Content) -> bytes:
        lengths = tuple((name, len(rows)) for name, rows in content.lists.items())
        looks = (*content.unfolded, *content.heights)
        shape = (frozenset(content.sheets), frozenset(content.hidden), lengths, frozenset(looks))
        if shape not in self._prepared:
            if len(self._prepared) >= MOST_SHAPES_KEPT:
                self._prepared.clear()
            with refusing_damage(self.name):
                self._prepared[shape] = self._remembered(
                    lambda: self._key(content, shape), lambda: self._prepare(content)
                )
        stamp, names, lists, picture = self._prepared[shape]
        values = [*map(content.cells.__getitem__, names)]
        for name in lists:
            values += chain.from_iterable(content.lists[name])
        return stamp.fill(values, {picture: content.picture} if picture else None)

    def check(self, sheets: set[str]) -> None:
        """Refuse a template that has reshaped a name on any of these sheets."""
        for name, ours in shipped().names.items():
            theirs = self.names[name]
            if ours.sheet not in sheets:
                continue
            if len(theirs.columns) != len(ours.columns) and not name.endswith("_block"):
                raise InputError(f"{self.name}: '{name}' must be {len(ours.columns)} cell(s) wide.")
            if len(theirs.rows) > len(ours.rows) + MOST_ADDED_ROWS:
                raise InputError(
                    f"{self.name}: '{name}' spans {len(theirs.rows):,} rows: too many."
                )

    def unused_sheets(self, wanted: frozenset[str]) -> set[str]:
        """Each sheet that holds only names that we do not need, unless it is referred to."""
        if wanted not in self._unused_sheets:
            ours = shipped().names
            homes = {name: area.sheet for name, area in self.names.items() if name in ours}
            needed = {
                home
                for name, home in homes.items()
                if ours[name].sheet in wanted | self.kept_sheets
            }
            spare = set(homes.values()) - needed
            texts = [text for cell, text in self.formulas.items() if cell.sheet not in spare]
            texts += [area.sheet + "!" for name, area in self.names.items() if name not in homes]
            used = " ".join(texts).lower().replace("'", "")
            spare -= {homes[word] for word in words(used) if word in homes}
            self._unused_sheets[wanted] = {s for s in spare if f"{s.lower()}!" not in used}
        return self._unused_sheets[wanted]

    def cells_in_use(self, sheet: str) -> set[Cell]:
        """Of a sheet that has inputs, those with a value, a formula or a name."""
        named = (area.first for name, area in self.names.items() if not name.endswith("_block"))
        return {cell for cell in (*self.fixed, *self.formulas, *named) if cell.sheet == sheet}

    def _remembered(self, key: Callable[[], Any], work: Callable[[], Result]) -> Result:
        """Reading and preparing take longer than all the rest of a run whose sweep is on disk."""
        if self.is_returned:  # it is used once
            return work()
        return remembered(lambda: (_shipped_bytes(), key()), work)

    def _surveyed(self) -> _Survey:
        most_markup = MOST_MARKUP if self.is_returned else MOST_TEMPLATE_MARKUP
        package = self._spare_package = Package(self.data, self.name, most_markup)
        if any(part.endswith("vbaProject.bin") for part in package.parts):
            raise InputError(
                f"{self.name}: it has macros, and a budget has none. Save it as .xlsx."
            )
        with refusing_damage(self.name):
            if self.data == _shipped_bytes():
                return _survey(package, self.data, edited=set(), notices=[])
            from torquebudget.workbook.renewal.book import renew

            edited, notices = renew(package, Package(_shipped_bytes(), SHIPPED.name))
            return _survey(package, package.saved(), edited, notices)

    def _key(self, content: Content, shape: tuple[Any, ...]) -> Any:
        """All that `_prepare` depends on."""
        filled = self._edited, content.cells.keys() & self.names.keys(), *shape
        return self._renewed, bool(content.picture), [sorted(each, key=repr) for each in filled]

    def _prepare(self, content: Content) -> _Prepared:
        self.check(content.sheets)
        package, self._spare_package = self._spare_package or self.package(), None
        package.drop_sheets(self.unused_sheets(frozenset(content.sheets)))
        _hide_rows(package, content)
        for name, column in content.unfolded:
            area = package.names[name]
            _unfold(package, area.sheet, area.columns[column])
        cells = self._places(package, content)
        lists = {name: self._grow(package, name, len(rows)) for name, rows in content.lists.items()}
        for name, number, points in content.heights:
            sheet, row, _ = lists[name][number][0]
            package.row(sheet, row).attrib.update({"ht": f"{points:g}", "customHeight": "1"})
        picture = self._picture(package) if content.picture else ""
        filled = [cell for cell, _ in cells]
        filled += [cell for rows in lists.values() for row in rows for cell in row]
        stamp = Stamp(package, filled, [picture], _styles_of_first_rows(package, lists.values()))
        return _Prepared(stamp, [name for _, name in cells], [*lists], picture)

    def _places(self, package: Package, content: Content) -> list[tuple[Cell, str]]:
        """Where each value goes, but for those that rest on a formula that is not ours."""
        known = (content.cells.keys() & package.names.keys()) - self._edited
        places = [(package.names[name].first, name) for name in known]
        mirrors = [(cell, f.text.lower()) for cell, f in package.formulas() if f.text]
        named = {cell for cell, _ in places}
        return places + [(c, name) for c, name in mirrors if name in known and c not in named]

    def _grow(self, package: Package, name: str, length: int) -> list[list[Cell]]:
        """The cells of a list, in rows as high as its first. They must be free."""
        sheet, top, _ = package.names[name].first
        numbers, columns = range(top, top + length), package.names[name].columns
        rows = [[Cell(sheet, number, column) for column in columns] for number in numbers]
        in_file = package.cells(sheet)
        for cell in filter(in_file.__contains__, chain.from_iterable(rows[1:])):
            if self.is_returned and not package.is_empty(cell):
                _move_aside(package, cell, columns[-1])
            if not package.is_empty(cell):
                raise InputError(
                    f"{self.name}: '{name}' needs {length} rows, and {cell.sheet}!"
                    f"{cell.address} is in the way. Move it aside, or further down."
                )
        if length > 1:
            package.repeat_height(sheet, top, numbers[1:])
        return rows

    def _picture(self, package: Package) -> str:
        size = b"IHDR" + b"".join(side.to_bytes(4, "big") for side in PICTURE_PIXELS)
        sheet = package.sheets[package.names["geometry_list"].sheet]
        return next(
            (p for p in package.parts_under(sheet) if package.parts.get(p, b"")[12:24] == size), ""
        )


def _survey(package: Package, renewed: bytes, edited: set[str], notices: list[str]) -> _Survey:
    names = package.names
    formulas = {cell: formula.text or "" for cell, formula in package.formulas()}
    defined = (e.get("name") for e in package.tree(package.main).iter("{*}definedName"))
    capitals = {name.lower() for name in defined if name.isupper()} & names.keys()
    read = words(" ".join(formulas.values()))
    constants = {name: names[name].first for name in sorted(capitals & read)}
    homes = ["format_as_run", *(f"{table}_list" for table in TABLE_SHEETS)]
    cells = [cell for name in homes for cell in package.cells(names[name].sheet)]
    cells += constants.values()
    values = ((cell, package.value(cell)) for cell in cells if cell not in formulas)
    fixed = {cell: value for cell, value in values if value is not None}
    return _Survey(renewed, edited, notices, names, formulas, constants, fixed)


def _styles_of_first_rows(package: Package, lists: Iterable[list[list[Cell]]]) -> dict[Cell, str]:
    """Each further row of a list is styled as its first is."""
    styles: dict[Cell, str] = {}
    for first, *further in filter(None, lists):
        models = [package.element(cell).get("s", "0") for cell in first]
        for row in further:
            styles.update(zip(row, models, strict=True))
    return styles


def _hide_rows(package: Package, content: Content) -> None:
    """Blocks may lie within one another. A row is shown unless one of them hides it."""
    hidden: dict[tuple[str, int], bool] = {}
    for name, area in package.names.items():
        if name.endswith("_block") and name in shipped().names:
            listed = content.lists.get(name.removesuffix("_block"), area.rows)
            shown = area.rows[: 0 if name in content.hidden else len(listed)]
            for row in area.rows:
                hidden[area.sheet, row] = hidden.get((area.sheet, row), False) or row not in shown
    for (sheet, row), is_hidden in hidden.items():
        package.row(sheet, row).set("hidden", str(int(is_hidden)))


def _unfold(package: Package, sheet: str, column: int) -> None:
    """Show a column. A file may describe it in one run with its neighbours, which stay hidden."""
    for run in list(package.tree(package.sheets[sheet]).iter("{*}col")):
        first, last = int(run.get("min")), int(run.get("max"))
        if first <= column <= last:
            if first < column:
                run.addprevious(run.makeelement(run.tag, run.attrib, max=str(column - 1)))
            if column < last:
                run.addnext(run.makeelement(run.tag, run.attrib, min=str(column + 1)))
            run.attrib.update({"min": str(column), "max": str(column), "hidden": "0"})


def _move_aside(package: Package, cell: Cell, beyond: int) -> None:
    """A reviewer's note makes way for a list that has grown."""
    places = (cell._replace(column=column) for column in count(beyond + 1))
    source, target = package.element(cell), package.element(next(filter(package.is_empty, places)))
    target.attrib.update({**source.attrib, "r": target.get("r")})
    target[:] = source[:]
    package.clear(cell)


@functools.lru_cache(maxsize=4)
def template_from(data: bytes, name: str) -> Template:
    return Template(data, name)


@functools.cache
def shipped() -> Template:
    return template_from(_shipped_bytes(), SHIPPED.name)


@functools.cache
def _shipped_bytes() -> bytes:
    return SHIPPED.read_bytes()
