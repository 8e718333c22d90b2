"""What makes Excel offer to repair a file. Written apart from the code that writes workbooks."""

import io
import math
import posixpath
import re
import zipfile
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

from openpyxl.formula import Tokenizer
from openpyxl.utils import range_boundaries

# The order of children that the schema requires (ECMA-376 part 1, 18.3.1.99 and 18.2.27).
SHEET_ORDER = """sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr
sheetProtection protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews
mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins
pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags
drawing legacyDrawing legacyDrawingHF picture oleObjects controls webPublishItems tableParts
extLst"""
BOOK_ORDER = """fileVersion fileSharing workbookPr workbookProtection bookViews sheets
functionGroups externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches
smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst"""
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def faults(file):
    """Each fault in a workbook, given by its path or its bytes, as a sentence."""
    data = file if isinstance(file, bytes) else Path(file).read_bytes()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        found = [f"part {name} is there twice" for name, n in Counter(names).items() if n > 1]
        trees = {}
        for name in (name for name in names if name.endswith((".xml", ".rels"))):
            try:
                trees[name] = ElementTree.fromstring(archive.read(name))
            except ElementTree.ParseError as error:
                return [f"{name} is not XML: {error}"]
    found += [*_package(set(names), trees), *_book(trees["xl/workbook.xml"])]
    limits = {
        "style": len(trees["xl/styles.xml"].find("{*}cellXfs")),
        "dxf": len(trees["xl/styles.xml"].findall("{*}dxfs/{*}dxf")),
        "string": len(trees.get("xl/sharedStrings.xml", ())),
    }
    for name, tree in trees.items():
        if _tag(tree) == "worksheet":
            found += [f"{name}: {fault}" for fault in _sheet(tree, limits)]
        if _tag(tree) == "chartSpace":
            found += [f"{name}: {fault}" for fault in _chart(tree)]
    return found


def _tag(element):
    return element.tag.rpartition("}")[2]


def _in_order(element, order):
    order = order.split()
    places = [order.index(_tag(child)) for child in element if _tag(child) in order]
    return places == sorted(places)


def _package(names, trees):
    types = trees["[Content_Types].xml"]
    overridden = {o.get("PartName")[1:] for o in types.findall("{*}Override")}
    endings = {d.get("Extension").lower() for d in types.findall("{*}Default")}
    yield from (f"a content type names the missing {name}" for name in overridden - names)
    for name in names - overridden:
        if name.rpartition(".")[2].lower() not in endings and not name.endswith("/"):
            yield f"{name} has no content type"
    for name, tree in trees.items():
        folder, base = posixpath.split(name)
        if name.endswith(".rels"):
            for link in (link for link in tree if link.get("TargetMode") != "External"):
                target = posixpath.join("/", posixpath.dirname(folder), link.get("Target"))
                if posixpath.normpath(target)[1:] not in names:
                    yield f"{name} links to the missing {target}"
            continue
        known = {link.get("Id") for link in trees.get(f"{folder}/_rels/{base}.rels", ())}
        for element in tree.iter():
            for key in (f"{RELATION}id", f"{RELATION}embed"):
                if element.get(key) and element.get(key) not in known:
                    yield f"{name} uses the missing link {element.get(key)}"


def _book(tree):
    if not _in_order(tree, BOOK_ORDER):
        yield "the workbook's elements are out of order"
    titles = [sheet.get("name") for sheet in tree.find("{*}sheets")]
    for title in titles:
        if not re.fullmatch(r"(?!')[^\\/?*\[\]:]{1,31}(?<!')", title):
            yield f"the sheet name {title!r} is illegal"
    if len({title.lower() for title in titles}) < len(titles):
        yield "two sheets have one name"
    for view in tree.findall("{*}bookViews/{*}workbookView"):
        if int(view.get("activeTab", 0)) >= len(titles):
            yield "the active sheet is missing"
    defined = tree.findall("{*}definedNames/{*}definedName")
    scoped = Counter((name.get("name").lower(), name.get("localSheetId")) for name in defined)
    yield from (f"the name {name} is defined twice" for (name, _), n in scoped.items() if n > 1)
    for element in defined:
        name = element.get("name")
        like_a_cell = re.fullmatch(r"[a-z]{1,3}\d+|r\d*|c\d*|r\d*c\d*|true|false", name, re.I)
        if like_a_cell or not re.fullmatch(r"[^\W\d][\w.]{0,254}", name):
            yield f"the name {name!r} is illegal"
        if int(element.get("localSheetId", 0)) >= len(titles):
            yield f"the name {name} belongs to a missing sheet"
        if len(element.get("comment", "")) > 255:
            yield f"the comment of {name} is too long"
        target = re.match(r"'?([^'!(]+)'?!\$", element.text or "")
        if target and target[1] not in titles:
            yield f"the name {name} is on a missing sheet"


