"""A three-way merge of a company's template, the one that we ship, and the record of earlier ones.

A sheet of ours that has not changed since their release stays as they have it. Any other is
rebuilt. Every named cell gets today's formula, unless only the company has changed it.
"""

from copy import deepcopy

from lxml import etree

from torquebudget.workbook.renewal.comparison import Comparison, resting_on
from torquebudget.workbook.renewal.drawings import redraw
from torquebudget.workbook.renewal.plan import Plan
from torquebudget.workbook.renewal.record import Contents, Record, named_formulas
from torquebudget.workbook.renewal.sheet import rebuild
from torquebudget.workbook.text_lists import TEXT_LISTS
from torquebudget.xlsx.addresses import Area, Cell, read_area
from torquebudget.xlsx.graft import Graft
from torquebudget.xlsx.package import MAIN, Package
from torquebudget.xlsx.references import follow


def renew(theirs: Package, ours: Package) -> tuple[set[str], list[str]]:
    """Update ``theirs`` from ``ours``, which is used up.

    Gives the names that rest on a formula of the company's, and what the reader must be told.
    """
    record = Record.read()
    empty_lists(theirs, record)
    comparison = Comparison(theirs, ours, record)
    edited, notices = comparison.edits()
    layout = _Layout(comparison)
    if layout.plans or layout.former:
        follow(ours, layout.our_area)
        follow(theirs, layout.their_area, layout.their_area_within_sheet)
    formulas = named_formulas(theirs)  # with their new addresses, before the cells move
    notices += layout.rebuild()
    for name in layout.staying:
        if len(ours.names[name].cells) == 1:
            source, target = (book.element(book.names[name].first) for book in (ours, theirs))
            target[:] = deepcopy(source)[:]
            target.set("t", source.get("t", "n"))
    for name in edited:
        theirs.set_formula(theirs.names[name].first, formulas[name])
    return resting_on(edited, named_formulas(theirs)), notices


def empty_lists(theirs: Package, record: Record) -> None:
    """A finished budget may serve as a template, and its own rows then make way."""
    if "fingerprint" not in theirs.names or theirs.is_empty(theirs.names["fingerprint"].first):
        return
    for name, area in theirs.names.items():
        row, is_list = area.rows[0], record.has(f"@{name}") and len(area.columns) > 1
        filled = area.columns[: TEXT_LISTS[name].filled if name in TEXT_LISTS else 1]
        while is_list and not any(theirs.is_empty(Cell(area.sheet, row, at)) for at in filled):
            for column in area.columns:
                heading = theirs.value(Cell(area.sheet, area.rows[0] - 1, column))
                if not str(heading).startswith("#"):
                    theirs.clear(Cell(area.sheet, row, column))
            row += 1