@cache
def _place(address):
    return range_boundaries(address)[:2]


def _sheet(tree, limits):
    if not _in_order(tree, SHEET_ORDER):
        yield "elements are out of order"
    rows = tree.find("{*}sheetData")
    numbers = [int(row.get("r")) for row in rows]
    if numbers != sorted(set(numbers)):
        yield "rows are repeated or out of order"
    for row in rows:
        places = [_place(cell.get("r")) for cell in row]
        if places != sorted(set(places)) or any(r != int(row.get("r")) for _, r in places):
            yield f"cells are repeated or out of order in row {row.get('r')}"
        for cell in row:
            yield from (f"{cell.get('r')} {fault}" for fault in _cell(cell, limits))
    spans = [(int(c.get("min")), int(c.get("max"))) for c in tree.findall("{*}cols/{*}col")]
    if any(a[0] <= b[1] and b[0] <= a[1] for a, b in combinations(spans, 2)):
        yield "column widths overlap"
    merges = [range_boundaries(m.get("ref")) for m in tree.findall("{*}mergeCells/{*}mergeCell")]
    for a, b in combinations(merges, 2):
        if a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]:
            yield "merged cells overlap"
    for rule in tree.findall(".//{*}cfRule"):
        if int(rule.get("dxfId", -1)) >= limits["dxf"]:
            yield "a conditional format has no style"
    for rule in tree.findall(".//{*}dataValidation"):
        longest = {"prompt": 255, "error": 255, "promptTitle": 32, "errorTitle": 32}
        too_long = any(len(rule.get(key, "")) > most for key, most in longest.items())
        if too_long or len(rule.findtext("{*}formula1") or "") > 257 or not rule.get("sqref"):
            yield "a validation is too long, or covers no cell"


def _cell(cell, limits):
    texts = {_tag(child): child.text for child in cell}
    kind, value, formula = cell.get("t", "n"), texts.get("v"), texts.get("f")
    if int(cell.get("s", 0)) >= limits["style"]:
        yield "has a missing style"
    if not _in_order(cell, "f v is"):
        yield "has its elements out of order"
    if kind == "s" and int(value) >= limits["string"]:
        yield "has a missing string"
    is_number = value and re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?", value, re.I)
    if value and kind == "n" and not (is_number and math.isfinite(float(value))):
        yield f"holds {value!r} as a number"
    if kind == "b" and value not in ("0", "1"):
        yield f"holds {value!r} as true or false"
    if len("".join(cell.itertext())) > 32_767:
        yield "is too long"
    yield from _formula(formula) if formula else ()


@cache  # most formulas are in every budget
def _formula(formula):
    tokens = Tokenizer(f"={formula}").items if formula.count("(") >= formula.count(")") else None
    depth = sum((t.subtype == "OPEN") - (t.subtype == "CLOSE") for t in tokens or ())
    found = []
    if tokens is None or depth or formula[0] == "=" or len(formula) > 8192:
        found.append("has a malformed formula")
    if any(len(t.value) > 257 for t in tokens or () if t.subtype == "TEXT"):
        found.append("has text of over 255 characters in its formula")
    return found


def _chart(tree):
    for stored in tree.findall(".//{*}numCache"):
        count = int(stored.find("{*}ptCount").get("val"))
        for point in stored.findall("{*}pt"):
            if int(point.get("idx")) >= count or not math.isfinite(float(point.findtext("{*}v"))):
                yield "a stored point is out of range, or not a number"