class _Layout:
    """Where everything goes: a `Plan` for each sheet to be rebuilt, by their title for it."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.theirs, self.ours = comparison, comparison.theirs, comparison.ours
        self.titles, self.sheets = comparison.titles, comparison.sheets
        self.graft = Graft(self.ours, self.theirs)
        self.added: set[str] = set()  # the titles of the sheets that they lacked
        self._add_missing_sheets()
        self.former = self._empty_former_sheets()
        self.plans = {
            their: Plan(
                self.sheets[their], comparison.our_sheets[our], comparison.shipped(our, their)
            )
            for our, their in self.titles.items()
            if comparison.is_outdated(our)
        }
        self.staying = {name for name in self.ours.names if self._stays(name)}
        for plan in self.plans.values():
            plan.settle(
                {self.theirs.names[name].first for name in self.staying}, comparison.retired
            )

    def our_area(self, area: Area) -> Area:
        title = self.titles.get(area.sheet, area.sheet)
        plan = self.plans.get(title)
        return plan.our_area(area) if plan else area._replace(sheet=title)

    def their_area(self, area: Area) -> Area | None:
        sheet, plan = self.sheets.get(area.sheet), self.plans.get(area.sheet)
        is_one_cell = len(area.rows) == len(area.columns) == 1
        name = sheet.names.get(area.first) if sheet and is_one_cell else None
        if name in self.ours.names and name not in self.staying:
            return self.our_area(self.ours.names[name])
        if plan and (shown := plan.formerly_shown(area)):
            # Something else now stands there, perhaps in another unit.
            source = self.ours.names.get(shown[0]) if is_one_cell else None
            if source and shown[0] in self.staying:
                return self.their_area(self.theirs.names[shown[0]])
            return source and self.our_area(source)
        if self.former.get(area.sheet) or (plan and name in self.comparison.retired):
            return None
        return plan.their_area(area) if plan else area

    def their_area_within_sheet(self, area: Area) -> Area | None:
        moved, plan = self.their_area(area), self.plans.get(area.sheet)
        has_left = moved is None or moved.sheet != area.sheet
        return plan.their_area(area) if plan and has_left else moved

    def rebuild(self) -> list[str]:
        """Gives word of each formula of theirs that had to make way for one of ours."""
        comparison, notices = self.comparison, []
        elsewhere = {self.ours.names[n].first for n in self.staying if not n.endswith("_block")}
        taken_away = comparison.record.current.keys() - comparison.newer - comparison.marks
        for title, plan in self.plans.items():
            marks = {cell: f"{cell.sheet}!{key}" for cell, key in plan.ours.keys.items()}
            deleted = {c for c, mark in marks.items() if mark in taken_away and plan.is_vacated(c)}
            new = {cell for cell, mark in marks.items() if mark in comparison.newer}
            notices += [
                f"This release needs the place of a formula in your template, which is now in "
                f"{title}!{cell.address}. Check that it still says what you meant."
                for cell in rebuild(plan, self.graft, elsewhere | deleted, new)
            ]
            redraw(plan, self.graft, {plan.our_place(cell) for cell in new}, self.added)
        self._define_names()
        self.theirs.drop_sheets([title for title, is_unused in self.former.items() if is_unused])
        return notices

    def _add_missing_sheets(self) -> None:
        position = 0
        for our in self.ours.sheets:
            if our not in self.titles:
                title = self.titles[our] = self.theirs.free_title(our)
                self.graft.blank_sheet(our, title, position)
                self.sheets[title] = Contents(self.theirs, title, ())
                self.added.add(title)
            position = list(self.theirs.sheets).index(self.titles[our]) + 1

    def _empty_former_sheets(self) -> dict[str, bool]:
        """The sheets that we no longer have, each with whether nothing on it is the company's."""
        former = {}
        for title in self.sheets.keys() - self.titles.values():
            sheet, shipped = self.sheets[title], self.comparison.shipped(title)
            if shipped and (sheet.names or sheet.lists):
                ours = {c for c, key in sheet.keys.items() if key in shipped or key.startswith("@")}
                for cell in ours:
                    self.theirs.clear(cell)
                former[title] = ours == sheet.keys.keys()
        return former

    def _stays(self, name: str) -> bool:
        """Whether a name stays where they have it: it was cut and pasted, or nothing is rebuilt."""
        theirs, ours = self.theirs.names.get(name), self.ours.names[name]
        if theirs is None or theirs.sheet in self.former:
            return False
        if theirs.sheet not in self.plans:
            return len(ours.columns) in (1, len(theirs.columns))
        if len(ours.cells) > 1 or not self._looks_pasted(name):
            return False
        # When a table of ours shifts, one cell may look pasted, but not all in its column do.
        plan = self.plans[theirs.sheet]
        column = {c: n for c, n in plan.theirs.names.items() if c.column == theirs.first.column}
        return all(
            plan.counterpart(cell) == self.ours.names[other].first or self._looks_pasted(other)
            for cell, other in column.items()
            if other in self.ours.names
        )

    def _looks_pasted(self, name: str) -> bool:
        """Whether a cell has left its place empty, for one that we do not use."""
        theirs, ours = self.theirs.names[name].first, self.ours.names[name].first
        plan, home = self.plans[theirs.sheet], self.plans.get(self.titles[ours.sheet])
        is_vacated = home is None or home.is_vacated(ours)
        return is_vacated and plan.counterpart(theirs) not in plan.ours.keys

    def _define_names(self) -> None:
        """Ours, where they now are; and print areas that take in the new rows and columns."""
        book = self.theirs.tree(self.theirs.main)
        if book.find(f"{MAIN}definedNames") is None:
            book.find(f"{MAIN}sheets").addnext(etree.Element(f"{MAIN}definedNames"))
        group = book.find(f"{MAIN}definedNames")
        defined = {(e.get("name").lower(), e.get("localSheetId")): e for e in group}
        for name in {*self.ours.names, *self.comparison.retired} - self.staying:
            if (name, None) in defined:
                group.remove(defined.pop((name, None)))
        for element in list(self.ours.tree(self.ours.main).iter(f"{MAIN}definedName")):
            area = read_area(element.text)
            if area is None or area.sheet not in self.plans:
                continue
            plan, is_print_area = self.plans[area.sheet], "localSheetId" in element.attrib
            if is_print_area:
                element.set("localSheetId", str(list(self.theirs.sheets).index(area.sheet)))
            old = defined.get((element.get("name").lower(), element.get("localSheetId")))
            if old is None:
                group.append(element)
            elif is_print_area and plan.reaches_further(area, read_area(old.text or "")):
                old.text = element.text
        self.theirs.forget_names()
